"""The tables that a run prints."""

from collections.abc import Collection
from pathlib import Path

from efbench.experiment.gaps import gaps
from efbench.experiment.store import RunStore
from efbench.report.exhibits import Section, Table
from efbench.report.groups import group_runs
from efbench.report.published import published_for
from efbench.report.render import to_text
from efbench.report.sections import group_section, still_open, sweep_section
from efbench.report.sweeps.sweep import find_sweeps

_MAIN_TABLES = (
    *("comparison", "comparison_tests", "transfer"),
    *("accuracy", "folds", "test_parts", "tagger_selection", "error_reduction", "cotraining", "scores", "curve"),
)


def summarise(folder: Path, run_ids: Collection[str]) -> str:
    """Runs with several settings give their comparison, with all that have joined it; others their main tables."""
    paper = published_for(folder.resolve().name)
    missing = gaps(folder)
    runs = RunStore(folder).runs()
    own_groups = group_runs([run for run in runs if run.record["id"] in run_ids], missing)
    if len(own_groups) > 1:
        names = {group.record["group"] for group in own_groups}
        groups = group_runs(runs, missing)
        for sweep in reversed(find_sweeps(groups, still_open(missing, groups))):
            if names <= {group.record["group"] for group in sweep.groups.values()}:
                return _main_tables(sweep_section(sweep, paper))
    return "\n".join(_main_tables(group_section(group, paper)) for group in own_groups)


def _main_tables(section: Section) -> str:
    tables = [exhibit for exhibit in section.exhibits if isinstance(exhibit, Table) and exhibit.name in _MAIN_TABLES]
    texts = [to_text(table, section.about) for table in tables]
    return "\n".join([f"{section.heading}\n", *texts] if section.folder else texts)
