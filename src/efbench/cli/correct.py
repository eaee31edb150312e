"""`efbench correct`."""

from pathlib import Path
from typing import Any

import click

from efbench.cli import options as o
from efbench.cli.review_options import tagset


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
@tagset
@click.option("--allow-any-value", is_flag=True, help="Also write values that look like slips, such as noun for NOUN.")
@o.corpus_layout
@o.decisions_encoding
@o.force
def correct(corpora: tuple[Path, ...], **options: Any) -> None:
    """Write a review's decisions into a copy of the corpus, and print what changed."""
    from efbench.workflows.correct import correct

    for change in correct(corpora, **options):
        print(change)
