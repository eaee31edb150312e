"""`efbench select`."""

import logging
from pathlib import Path
from typing import Any

import click

from efbench.cli import options as o
from efbench.cli.review_options import tagset
from efbench.errors import require

log = logging.getLogger(__name__)


@click.command()
@click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="[MODEL] FILE...",
    help="A model's file or ud:NAME, if you have one; then raw or tokenised text to choose from.",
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
@click.option("--column", multiple=True, help="The layers to annotate; or where a model's one layer goes.")
@tagset
@o.word_column
@click.option("--format", help="raw, lines (a sentence each), sentences (tokenised), tokens, or a corpus format.")
@o.encoding
@o.header
@o.force
def select(files: tuple[str, ...], **options: Any) -> None:
    """Choose the sentences most worth annotating, with a model's values and a page to review them."""
    from efbench.output.overwriting import is_our_model
    from efbench.workflows.select import select

    first, *others = files
    path = Path(first).expanduser()
    # A first argument that is no file may be ud:NAME, or else is best explained as a model that is missing.
    if path.suffix == ".model" or (is_our_model(path) if path.is_file() else others and not path.exists()):
        require(others, f"After the model {first}, name the text to choose from.")
        select(first, others, **options)
    else:
        log.info("Without a model, the sentences are chosen to cover the commonest words")
        select(None, files, **options)
