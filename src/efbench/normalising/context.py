"""A tagger that reads words without case and accents, and tells the tag and the case that their context suggests."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, distinct_rows, offsets_of, spans
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.normalising.letters import skeleton
from efbench.normalising.shapes import N_CASES
from efbench.taggers.linear.perceptron import RichPerceptron, RichPerceptronModel

MOST_TAGS = 24  # Rarer tags count as one, which keeps the tagger small and quick.
MOST_WORDS = 150_000  # More would teach it little.
REACH = 2  # It sees this many words on each side of one that it is asked about.
N_BEST = 4
EPOCHS = 4


class Expectations(NamedTuple):
    """A row per word: the likeliest pairs of a tag and a case, with their probabilities."""

    tags: Ints
    cases: Ints
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class ContextModel:
    """True-casing as tagging (Lita et al. 2003). Each of the `tagger`'s tags is a number: `tag * N_CASES + case`."""

    tagger: RichPerceptronModel

    @classmethod
    def learn(cls, text: Text, tags: Ints, cases: Ints, seed: int) -> ContextModel:
        """From each word's tag, as `common_tags` numbers them, and its case."""
        pairs = tags * N_CASES + cases
        examples, numbers = distinct_rows(pairs[:, None])
        gold = Labels(numbers.astype(np.int32), tuple(map(str, pairs[examples].tolist())))
        corpus = Corpus(Text(_skeletons(text.words), text.offsets), gold)
        if text.n_tokens > MOST_WORDS:
            n_sentences = max(text.n_sentences * MOST_WORDS // text.n_tokens, 1)
            corpus = corpus.select(np.sort(np.random.default_rng(seed).permutation(text.n_sentences)[:n_sentences]))
        perceptron = RichPerceptron(lean=True, epochs=EPOCHS)
        return cls(perceptron.fit_with(corpus, perceptron.templates(len(gold.names)), {}, seed))

    def expect(self, text: Text, tokens: Ints) -> Expectations:
        """For these tokens, which are in order. Only the stretches of text around them are tagged."""
        sentences = text.offsets.searchsorted(tokens, side="right") - 1
        starts = np.maximum(tokens - REACH, text.offsets[sentences])
        ends = np.minimum(tokens + REACH + 1, text.offsets[sentences + 1])
        is_new = np.ones(len(tokens) + 1, bool)
        is_new[1:-1] = (starts[1:] > ends[:-1]) | (sentences[1:] != sentences[:-1])
        starts = starts[is_new[:-1]]
        lengths = ends[is_new[1:]] - starts
        places = spans(starts, lengths)
        stretches = Text(_skeletons(text.words.take(places)), offsets_of(lengths))
        best, probabilities = self.tagger.predict(stretches, N_BEST).scored()
        rows = places.searchsorted(tokens)
        pairs = self._pairs[best[rows]]
        return Expectations(pairs // N_CASES, pairs % N_CASES, probabilities[rows])

    @cached_property
    def _pairs(self) -> Ints:
        """With a last one for `NO_ANSWER`, whose probability is 0."""
        return np.array([*map(int, self.tagger.tagset), 0])


def common_tags(tags: Labels) -> Ints:
    """Each word's tag as a number, by falling frequency. Rare and missing tags share the last."""
    counts = np.bincount(tags.ids[tags.present()], minlength=len(tags.names))
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return np.append(ranks, MOST_TAGS).clip(max=MOST_TAGS)[tags.ids]


def _skeletons(words: Labels) -> Labels:
    return words.mapped(lambda word: skeleton(word) or word)
