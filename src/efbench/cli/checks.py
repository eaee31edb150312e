"""The commands for tags that exist already: evaluate, combine and audit."""

import json
import logging
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.models import find_preset, read_training_data
from efbench.cli.paths import check_output, check_outputs
from efbench.errors import require

log = logging.getLogger(__name__)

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
    from efbench.evaluation import comparison

    check_output(report, _inputs(predictions, gold, tag_map))
    with working():
        result = comparison.evaluate(
            gold, predictions, tag_map=tag_map, column=column, word_column=word_column, format=format, encoding=encoding
        )
    _show(result, as_json, report)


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
    from efbench.model import combination
    from efbench.model.output import Output
    from efbench.model.tagging import write_combined

    require(
        not (model and (gold or method or tag_map)), "A saved combiner brings its method and map, and takes no --gold."
    )
    require(gold or not report, "A report needs --gold.")
    check_outputs([output, save, report], _inputs(predictions, gold, model, tag_map))
    reading = {"column": column, "word_column": word_column, "format": format, "encoding": encoding}
    with working():
        if model:
            result = combination.SavedCombiner.load(model).apply(predictions, **reading)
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


def audit(
    corpora: o.Corpora,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT.tsv", help="By default, standard output.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="The page to review; by default, beside the output.")
    ] = None,
    column: o.Column = None,
    preset: o.Preset = "best",
    word_column: o.WordColumn = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    folds: o.Folds = 5,
    by_document: o.ByDocument = False,
    seed: o.Seed = 0,
    jobs: o.Jobs = -1,
) -> None:
    """List the tokens whose gold tag is probably wrong, the most suspect first."""
    from efbench.atomic import write_atomically
    from efbench.model import auditing
    from efbench.report.suspects import suspects_page, suspects_table

    report = report or (output and output.with_suffix(".html"))
    check_outputs([output, report], corpora)
    with working():
        corpus, column = read_training_data(
            corpora, by_document, column=column, word_column=word_column, format=format, encoding=encoding
        )
        suspects = auditing.audit(corpus, find_preset(preset, None, None), folds=folds, seed=seed, jobs=jobs)
    about = f"{len(suspects):,} suspects among {corpus.text.n_tokens:,} tokens{f', column {column}' if column else ''}"
    if output:
        write_atomically(output, suspects_table(suspects, for_spreadsheet=output.suffix.lower() == ".csv"))
    else:
        sys.stdout.buffer.write(suspects_table(suspects).encode())
    if report:
        write_atomically(report, suspects_page(", ".join(path.name for path in corpora), about, suspects))
    log.info("%s%s", about, "".join(f"\nWrote {path}" for path in (output, report) if path))
