"""Sentence breaks for text that has none."""

import logging
from dataclasses import replace
from itertools import pairwise

import numpy as np

from efbench.arrays import Bools
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.limits import LONGEST_SENTENCE
from efbench.corpus.text import Text

log = logging.getLogger(__name__)

# Of Latin, Chinese, Indic, Arabic, Urdu, Ethiopic, Armenian, Greek, Burmese, Khmer and Tibetan text.
FULL_STOPS = frozenset(".!?。！？।॥؟۔።፧։\u037e။។།")  # noqa: RUF001
_CLOSERS = frozenset([")", "]", "”", "''", "」", "』"])


def ends_of_sentences(words: Labels) -> Bools:
    """For each word, whether it ends a run of full stops and of the brackets that close after them."""
    is_stop = words.satisfy(FULL_STOPS.__contains__)
    is_end = is_stop | (words.satisfy(_CLOSERS.__contains__) & np.append(False, is_stop)[:-1])
    return is_end & ~np.append(is_end, False)[1:]


def cut_long_text(text: Text) -> Text:
    """The same tokens, with any sentence past the limit cut at its full stops, and else at the limit."""
    if text.n_tokens <= LONGEST_SENTENCE or text.lengths.max() <= LONGEST_SENTENCE:
        return text
    is_long = text.lengths > LONGEST_SENTENCE
    ends = np.flatnonzero(ends_of_sentences(text.words) & np.repeat(is_long, text.lengths)) + 1
    bounds = np.union1d(text.offsets, ends).tolist()
    starts = [start for first, end in pairwise(bounds) for start in range(first, end, LONGEST_SENTENCE)]
    offsets = np.array([*starts, text.n_tokens], np.int64)
    groups = None if text.groups is None else text.groups[text.sentence_of_token()[offsets[:-1]]]
    return Text(text.words, offsets, groups)


def cut_long_sentences(corpus: Corpus) -> Corpus:
    """The corpus, with further sentence breaks in stretches that are too long."""
    text = cut_long_text(corpus.text)
    if text is not corpus.text:
        log.info("Stretches of over %d words without a sentence break are cut at full stops", LONGEST_SENTENCE)
    return replace(corpus, text=text)
