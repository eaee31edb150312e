"""Runs that differ in nothing but the seed: the only ones that are ever averaged."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from efbench.experiment.gaps import Gap
from efbench.experiment.settings import protocol_name
from efbench.experiment.store import StoredRun, current_runs
from efbench.report.exhibits import listing, sentences
from efbench.report.folders import folder_name
from efbench.report.names import readable
from efbench.report.results import Results as Results

_OUTSIDE_TAGGERS = ("efbench.taggers.prediction_file.", "efbench.taggers.command.")


@dataclass(frozen=True, eq=False)
class Group:
    """Runs that differ in nothing but the seed.

    A group is `superseded` once the same overrides have been run with other data or config files. It is also
    `set_apart` if instead it holds an archive's runs, and the user has made others with the same settings.
    """

    runs: list[StoredRun]
    results: Results
    gaps: list[Gap]
    superseded: bool
    set_apart: bool = False

    @property
    def record(self) -> dict[str, Any]:
        """That of the lowest seed."""
        return self.runs[0].record

    @property
    def latest(self) -> dict[str, Any]:
        """The record of the latest run."""
        return _latest(self.runs)

    @property
    def is_archived(self) -> bool:
        """Whether all its runs come from the archive, and none was made here."""
        return all(run.archived is not None for run in self.runs)

    @property
    def overrides(self) -> dict[str, str]:
        """Several spellings of the same overrides make one group, which goes by the latest."""
        return self.latest["overrides"]

    @property
    def folder(self) -> str:
        """The subfolder of its tables and figures; none for the experiment's own settings."""
        if self.set_apart:
            return folder_name({"runs": "committed", **self.overrides})
        earlier = {"earlier": self.record["group"]} if self.superseded else {}
        return folder_name({**earlier, **self.overrides})

    @property
    def heading(self) -> str:
        """The corpus and the overrides."""
        text = _capitalised(self.corpus)
        if self.overrides:
            text += f": {heading(self.overrides)}"
        if self.set_apart:
            text += " (committed runs)"
        elif self.superseded:
            text += f" (earlier settings or data, {self.record['group']})"
        return text

    @property
    def corpus(self) -> str:
        """The readable title of its data."""
        return readable(self.record["data"]["title"])

    @property
    def about(self) -> str:
        """What a caption says of these runs."""
        return about([self], self.gaps)


def group_runs(runs: Iterable[StoredRun], gaps: Sequence[Gap] = ()) -> list[Group]:
    """The groups among some runs: the experiment's own first, and superseded ones last."""
    runs = sorted(runs, key=lambda run: run.record["config"]["seed"])
    current = {run.record["group"] for run in current_runs(runs)}
    members: dict[str, list[StoredRun]] = {}
    for run in runs:
        members.setdefault(run.record["group"], []).append(run)
    groups = []
    for name, together in members.items():
        counts = {run.record["config"]["seed"]: run.columns for run in together}
        results = Results(counts, together[0].measure, _outside_systems(together[0].record))
        overrides = _latest(together)["overrides"]
        missing = [gap for gap in gaps if gap.overrides == overrides and gap.seed not in results.seeds]
        groups.append(Group(together, results, missing if name in current else [], name not in current))
    by_test_parts: dict[tuple[str, ...], list[Results]] = {}
    for group in groups:
        by_test_parts.setdefault(tuple(run.record["data"]["test"]["checksum"] for run in group.runs), []).append(
            group.results
        )
    for family in by_test_parts.values():
        for results in family:
            results.siblings = [other for other in family if other is not results]
    return sorted(groups, key=lambda group: (group.superseded, natural_order(_as_typed(group.overrides))))


def groups_kept_apart(runs: Sequence[StoredRun], archived: Sequence[StoredRun], gaps: Sequence[Gap]) -> list[Group]:
    """As `group_runs`, but runs that were made here are never averaged with the archive's."""
    made_here = {run.record["group"] for run in runs if run.archived is None}
    mixed = {run.record["group"] for run in runs if run.archived is not None} & made_here
    shown = [run for run in runs if run.archived is None or run.record["group"] not in mixed]
    committed = group_runs(run for run in archived if run.record["group"] in mixed)
    return [*group_runs(shown, gaps), *(replace(group, superseded=True, set_apart=True) for group in committed)]


