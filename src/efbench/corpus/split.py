"""Dividing sentences into training data, test data and folds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.errors import require


@dataclass(frozen=True)
class Split:
    """A random split by sentence. Both parts keep the corpus's order.

    `sentences` keeps the corpus's first n before splitting, as the thesis does. `train_sentences` keeps
    a random n of the training part, so the test part stays the same and smaller n give subsets of larger.
    """

    test: float = 0.2
    sentences: int | None = None
    train_sentences: int | None = None

    def __post_init__(self) -> None:
        require(0 < self.test < 1, f"split.test is a share between 0 and 1, not {self.test}.")

    def apply(self, corpus: Corpus, seed: int = 0, own_test: Corpus | None = None) -> tuple[Corpus, Corpus]:
        """The training and the test part. Data that comes with a test part is not split again."""
        total = _limit(corpus.text.n_sentences, self.sentences, "split.sentences", "corpus")
        order = np.random.default_rng(seed).permutation(total)
        n_test = 0 if own_test else round(total * self.test)
        require(
            own_test or 0 < n_test < total,
            f"Too few sentences ({total}) to hold out {self.test:.0%} for testing and train on the rest. "
            "In a file, a blank line ends each sentence.",
        )
        n_train = _limit(total - n_test, self.train_sentences, "split.train_sentences", "training part")
        train = corpus.select(np.sort(order[n_test : n_test + n_train]))
        return train, own_test or corpus.select(np.sort(order[:n_test]))


def hold_out(corpus: Corpus, share: float, seed: int) -> tuple[Corpus, Corpus]:
    """The rest, and a random share of the sentences: at least one."""
    total = corpus.text.n_sentences
    require(total > 1, "One training sentence is too few to hold a part out.")
    order, n = np.random.default_rng([seed, total]).permutation(total), min(max(round(total * share), 1), total - 1)
    return corpus.select(np.sort(order[n:])), corpus.select(np.sort(order[:n]))


def fold_of_sentence(n_sentences: int, n_folds: int, seed: int) -> Ints:
    return np.random.default_rng(seed).permutation(n_sentences) % n_folds


def folds(n_sentences: int, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """For each fold, the sentences to learn from and the sentences held out."""
    require(n_folds <= n_sentences, f"Too few training sentences ({n_sentences}) for {n_folds} folds.")
    fold = fold_of_sentence(n_sentences, n_folds, seed)
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_folds)]


def _limit(available: int, wanted: int | None, option: str, source: str) -> int:
    if wanted is None:
        return available
    require(0 < wanted <= available, f"{option}={wanted}, but the {source} has {available} sentences.")
    return wanted
