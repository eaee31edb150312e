"""`efbench audit`."""

import sys
from pathlib import Path
from typing import Any

import click

from efbench.cli import options as o
from efbench.cli.review_options import tagset


@click.command()
@o.corpora
@click.option(
    "--output", "-o", type=Path, metavar="OUT.tsv", help="Or .csv, for a spreadsheet. By default, standard output."
)
@o.page
@o.column
@click.option("--decisions", multiple=True, type=Path, metavar="FILE", help="Do not ask again what this table decides.")
@tagset
@o.preset(default="fast")
@o.corpus_layout
@o.decisions_encoding
@o.folds(default=5)
@o.by_document
@o.seed
@o.jobs
@o.force
def audit(corpora: tuple[Path, ...], output: Path | None, **options: Any) -> None:
    """List the tags, features and lemmas that are probably wrong, with a page to review them."""
    from efbench.report.suspects import suspects_table
    from efbench.workflows.audit import audit

    review = audit(corpora, output=output, **options)
    if not output:
        sys.stdout.buffer.write(suspects_table(review).encode())
