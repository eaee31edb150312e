"""Training and running the boosted forest."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from efbench.arrays import Bools, Floats
from efbench.combiners.boosted_forest.evidence import (
    EVIDENCE,
    FAMILIAR,
    Cases,
    Kind,
    Poll,
    describe,
    lexicon_keys,
)
from efbench.combiners.boosted_forest.plain_cases import PlainCases
from efbench.combiners.boosted_forest.suggestions import (
    Suggester,
    count_suggestions,
    suggest_out_of_fold,
)
from efbench.combiners.boosted_forest.trees import BoostedTrees
from efbench.combiners.boosted_forest.weighted_mean import WeightedMean
from efbench.combiners.conditional import Conditional
from efbench.combiners.contract import CombinerModel
from efbench.combiners.learned import FeatureSpace, LearnedCombiner
from efbench.corpus.split import fold_of_sentence
from efbench.errors import require
from efbench.features.tally import FOLDS, Tally, out_of_fold
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect

HALF_TRUSTED_AT = 120  # With this many errors of the vote to learn from, the trees' weight is halved.
# Trees that gain nothing over the mean in training still add to it, and count half. With this gain, three quarters.
CLEAR_GAIN = 0.1


@dataclass(frozen=True, eq=False)
class BoostedForestModel(CombinerModel):
    """A trained `BoostedForest`."""

    space: FeatureSpace
    evidence: tuple[str, ...]
    suggestions: list[Conditional]
    tallies: dict[str, Tally]
    trees: BoostedTrees
    weight_of_trees: float
    plain_cases: PlainCases
    weighted_mean: WeightedMean | None = None  # Older models take the plain mean.

    @cached_property
    def _suggesters(self) -> list[Suggester]:
        return [Suggester.of(counted) for counted in self.suggestions]

    def _cases(self, table: PredictionTable, with_confidence: bool = True) -> Cases:
        poll = Poll.of(table, self.space, self.evidence)
        suggested = list(map(Suggester.suggest, self._suggesters, poll.suggestion_keys()))
        # A lone candidate wins anyway. Only its confidence needs the trees, and only for an unfamiliar word.
        word_counts = self.tallies["word"].look_up(poll.features["word"])[:, 0] if with_confidence else FAMILIAR
        return Cases.of(poll, suggested, word_counts)

    def _describe(self, cases: Cases) -> tuple[Floats, list[Kind]]:
        questions = cases.lexicon_keys() | cases.situation_keys(self.evidence)
        recalled = {name: self.tallies[name].look_up(keys) for name, keys in questions.items()}
        return describe(cases, self.evidence, recalled)

    def explain(self, table: PredictionTable) -> list[list[str]]:
        cases = self._cases(table.only(self.systems))
        rows, kinds = self._describe(cases)
        moves = self.trees.contributions(rows)
        sources = np.array([kind.source for kind in kinds])
        by_source = {kind.source: moves[:, sources == kind.source].sum(axis=1) for kind in kinds}
        lines: list[list[str]] = [[] for _ in range(table.text.n_tokens)]
        for row, (token, tag) in enumerate(zip(cases.tokens, cases.tags, strict=True)):
            odds = ", ".join(f"{values[row]:+.1f} from {source}" for source, values in by_source.items())
            lines[token].append(f"{cases.poll.tagset[tag]}: mean score {cases.mean[row]:.3f}; log-odds {odds}")
        return lines

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        cases = self._cases(table, with_confidence=n_best > 0)
        confidence = np.zeros(cases.shortlist.shape, np.float32)
        confidence[:, 0] = self.plain_cases.confidence_at(cases.means[:, 0])
        for part in cases.in_parts():
            learned = self.trees.probabilities(self._describe(part)[0])
            mean = self.weighted_mean.probabilities(part) if self.weighted_mean else part.mean
            confidence[part.tokens, part.ranks] = self.weight_of_trees * learned + (1 - self.weight_of_trees) * mean
        confidence /= confidence.sum(axis=1, keepdims=True).clip(min=1)
        return elect(cases.shortlist, confidence, cases.poll.tagset, n_best)


@dataclass(frozen=True)
class BoostedForest(LearnedCombiner):
    """One set of gradient-boosted trees estimates, for each candidate tag, the probability that it is right.

    Candidates are the members' best tags, and the tags that were usually right for the word or for the members'
    answer. The trees see the votes and, as `evidence` allows, the members' `scores`, the `lexicon`, and how such
    candidates fared in like `context`s; all counts leave out the row's own fold.

    The result is averaged with a `WeightedMean` of the members. The trees count more, the more errors they have to
    learn from and the more of them they remove. A tie goes to the higher plain mean, then to the earlier member.
    """

    trees: int = 120
    rate: float = 0.1
    evidence: tuple[str, ...] = EVIDENCE
    handles_blanks = True

    def __post_init__(self) -> None:
        require(min(self.trees, self.rate) > 0, "trees and rate must be above 0.")
        require(set(self.evidence) <= set(EVIDENCE), f"evidence is any of {', '.join(EVIDENCE)}.")

    def _learn(self, examples: GoldTable, space: FeatureSpace, seed: int) -> BoostedForestModel:
        gold = examples.gold.ids
        annotated = examples.gold.present()
        n_tags = len(space.tagset)
        poll = Poll.of(examples.inputs, space, self.evidence)
        # The same folds as the members' by default, so that the counts know what the members knew.
        folds = fold_of_sentence(examples.text, FOLDS, seed).repeat(examples.text.lengths)
        lexicon = {name: keys[annotated] for name, keys in lexicon_keys(poll.features, gold).items()}

        suggestion_keys = poll.suggestion_keys()
        suggested = [suggest_out_of_fold(keys, gold, folds, n_tags) for keys in suggestion_keys]
        word_counts = out_of_fold(lexicon["word"], None, folds[annotated], poll.features["word"], folds)[:, 0]
        cases = Cases.of(poll, suggested, word_counts, wanted=annotated)
        right = cases.tags == gold[cases.tokens]
        surprise = right - cases.mean
        row_folds = folds[cases.tokens]

        # The model keeps tallies of everything, but the trees learn from those of the other folds.
        tallies = {}
        recalled = {}
        for name, keys in cases.lexicon_keys().items():
            tallies[name] = Tally.count(lexicon[name])
            recalled[name] = out_of_fold(lexicon[name], None, folds[annotated], keys, row_folds)
        for name, keys in cases.situation_keys(self.evidence).items():
            tallies[name] = Tally.count(keys, surprise)
            recalled[name] = out_of_fold(keys, surprise, row_folds, keys, row_folds)
        rows, kinds = describe(cases, self.evidence, recalled)
        rising = np.array([kind.in_favour for kind in kinds])

        vote_right = cases.shortlist[:, 0] == gold
        errors = int(np.sum(annotated & ~vote_right))
        trees = BoostedTrees.grow(rows, right, rising, self.trees, self.rate, seed)
        weighted_mean = WeightedMean.learn(cases, gold)
        gain = _share_removed(cases, right, weighted_mean.probabilities(cases), trees.probabilities(rows))
        plain = annotated.copy()
        plain[cases.tokens] = False
        return BoostedForestModel(
            examples.inputs.systems,
            space,
            self.evidence,
            suggestions=[count_suggestions(keys, gold, n_tags) for keys in suggestion_keys],
            tallies=tallies,
            trees=trees,
            weight_of_trees=_rising(errors, HALF_TRUSTED_AT) * (1 + _rising(gain, CLEAR_GAIN)) / 2,
            plain_cases=PlainCases.count(cases.means[plain, 0], vote_right[plain]),
            weighted_mean=weighted_mean,
        )


def _share_removed(cases: Cases, right: Bools, before: Floats, after: Floats) -> float:
    """Of the errors that choosing by one estimate makes, the share that the other saves."""
    firsts = np.flatnonzero(cases.ranks == 0)
    n_before, n_after = (int(np.sum(~right[np.lexsort((-own, cases.tokens))[firsts]])) for own in (before, after))
    return max(n_before - n_after, 0) / max(n_before, 1)


def _rising(value: float, halfway: float) -> float:
    """From 0 towards 1."""
    return value**2 / (value**2 + halfway**2)
