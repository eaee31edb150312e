"""`efbench agree`."""

import json
from pathlib import Path
from typing import Any

import click

from efbench.cli import options as o


@click.command()
@click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE FILE...",
    help="Each annotator's file or folder. NAME=PATH names it.",
)
@o.column
@click.option(
    "--output", "-o", type=Path, metavar="FILE.tsv", help="Write the disputes, for `correct` on the first file."
)
@click.option("--report", type=Path, metavar="FILE.html", help="The page to settle them on; by default, beside -o.")
@click.option("--model", metavar="MODEL", help="Show this model's value beside each dispute: a file or ud:NAME.")
@o.json
@click.option("--map", "tag_map", metavar="FILE", help="Rename the tags of all but the first: lines of old TAB new.")
@o.corpus_layout
@o.seed
@o.force
def agree(column: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Measure how far annotators agree, and list their disputes."""
    from efbench.workflows import agree as workflow

    result = workflow.agree(column=o.joined(column), **options)
    if as_json:
        print(json.dumps(result.summary(), ensure_ascii=False))
    else:
        from efbench.report.annotators import agreement_text

        print(agreement_text(result.layers, result.n_disputes(), result.same_words))
