"""Folds that are as new to each other as new text will be."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints, spans
from efbench.corpus.copies import first_copies
from efbench.corpus.corpus import Corpus
from efbench.corpus.split import fold_of_sentence, require_groups, units_of
from efbench.errors import require
from efbench.training.options import TrainingOptions


class Folds(NamedTuple):
    """A corpus as it is learned: each sentence once, near copies side by side, and grouped into `n_folds` folds.

    Word i of the original is word `places[i]` of this `corpus`, and is held out in fold `of_word[i]`.
    """

    corpus: Corpus
    n_folds: int
    places: Ints
    of_word: Ints


def make_folds(whole: Corpus, options: TrainingOptions) -> Folds:
    """Folds that keep documents and near copies together.

    A copy in another fold would flatter cross-validation. Far from its original, it would also make rare words look
    familiar to the taggers, which count a word's tags outside its own stretch of the corpus.
    """
    first_equal = whole.text.first_equal(whole.gold)
    if not first_equal.any():  # One sentence, repeated, is still a corpus.
        first_equal = np.arange(whole.text.n_sentences)
    distinct, distinct_of_sentence = np.unique(first_equal, return_inverse=True)
    corpus, first_copy = _grouped(whole.select(distinct), options)

    order = np.argsort(first_copy, kind="stable")
    corpus = corpus.select(order)
    sentence_places = np.argsort(order)[distinct_of_sentence]
    places = spans(corpus.text.offsets[sentence_places], whole.text.lengths)

    n_units = int(units_of(corpus.text, at_least=options.folds).max(initial=0)) + 1
    n_folds = min(options.folds, max(n_units, 2))
    fold_of_word = fold_of_sentence(corpus.text, n_folds, options.seed)[sentence_places].repeat(whole.text.lengths)
    n_tagged_folds = len(np.unique(fold_of_word[whole.gold.present()]))
    require(
        n_tagged_folds > 1 or whole.gold.present().all(),
        f"Too few sentences have tags to train and cross-validate: only {whole.gold.present().sum():,} of the "
        f"{whole.text.n_tokens:,} words have one, all in one part of the corpus. Annotate more of it.",
    )
    return Folds(corpus, n_folds, places, fold_of_word)


def _grouped(corpus: Corpus, options: TrainingOptions) -> tuple[Corpus, Ints]:
    """The corpus with its groups, and for each sentence the first of its near copies, whose group it joins."""
    text = corpus.text
    first = first_copies(text)
    # A formula whose variants fill more than a fold will be in new text too.
    too_common = np.bincount(first, text.lengths) > text.n_tokens / options.folds
    first = np.where(too_common[first], np.arange(text.n_sentences), first)
    numbers, original_of_sentence = np.unique(first, return_inverse=True)

    originals = corpus.select(numbers)
    if options.by_document:
        originals = originals.grouped_by_document()
    require_groups(originals.text, options.folds)
    groups = originals.text.groups
    if groups is None:
        groups = originals.grouped_honestly(options.folds).text.groups
    assert groups is not None
    return replace(corpus, text=replace(text, groups=groups[original_of_sentence])), first
