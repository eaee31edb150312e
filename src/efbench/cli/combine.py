"""`efbench combine`."""

import json
from pathlib import Path
from typing import Any

import click

from efbench.cli import options as o
from efbench.cli.evaluate import errors, labels, report


@click.command()
@click.argument(
    "systems",
    nargs=-1,
    required=True,
    metavar="PREDICTION...",
    help="Each system's file or folder. NAME=PATH names it.",
)
@click.option("--gold", metavar="CORPUS", help="The right values, to learn from and to cross-validate on.")
@o.output
@click.option(
    "--method",
    help="The combiner: one from `efbench list` or from --config-dir. By default, the best under cross-validation; "
    "without gold, dawid_skene, or majvote for two systems.",
)
@click.option("--save", type=Path, metavar="FILE", help="Save the combiner for new files.")
@click.option("--model", type=Path, metavar="FILE", help="Apply a saved combiner.")
@o.column
@o.corpus_layout
@o.tag_map
@labels
@o.output_format
@o.trust
@o.n_best
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Change --method, as in `efbench run`.")
@o.config_dir
@o.folds(default=10)
@o.seed
@o.jobs
@report
@errors
@o.json
@o.force
def combine(column: tuple[str, ...], output: str | None, as_json: bool, **options: Any) -> None:
    """Merge several taggers' output into one that is better."""
    from efbench.workflows import combine as workflow

    prints_scores = options["gold"] is not None or as_json
    result = workflow.combine(column=o.joined(column), output=output or (None if prints_scores else "-"), **options)
    if as_json:
        print(json.dumps(result.summary(), ensure_ascii=False))
    elif result.comparison:
        from efbench.report.comparison import comparison_text

        print(comparison_text(result.comparison))
