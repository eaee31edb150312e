"""`efbench evaluate`."""

import json
from pathlib import Path
from typing import Any

import click

from efbench.cli import options as o

report = click.option(
    "--report",
    type=Path,
    metavar="FILE",
    help="Write a page with the error explorer (.html), or the tables as .md, .tex, .csv or .txt.",
)
labels = click.option(
    "--labels", metavar="FILE", help="The names of numbered tags: a name a line, or Hugging Face's config.json."
)
errors = click.option(
    "--errors", type=Path, metavar="FILE.tsv", help="Write a row per system, layer and wrong word, as .tsv or .csv."
)


@click.command()
@click.argument("gold", help="The right values: a file, folder or archive, or ud:NAME for a treebank's test part.")
@click.argument(
    "systems",
    nargs=-1,
    metavar="PREDICTION...",
    help="Each system's file or folder, or a model or ud:NAME to tag the gold's words. NAME=PATH names it.",
)
@o.column
@click.option("--train", multiple=True, metavar="CORPUS", help="What the systems learned from, to tell unknown words.")
@report
@errors
@o.json
@o.tag_map
@labels
@o.corpus_layout
@o.force
def evaluate(column: tuple[str, ...], train: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Compare any taggers' output with the gold and with each other."""
    from efbench.workflows import evaluate as workflow

    comparison = workflow.evaluate(column=o.joined(column), train=list(train) or None, **options)
    if as_json:
        print(json.dumps(comparison.summary(), ensure_ascii=False))
    else:
        from efbench.report.comparison import comparison_text

        print(comparison_text(comparison))
