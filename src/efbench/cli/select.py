"""`efbench select`."""

import logging
from pathlib import Path

import click

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import check_output, guarded
from efbench.cli.review_files import ReviewFiles, page_beside

log = logging.getLogger(__name__)


@click.command()
@click.argument("model", type=Path, help="A file from `efbench train`.")
@click.argument(
    "files", nargs=-1, type=Path, required=True, metavar="FILE...", help="Raw or tokenised text to choose from."
)
@click.option(
    "--tokens", type=click.IntRange(1), required=True, metavar="N", help="How many words you will annotate, at most."
)
@click.option("--output", "-o", type=Path, required=True, metavar="FILE", help="Such as batch.conllu.")
@o.page
@click.option("--table", type=Path, metavar="FILE.csv", help="The page's questions as a table, like the audit's.")
@click.option(
    "--exclude", multiple=True, type=Path, metavar="CORPUS", help="Leave out its sentences too, such as your test set."
)
@click.option("--column", multiple=True, help="Where a model's one layer goes; or which of its layers to annotate.")
@o.word_column
@click.option("--format", help="raw, lines (a sentence each), sentences (tokenised), tokens, or a corpus format.")
@o.encoding
@o.header
@o.force
def select(
    model: Path,
    files: tuple[Path, ...],
    tokens: int,
    output: Path,
    report: Path | None,
    table: Path | None,
    exclude: tuple[Path, ...],
    column: tuple[str, ...],
    word_column: str | None,
    format: str | None,
    encoding: str,
    header: bool | None,
    force: bool,
) -> None:
    """Choose the sentences most worth annotating, pre-annotated and with a page to review them."""
    from efbench.workflows import select as selecting

    to_review = ReviewFiles(table, report or page_beside(output))
    inputs = [model, *files, *exclude]
    check_output(output, inputs)
    guard = guarded("select", [to_review.table, to_review.page], [*inputs, output], force)
    with working():
        review = selecting.select(
            model,
            files,
            tokens,
            output,
            exclude=exclude,
            column=o.joined(column),
            word_column=word_column,
            format=format,
            encoding=encoding,
            header=header,
            force=force,
        )
    log.info("Wrote %s", output)
    to_review.write(review, guard, output.name, f"{output.stem}-decisions.tsv")
