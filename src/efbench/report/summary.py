"""What a run prints."""

import textwrap

from efbench.report import sections
from efbench.report.contents import Contents
from efbench.report.exhibits import Section
from efbench.report.groups import Group, group_runs
from efbench.report.ranking import Ranking
from efbench.report.render import to_text

_WIDTH = 80


def summarise(contents: Contents) -> str:
    """The main tables of the runs just made and of any comparison that they join, and then the report's verdict."""
    focus = contents.focus
    if not contents.just_run or focus is None:
        return ""
    shown = [contents.section(focus)]
    if isinstance(focus, Group):
        sweep = contents.sweep_around([focus])
        shown = [_of_this_command(focus, contents), *sections.of_seeds(focus)]
        shown += [contents.section(sweep)] if sweep else []
    answer = textwrap.fill(" ".join(sections.verdict_on(contents.ranking(focus), str)), _WIDTH, break_on_hyphens=False)
    return "\n".join([*map(_main_tables, shown), answer, ""])


def _of_this_command(group: Group, contents: Contents) -> Section:
    """Without the seeds that earlier commands ran."""
    runs = [run for run in group.runs if run.record["id"] in contents.run_ids]
    if len(runs) == len(group.runs):
        return contents.section(group)
    (own,) = group_runs(runs, group.gaps)
    return sections.of_group(own, Ranking(own), contents.paper)


def _main_tables(section: Section) -> str:
    texts = [to_text(table, section.about) for table in section.tables if table.name in sections.MAIN_TABLES]
    return "\n".join([f"{section.heading}\n", *texts] if section.folder else texts)
