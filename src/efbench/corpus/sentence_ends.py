"""Sentence breaks for text that has none."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from efbench.corpus.corpus import Corpus
from efbench.corpus.limits import LONGEST_SENTENCE
from efbench.corpus.text import Text

log = logging.getLogger(__name__)

FULL_STOPS = frozenset(".!?。।؟")
T = TypeVar("T")


def breaks(words: Sequence[str]) -> list[int]:
    """From 0 to the end: after each run of full stops, and wherever a sentence would grow past the limit."""
    places = [0]
    for place, (word, following) in enumerate(pairwise(words), 1):
        if (word in FULL_STOPS and following not in FULL_STOPS) or place - places[-1] == LONGEST_SENTENCE:
            places.append(place)
    return [*places, len(words)] if words else places


def cut_at_full_stops(items: list[T], words: Sequence[str]) -> list[list[T]]:
    return [items[start:end] for start, end in pairwise(breaks(words))]


def cut_long_text(text: Text) -> Text:
    """The same tokens, with any sentence past the limit cut at its full stops."""
    long = np.flatnonzero(text.lengths > LONGEST_SENTENCE)
    if not len(long):
        return text
    extra = [np.add(text.offsets[s], breaks(text.select(np.array([s])).sentences()[0])) for s in long]
    return Text(text.words, np.unique(np.concatenate([text.offsets, *extra])))


def cut_long_sentences(corpus: Corpus) -> Corpus:
    text = cut_long_text(corpus.text)
    if text is not corpus.text:
        log.info("Stretches of over %d words without a sentence break are cut at full stops", LONGEST_SENTENCE)
    return replace(corpus, text=text)
