"""Comparing any systems' output with the gold."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from efbench.display import html_table
from efbench.errors import require
from efbench.evaluation.counts import Counts
from efbench.evaluation.error_analysis import ErrorAnalysis
from efbench.evaluation.scored import Record
from efbench.evaluation.significance import all_pairs
from efbench.predictions.table import GoldTable

if TYPE_CHECKING:
    import pandas as pd

SIGNIFICANT = 0.05
SMALLEST_P = 0.0001
_MOST_IN_REPR = 5


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The scores of one or more systems against the gold, and their errors.

    `counts` are like a stored run's, and `about` says what they were counted on. They are of one layer, `column`. With
    several layers, or with other words than the gold's, `layers` has each system's accuracy on the gold's words in
    each, and `f1` its CoNLL 2018 scores. `untagged` words have no gold value, and are not scored. `warnings` say why
    a figure may mislead.
    """

    about: str
    column: str | None
    counts: Counts
    p_values: Mapping[frozenset[str], float]
    analyse: Callable[[], ErrorAnalysis]
    untagged: int = 0
    layers: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    f1: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    same_words: bool = True
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, table: GoldTable, n_taggers: int, about: str, column: str | None, analyse: Callable[[], ErrorAnalysis]
    ) -> Comparison:
        """Count over a table whose first columns are the taggers'. `analyse` is called only if errors are wanted."""
        counts = Counts()
        taggers = list(table.inputs.columns)[:n_taggers]
        scored = counts.add_test(table, n_taggers)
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
        about = f"{about}{f', column {column}' if column else ''}: {table.text.n_tokens - untagged:,} words."
        if untagged:
            about += f" Words without a gold tag are not scored: {untagged:,}."
        return cls(about, column, counts, all_pairs(scored), analyse, untagged)

    def accuracies(self) -> dict[str, float]:
        """Each system's accuracy in the first layer, as a fraction."""
        return {row["system"]: row["accuracy"] for row in self.counts["scores"]}

    def ranking(self) -> list[Record]:
        """A record per system, the best first, with its accuracy, its interval and its test against the best tagger."""
        tests = {row["system"]: row for row in self.counts["significance"] if row["tokens"] == "all"}
        scores = ("system", "role", "accuracy", "correct", "sentence_accuracy", "known_accuracy", "unknown_accuracy")
        tested = ("low", "high", "baseline", "gain", "gain_low", "gain_high")
        return [
            {
                **{key: row[key] for key in scores},
                **{key: tests[row["system"]][key] for key in tested},
                "p": self.p_value(row["system"], tests[row["system"]]["baseline"]),
            }
            for row in sorted(self.counts["scores"], key=lambda row: -row["correct"])
        ]

    def p_value(self, first: str, second: str) -> float:
        """The p-value of the difference between two systems in the first layer.

        The test is the exact paired permutation test on sentences, two-sided, with Holm's correction for all pairs.
        A value below 1e-10 is only an upper bound.
        """
        for system in (first, second):
            require(system in self.accuracies(), f"There is no system {system!r}.")
        return self.p_values.get(frozenset((first, second)), 1.0)

    def verdict(self) -> str:
        """Which system is best, and whether its lead is significant."""
        best, *others = self.ranking()
        accuracy = f"{best['accuracy']:.2%}" + (f" in {self.column}" if self.column else "")
        if not others:
            return f"{best['system']} has an accuracy of {accuracy}."
        if best["system"] != best["baseline"]:
            lead = _lead(best, f"the best tagger, {best['baseline']},")
            return f"{best['system']} ranks first, with {accuracy}. {lead}"
        if tied := [row["system"] for row in others if row["correct"] == best["correct"]]:
            return f"{', '.join([best['system'], *tied[:-1]])} and {tied[-1]} are equally accurate, with {accuracy}."
        verdict = f"{best['system']} ranks first, with {accuracy}. {_lead(others[0], others[0]['system'])}"
        if close := [row["system"] for row in others[1:] if row["p"] >= SIGNIFICANT]:
            verdict += (
                f" Its lead over {', '.join(close)} is not significant{' either' * (others[0]['p'] >= SIGNIFICANT)}."
            )
        return verdict

    def to_frame(self) -> pd.DataFrame:
        """The ranking as a data frame, indexed by system. Accuracies are fractions."""
        import pandas as pd

        return pd.DataFrame(self.ranking()).set_index("system").dropna(axis=1, how="all")

    def errors(self) -> pd.DataFrame:
        """A data frame with a row per system, layer and wrong word, as `--errors` writes it.

        Its columns are `system`, `column`, `word`, `gold`, `predicted`, `before`, `after`, `file` and `line`, and
        `confidence` if any system tells its own. Rows whose column is `tokenisation` show tokens that were cut wrongly.
        """
        import pandas as pd

        return pd.DataFrame(self.analysis.errors())

    def breakdown(self) -> pd.DataFrame:
        """A data frame of accuracy by known and unknown words, frequency, ambiguity, sentence length and document.

        Its columns are `system`, `column`, `by`, `group`, `words`, `errors` and `accuracy`.
        """
        import pandas as pd

        return pd.DataFrame(self.analysis.breakdown())

    @cached_property
    def analysis(self) -> ErrorAnalysis:
        """Each system's value for each word."""
        return self.analyse()

    def tags_outside_gold(self) -> dict[str, dict[str, int]]:
        """For each tagger that has any: the tags that it uses and the gold never does, with their counts."""
        taggers = {row["system"] for row in self.counts["scores"] if row["role"] == "tagger"}
        found: dict[str, dict[str, int]] = {}
        for row in self.counts["tags"]:
            if not row["gold"] and row["system"] in taggers:
                found.setdefault(row["system"], {})[row["tag"]] = row["predicted"]
        return found

    def summary(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it. The systems are in their given order, and accuracies are fractions."""
        outside = self.tags_outside_gold()
        patterns = {row["pattern"]: row["tokens"] for row in self.counts["patterns"]}
        ranked = {row["system"]: row for row in self.ranking()}

        def rows_of(name: str, system: str) -> list[Record]:
            return [
                {k: v for k, v in row.items() if k != "system"} for row in self.counts[name] if row["system"] == system
            ]

        def summary_of(system: str) -> dict[str, Any]:
            row = ranked[system]
            return {
                "name": system,
                **{key: row[key] for key in ("role", "accuracy", "correct", "sentence_accuracy")},
                **{key: row[key] for key in ("known_accuracy", "unknown_accuracy") if row[key] is not None},
                "interval": [row["low"], row["high"]],
                **{key: row[key] for key in ("baseline", "gain", "p")},
                "tags_outside_gold": outside.get(system, {}),
                "per_tag": rows_of("tags", system),
                "confusions": rows_of("confusions", system),
                **{key: by[system] for key, by in (("layers", self.layers), ("f1", self.f1)) if system in by},
            }

        tokens = self.counts["scores"][0]["tokens"]
        return {
            "tokens": tokens,
            "untagged": self.untagged,
            "column": self.column,
            "best": next(iter(ranked)),
            "systems": [summary_of(system) for system in self.accuracies()],
            "oracle": 1 - (patterns["all_wrong"] + patterns["all_wrong_alike"]) / tokens,
            "patterns": patterns,
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        ranking = self.ranking()
        scores = [f"{row['system']} {row['accuracy']:.2%}" for row in ranking[:_MOST_IN_REPR]]
        more = [f"and {len(ranking) - _MOST_IN_REPR} more"] if len(ranking) > _MOST_IN_REPR else []
        n_words = self.counts["scores"][0]["tokens"]
        return f"<Comparison of {self.column or 'tags'} on {n_words:,} words: {', '.join(scores + more)}>"

    def _repr_html_(self) -> str:
        layers = list(dict.fromkeys(layer for own in self.layers.values() for layer in own))[1:]
        rows = [
            [
                row["system"],
                f"{row['accuracy']:.2%}",
                f"{row['low']:.2%} to {row['high']:.2%}",
                *(
                    f"{own[layer]:.2%}" if layer in (own := self.layers.get(row["system"], {})) else ""
                    for layer in layers
                ),
            ]
            for row in self.ranking()
        ]
        caption = " ".join([self.verdict(), self.about, *self.warnings])
        return html_table(caption, rows, ["System", self.column or "Accuracy", "95% interval", *layers])


def _lead(test: Record, rival: str) -> str:
    p = f"p < {SMALLEST_P}" if test["p"] < SMALLEST_P else f"p = {test['p']:.4f}"
    significant = "significant" if test["p"] < SIGNIFICANT else "not significant"
    return f"Its lead of {100 * abs(test['gain']):.2f} points over {rival} is {significant} ({p})."
