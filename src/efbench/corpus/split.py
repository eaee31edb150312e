"""Training data, test data and folds. Groups of sentences, or else equal ones, stay together."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.errors import require

_BREAKS_HINT = "In a file, a blank line ends each sentence."


@dataclass(frozen=True)
class Split:
    """A random split by sentence, or `by_document`. Both parts keep the corpus's order.

    `sentences` keeps the corpus's first n before splitting, as the thesis does. `train_sentences` keeps
    a random n of the training part, so the test part stays the same and smaller n give subsets of larger.
    Without `repeats_together`, equal sentences fall where they may, in the folds too, as in the papers.
    """

    test: float = 0.2
    sentences: int | None = None
    train_sentences: int | None = None
    by_document: bool = False
    repeats_together: bool = True

    def __post_init__(self) -> None:
        require(0 < self.test < 1, f"split.test is a share between 0 and 1, not {self.test}.")

    def apply(self, corpus: Corpus, seed: int = 0, own_test: Corpus | None = None) -> tuple[Corpus, Corpus]:
        """The training and the test part. Data that comes with a test part is not split again."""
        corpus = corpus.select(np.arange(_limit(corpus.text.n_sentences, self.sentences, "split.sentences", "corpus")))
        if self.by_document:
            corpus = corpus.grouped_by_document()
        elif not self.repeats_together:
            corpus = replace(corpus, text=replace(corpus.text, groups=np.arange(corpus.text.n_sentences)))
        ranks, total = _random_ranks(corpus.text, seed, at_least=0 if self.by_document else 1 / self.test)
        n_test = 0 if own_test else round(total * self.test)
        require(own_test or 0 < n_test < total, _too_few(corpus.text, f"to hold out {self.test:.0%} for testing"))
        order = np.argsort(ranks, kind="stable")
        train = order[ranks[order] >= n_test]
        train = train[: _limit(len(train), self.train_sentences, "split.train_sentences", "training part")]
        return corpus.select(np.sort(train)), own_test or corpus.select(np.flatnonzero(ranks < n_test))


def hold_out(corpus: Corpus, share: float, seed: int) -> tuple[Corpus, Corpus]:
    """The rest, and a random share of the sentences: at least one."""
    ranks, total = _random_ranks(corpus.text, seed, at_least=2)
    require(total > 1, _too_few(corpus.text, "to hold a part of the training data out"))
    held_out = ranks < min(max(round(total * share), 1), total - 1)
    return corpus.select(np.flatnonzero(~held_out)), corpus.select(np.flatnonzero(held_out))


def fold_of_sentence(text: Text, n_folds: int, seed: int) -> Ints:
    return _random_ranks(text, seed, at_least=n_folds)[0] % n_folds


def folds(text: Text, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """For each fold, the sentences to learn from and the sentences held out."""
    require(n_folds > 1, "There must be at least 2 folds.")
    fold = fold_of_sentence(text, n_folds, seed)
    require(fold.max(initial=0) == n_folds - 1, _too_few(text, f"for {n_folds} folds of training data"))
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_folds)]


def require_groups(text: Text, n_folds: int) -> None:
    """For those who asked for whole documents, which `folds` would part if there were too few."""
    enough = text.groups is None or len(np.unique(text.groups)) >= n_folds
    require(enough, _too_few(text, f"for {n_folds} folds of training data"))


def _units(text: Text, at_least: float) -> Ints:
    """What stays together: groups, or else equal sentences, as long as there are enough of them."""
    if text.groups is not None and len(np.unique(text.groups)) >= at_least:
        return text.groups
    first_equal = text.first_equal()
    return first_equal if len(np.unique(first_equal)) >= at_least else np.arange(text.n_sentences)


def _random_ranks(text: Text, seed: int, at_least: float) -> tuple[Ints, int]:
    """The place of each sentence's unit in a random order, and the number of units."""
    groups, unit = np.unique(_units(text, at_least), return_inverse=True)
    return np.argsort(np.random.default_rng(seed).permutation(len(groups)))[unit], len(groups)


def _too_few(text: Text, purpose: str) -> str:
    if text.groups is None or len(np.unique(text.groups)) == text.n_sentences:
        return f"Too few sentences ({text.n_sentences}) {purpose}. {_BREAKS_HINT}"
    return f"Too few documents ({len(np.unique(text.groups))}) {purpose}. Each file or `# newdoc` starts one."


def _limit(available: int, wanted: int | None, option: str, source: str) -> int:
    if wanted is None:
        return available
    require(0 < wanted <= available, f"{option}={wanted}, but the {source} has {available} sentences.")
    return wanted
