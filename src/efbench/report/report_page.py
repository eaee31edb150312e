"""The page of an experiment: its answer, the errors behind it, its tables, and folded away, all other runs."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from efbench.report.contents import Contents
from efbench.report.exhibits import Figure, Section, Table
from efbench.report.groups import Group
from efbench.report.page import render_page, width_blocks
from efbench.report.run_errors import caption_of, explorable_run, explorer_of
from efbench.report.sections import ranking_in


class _Answer(NamedTuple):
    whose: str
    section: Section
    exhibits: list[Table | Figure]


class _Explorer(NamedTuple):
    caption: str
    html: Markup


class _Part(NamedTuple):
    section: Section
    heading: str
    exhibits: list[Table | Figure]
    is_open: bool
    errors: str | None


def report_page(contents: Contents, images: Mapping[Figure, str], error_pages: Mapping[Section, str]) -> str:
    """The page. `images` has each figure as PNG in base 64, and `error_pages` the addresses of further explorers."""
    answer = _answer(contents)
    opening = contents.opening
    has_own_runs = not all(group.is_archived for group in contents.groups)
    parts = []
    for section in dict.fromkeys([*opening[1:], *opening[:1], *contents.sections]):
        is_committed = has_own_runs and _is_committed(section) and "committed" not in section.heading
        heading = section.heading + " (committed runs)" * is_committed
        exhibits = [exhibit for exhibit in section.exhibits if not answer or exhibit not in answer.exhibits]
        is_open = section in opening or (not section.groups and bool(contents.gaps))
        parts += [_Part(section, heading, exhibits, is_open, error_pages.get(section))] * bool(exhibits)
    return render_page(
        "report.html",
        title=contents.name,
        question=contents.question.text,
        answer=answer,
        explorer=_explorer(contents),
        parts=parts,
        images=images,
        width_blocks=width_blocks,
    )


def _answer(contents: Contents) -> _Answer | None:
    """The ranking and the main figure, and for a sweep its whole comparison."""
    if not contents.opening:
        return None
    section = contents.opening[0]
    exhibits = section.exhibits
    if isinstance(contents.focus, Group):
        exhibits = [ranking_in(section), *section.figures[:1]]
    n_runs = sum(len(group.runs) for group in section.groups if isinstance(group, Group))
    whose = "Committed results" if _is_committed(section) else f"Your run{'s' * (n_runs > 1)}"
    if not _is_committed(section) and any(isinstance(group, Group) and group.is_archived for group in section.groups):
        whose += ", beside committed ones"
    return _Answer(whose, section, exhibits)


def _explorer(contents: Contents) -> _Explorer | None:
    """Of the run that the page opens with, or in a sweep, of the winner's."""
    if contents.focus is None:
        return None
    ranking = contents.ranking(contents.focus)
    groups = [
        entry.group for contender in ranking.ranked for entries in contender.entries.values() for entry in entries
    ]
    for group in dict.fromkeys(groups):
        if run := explorable_run(group, contents.run_ids):
            others = " The sections below link to the errors of the other settings." * (len(set(groups)) > 1)
            return _Explorer(caption_of(run, group) + others, explorer_of(run, group))
    return None


def _is_committed(section: Section) -> bool:
    return bool(section.groups) and all(isinstance(group, Group) and group.is_archived for group in section.groups)
