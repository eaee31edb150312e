"""`efbench correct`."""

from pathlib import Path

import click

from efbench.cli import options as o
from efbench.cli.paths import check_output
from efbench.errors import require


@click.command()
@o.corpora
@click.option(
    "--decisions",
    multiple=True,
    type=Path,
    required=True,
    metavar="FILE",
    help="The review page's export, or the audit's table with decisions.",
)
@click.option("--output", "-o", required=True, metavar="FILE|FOLDER/", help="A file, or a folder for a file per input.")
@o.corpus_layout
@o.decisions_encoding
@o.force
def correct(
    corpora: tuple[Path, ...],
    decisions: tuple[Path, ...],
    output: str,
    word_column: str | None,
    format: str | None,
    encoding: str,
    header: bool | None,
    decisions_encoding: str,
    force: bool,
) -> None:
    """Write a review's decisions into a copy of the corpus, and print what changed."""
    from efbench.output.destination import Output
    from efbench.workflows import correct as correcting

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
