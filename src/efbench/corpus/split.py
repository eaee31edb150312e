"""Training data, test data and folds. Groups of sentences, or else equal ones, stay together."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.errors import require

_BREAKS_HINT = "In a file, a blank line ends each sentence."


class Parts(NamedTuple):
    """The parts of a corpus in one run.

    Systems learn from `train`, perhaps also from `development`, and are scored on `test`.
    """

    train: Corpus
    test: Corpus
    development: Corpus | None


@dataclass(frozen=True)
class Split:
    """A random split by sentence, or `by_document`. Both parts keep the corpus's order.

    `sentences` keeps the corpus's first n before splitting, as the thesis does. `train_sentences` keeps
    a random n of the training part, so the test part stays the same and smaller n give subsets of larger.
    Without `repeats_together`, equal sentences fall where they may, in the folds too, as in the papers.
    `folds` tests on each of so many folds in turn. `development` sets the test part aside, and scores on the
    data's development part, or else on a share of the training part.
    """

    test: float = 0.2
    sentences: int | None = None
    train_sentences: int | None = None
    by_document: bool = False
    repeats_together: bool = True
    folds: int | None = None
    development: bool = False

    def __post_init__(self) -> None:
        require(0 < self.test < 1, f"split.test is a share between 0 and 1, not {self.test}.")
        require(self.folds is None or self.folds > 1, f"split.folds must be at least 2, not {self.folds}.")

    def apply(self, corpus: Corpus, seed: int = 0, own_test: Corpus | None = None) -> tuple[Corpus, Corpus]:
        """The training and the test part. Data that comes with a test part is not split again."""
        corpus = self._grouped(corpus)
        ranks, n_units = _random_ranks(corpus.text, seed, at_least=0 if self.by_document else 1 / self.test)
        n_test = 0 if own_test else round(n_units * self.test)
        require(own_test or 0 < n_test < n_units, _too_few(corpus.text, f"to hold out {self.test:.0%} for testing"))
        test = own_test or corpus.select(np.flatnonzero(ranks < n_test))

        order = np.argsort(ranks, kind="stable")
        train = order[ranks[order] >= n_test]
        n_train = _limit(len(train), self.train_sentences, "split.train_sentences", "training part")
        return corpus.select(np.sort(train[:n_train])), test

    def divide(
        self, corpus: Corpus, seed: int = 0, own_test: Corpus | None = None, own_development: Corpus | None = None
    ) -> list[Parts]:
        """The parts of a run: one set, or one per fold. Folds leave the data's own test part out."""
        again = replace(self, sentences=None, development=False)
        if self.development:
            train, _ = replace(self, train_sentences=None).apply(corpus, seed, own_test)
            return again.divide(train, seed, own_test=own_development)
        if self.folds is None:
            return [Parts(*self.apply(corpus, seed, own_test), own_development)]

        corpus = self._grouped(corpus)
        require_groups(corpus.text, self.folds)
        return [
            Parts(*again.apply(corpus.select(rest), seed, corpus.select(held_out)), own_development)
            for rest, held_out in folds(corpus.text, self.folds, seed)
        ]

    def _grouped(self, corpus: Corpus) -> Corpus:
        """The sentences to use, marked with what stays together."""
        n_sentences = _limit(corpus.text.n_sentences, self.sentences, "split.sentences", "corpus")
        corpus = corpus.select(np.arange(n_sentences))
        if self.by_document:
            return corpus.grouped_by_document()
        if self.repeats_together:
            return corpus
        return replace(corpus, text=replace(corpus.text, groups=np.arange(n_sentences)))


def hold_out(corpus: Corpus, share: float, seed: int) -> tuple[Corpus, Corpus]:
    """The rest, and a random share of the sentences: at least one."""
    ranks, n_units = _random_ranks(corpus.text, seed, at_least=2)
    require(n_units > 1, _too_few(corpus.text, "to hold a part of the training data out"))
    n_held_out = np.clip(round(n_units * share), 1, n_units - 1)
    held_out = ranks < n_held_out
    return corpus.select(np.flatnonzero(~held_out)), corpus.select(np.flatnonzero(held_out))


def fold_of_sentence(text: Text, n_folds: int, seed: int) -> Ints:
    """Each sentence's fold, numbered from 0."""
    ranks, _ = _random_ranks(text, seed, at_least=n_folds)
    return ranks % n_folds


def folds(text: Text, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """For each fold, the sentences to learn from and the sentences held out."""
    require(n_folds > 1, "There must be at least 2 folds.")
    fold = fold_of_sentence(text, n_folds, seed)
    require(fold.max(initial=0) == n_folds - 1, _too_few(text, f"for {n_folds} folds of training data"))
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_folds)]


def require_groups(text: Text, n_folds: int) -> None:
    """Refuse fewer documents than folds, where the user has asked for whole documents."""
    enough = text.groups is None or len(np.unique(text.groups)) >= n_folds
    require(enough, _too_few(text, f"for {n_folds} folds of training data"))


def units_of(text: Text, at_least: float = 0) -> Ints:
    """For each sentence, the number from 0 of the unit that stays whole in splits and folds.

    The units are groups, or else equal sentences, as long as there are `at_least` so many of them.
    """
    if text.groups is not None:
        groups, units = np.unique(text.groups, return_inverse=True)
        if len(groups) >= at_least:
            return units
    distinct, units = np.unique(text.first_equal(), return_inverse=True)
    return units if len(distinct) >= at_least else np.arange(text.n_sentences)


def _random_ranks(text: Text, seed: int, at_least: float) -> tuple[Ints, int]:
    """The place of each sentence's unit in a random order, and the number of units."""
    units = units_of(text, at_least)
    n_units = int(units.max(initial=-1)) + 1
    order = np.random.default_rng(seed).permutation(n_units)
    return np.argsort(order)[units], n_units


def _too_few(text: Text, purpose: str) -> str:
    if text.groups is None or len(np.unique(text.groups)) == text.n_sentences:
        return f"Too few sentences ({text.n_sentences}) {purpose}. {_BREAKS_HINT}"
    return f"Too few documents ({len(np.unique(text.groups))}) {purpose}. Each file or `# newdoc` starts one."


def _limit(available: int, wanted: int | None, option: str, source: str) -> int:
    if wanted is None:
        return available
    require(0 < wanted <= available, f"{option}={wanted}, but the {source} has {available} sentences.")
    return wanted
