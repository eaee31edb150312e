"""Comparing any systems' output with the gold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from efbench.evaluation.counts import Counts
from efbench.evaluation.scored import Record
from efbench.predictions.table import GoldTable


@dataclass(frozen=True, eq=False)
class Comparison:
    """`counts` are like a stored run's, and `about` says what they were counted on.

    They are of one layer. With several, or with other words than the gold's, `layers` has each system's accuracy on
    the gold's words in each, and `f1` its CoNLL 2018 scores. `untagged` words have no gold, and are not scored.
    """

    about: str
    column: str | None
    counts: Counts
    untagged: int = 0
    layers: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    f1: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    same_words: bool = True

    @classmethod
    def of(cls, table: GoldTable, n_taggers: int, about: str, column: str | None = None) -> Comparison:
        counts = Counts()
        taggers = list(table.inputs.columns)[:n_taggers]
        counts.add_test(table, n_taggers)
        counts["scores"] = [
            {
                "role": "tagger" if row["system"] in taggers else "combiner",
                "known_accuracy": None,
                "unknown_accuracy": None,
                **row,
            }
            for row in counts.pop("accuracy")
        ]
        untagged = int((~table.gold.present()).sum())
        about = f"{about}{f', column {column}' if column else ''}: {table.text.n_tokens - untagged:,} tokens."
        if untagged:
            about += f" Words without a gold tag are not scored: {untagged:,}."
        return cls(about, column, counts, untagged)

    def accuracies(self) -> dict[str, float]:
        return {row["system"]: row["accuracy"] for row in self.counts["scores"]}

    def tags_outside_gold(self) -> dict[str, dict[str, int]]:
        """For each tagger that has any: the tags that it uses and the gold never does, with their counts."""
        found: dict[str, dict[str, int]] = {}
        for row in self.counts["tags"]:
            if not row["gold"] and self._roles[row["system"]] == "tagger":
                found.setdefault(row["system"], {})[row["tag"]] = row["predicted"]
        return found

    @property
    def _roles(self) -> dict[str, str]:
        return {row["system"]: row["role"] for row in self.counts["scores"]}

    def summary(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it. Accuracies are fractions."""
        scores = self.counts["scores"]
        outside = self.tags_outside_gold()
        patterns = {row["pattern"]: row["tokens"] for row in self.counts["patterns"]}
        tests = {row["system"]: row for row in self.counts["significance"] if row["tokens"] == "all"}

        def rows_of(name: str, system: str) -> list[Record]:
            return [
                {k: v for k, v in row.items() if k != "system"} for row in self.counts[name] if row["system"] == system
            ]

        systems = [
            {
                "name": (system := row["system"]),
                **{key: row[key] for key in ("role", "accuracy", "correct", "sentence_accuracy")},
                "interval": [tests[system]["low"], tests[system]["high"]],
                **{key: tests[system][key] for key in ("baseline", "gain", "p")},
                "tags_outside_gold": outside.get(system, {}),
                "per_tag": rows_of("tags", system),
                "confusions": rows_of("confusions", system),
                **{key: by[system] for key, by in (("layers", self.layers), ("f1", self.f1)) if system in by},
            }
            for row in scores
        ]
        tokens = scores[0]["tokens"]
        oracle = 1 - (patterns["all_wrong"] + patterns["all_wrong_alike"]) / tokens
        about = {"tokens": tokens, "untagged": self.untagged, "column": self.column}
        return {**about, "systems": systems, "oracle": oracle, "patterns": patterns}
