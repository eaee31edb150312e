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
from efbench.report.sweeps.sweep import Sweep, find_sweeps

_MAIN_TABLES = (
    *("comparison", "comparison_tests", "transfer"),
    *("accuracy", "folds", "test_parts", "tagger_selection", "error_reduction", "cotraining", "scores", "curve"),
)


def summarise(folder: Path, run_ids: Collection[str]) -> str:
    """Runs with several settings give their comparison. Others give their main tables, and any that they join."""
    paper = published_for(folder.resolve().name)
    missing = gaps(folder)
    runs = RunStore(folder).runs()
    own_groups = group_runs([run for run in runs if run.record["id"] in run_ids], missing)
    names = {group.record["group"] for group in own_groups}
    groups = group_runs(runs, missing)
    sweeps = [sweep for sweep in find_sweeps(groups, still_open(missing, groups)) if names <= _names_in(sweep)]
    comparison = [sweep_section(sweeps[-1], paper)] if names and sweeps else []
    if comparison and len(own_groups) > 1:
        return _main_tables(comparison[0])
    own_sections = [group_section(group, paper) for group in own_groups]
    return "\n".join(map(_main_tables, [*own_sections, *comparison]))


def _names_in(sweep: Sweep) -> set[str]:
    return {group.record["group"] for group in sweep.groups.values()}


def _main_tables(section: Section) -> str:
    tables = [exhibit for exhibit in section.exhibits if isinstance(exhibit, Table) and exhibit.name in _MAIN_TABLES]
    texts = [to_text(table, section.about) for table in tables]
    return "\n".join([f"{section.heading}\n", *texts] if section.folder else texts)
