"""Training and running the boosted forest."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.combiners.boosted_forest.candidates import Ballot
from efbench.combiners.boosted_forest.evidence import EVIDENCE, LEXICON_KEYS, Cases, Kind, describe, word_traits
from efbench.combiners.boosted_forest.plain_cases import PlainCases
from efbench.combiners.boosted_forest.suggestions import count_suggestions, look_up_suggestions, suggestion_keys
from efbench.combiners.boosted_forest.tally import FOLDS, Tally, out_of_fold
from efbench.combiners.boosted_forest.trees import BoostedTrees
from efbench.combiners.conditional import Conditional
from efbench.combiners.contract import CombinerModel
from efbench.combiners.learned import FeatureSpace, LearnedCombiner
from efbench.corpus.labels import NO_ANSWER
from efbench.corpus.split import fold_of_sentence
from efbench.errors import require
from efbench.features.hashing import hash_rows
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect

FAMILIAR = 3  # A word seen this often, with a single candidate, needs no trees.
HALF_TRUSTED_AT = 120  # With this many errors of the vote to learn from, the trees and the vote count equally.


def _cases(
    table: PredictionTable,
    space: FeatureSpace,
    with_scores: bool,
    suggest: Callable[[list[Ints]], Ints],
    count: Callable[[Ints], Floats],
) -> tuple[Cases, tuple[str, ...]]:
    features, tagset = space.encode(table)
    ballot = Ballot.of([column.renumbered(tagset) for column in table.columns.values()], with_scores)
    traits, others = word_traits(table.text), features[:, space.n_votes :]
    shortlist, means = ballot.shortlist(suggest(suggestion_keys(ballot.votes, traits["word"], others)))
    doubtful = (shortlist[:, 1] != NO_ANSWER) | (count(traits["word"]) < FAMILIAR)
    tokens, ranks = np.nonzero((shortlist != NO_ANSWER) & doubtful[:, None])
    return Cases(table.text, ballot, others, shortlist, means, tokens, ranks, traits), tagset


@dataclass(frozen=True, eq=False)
class BoostedForestModel(CombinerModel):
    space: FeatureSpace
    evidence: tuple[str, ...]
    suggestions: list[Conditional]
    tallies: dict[str, Tally]
    trees: BoostedTrees
    weight_of_trees: float
    plain_cases: PlainCases

    def _evidence(self, table: PredictionTable) -> tuple[Cases, tuple[str, ...], Floats, list[Kind]]:
        cases, tagset = _cases(
            table,
            self.space,
            "scores" in self.evidence,
            lambda keys: look_up_suggestions(self.suggestions, keys),
            lambda words: self.tallies["word"].look_up(words)[:, 0],
        )
        return cases, tagset, *describe(cases, self.evidence, lambda name, keys: self.tallies[name].look_up(keys))

    def explain(self, table: PredictionTable) -> list[list[str]]:
        cases, tagset, rows, kinds = self._evidence(table.only(self.systems))
        moves = self.trees.contributions(rows)
        by_kind = {source: moves[:, [kind.source == source for kind in kinds]].sum(axis=1) for source, _ in kinds}
        lines: list[list[str]] = [[] for _ in range(table.text.n_tokens)]
        for row, (token, tag) in enumerate(zip(cases.tokens, cases.tags, strict=True)):
            sources = ", ".join(f"{values[row]:+.1f} from {kind}" for kind, values in by_kind.items())
            lines[token].append(f"{tagset[tag]}: mean score {cases.mean[row]:.3f}; log-odds {sources}")
        return lines

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        cases, tagset, rows, _ = self._evidence(table)
        learned = self.trees.probabilities(rows)
        trust = np.zeros(cases.shortlist.shape, np.float32)
        trust[:, 0] = self.plain_cases.trust_at(cases.means[:, 0])
        trust[cases.tokens, cases.ranks] = self.weight_of_trees * learned + (1 - self.weight_of_trees) * cases.mean
        trust /= trust.sum(axis=1, keepdims=True).clip(min=1)
        return elect(cases.shortlist, trust, tagset, n_best)


@dataclass(frozen=True)
class BoostedForest(LearnedCombiner):
    """One set of gradient-boosted trees estimates, for each candidate tag, the probability that it is right.

    Candidates are the members' best tags, and the tags that were usually right for the word or for the members'
    answer. The trees see the votes and, as `evidence` allows, the members' `scores`, the `lexicon`, and how such
    candidates fared in like `context`s; all counts leave out the row's own fold. The fewer errors there are
    to learn from, the more the result leans on the members' mean score. A tie goes to the higher mean score,
    then to the earlier member.
    """

    trees: int = 120
    rate: float = 0.1
    evidence: tuple[str, ...] = EVIDENCE

    def __post_init__(self) -> None:
        require(min(self.trees, self.rate) > 0, "trees and rate must be above 0.")
        require(set(self.evidence) <= set(EVIDENCE), f"evidence is any of {', '.join(EVIDENCE)}.")

    def _learn(self, examples: GoldTable, space: FeatureSpace, seed: int) -> BoostedForestModel:
        text, gold, n_tags = examples.text, examples.gold.ids, len(space.tagset)
        # The same folds as out_of_fold's by default, so that the counts know what the members knew.
        folds = fold_of_sentence(text, FOLDS, seed)[text.sentence_of_token()]
        suggestions: list[Conditional] = []

        def suggest(keys: list[Ints]) -> Ints:
            suggestions.extend(count_suggestions(keys, gold, n_tags))
            tags = np.empty((len(gold), len(keys)), np.int32)
            for own in (folds == fold for fold in range(FOLDS)):
                tables = count_suggestions([key[~own] for key in keys], gold[~own], n_tags)
                tags[own] = look_up_suggestions(tables, [key[own] for key in keys])
            return tags

        def count(words: Ints) -> Floats:
            return out_of_fold(words, None, folds, words, folds)[:, 0]

        cases, _ = _cases(examples.inputs, space, "scores" in self.evidence, suggest, count)
        right: Bools = cases.tags == gold[cases.tokens]
        lexicon = {name: cases.traits[name] for name in LEXICON_KEYS}
        lexicon |= {f"{name} with tag": hash_rows(words, gold) for name, words in lexicon.items()}
        tallies, row_folds = {name: Tally.count(keys) for name, keys in lexicon.items()}, folds[cases.tokens]

        def recall(name: str, keys: Ints) -> Floats:
            if name in lexicon:
                return out_of_fold(lexicon[name], None, folds, keys, row_folds)
            tallies[name] = Tally.count(keys, right - cases.mean)
            return out_of_fold(keys, right - cases.mean, row_folds, keys, row_folds)

        rows, kinds = describe(cases, self.evidence, recall)
        trees = BoostedTrees.grow(rows, right, np.array([k.in_favour for k in kinds]), self.trees, self.rate, seed)
        vote_right = cases.shortlist[:, 0] == gold
        errors, plain = int(np.sum(~vote_right)), np.delete(np.arange(len(gold)), cases.tokens)
        return BoostedForestModel(
            examples.inputs.systems,
            space,
            self.evidence,
            suggestions,
            tallies,
            trees,
            weight_of_trees=errors**2 / (errors**2 + HALF_TRUSTED_AT**2),
            plain_cases=PlainCases.count(cases.means[plain, 0], vote_right[plain]),
        )
