"""A word's analyses: each of its likely joint tags with each of its possible lemmas."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints, distinct_columns, lengths_of, offsets_of, spans
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import LEMMA
from efbench.corpus.text import Text
from efbench.lemmas.lemmatiser import Proposals
from efbench.lexicon.lexicon import Lexicon
from efbench.model.reranker.caches import CandidateCache
from efbench.model.reranker.memory import Memory, keys_at, word_keys
from efbench.predictions.prediction import Prediction
from efbench.predictions.voting import first_mentions

LEAST_CONFIDENCE = 0.002
MOST_JOINT_TAGS_PER_TAG = 6


class Effort(NamedTuple):
    """Which analyses are weighed, and how carefully.

    A word keeps the tags that have `least_confidence`, and a rare word the new lemmas whose edit has `least_share`.
    With `analogies`, an unseen word also gets the joint tags that its known lemma suggests.
    With `neighbours`, each part of a joint tag is weighed against the neighbours, and else only its first layer.
    """

    least_confidence: float
    least_share: float
    analogies: bool
    neighbours: bool


THOROUGH = Effort(least_confidence=LEAST_CONFIDENCE, least_share=0.005, analogies=True, neighbours=True)
QUICK = Effort(least_confidence=0.02, least_share=0.1, analogies=True, neighbours=False)


class Options(NamedTuple):
    """The likely joint tags of a text's words, sorted by word, with the ensemble's confidence in each."""

    tokens: Ints
    joint_tags: Ints
    confidence: Floats

    def take(self, rows: Ints | Bools) -> Options:
        """Only these options."""
        return Options(self.tokens[rows], self.joint_tags[rows], self.confidence[rows])

    def joined(self, other: Options) -> Options:
        """The options of both, sorted by word."""
        both = Options(*map(np.concatenate, zip(self, other, strict=True)))
        return both.take(both.tokens.argsort(kind="stable"))

    def with_outsiders(self, tokens: Ints, joint_tags: Ints) -> Options:
        """Add, with the least confidence, the joint tags that these words do not have yet."""
        if not len(tokens):
            return self
        is_concerned = np.zeros(self.tokens[-1] + 1, bool)
        is_concerned[tokens] = True
        near = is_concerned[self.tokens].nonzero()[0]
        tokens = np.concatenate([self.tokens[near], tokens])
        joint_tags = np.concatenate([self.joint_tags[near], joint_tags])
        first = distinct_columns(tokens, joint_tags)[0]
        new = first[first >= len(near)]
        return self.joined(Options(tokens[new], joint_tags[new], np.full(len(new), LEAST_CONFIDENCE)))


class Keys(NamedTuple):
    """Hashes by name: for each distinct word, and for each proposal's lemma."""

    words: dict[str, Ints]
    lemmas: dict[str, Ints]


class Entries(NamedTuple):
    """The distinct analyses, apart from their sentences: all that they know of those is whether they start them."""

    words: Ints
    starts: Bools
    joint_tags: Ints
    proposals: Ints


