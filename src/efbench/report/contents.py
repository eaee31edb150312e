"""What an experiment's report holds, and which of its runs it opens with."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from efbench.experiment.descriptions import Question, question_of
from efbench.experiment.gaps import Gap, gaps
from efbench.experiment.store import RunStore, StoredRun
from efbench.report import sections
from efbench.report.exhibits import Section
from efbench.report.groups import Group, groups_kept_apart
from efbench.report.published import published_for
from efbench.report.ranking import Ranking
from efbench.report.sweeps.sweep import Sweep, find_sweeps


class Contents:
    """The sections of one experiment's report. Each is worked out when it is first asked for.

    `run_ids` are the runs of the command that has just finished, if one has.
    """

    def __init__(
        self,
        name: str,
        question: Question,
        groups: Sequence[Group],
        missing: Sequence[Gap] = (),
        run_ids: Collection[str] = (),
    ) -> None:
        self.name = name
        self.question = question
        self.groups = groups
        self.run_ids = run_ids
        self.current = [group for group in groups if not group.superseded]
        self.gaps = [gap for gap in missing if not any(_fills(group, gap) for group in self.current)]
        self.sweeps = find_sweeps(self.current, self.gaps)
        self.paper = published_for(name)
        self._rankings: dict[Group | Sweep, Ranking] = {}
        self._sections: dict[Group | Sweep, Section] = {}

    @classmethod
    def read(cls, folder: Path, config_dir: Path | None = None, run_ids: Collection[str] = ()) -> Contents:
        """Of all runs in an experiment's folder."""
        name = folder.resolve().name
        store = RunStore(folder)
        archived = store.archived()
        missing = gaps(folder)
        groups = groups_kept_apart(store.runs(archived), archived, missing)
        return cls(name, question_of(name, config_dir), groups, missing, run_ids)

    @property
    def runs(self) -> list[StoredRun]:
        """Each run once: one that was made here takes the place of the archive's."""
        in_order = sorted((run for group in self.groups for run in group.runs), key=lambda run: run.archived is None)
        return list({run.record["id"]: run for run in in_order}.values())

    @property
    def just_run(self) -> list[Group]:
        """The groups that hold the runs of the command."""
        return [group for group in self.current if any(run.record["id"] in self.run_ids for run in group.runs)]

    @cached_property
    def focus(self) -> Group | Sweep | None:
        """What the report opens with: the user's latest run or sweep, or else the experiment's own settings."""
        if self.just_run:
            sweep = self.sweep_around(self.just_run) if len(self.just_run) > 1 else None
            return sweep or self.just_run[0]
        if made_here := [group for group in self.current if not group.is_archived]:
            latest = max(made_here, key=lambda group: group.latest["time"])
            return (self.sweep_around([latest]) if latest.latest["sweep"] else None) or latest
        candidates: list[Group | Sweep] = [*self.sweeps, *self.current]
        return min(candidates, key=_n_departures, default=None)

    def sweep_around(self, groups: Sequence[Group]) -> Sweep | None:
        """The sweep that holds these groups: if there are several, the one over the keys that they were run with."""
        around = [sweep for sweep in reversed(self.sweeps) if set(groups) <= set(sweep.groups.values())]
        return max(around, key=lambda sweep: set(sweep.keys) == groups[0].latest["sweep"].keys(), default=None)

    def ranking(self, subject: Group | Sweep) -> Ranking:
        """The ranking of a group's or a sweep's systems."""
        if subject not in self._rankings:
            self._rankings[subject] = Ranking(subject, self.question.compared)
        return self._rankings[subject]

    def section(self, subject: Group | Sweep) -> Section:
        """The tables and figures of a group or a sweep."""
        if subject not in self._sections:
            if isinstance(subject, Sweep):
                self._sections[subject] = sections.of_sweep(self.ranking(subject), self.paper)
            else:
                self._sections[subject] = sections.of_group(subject, self.ranking(subject), self.paper)
        return self._sections[subject]

    @cached_property
    def sections(self) -> list[Section]:
        """All sections: first those of the experiment's own settings, and last the list of runs."""
        found = [*sections.of_learning_curves(self.current, self.gaps, self.paper), *map(self.section, self.sweeps)]
        for group in self.groups:
            if group is self.focus or sections.has_own_section(group):
                found += [self.section(group), *sections.of_seeds(group)]
        found.sort(key=lambda section: bool(section.folder))
        return [*found, sections.of_runs(self.groups, self.gaps)]

    @property
    def opening(self) -> list[Section]:
        """The section of the focus, and then any others about the same runs: a learning curve, or their seeds."""
        if self.focus is None:
            return []
        own = self.section(self.focus)
        return [own, *(other for other in self.sections if other is not own and other.groups == own.groups)]


def _fills(group: Group, gap: Gap) -> bool:
    return group.overrides == gap.overrides and gap.seed in group.results.seeds


def _n_departures(subject: Group | Sweep) -> int:
    """In how many settings it departs from the experiment's own."""
    return len(subject.shared if isinstance(subject, Sweep) else subject.overrides)
