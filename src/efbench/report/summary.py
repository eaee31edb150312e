"""The table that a run prints."""

from collections.abc import Collection
from pathlib import Path

from efbench.experiment.gaps import gaps
from efbench.experiment.store import RunStore
from efbench.report.exhibits import Table
from efbench.report.groups import group_runs
from efbench.report.render import to_text
from efbench.report.sections import sections

_MAIN_TABLES = ("accuracy", "learning_curve", "comparison", "tagger_selection", "error_reduction", "cotraining")


def summarise(folder: Path, run_ids: Collection[str]) -> str:
    """The main table of each section that these runs alone give."""
    runs, missing = [run for run in RunStore(folder).runs() if run.record["id"] in run_ids], gaps(folder)
    return "\n".join(
        (f"{section.heading}: " if section.folder else "") + to_text(exhibit, section.about)
        for section in sections(folder.resolve().name, group_runs(runs, missing), missing)
        for exhibit in section.exhibits
        if isinstance(exhibit, Table) and exhibit.name in _MAIN_TABLES
    )
