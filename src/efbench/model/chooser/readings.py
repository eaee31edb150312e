"""A word's readings: each of its likely bundles with each of its possible lemmas."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints, distinct_rows, offsets_of, spans
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.lemmas.lemmatiser import Proposals
from efbench.lemmas.lexicon import Lexicon
from efbench.model.chooser.memory import LEMMA, Memory
from efbench.predictions.prediction import Prediction
from efbench.predictions.voting import first_mentions

LEAST_TRUST = 0.002
MOST_BUNDLES_PER_TAG = 6


class Options(NamedTuple):
    """The likely bundles of a text's words, sorted by word, with the ensemble's trust in each."""

    tokens: Ints
    bundles: Ints
    trust: Floats

    def take(self, rows: Ints | Bools) -> Options:
        return Options(self.tokens[rows], self.bundles[rows], self.trust[rows])

    def joined(self, other: Options) -> Options:
        both = Options(*map(np.concatenate, zip(self, other, strict=True)))
        return both.take(np.argsort(both.tokens, kind="stable"))


class Entries(NamedTuple):
    """The distinct readings, apart from their sentences: all that they know of those is whether they start them."""

    words: Ints
    starts: Bools
    bundles: Ints
    proposals: Ints


@dataclass(frozen=True, eq=False)
class Readings:
    """Word i has the readings from `offsets[i]` up to `offsets[i + 1]`: at least one.

    Reading r is option `option_of[r]` and entry `entry_of[r]`, and its score is the sum of theirs.
    """

    text: Text
    memory: Memory
    lexicon: Lexicon
    options: Options
    proposals: Proposals
    entries: Entries
    offsets: Ints
    option_of: Ints
    entry_of: Ints

    @classmethod
    def of(cls, text: Text, tags: Prediction, memory: Memory, lexicon: Lexicon, wanted: Ints | None = None) -> Readings:
        """`tags` are the ensemble's. Where `wanted` has a bundle, that is among the word's options."""
        options = _options(text, tags, memory)
        if wanted is not None:
            options = _with_wanted(options, wanted)
        with_lemmas = lexicon if LEMMA in memory.layers else Lexicon.empty()
        proposals = memory.lemmatiser.propose(text.words.names, with_lemmas)

        starts = np.zeros(text.n_tokens, bool)
        starts[text.offsets[:-1]] = True
        rows = np.column_stack([text.words.ids[options.tokens], starts[options.tokens], options.bundles])
        examples, kind_of_option = distinct_rows(rows)
        kinds = rows[examples]

        first_proposals = offsets_of(np.bincount(proposals.words, minlength=len(text.words.names)))
        sizes = np.diff(first_proposals)[kinds[:, 0]]
        words, at_start, bundles = np.repeat(kinds, sizes, axis=0).T.copy()
        entries = Entries(words, at_start.astype(bool), bundles, spans(first_proposals[kinds[:, 0]], sizes))

        option_of = np.repeat(np.arange(len(rows)), sizes[kind_of_option])
        entry_of = spans(offsets_of(sizes)[kind_of_option], sizes[kind_of_option])
        offsets = offsets_of(np.bincount(options.tokens[option_of]))
        return cls(text, memory, lexicon, options, proposals, entries, offsets, option_of, entry_of)

    @cached_property
    def tokens(self) -> Ints:
        return self.options.tokens[self.option_of]

    def values(self, layer: str) -> Labels:
        """Each reading's value."""
        if layer == LEMMA:
            lemmas = self.proposals.lemmas
            return Labels(lemmas.ids[self.entries.proposals][self.entry_of], lemmas.names)
        values = self.memory.bundles.layers[layer]
        return Labels(values.ids[self.entries.bundles][self.entry_of], values.names)

    def agreement(self, layers: Mapping[str, Labels]) -> Ints:
        """In how many of these layers each reading has its word's value."""
        agreed = np.zeros(len(self.entry_of), np.int32)
        for layer, labels in layers.items():
            values = self.values(layer)
            agreed += values.present() & (values.ids == labels.ids_in(values.names)[self.tokens])
        return agreed


def _options(text: Text, prediction: Prediction, memory: Memory) -> Options:
    bundles = memory.bundles
    tags, trust = prediction.scored()
    likely = (tags != NO_ANSWER) & (trust >= LEAST_TRUST)
    likely[:, 0] = True
    tokens, ranks = np.nonzero(likely)
    # Where the ensemble has no answer, the most frequent bundle stands in.
    tags = Labels(tags[tokens, ranks], prediction.tags.names).ids_in(bundles.tags.names).clip(min=0)
    options = Options(tokens, bundles.head_of_tag[tags], trust[tokens, ranks].clip(min=LEAST_TRUST))
    shared = bundles.shares_tag[options.bundles]
    if not shared.any():
        return options
    return options.take(~shared).joined(_spread(options.take(shared), text.words, memory))


def _spread(options: Options, words: Labels, memory: Memory) -> Options:
    """Divide the trust in each shared tag among the bundles that suit the word, each half as likely as the last."""
    rows = np.column_stack([words.ids[options.tokens], options.bundles])
    examples, kind_of_option = distinct_rows(rows)
    kinds, heads = rows[examples].T
    spellings = [words.names[word] for word in kinds.tolist()]
    choices = np.column_stack([memory.bundles_by_ending(spellings, memory.bundles.tags.ids[heads]), heads])

    new = first_mentions(choices)
    ranks = np.cumsum(new, axis=1)
    shares = (new & (ranks <= MOST_BUNDLES_PER_TAG)) * 0.5**ranks
    shares /= shares.sum(axis=1, keepdims=True)
    sources, places = np.nonzero((shares > 0)[kind_of_option])
    cells = kind_of_option[sources], places
    return Options(options.tokens[sources], choices[cells], options.trust[sources] * shares[cells])


def _with_wanted(options: Options, wanted: Ints) -> Options:
    lacking = wanted != NO_ANSWER
    lacking[options.tokens[options.bundles == wanted[options.tokens]]] = False
    tokens = np.flatnonzero(lacking)
    return options.joined(Options(tokens, wanted[tokens], np.full(len(tokens), LEAST_TRUST)))
