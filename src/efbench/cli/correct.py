"""`efbench correct`."""

from pathlib import Path
from typing import Annotated

import typer

from efbench.cli import options as o
from efbench.cli.paths import check_output
from efbench.cli.review_files import DecisionsEncoding
from efbench.errors import require


def correct(
    corpora: o.Corpora,
    decisions: Annotated[
        list[Path], typer.Option(metavar="FILE", help="The review page's export, or the audit's table with decisions.")
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE|FOLDER/", help="A file, or a folder for a file per input.")
    ],
    word_column: o.WordColumn = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    header: o.Header = None,
    decisions_encoding: DecisionsEncoding = "utf-8",
    force: o.Force = False,
) -> None:
    """Write a review's decisions into a copy of the corpus, and print what changed."""
    from efbench.workflows import correct as correcting
    from efbench.workflows.output import Output

    target = Output.of(output)
    require(target.path, "The changes go to standard output. Name a file or a folder for the corpus.")
    check_output(target.path, [*corpora, *decisions], target.is_folder)
    changes = correcting.correct(
        corpora,
        decisions,
        output,
        word_column=word_column,
        format=format,
        encoding=encoding,
        header=header,
        decisions_encoding=decisions_encoding,
        force=force,
    )
    for change in changes:
        print(change)
