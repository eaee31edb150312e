"""Training the reranker on the ensemble's out-of-fold output."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from math import ceil
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints, find_rows
from efbench.corpus.corpus import Corpus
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
    """The training words with their gold values, and the ensemble's tags for each from outside its fold.

    There are tags for each view that training takes of a lexicon; see `knowledge.coverage`.
    The words of a `related` corpus, with its layers of the gold's names, are remembered but never scored.
    """

    text: Text
    gold: Mapping[str, Labels]
    joint_tags: JointTags
    tags: Sequence[Prediction]
    folds: Ints
    related: Corpus | None = None

    def without_repeats(self) -> Examples:
        """A repeated sentence teaches nothing new, and would make its rare words look familiar."""
        sentences = np.unique(self.text.first_equal(*self.gold.values()))
        words = self.text.tokens_of(sentences)
        gold = _taken(self.gold, words)
        tags = [view.take(words) for view in self.tags]
        return replace(self, text=self.text.select(sentences), gold=gold, tags=tags, folds=self.folds[words])

    def annotated_words(self) -> tuple[str, ...]:
        """The distinct words that have a value in some layer."""
        return self.text.words.take(np.flatnonzero(_is_annotated(self.gold.values()))).names

    def memory(self, words: Bools) -> Memory:
        """The memory of these training words. The related corpus adds only analyses that they lack."""
        own = np.flatnonzero(words & _is_annotated(self.gold.values()))
        columns = [Labels(labels.ids[own], labels.names) for labels in self._columns(self.text.words, self.gold)]
        if self.related:
            theirs = self._columns(self.related.text.words, self.related.layers)
            columns = [Labels.join(pair) for pair in zip(columns, theirs, strict=True)]
            rows = np.column_stack([labels.ids for labels in columns[:2]])
            same_analysis = find_rows(rows, rows[: len(own)])
            same_word = find_rows(rows[:, :1], rows[: len(own), :1])
            is_new = np.where(columns[1].present(), same_analysis, same_word) < 0
            kept = (np.arange(len(rows)) < len(own)) | (is_new & _is_annotated(columns[1:]))
            columns = [Labels(labels.ids[kept], labels.names) for labels in columns]
        return Memory.of(self.joint_tags, Lexicon.of(*columns))

    def _columns(self, words: Labels, layers: Mapping[str, Labels]) -> tuple[Labels, Labels, Labels]:
        """The words, their joint tags and their lemmas."""
        joint_tags = self.joint_tags.of_rows(self.joint_tags.rows_of(layers, len(words)))
        has_lemmas = LEMMA in layers and LEMMA in self.gold
        return words, joint_tags, layers[LEMMA] if has_lemmas else Labels.missing(len(words))

    def held_out(self, fold: int) -> list[_Fold]:
        """Each view of the fold. Its memory has only the other folds, so its words look as new ones will."""
        own = self.folds == fold
        words = np.flatnonzero(own)
        text, gold, memory = self.text.only(own), _taken(self.gold, words), self.memory(~own)
        return [_Fold(text, view.take(words), gold, memory) for view in self.tags]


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


class _Scored(NamedTuple):
    """One view of a fold, with the verdict of weights that were learned from the other folds."""

    gold: Mapping[str, Labels]
    verdict: Mapping[str, Prediction]
    seen: Ints


def train_reranker(
    examples: Examples, lexicons: Sequence[Lexicon], effort: Effort, seed: int
) -> tuple[Reranker, list[dict[str, float]]]:
    """The reranker, and for each view each layer's cross-validated accuracy on the words that have a value in it.

    The examples have tags for each view, and each view has a lexicon. The reranker keeps the last.
    """
    by_fold = [examples.held_out(fold) for fold in np.unique(examples.folds)]
    n_views = len(lexicons)
    folds = [fold for views in by_fold for fold in views]
    analyses = [fold.analyses(lexicon, effort) for fold, lexicon in zip(folds, cycle(lexicons))]
    most_analyses = MOST_LEARNED_ANALYSES // len(folds)
    training_set = TrainingSet.join(
        [fold.training_set(own, most_analyses, seed) for fold, own in zip(folds, analyses, strict=True)]
    )

    scored = []
    for number in range(len(by_fold)):
        weights = training_set.learn(training_set.parts // n_views != number, seed)
        for part in range(number * n_views, (number + 1) * n_views):
            own = analyses[part]
            verdict = decide(own, score(own, weights), list(examples.gold), n_best=1)
            scored.append(_Scored(folds[part].gold, verdict, own.seen))

    calibrations = {layer: Calibration.count(*_outcomes(scored, layer)) for layer in examples.gold}
    accuracies = [
        {layer: float(_outcomes(scored[view::n_views], layer)[1].mean()) for layer in examples.gold}
        for view in range(n_views)
    ]
    memory = examples.memory(np.ones(examples.text.n_tokens, bool))
    weights = training_set.learn(np.ones(len(training_set.parts), bool), seed)
    return Reranker(memory, lexicons[-1], effort, weights, calibrations), accuracies


def _outcomes(scored: Sequence[_Scored], layer: str) -> tuple[Floats, Bools, Ints]:
    """For each word with a value in the layer: the verdict's score, whether it is right, and if the word was seen."""
    gold = Labels.join([fold.gold[layer] for fold in scored])
    annotated = np.flatnonzero(gold.present())
    verdict = Prediction.join([fold.verdict[layer] for fold in scored]).take(annotated)
    right = verdict.tags.ids_in(gold.names) == gold.ids[annotated]
    return verdict.scored()[1][:, 0], right, np.concatenate([fold.seen for fold in scored])[annotated]


def _is_annotated(layers: Iterable[Labels]) -> Bools:
    return np.asarray(np.any([labels.present() for labels in layers], axis=0))


def _taken(layers: Mapping[str, Labels], words: Ints) -> dict[str, Labels]:
    return {layer: labels.take(words) for layer, labels in layers.items()}