def _outside_systems(record: Mapping[str, Any]) -> list[str]:
    """The systems that are the user's files, programs or classes."""
    systems = record["config"]["taggers"] | record["config"]["combiners"]
    targets = {name: settings["_target_"] for name, settings in systems.items()}
    return [
        name for name, kind in targets.items() if kind.startswith(_OUTSIDE_TAGGERS) or not kind.startswith("efbench.")
    ]


def about(groups: Sequence[Group], gaps: Iterable[Gap]) -> str:
    """What a caption says of the runs behind its figures, with all that a reader must be warned of."""
    facts = _corpora(list(dict.fromkeys(group.corpus for group in groups)))
    if "study" not in groups[0].record:
        protocols = dict.fromkeys(readable(protocol_name(group.record)).lower() for group in groups)
        facts.append(listing(protocols))
    folds = dict.fromkeys(group.record["config"]["split"].get("folds") for group in groups)
    facts += [f"{n_folds} folds pooled" for n_folds in folds if n_folds]
    if any(group.runs[0].on_development for group in groups):
        facts.append("scored on the development part")
    facts.append(_seeds(groups))
    text = _capitalised("; ".join(facts))
    runs = [run for group in groups for run in group.runs]
    return sentences(f"{text}.", *_warnings(runs), gap_note(gaps))


def _capitalised(text: str) -> str:
    """A corpus that goes by its file's name keeps its spelling."""
    return re.sub(r"^(the|a|five) ", lambda word: word[0].capitalize(), text)


def _corpora(titles: Sequence[str]) -> list[str]:
    if len(titles) <= 2:
        return [listing(titles)]
    first_words = {title.split()[0] for title in titles}
    family = first_words.pop() if len(first_words) == 1 else ""
    amount = f"{len(titles)} corpora of {family}" if family[:1].isupper() else f"{len(titles)} corpora"
    # After a comma, a title says how the data falls short.
    return [amount, *(title for title in titles if ", " in title)]


def _seeds(groups: Sequence[Group]) -> str:
    numbers = sorted({len(group.results.seeds) for group in groups})
    if numbers == [1]:
        return "seed " + " or ".join(dict.fromkeys(str(group.results.seeds[0]) for group in groups))
    return f"mean of {numbers[0]} seeds" if len(numbers) == 1 else f"mean of {numbers[0]} to {numbers[-1]} seeds"


def _warnings(runs: Sequence[StoredRun]) -> list[str]:
    warnings = []
    if any(run.record["data"].get("overlaps") for run in runs):
        warnings.append("Test sentences occur in the training part more often than by chance.")
    if untagged := max(run.record["data"].get("untagged_test_tokens", 0) for run in runs):
        amount = f"{untagged:,}" if len(runs) == 1 else f"Up to {untagged:,}"
        warnings.append(f"{amount} test tokens have no gold tag and are not scored.")
    warnings += dict.fromkeys(note for run in runs for note in run.record.get("notes", ()))
    # Other classes bring other source files with them, which is no change of code.
    sources: dict[frozenset[str], set[str]] = {}
    for run in runs:
        classes = frozenset(re.findall(r"'_target_': '(.+?)'", repr(run.record["config"])))
        sources.setdefault(classes, set()).add(run.record["code"]["source"])
    if any(len(checksums) > 1 for checksums in sources.values()):
        warnings.append("The runs come from several versions of the code.")
    return warnings


def _latest(runs: Sequence[StoredRun]) -> dict[str, Any]:
    return max((run.record for run in runs), key=lambda record: record["time"])


def heading(overrides: Mapping[str, str]) -> str:
    """Overrides as they are typed."""
    return _as_typed(overrides) or "The experiment's own settings"


def _as_typed(overrides: Mapping[str, str]) -> str:
    return " ".join(f"{key}={value}" for key, value in overrides.items())


def gap_note(gaps: Iterable[Gap]) -> str:
    """The warning that some jobs gave no result."""
    missing = [f"{heading({**gap.overrides, 'seed': str(gap.seed)})} ({gap.cause.rstrip('.')})" for gap in gaps]
    return f"INCOMPLETE, missing: {'; '.join(missing)}." if missing else ""


def natural_order(text: str) -> str:
    """A key that sorts numbers by their value."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), text)
