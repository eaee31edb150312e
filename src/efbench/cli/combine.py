"""`efbench combine`."""

import json
import logging
from pathlib import Path
from typing import Any

import click

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.evaluate import show_comparison
from efbench.cli.paths import check_output, guarded
from efbench.errors import require

log = logging.getLogger(__name__)


@click.command()
@o.predictions
@click.option("--gold", type=Path, help="The right tags, to learn from and to cross-validate on.")
@o.output
@click.option("--method", help="The combiner. By default the best; without gold, dawid_skene, or else majvote.")
@click.option("--save", type=Path, metavar="FILE", help="Save the combiner for new files.")
@click.option("--model", type=Path, metavar="FILE", help="Apply a saved combiner.")
@o.column
@o.corpus_layout
@o.tag_map
@o.output_format
@o.trust
@o.n_best
@o.folds(default=10)
@o.seed
@o.jobs
@o.report
@o.json
@o.force
def combine(
    predictions: tuple[str, ...],
    gold: Path | None,
    output: str | None,
    method: str | None,
    save: Path | None,
    model: Path | None,
    column: tuple[str, ...],
    word_column: str | None,
    format: str | None,
    encoding: str,
    header: bool | None,
    tag_map: str | None,
    output_format: str | None,
    trust: bool,
    n_best: int,
    folds: int,
    seed: int,
    jobs: int,
    report: Path | None,
    as_json: bool,
    force: bool,
) -> None:
    """Merge several taggers' output into one that is better."""
    from efbench.model.saved_combiner import SavedCombiner
    from efbench.output.destination import Output
    from efbench.output.writing import Scores
    from efbench.workflows import combine as workflow
    from efbench.workflows.systems import name_systems

    require(
        not (model and (gold or method or tag_map)), "A saved combiner brings its method and map, and takes no --gold."
    )
    require(gold or not report, "A report needs --gold.")
    target = Output.of(output, output_format)
    inputs = [*name_systems(predictions).values(), gold, model, tag_map]
    guard = guarded("combine", [save, report], inputs, force)
    check_output(target.path, [*inputs, save, report], target.is_folder)
    reading = o.reading(column, word_column, format, encoding, header)
    with working():
        if model:
            result = workflow.apply(SavedCombiner.load(model), predictions, **reading)
        else:
            result = workflow.combine(
                predictions, gold, method=method, tag_map=tag_map, folds=folds, seed=seed, jobs=jobs, **reading
            )
    if save:
        result.combiner.save(save)
    if output or not (gold or as_json):
        workflow.write_combined(result, target, Scores(trust, n_best), guard)
    if result.comparison:
        show_comparison(result.comparison, as_json, report, chosen=result.method)
    elif as_json:
        print(json.dumps(_summary_without_gold(result), ensure_ascii=False))
    for path in (save, report):
        guard.remember(path)
    methods = [
        result.method,
        *(f"{saved.record['system']} for {layer}" for layer, saved in result.combiner.others.items()),
    ]
    log.info("Combined %d systems with %s", len(result.aligned.systems), ", ".join(methods))


def _summary_without_gold(result: Any) -> dict[str, Any]:
    roles = {**dict.fromkeys(result.aligned.systems, "tagger"), result.method: "combiner"}
    systems = [{"name": name, "role": role, "accuracy": None} for name, role in roles.items()]
    return {"tokens": result.aligned.words.text.n_tokens, "systems": systems, "chosen": result.method}
