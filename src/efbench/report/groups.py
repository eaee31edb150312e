"""Runs that differ in nothing but the seed: the only ones that are ever averaged."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from efbench.evaluation.paired import SentenceErrors
from efbench.experiment.gaps import Gap
from efbench.experiment.settings import protocol_name
from efbench.experiment.store import SCORE_COLUMNS, StoredRun, current_runs
from efbench.report.exhibits import listing, sentences
from efbench.report.names import readable
from efbench.runtime.digest import digest

LONGEST_FOLDER_NAME = 200  # File systems allow 255 bytes.
SHORTENED_FOLDER_NAME = 80
MOST_TAGGERS_DRAWN = 6
_HEADLINE_COMBINERS = ("boosted_forest", "sogaard_best", "ensemble_forest")


class Results:
    """The counts of one or more seeds, as data frames with a `seed` column.

    Each table of counts is given as records or as columns. `measure` is the score that matters most.
    """

    def __init__(self, counts: Mapping[int, Mapping[str, Any]], measure: str = "accuracy") -> None:
        self._counts = counts
        self._frames: dict[str, pd.DataFrame] = {}
        self._percents: dict[tuple[str, str], pd.DataFrame] = {}
        self.measure = measure
        self.seeds = sorted(counts)
        scores = pd.DataFrame(counts[self.seeds[0]]["scores"])
        scored = scores[scores[measure].notna()]
        roles = dict(zip(scored.system, scored.role, strict=True))
        self.systems = list(roles)
        self.taggers = [system for system, role in roles.items() if role == "tagger"]
        self.combiners = [system for system, role in roles.items() if role == "combiner"]
        self.parts = list(scores.part.unique())

    def frame(self, name: str, **wanted: Any) -> pd.DataFrame:
        """The records of that name whose fields have the wanted values."""
        if name not in self._frames:
            pieces = [pd.DataFrame(self._counts[seed].get(name, [])).assign(seed=seed) for seed in self.seeds]
            self._frames[name] = pd.concat(pieces).infer_objects()
        rows = self._frames[name]
        for column, value in wanted.items():
            rows = rows[rows[column] == value] if column in rows else rows.iloc[:0]
        return rows.reset_index(drop=True)

    def percent(self, column: str = "accuracy", part: str = "test") -> pd.DataFrame:
        """A column of scores.csv as systems by seeds."""
        if (column, part) not in self._percents:
            scores = self.frame("scores", part=part).pivot(index="system", columns="seed", values=column)
            self._percents[column, part] = 100 * scores.reindex(self.systems).astype(float).rename_axis("System")
        return self._percents[column, part].copy()

    @cached_property
    def sentence_errors(self) -> dict[int, dict[str, SentenceErrors]]:
        """By seed and system, for the runs that have them."""
        found: dict[int, dict[str, SentenceErrors]] = {}
        checksums = self.frame("sentence_keys")
        for seed, texts in zip(checksums.seed, checksums.get("keys", ()), strict=True):
            keys = np.frombuffer(bytes.fromhex("".join(texts)), np.uint32)
            rows = self.frame("sentence_errors", seed=seed)
            found[seed] = {row.system: SentenceErrors(keys, np.array(row.errors)) for row in rows.itertuples()}
        return found

    @property
    def measures(self) -> list[str]:
        """The columns of scores.csv that hold fractions."""
        scores = self.frame("scores").dropna(axis=1, how="all")
        not_fractions = ("seed", "fit_seconds", "predict_seconds")
        return [name for name in scores if SCORE_COLUMNS.get(name, float) is float and name not in not_fractions]

    @property
    def headline(self) -> str:
        """The system that tables about a single one show."""
        return next((name for name in _HEADLINE_COMBINERS if name in self.combiners), self.systems[-1])

    @property
    def main_systems(self) -> list[str]:
        """Few enough for a figure: the best taggers, and the headline system."""
        best = self.percent(self.measure).loc[self.taggers].mean(axis=1).nlargest(MOST_TAGGERS_DRAWN).index
        taggers = [tagger for tagger in self.taggers if tagger in best]
        return list(dict.fromkeys([*taggers, self.headline]))


@dataclass(frozen=True, eq=False)
class Group:
    """A group is `superseded` once the same overrides have been run with other data or config files."""

    runs: list[StoredRun]
    results: Results
    gaps: list[Gap]
    superseded: bool

    @property
    def record(self) -> dict[str, Any]:
        """That of the lowest seed."""
        return self.runs[0].record

    @property
    def latest(self) -> dict[str, Any]:
        return _latest(self.runs)

    @property
    def overrides(self) -> dict[str, str]:
        """Several spellings of the same overrides make one group, which goes by the latest."""
        return self.latest["overrides"]

    @property
    def folder(self) -> str:
        earlier = {"earlier": self.record["group"]} if self.superseded else {}
        return folder_name({**self.overrides, **earlier})

    @property
    def heading(self) -> str:
        text = _capitalised(self.corpus)
        if self.overrides:
            text += f": {heading(self.overrides)}"
        if self.superseded:
            text += f" (earlier settings or data, {self.record['group']})"
        return text

    @property
    def corpus(self) -> str:
        return readable(self.record["data"]["title"])

    @property
    def about(self) -> str:
        return about([self], self.gaps)


def group_runs(runs: Iterable[StoredRun], gaps: Sequence[Gap] = ()) -> list[Group]:
    """The experiment's own group first, and superseded ones last."""
    runs = sorted(runs, key=lambda run: run.record["config"]["seed"])
    current = {run.record["group"] for run in current_runs(runs)}
    members: dict[str, list[StoredRun]] = {}
    for run in runs:
        members.setdefault(run.record["group"], []).append(run)
    groups = []
    for name, together in members.items():
        results = Results({run.record["config"]["seed"]: run.columns for run in together}, together[0].measure)
        overrides = _latest(together)["overrides"]
        missing = [gap for gap in gaps if gap.overrides == overrides and gap.seed not in results.seeds]
        groups.append(Group(together, results, missing if name in current else [], name not in current))
    return sorted(groups, key=lambda group: (group.superseded, natural_order(group.folder)))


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
    return " ".join(f"{key}={value}" for key, value in overrides.items()) or "The experiment's own settings"


def folder_name(overrides: Mapping[str, str]) -> str:
    """Readable, safe on any file system, and different for different overrides."""
    name = ",".join(f"{key}={value.strip('[]').replace(',', '+')}" for key, value in overrides.items())
    safe = re.sub(r"[^A-Za-z0-9_=,.+-]+", "_", name)
    if len(safe) > LONGEST_FOLDER_NAME:
        safe = safe[:SHORTENED_FOLDER_NAME]
    return safe if safe == name == name.lower() else f"{safe}-{digest(dict(overrides))[:6]}"


def gap_note(gaps: Iterable[Gap]) -> str:
    missing = [f"{heading({**gap.overrides, 'seed': str(gap.seed)})} ({gap.cause.rstrip('.')})" for gap in gaps]
    return f"INCOMPLETE, missing: {'; '.join(missing)}." if missing else ""


def natural_order(text: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), text)
