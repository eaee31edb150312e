"""The counts of runs that differ in nothing but the seed, as data frames."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from efbench.evaluation.paired import SentenceErrors
from efbench.experiment.store import SCORE_COLUMNS
from efbench.report.names import Names, is_our_system
from efbench.report.verdicts import BY_BOOTSTRAP, Evidence, Verdict, Verdicts
from efbench.runtime.digest import digest

MOST_TAGGERS_DRAWN = 6
MOST_SYSTEMS_IN_PAIRS = 40
_HEADLINE_COMBINERS = ("boosted_forest", "sogaard_best", "ensemble_forest")


class Results:
    """The counts of one or more seeds, as data frames with a `seed` column.

    Each table of counts is given as records or as columns. `measure` is the score that matters most.
    The systems in `own` are the user's, and keep their names even where one of ours has the same.
    """

    def __init__(
        self, counts: Mapping[int, Mapping[str, Any]], measure: str = "accuracy", own: Collection[str] = ()
    ) -> None:
        self._counts = counts
        self._frames: dict[str, pd.DataFrame] = {}
        self._percents: dict[tuple[str, str], pd.DataFrame] = {}
        self.siblings: list[Results] = []  # Other runs on the same test parts.
        self.measure = measure
        self.seeds = sorted(counts)
        scores = pd.DataFrame(counts[self.seeds[0]]["scores"])
        scored = scores[scores[measure].notna()]
        roles = dict(zip(scored.system, scored.role, strict=True))
        self.systems = list(roles)
        self.taggers = [system for system, role in roles.items() if role == "tagger"]
        self.combiners = [system for system, role in roles.items() if role == "combiner"]
        self.parts = list(scores.part.unique())
        self.names = Names(frozenset([*own, *(system for system in self.systems if not is_our_system(system))]))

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
    def means(self) -> pd.Series:
        """Each system's `measure` on the test part in percent, averaged over the seeds."""
        return self.percent(self.measure).mean(axis=1)

    @property
    def best_tagger(self) -> str:
        """The tagger with the highest mean."""
        return self.means[self.taggers].idxmax()

    @cached_property
    def evidence(self) -> dict[str, Evidence]:
        """What each system brings to a paired test."""
        errors: dict[str, dict[int, SentenceErrors]] = {system: {} for system in self.systems}
        checksums = self.frame("sentence_keys")
        for seed, texts in zip(checksums.seed, checksums.get("keys", ()), strict=True):
            keys = np.frombuffer(bytes.fromhex("".join(texts)), np.uint32)
            for row in self.frame("sentence_errors", seed=seed).itertuples():
                errors.setdefault(row.system, {})[seed] = SentenceErrors(keys, np.array(row.errors))
        return {system: Evidence(scores, errors[system]) for system, scores in self.percent(self.measure).iterrows()}

    @property
    def tests_all_pairs(self) -> bool:
        """Whether `verdicts` has a test on the sentences for every pair of systems."""
        return self._has_sentence_errors and 1 < len(self.systems) <= MOST_SYSTEMS_IN_PAIRS

    @cached_property
    def verdicts(self) -> Verdicts[str]:
        """The verdict on each pair of its systems.

        If `siblings` have the very same pair, it gets the largest of their corrected p-values, and so only one.
        """
        verdicts = dict(self._own_verdicts.of_pairs)
        for other in self.siblings:
            shared = [system for system, output in self._outputs.items() if other._outputs.get(system) == output]
            for pair in verdicts.keys() & map(frozenset, combinations(shared, 2)):
                theirs = other._own_verdicts.on(*pair)
                verdicts[pair] = theirs if theirs.p > verdicts[pair].p else verdicts[pair]
        return Verdicts(verdicts)

    @cached_property
    def _outputs(self) -> dict[str, str]:
        """A checksum of each system's scores and errors."""
        return {
            system: digest(scores.tolist(), *(of_seed.errors.tobytes() for of_seed in errors.values()))
            for system, (scores, errors) in self.evidence.items()
        }

    @cached_property
    def _own_verdicts(self) -> Verdicts[str]:
        """The tests of all pairs, or among very many systems, of those with the winner or the best tagger.

        Runs of the first release stored no errors per sentence, and so keep the tests that they stored.
        """
        if not self._has_sentence_errors and not (stored := self.frame("significance", tokens="all")).empty:
            largest = stored.groupby("system").p.max().drop(self.best_tagger, errors="ignore")
            return Verdicts({frozenset([s, self.best_tagger]): Verdict(p, BY_BOOTSTRAP) for s, p in largest.items()})
        pairs = list(combinations(self.systems, 2))
        if len(self.systems) > MOST_SYSTEMS_IN_PAIRS:
            leaders = {self.means.idxmax(), self.best_tagger if self.taggers else None}
            pairs = [pair for pair in pairs if leaders.intersection(pair)]
        return Verdicts.of(pairs, self.evidence)

    @property
    def _has_sentence_errors(self) -> bool:
        return all("sentence_keys" in counts for counts in self._counts.values())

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
        """Few enough for a figure: the user's own taggers, the best of ours, and the headline system."""
        by_interest = sorted(self.taggers, key=lambda tagger: (tagger not in self.names.own, -self.means[tagger]))
        taggers = [tagger for tagger in self.taggers if tagger in by_interest[:MOST_TAGGERS_DRAWN]]
        return list(dict.fromkeys([*taggers, self.headline]))
