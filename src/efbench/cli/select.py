"""`efbench select`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import check_output, guarded
from efbench.cli.review_files import Page, ReviewFiles, page_beside

log = logging.getLogger(__name__)


def select(
    model: Annotated[Path, typer.Argument(help="A file from `efbench train`.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Raw or tokenised text to choose from.")],
    tokens: Annotated[int, typer.Option(min=1, metavar="N", help="How many words you will annotate, at most.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Such as batch.conllu.")],
    report: Page = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="The page's questions as a table, like the audit's.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, typer.Option(metavar="CORPUS", help="Leave out its sentences too, such as your test set.")
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(help="Where a model's one layer goes; or which of its layers to annotate.")
    ] = None,
    word_column: o.WordColumn = None,
    format: Annotated[
        str | None,
        typer.Option(help="raw, lines (a sentence each), sentences (tokenised), tokens, or a corpus format."),
    ] = None,
    encoding: o.Encoding = "utf-8",
    header: o.Header = None,
    force: o.Force = False,
) -> None:
    """Choose the sentences most worth annotating, pre-annotated and with a page to review them."""
    from efbench.workflows import select as selecting

    to_review = ReviewFiles(table, report or page_beside(output))
    inputs = [model, *files, *(exclude or [])]
    check_output(output, inputs)
    guard = guarded("select", [to_review.table, to_review.page], [*inputs, output], force)
    with working():
        review = selecting.select(
            model,
            files,
            tokens,
            output,
            exclude=exclude or [],
            column=o.joined(column),
            word_column=word_column,
            format=format,
            encoding=encoding,
            header=header,
            force=force,
        )
    log.info("Wrote %s", output)
    to_review.write(review, guard, output.name, f"{output.stem}-decisions.tsv")
