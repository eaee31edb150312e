"""`efbench combine`."""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.evaluate import Predictions, _inputs, _show
from efbench.cli.paths import check_outputs
from efbench.errors import require

log = logging.getLogger(__name__)


def combine(
    predictions: Predictions,
    gold: Annotated[Path | None, typer.Option(help="The right tags, to learn from and to cross-validate on.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The combined tags. Without gold, by default standard output.")
    ] = None,
    method: Annotated[
        str | None, typer.Option(help="The combiner. By default the best; without gold, dawid_skene, or else majvote.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the combiner for new files.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="Apply a saved combiner.")] = None,
    column: o.Column = None,
    word_column: o.WordColumn = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    tag_map: o.TagMap = None,
    output_format: o.OutputFormat = None,
    trust: o.Trust = False,
    n_best: o.NBest = 0,
    folds: o.Folds = 10,
    seed: o.Seed = 0,
    jobs: o.Jobs = -1,
    report: o.Report = None,
    as_json: o.Json = False,
) -> None:
    """Merge several taggers' output into one that is better."""
    from efbench.workflows import combine as combination
    from efbench.workflows.output import Output
    from efbench.workflows.tag import write_combined

    require(
        not (model and (gold or method or tag_map)), "A saved combiner brings its method and map, and takes no --gold."
    )
    require(gold or not report, "A report needs --gold.")
    check_outputs([output, save, report], _inputs(predictions, gold, model, tag_map))
    reading = {"column": column, "word_column": word_column, "format": format, "encoding": encoding}
    with working():
        if model:
            result = combination.apply(combination.SavedCombiner.load(model), predictions, **reading)
        else:
            result = combination.combine(
                predictions, gold, method=method, tag_map=tag_map, folds=folds, seed=seed, jobs=jobs, **reading
            )
    if save:
        result.combiner.save(save)
    if output or not (gold or as_json):
        write_combined(
            result.prediction, result.aligned.path, result.aligned.options, Output(output, output_format, trust, n_best)
        )
    table = result.aligned.table
    if result.comparison:
        _show(result.comparison, as_json, report, chosen=result.method)
    elif as_json:
        roles = {**dict.fromkeys(table.systems, "tagger"), result.method: "combiner"}
        systems = [{"name": name, "role": role, "accuracy": None} for name, role in roles.items()]
        print(
            json.dumps({"tokens": table.text.n_tokens, "systems": systems, "chosen": result.method}, ensure_ascii=False)
        )
    log.info("Combined %d systems with %s", len(table.systems), result.method)
