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
from efbench.features.hashing import hash_rows, number_keys
from efbench.lemmas.lemmatiser import Proposals
from efbench.lexicon.lexicon import Lexicon
from efbench.model.reranker.caches import CandidateCache
from efbench.model.reranker.memory import Memory, keys_at, word_keys
from efbench.predictions.prediction import Prediction
from efbench.predictions.voting import first_mentions
from efbench.runtime.compiled import kernel

LEAST_CONFIDENCE = 0.002
MOST_JOINT_TAGS_PER_TAG = 6


class Effort(NamedTuple):
    """Which analyses are weighed, and how carefully.

    A word keeps up to `most_tags` that have `least_confidence`, and a rare word the new lemmas whose edit has
    `least_share`.
    With `analogies`, an unseen word also gets the joint tags that its known lemma suggests.
    With `neighbours`, each part of a joint tag is weighed against the neighbours, and else only its first layer.
    """

    least_confidence: float
    least_share: float
    analogies: bool
    neighbours: bool
    most_tags: int | None = None


THOROUGH = Effort(least_confidence=0.01, least_share=0.005, analogies=True, neighbours=True)
QUICK = Effort(least_confidence=0.02, least_share=0.1, analogies=True, neighbours=False)
QUICKEST = QUICK._replace(least_confidence=0.03, most_tags=4)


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

    def with_outsiders(self, owners: Ints, offsets: Ints, joint_tags: Ints) -> Options:
        """Add, with the least confidence, the joint tags that the words do not have yet.

        Word i is to have `joint_tags[offsets[o]:offsets[o + 1]]`, where o = `owners[i]`.
        """
        if not len(joint_tags):
            return self
        room = len(self.tokens) + int(lengths_of(offsets)[owners].sum())
        own = Options(
            self.tokens, self.joint_tags.astype(np.int64, copy=False), self.confidence.astype(float, copy=False)
        )
        both = Options(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room))
        n_options = _add_outsiders(own, owners.astype(np.int32, copy=False), offsets, joint_tags.astype(np.int64), both)
        return Options(*(column[:n_options] for column in both))


@kernel
def _add_outsiders(own: Options, owners: Ints, offsets: Ints, outsiders: Ints, both: Options) -> int:
    tokens, joint_tags, confidence = both
    n_read = end = 0
    for token in range(len(owners)):
        start = end
        while n_read < len(own.tokens) and own.tokens[n_read] == token:
            tokens[end] = token
            joint_tags[end] = own.joint_tags[n_read]
            confidence[end] = own.confidence[n_read]
            n_read += 1
            end += 1
        for place in range(offsets[owners[token]], offsets[owners[token] + 1]):
            is_new = True
            for option in range(start, end):
                is_new &= joint_tags[option] != outsiders[place]
            if is_new:
                tokens[end] = token
                joint_tags[end] = outsiders[place]
                confidence[end] = LEAST_CONFIDENCE
                end += 1
    return end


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


class Rows(NamedTuple):
    """Word i has the analyses from `offsets[i]` up to `offsets[i + 1]`. The other fields have a value per analysis."""

    offsets: Ints
    tokens: Ints
    options: Ints
    proposals: Ints
    entries: Ints