@dataclass(frozen=True, eq=False)
class Analyses:
    """All analyses of a text's words. Word i has those from `offsets[i]` up to `offsets[i + 1]`: at least one.

    Analysis r is option `option_of[r]` and entry `entry_of[r]`, and its score is the sum of theirs.
    """

    text: Text
    memory: Memory
    lexicon: Lexicon
    effort: Effort
    keys: Keys
    options: Options
    proposals: Proposals
    entries: Entries
    offsets: Ints
    option_of: Ints
    entry_of: Ints

    @classmethod
    def of(
        cls,
        text: Text,
        tags: Prediction,
        memory: Memory,
        lexicon: Lexicon,
        effort: Effort,
        wanted: Ints | None = None,
        cache: CandidateCache | None = None,
    ) -> Analyses:
        """`tags` are the ensemble's. Where `wanted` has a joint tag, that is among the word's options."""
        find = partial(memory.candidates, lexicon=lexicon, least_share=effort.least_share)
        proposals, lemma_keys = cache.candidates(text.words.names, find) if cache else find(text.words.names)
        keys = Keys(word_keys(text.words), lemma_keys)
        options = _options(text, tags, keys, memory, effort)
        if effort.analogies:
            options = options.with_outsiders(*_by_analogy(text.words, proposals, keys, memory))
        if wanted is not None:
            options = options.with_outsiders(np.flatnonzero(wanted != NO_ANSWER), wanted[wanted != NO_ANSWER])

        starts = np.zeros(text.n_tokens, bool)
        starts[text.offsets[:-1]] = True
        kinds = text.words.ids[options.tokens], starts[options.tokens], options.joint_tags
        examples, kind_of_option = distinct_columns(*kinds)
        words_of_kinds = kinds[0][examples]

        n_proposals = np.bincount(proposals.words, minlength=len(text.words.names))
        sizes = n_proposals[words_of_kinds]
        of_entries = examples.repeat(sizes)
        words, at_start, joint_tags = (column[of_entries] for column in kinds)
        entries = Entries(words, at_start, joint_tags, spans(offsets_of(n_proposals)[words_of_kinds], sizes))

        sizes_of_options = sizes[kind_of_option]
        option_of = np.arange(len(kind_of_option)).repeat(sizes_of_options)
        entry_of = spans(offsets_of(sizes)[kind_of_option], sizes_of_options)
        offsets = offsets_of(np.bincount(options.tokens, sizes_of_options).astype(np.int64))
        return cls(text, memory, lexicon, effort, keys, options, proposals, entries, offsets, option_of, entry_of)

    @cached_property
    def tokens(self) -> Ints:
        """Each analysis's word, by its place in the text."""
        return self.options.tokens[self.option_of]

    @cached_property
    def times_seen(self) -> Floats:
        """How often training had each distinct word."""
        return self.memory.count("word", self.keys.words)

    @cached_property
    def seen(self) -> Ints:
        """For each word of the text, 1 if training had it."""
        return (self.times_seen > 0).astype(np.intp)[self.text.words.ids]

    @property
    def n_contested(self) -> int:
        """How many analyses have a rival."""
        sizes = np.diff(self.offsets)
        return int(sizes[sizes > 1].sum())

    def covered(self) -> Floats:
        """For each word, the ensemble's confidence that one of its options is right."""
        return np.minimum(np.bincount(self.options.tokens, self.options.confidence), 1)

    def values_of_entries(self, layer: str) -> Labels:
        """Each entry's value."""
        if layer == LEMMA:
            lemmas = self.proposals.lemmas
            return Labels(lemmas.ids[self.entries.proposals], lemmas.names)
        values = self.memory.joint_tags.layers[layer]
        return Labels(values.ids[self.entries.joint_tags], values.names)

    def values(self, layer: str) -> Labels:
        """Each analysis's value."""
        values = self.values_of_entries(layer)
        return Labels(values.ids[self.entry_of], values.names)

    def contested_entries(self) -> Ints:
        """The entries that have a rival somewhere."""
        sizes = lengths_of(self.offsets)
        is_contested = np.zeros(len(self.entries.words), bool)
        is_contested[self.entry_of[(sizes > 1).repeat(sizes)]] = True
        return is_contested.nonzero()[0]

    def agreement(self, layers: Mapping[str, Labels]) -> Ints:
        """In how many of these layers each analysis has its word's value."""
        agreed = np.zeros(len(self.entry_of), np.int32)
        for layer, labels in layers.items():
            values = self.values(layer)
            agreed += values.present() & (values.ids == labels.ids_in(values.names)[self.tokens])
        return agreed


def _options(text: Text, prediction: Prediction, keys: Keys, memory: Memory, effort: Effort) -> Options:
    joint_tags = memory.joint_tags
    tags, confidence = prediction.scored()
    likely = (tags != NO_ANSWER) & (confidence >= effort.least_confidence)
    likely[:, 0] = True
    tokens, ranks = np.nonzero(likely)
    # Where the ensemble has no answer, the most frequent joint tag stands in.
    tags = np.maximum(joint_tags.numbers_of_tags(prediction.tags.names)[tags[tokens, ranks]], 0)
    options = Options(tokens, joint_tags.head_of_tag[tags], np.maximum(confidence[tokens, ranks], LEAST_CONFIDENCE))
    shared = joint_tags.shares_tag[options.joint_tags]
    if not shared.any():
        return options
    return options.take(~shared).joined(_spread(options.take(shared), text.words, keys, memory))


def _spread(options: Options, words: Labels, keys: Keys, memory: Memory) -> Options:
    """Divide each shared tag's confidence among the joint tags that suit the word, each half as likely as the last."""
    examples, kind_of_option = distinct_columns(words.ids[options.tokens], options.joint_tags)
    kinds = words.ids[options.tokens[examples]]
    heads = options.joint_tags[examples]
    usual = memory.joint_tags_by_ending(keys_at(keys.words, kinds), memory.joint_tags.tags.ids[heads])
    choices = np.column_stack([usual, heads])

    new = first_mentions(choices)
    ranks = np.cumsum(new, axis=1)
    shares = (new & (ranks <= MOST_JOINT_TAGS_PER_TAG)) * 0.5**ranks
    shares /= shares.sum(axis=1, keepdims=True)
    sources, places = np.nonzero((shares > 0)[kind_of_option])
    cells = kind_of_option[sources], places
    return Options(options.tokens[sources], choices[cells], options.confidence[sources] * shares[cells])


def _by_analogy(words: Labels, proposals: Proposals, keys: Keys, memory: Memory) -> tuple[Ints, Ints]:
    """Pairs of an unseen word's place and a joint tag that it may have as a form of a known lemma."""
    unseen = np.flatnonzero((memory.count("word", keys.words) == 0)[proposals.words])
    numbers = proposals.words[unseen]
    lemmas = keys.lemmas["lemma"][unseen]
    cases = {"lemma": lemmas, "tail": proposals.tails[unseen], "suffix1": keys.words["suffix1"][numbers]}
    rows, joint_tags = memory.joint_tags_by_analogy(cases)
    n_joint_tags = np.bincount(numbers[rows], minlength=len(words.names))
    sizes = n_joint_tags[words.ids]
    return np.arange(len(words)).repeat(sizes), joint_tags[spans(offsets_of(n_joint_tags)[words.ids], sizes)]
