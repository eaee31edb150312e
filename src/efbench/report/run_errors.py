"""The error explorer for a run whose predictions are on disk."""

from collections.abc import Collection

from markupsafe import Markup

from efbench.evaluation.error_analysis import ErrorAnalysis
from efbench.experiment.store import PREDICTIONS, StoredRun
from efbench.report.explorer import explorer_html
from efbench.report.groups import Group


def explorable_run(group: Group, preferred: Collection[str] = ()) -> StoredRun | None:
    """A run of the group that has its predictions: one with a preferred id, or else that of the lowest seed."""
    runs = [run for run in group.runs if run.archived is None and (run.folder / PREDICTIONS).exists()]
    return min(runs, key=lambda run: run.record["id"] not in preferred, default=None)


def explorer_of(run: StoredRun, group: Group) -> Markup:
    """The explorer as a part of a page."""
    table, details = run.test_table()
    table = table.only(group.results.systems)
    layer = run.record["config"]["dataset"].get("column") or "tag"
    training, documents = (details.training, details.documents) if details else (None, None)
    analysis = ErrorAnalysis.of_table(table, len(group.results.taggers), str(layer), training, documents)
    return explorer_html(analysis, group.results.names)


def caption_of(run: StoredRun, group: Group) -> str:
    """Which run the explorer shows."""
    return f"{group.heading}; seed {run.record['config']['seed']}."
