"""`efbench evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import check_output

Predictions = Annotated[
    list[str], typer.Argument(metavar="PREDICTION...", help="Each system's file, folder or zip; NAME=PATH names it.")
]


def _inputs(predictions: list[str], *others: str | Path | None) -> list[Path]:
    from efbench.predictions.outside import name_systems

    return [Path(path) for path in [*name_systems(predictions).values(), *others] if path]


def _show(comparison: Any, as_json: bool, report: Path | None, **more: Any) -> None:
    from efbench.report.comparison import comparison_text, write_comparison_page

    if report:
        write_comparison_page(comparison, report)
    print(json.dumps({**comparison.summary(), **more}, ensure_ascii=False) if as_json else comparison_text(comparison))


def evaluate(
    gold: Annotated[Path, typer.Argument(help="The right tags: a file, folder or zip.")],
    predictions: Predictions,
    column: o.Column = None,
    word_column: o.WordColumn = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    tag_map: o.TagMap = None,
    report: o.Report = None,
    as_json: o.Json = False,
) -> None:
    """Compare any taggers' output with the gold and with each other."""
    from efbench.workflows import evaluate as comparison

    check_output(report, _inputs(predictions, gold, tag_map))
    with working():
        result = comparison.evaluate(
            gold, predictions, tag_map=tag_map, column=column, word_column=word_column, format=format, encoding=encoding
        )
    _show(result, as_json, report)
