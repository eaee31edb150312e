"""`efbench tag`."""

from pathlib import Path
from typing import Any

import click

from efbench.cli import options as o

_LARGE = 8_000_000  # Bytes of input from which a worker is started at once, to load its libraries while we load ours.

input_format = click.option(
    "--format", help="raw, lines (a sentence each), sentences (tokenised), tokens, or a corpus format."
)
tei_parts = click.option(
    "--tei-parts",
    metavar="PARTS",
    help="What to read in TEI besides the text itself: translation, apparatus, bibliography, foreign, all, or an "
    "element, a type or a language. no-NAME leaves one alone, as in translation,no-note.",
)
tei_choice = click.option(
    "--tei-choice",
    metavar="SIDES",
    help="The sides of a TEI <choice> to read, such as reg,expan. By default, corr,orig,abbr.",
)


@click.command()
@click.argument("model", help="A file from `efbench train`, or a language as in ud:Italian.")
@click.argument("files", nargs=-1, metavar="[FILE]...", help="Files, folders or archives. By default, standard input.")
@o.output
@input_format
@o.output_format
@click.option("--column", multiple=True, help="Where a model's one layer goes; or which of its layers to write.")
@click.option("--keep", is_flag=True, help="Fill only the blanks, with the rest as context.")
@o.lexicon
@o.word_column
@o.encoding
@o.header
@tei_parts
@tei_choice
@o.trust
@o.n_best
@click.option("--offsets", is_flag=True, help="Add where each token starts and ends in the running text.")
@click.option("--explain", is_flag=True, help="Show what each member said, and why the winner won.")
@o.jobs
@click.option(
    "--shard", default="1/1", metavar="K/N", help="With -o FOLDER/, do only the K-th of N shares of the files."
)
@o.force
def tag(model: str, files: tuple[str, ...], column: tuple[str, ...], **options: Any) -> None:
    """Annotate raw or tokenised files of any size, and say how accurate that is likely to be."""
    if options["jobs"] != 1 and sum(path.stat().st_size for path in map(Path, files) if path.is_file()) > _LARGE:
        from efbench.runtime.processes import warm_up

        warm_up(options["jobs"], "efbench.workflows.tag")
    from efbench.workflows import tag as workflow

    workflow.tag(model, files or "-", column=o.joined(column), **options)
