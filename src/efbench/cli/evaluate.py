"""`efbench evaluate`."""

import json
from pathlib import Path
from typing import Any

import click

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import guarded


@click.command()
@click.argument("gold", type=Path, help="The right tags: a file, folder or archive.")
@o.predictions
@o.column
@o.corpus_layout
@o.tag_map
@o.report
@o.json
@o.force
def evaluate(
    gold: Path,
    predictions: tuple[str, ...],
    column: tuple[str, ...],
    word_column: str | None,
    format: str | None,
    encoding: str,
    header: bool | None,
    tag_map: str | None,
    report: Path | None,
    as_json: bool,
    force: bool,
) -> None:
    """Compare any taggers' output with the gold and with each other."""
    from efbench.workflows import evaluate as workflow
    from efbench.workflows.systems import name_systems

    guard = guarded("evaluate", [report], [*name_systems(predictions).values(), gold, tag_map], force)
    reading = o.reading(column, word_column, format, encoding, header)
    with working():
        comparison = workflow.evaluate(gold, predictions, tag_map=tag_map, **reading)
    show_comparison(comparison, as_json, report)
    guard.remember(report)


def show_comparison(comparison: Any, as_json: bool, report: Path | None, **more: Any) -> None:
    if report:
        from efbench.report.comparison import write_comparison_page

        write_comparison_page(comparison, report)
    if as_json:
        print(json.dumps({**comparison.summary(), **more}, ensure_ascii=False))
    else:
        from efbench.report.comparison import comparison_text

        print(comparison_text(comparison))
