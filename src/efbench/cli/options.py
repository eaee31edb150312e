"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

Corpora = Annotated[list[Path], typer.Argument(metavar="CORPUS", help="Tagged files, folders or archives.")]
Predictions = Annotated[
    list[str], typer.Argument(metavar="PREDICTION", help="Each system's file or folder; NAME=PATH names it.")
]
Column = Annotated[
    list[str] | None,
    typer.Option(help="The layers, parted by commas: upos, xpos, feats, lemma, a column's name or its number from 1."),
]
Header = Annotated[
    bool | None, typer.Option("--header/--no-header", help="Whether a table's first row names its columns.")
]
Lexicon = Annotated[Path | None, typer.Option(metavar="FILE", help="Lines of word TAB tag, perhaps with TAB lemma.")]
Output = Annotated[
    str | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE|FOLDER/",
        help="A file, or a folder for a file per input. By default, standard output.",
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace an output that may be a corpus of yours.")]
WordColumn = Annotated[str | None, typer.Option(help="The word column, by name or number.")]
Format = Annotated[
    str | None,
    typer.Option(help="conllu, tsv, csv, xlsx, vertical, slash, underscore, jsonl, webanno, penn, tei, tcf or ddc."),
]
Encoding = Annotated[str, typer.Option(help="The encoding of the files.")]
OutputFormat = Annotated[
    str | None,
    typer.Option(
        help="conllu, tsv, csv, vertical, slash, underscore, jsonl, or the input's. By default, by extension."
    ),
]
Trust = Annotated[bool, typer.Option("--trust", help="Add the trust in each tag.")]
NBest = Annotated[int, typer.Option(min=0, max=100, metavar="N", help="Add each word's N best tags.")]
TagMap = Annotated[
    str | None, typer.Option("--map", metavar="FILE", help="Rename the systems' tags: lines of old TAB new.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write all tables and figures as one page.")]
Preset = Annotated[str, typer.Option(help="best, fast, neural, distilled or thesis; or the systems of any experiment.")]
Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change the preset, as in `efbench run`.")
]
ConfigDir = Annotated[
    Path | None, typer.Option("--config-dir", help="A folder of your own options, which come before ours.")
]
Folds = Annotated[int, typer.Option(min=2, help="Folds of the cross-validation.")]
ByDocument = Annotated[bool, typer.Option("--by-document", help="Keep even very large documents whole in the folds.")]
Seed = Annotated[int, typer.Option(min=0, help="The seed of all random choices.")]
Jobs = Annotated[int, typer.Option(help="Processes to use; -1 is one per core.")]


def joined(columns: list[str] | None) -> str | None:
    """`--column a --column b` is `--column a,b`."""
    return ",".join(columns) if columns else None


def reading(
    columns: list[str] | None, word_column: str | None, format: str | None, encoding: str, header: bool | None
) -> dict[str, Any]:
    """The keyword arguments of `read_corpus`."""
    return {
        "column": joined(columns),
        "word_column": word_column,
        "format": format,
        "encoding": encoding,
        "header": header,
    }
