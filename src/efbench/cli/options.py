"""Options that several commands share."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

corpora = click.argument(
    "corpora", nargs=-1, type=Path, required=True, metavar="CORPUS...", help="Tagged files, folders or archives."
)
column = click.option(
    "--column",
    multiple=True,
    help="The layers, parted by commas: upos, xpos, feats, lemma, a column's name or its number from 1.",
)
header = click.option("--header/--no-header", default=None, help="Whether a table's first row names its columns.")
lexicon = click.option("--lexicon", type=Path, metavar="FILE", help="Lines of word TAB tag, perhaps with TAB lemma.")
output = click.option(
    "--output",
    "-o",
    metavar="FILE|FOLDER/",
    help="A file, or a folder for a file per input. By default, standard output.",
)
force = click.option("--force", is_flag=True, help="Replace an output that efbench did not write, or that has changed.")
word_column = click.option("--word-column", help="The word column, by name or number.")
format = click.option("--format", help="The files' format, if their names and content do not tell it: conllu, tsv, ...")
encoding = click.option("--encoding", default="utf-8", help="The encoding of the files.")
output_format = click.option(
    "--output-format",
    help="conllu, tsv, csv, vertical, slash, underscore, jsonl, tei, or the input's. By default, by extension.",
)
trust = click.option("--trust", is_flag=True, help="Add the confidence in each value.")
n_best = click.option(
    "--n-best", type=click.IntRange(0, 100), default=0, metavar="N", help="Add each word's N best tags."
)
tag_map = click.option("--map", "tag_map", metavar="FILE", help="Rename the systems' tags: lines of old TAB new.")
json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
preset = partial(
    click.option, "--preset", help="best, fast, neural, distilled or thesis; or the systems of any experiment."
)
overrides = click.option(
    "--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Change the preset, as in `efbench run`."
)
config_dir = click.option("--config-dir", type=Path, help="A folder of your own options, which come before ours.")
folds = partial(click.option, "--folds", type=click.IntRange(2), help="Folds of the cross-validation.")
by_document = click.option("--by-document", is_flag=True, help="Keep even very large documents whole in the folds.")
seed = click.option("--seed", type=click.IntRange(0), default=0, help="The seed of all random choices.")
jobs = click.option("--jobs", default=-1, help="Cores to use; -1 is all.")
page = click.option("--report", type=Path, metavar="FILE.html", help="The page to review; by default, beside -o.")
decisions_encoding = click.option(
    "--decisions-encoding", default="utf-8", help="The encoding of the table of decisions."
)


def corpus_layout(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say how to read a corpus's files."""
    return word_column(format(encoding(header(command))))


def joined(columns: Sequence[str]) -> str | None:
    """`--column a --column b` is `--column a,b`."""
    return ",".join(columns) if columns else None