@dataclass(frozen=True, eq=False)
class Analyses:
    """All analyses of a text's words: each of a word's `options` with each of its `proposals`, and at least one.

    An option's analyses are the entries from its `first_entries` on, one for each proposal. An analysis's score is
    the sum of its option's, its proposal's and its entry's.
    """

    text: Text
    memory: Memory
    lexicon: Lexicon
    effort: Effort
    keys: Keys
    options: Options
    proposals: Proposals
    entries: Entries
    first_entries: Ints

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
            options = options.with_outsiders(text.words.ids, *_by_analogy(proposals, keys, memory))
        if wanted is not None:
            is_wanted = wanted != NO_ANSWER
            options = options.with_outsiders(np.arange(len(wanted)), offsets_of(is_wanted), wanted[is_wanted])

        cases = 2 * text.words.ids
        cases[text.offsets[:-1]] += 1
        cases = cases[options.tokens]
        examples, kind_of_option = number_keys(hash_rows(cases, options.joint_tags))
        words = cases[examples] >> 1
        first_proposals = offsets_of(np.bincount(proposals.words, minlength=len(text.words.names)))
        sizes = lengths_of(first_proposals)[words]
        entries = Entries(
            words.repeat(sizes),
            (cases[examples] % 2 == 1).repeat(sizes),
            options.joint_tags[examples].repeat(sizes),
            spans(first_proposals[words], sizes),
        )
        return cls(text, memory, lexicon, effort, keys, options, proposals, entries, offsets_of(sizes)[kind_of_option])

    @cached_property
    def option_offsets(self) -> Ints:
        """Where the options of each word of the text start."""
        return offsets_of(np.bincount(self.options.tokens))

    @cached_property
    def proposal_offsets(self) -> Ints:
        """Where the proposals for each distinct word start."""
        return offsets_of(np.bincount(self.proposals.words, minlength=len(self.text.words.names)))

    @cached_property
    def n_proposals(self) -> Ints:
        """For each word of the text."""
        return lengths_of(self.proposal_offsets)[self.text.words.ids]

    @cached_property
    def rows(self) -> Rows:
        """The analyses one by one, which only learning and explaining need."""
        sizes = self.n_proposals[self.options.tokens]
        options = np.arange(len(sizes)).repeat(sizes)
        entries = spans(self.first_entries, sizes)
        offsets = offsets_of(sizes)[self.option_offsets]
        return Rows(offsets, self.options.tokens[options], options, self.entries.proposals[entries], entries)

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
        sizes = lengths_of(self.option_offsets) * self.n_proposals
        return int(sizes[sizes > 1].sum())

    def covered(self) -> Floats:
        """For each word, the ensemble's confidence that one of its options is right."""
        return np.minimum(np.bincount(self.options.tokens, self.options.confidence), 1)

    def values(self, layer: str) -> Labels:
        """The value of each of the `rows`."""
        values = self.proposals.lemmas if layer == LEMMA else self.values_of_options(layer)
        return Labels(values.ids[self.rows.proposals if layer == LEMMA else self.rows.options], values.names)

    def values_of_options(self, layer: str) -> Labels:
        """Each option's value in a layer of tags."""
        values = self.memory.joint_tags.layers[layer]
        return Labels(values.ids[self.options.joint_tags], values.names)

    @cached_property
    def contested_options(self) -> Ints:
        """The options that have a rival."""
        sizes = lengths_of(self.option_offsets)
        return (sizes > 1).repeat(sizes).nonzero()[0]

    def contested_proposals(self) -> Ints:
        """The proposals that have a rival."""
        return (lengths_of(self.proposal_offsets) > 1)[self.proposals.words].nonzero()[0]

    def contested_entries(self) -> Ints:
        """The entries that have a rival somewhere."""
        is_contested = (lengths_of(self.proposal_offsets) > 1)[self.entries.words]
        is_contested[self.first_entries[self.contested_options]] = True
        return is_contested.nonzero()[0]

    def agreement(self, layers: Mapping[str, Labels]) -> Ints:
        """In how many of these layers each of the `rows` has its word's value."""
        agreed = np.zeros(len(self.rows.tokens), np.int32)
        for layer, labels in layers.items():
            values = self.values(layer)
            agreed += values.present() & (values.ids == labels.ids_in(values.names)[self.rows.tokens])
        return agreed


def _options(text: Text, prediction: Prediction, keys: Keys, memory: Memory, effort: Effort) -> Options:
    joint_tags = memory.joint_tags
    tags, confidence = (ranked[:, : effort.most_tags] for ranked in prediction.scored())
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


def _by_analogy(proposals: Proposals, keys: Keys, memory: Memory) -> tuple[Ints, Ints]:
    """The joint tags that each distinct word may have as an unseen form of a known lemma, after their offsets."""
    is_unseen = memory.count("word", keys.words) == 0
    unseen = np.flatnonzero(is_unseen[proposals.words])
    words = proposals.words[unseen]
    lemmas = keys.lemmas["lemma"][unseen]
    cases = {"lemma": lemmas, "tail": proposals.tails[unseen], "suffix1": keys.words["suffix1"][words]}
    rows, joint_tags = memory.joint_tags_by_analogy(cases)
    distinct = distinct_columns(words[rows], joint_tags)[0]
    return offsets_of(np.bincount(words[rows[distinct]], minlength=len(is_unseen))), joint_tags[distinct]
