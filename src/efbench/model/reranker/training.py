"""Training the reranker on the ensemble's out-of-fold output."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import LEMMA
from efbench.corpus.text import Text
from efbench.lexicon.lexicon import Lexicon
from efbench.model.joint_tags import JointTags
from efbench.model.reranker.analyses import Analyses, Effort
from efbench.model.reranker.features import score
from efbench.model.reranker.learning import TrainingSet
from efbench.model.reranker.memory import Memory
from efbench.model.reranker.reranker import Reranker
from efbench.model.reranker.verdict import decide
from efbench.predictions.calibration import Calibration
from efbench.predictions.prediction import Prediction

MOST_LEARNED_ANALYSES = 400_000  # Each takes up to 2 kB while the weights are learned.


@dataclass(frozen=True, eq=False)
class Examples:
    """The training words with their gold values, and the ensemble's tags for each from outside its fold."""

    text: Text
    gold: Mapping[str, Labels]
    joint_tags: JointTags
    tags: Prediction
    folds: Ints

    def without_repeats(self) -> Examples:
        """A repeated sentence teaches nothing new, and would make its rare words look familiar."""
        sentences = np.unique(self.text.first_equal(*self.gold.values()))
        words = self.text.tokens_of(sentences)
        gold = _taken(self.gold, words)
        return Examples(self.text.select(sentences), gold, self.joint_tags, self.tags.take(words), self.folds[words])

    def memory(self, words: Bools) -> Memory:
        n_words = self.text.n_tokens
        words = words & np.any([labels.present() for labels in self.gold.values()], axis=0)
        joint_tags = self.joint_tags.of_rows(self.joint_tags.rows_of(self.gold, n_words))
        columns = self.text.words, joint_tags, self.gold.get(LEMMA, Labels.missing(n_words))
        return Memory.of(self.joint_tags, Lexicon.of(*(Labels(labels.ids[words], labels.names) for labels in columns)))

    def held_out(self, fold: int) -> _Fold:
        """With a memory of the other folds alone, so that its words look as those of new text will."""
        own = self.folds == fold
        words = np.flatnonzero(own)
        return _Fold(self.text.only(own), self.tags.take(words), _taken(self.gold, words), self.memory(~own))


class _Fold(NamedTuple):
    text: Text
    tags: Prediction
    gold: Mapping[str, Labels]
    memory: Memory

    def analyses(self, lexicon: Lexicon, effort: Effort) -> Analyses:
        return Analyses.of(self.text, self.tags, self.memory, lexicon, effort)

    def training_set(self, analyses: Analyses, most_analyses: int, seed: int) -> TrainingSet:
        """From a sample of the sentences, if they have too many analyses."""
        if analyses.n_contested <= most_analyses:
            return TrainingSet.of(analyses, analyses.agreement(self.gold))
        n_sentences = ceil(self.text.n_sentences * most_analyses / analyses.n_contested)
        sentences = np.sort(np.random.default_rng(seed).permutation(self.text.n_sentences)[:n_sentences])
        words = self.text.tokens_of(sentences)
        sample = _Fold(self.text.select(sentences), self.tags.take(words), _taken(self.gold, words), self.memory)
        analyses = sample.analyses(analyses.lexicon, analyses.effort)
        return TrainingSet.of(analyses, analyses.agreement(sample.gold))


def train_reranker(
    examples: Examples, lexicon: Lexicon, effort: Effort, seed: int
) -> tuple[Reranker, dict[str, float]]:
    """The reranker, and each layer's cross-validated accuracy on the words that have a value in it."""
    folds = [examples.held_out(fold) for fold in np.unique(examples.folds)]
    analyses = [fold.analyses(lexicon, effort) for fold in folds]
    most_analyses = MOST_LEARNED_ANALYSES // len(folds)
    training_set = TrainingSet.join(
        [fold.training_set(own, most_analyses, seed) for fold, own in zip(folds, analyses, strict=True)]
    )

    verdicts = []
    for number, own in enumerate(analyses):
        weights = training_set.learn(training_set.parts != number, seed)
        verdicts.append(decide(own, score(own, weights), list(examples.gold), n_best=1))

    seen = np.concatenate([own.seen for own in analyses])
    calibrations = {}
    accuracy = {}
    for layer in examples.gold:
        gold = Labels.join([fold.gold[layer] for fold in folds])
        annotated = np.flatnonzero(gold.present())
        verdict = Prediction.join([verdict[layer] for verdict in verdicts]).take(annotated)
        right = verdict.tags.ids_in(gold.names) == gold.ids[annotated]
        calibrations[layer] = Calibration.count(verdict.scored()[1][:, 0], right, seen[annotated])
        accuracy[layer] = float(right.mean())

    memory = examples.memory(np.ones(examples.text.n_tokens, bool))
    weights = training_set.learn(np.ones(len(training_set.parts), bool), seed)
    return Reranker(memory, lexicon, effort, weights, calibrations), accuracy


def _taken(layers: Mapping[str, Labels], words: Ints) -> dict[str, Labels]:
    return {layer: labels.take(words) for layer, labels in layers.items()}
