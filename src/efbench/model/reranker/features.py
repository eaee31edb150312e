"""What speaks for an analysis or against it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, offsets_of, spans
from efbench.corpus.labels import NO_ANSWER, OUTSIDE, Labels
from efbench.features.hashing import hash_onto, hash_rows, hash_strings, number_keys
from efbench.features.memo import Memo
from efbench.features.tally import Tally
from efbench.features.word_features import word_feature
from efbench.lemmas.lemmatiser import FAMILIAR
from efbench.model.reranker.analyses import Analyses, Rows
from efbench.model.reranker.scoring import Feature, add_up

ENSEMBLE = "the ensemble"
CONTEXT = "the neighbours"
WORD = "the word's record"
PARADIGM = "the lemma's record"
EDIT = "the edit"
LEXICON = "the lexicon"
SOURCES = (ENSEMBLE, CONTEXT, WORD, PARADIGM, EDIT, LEXICON)
ROWS_IN_A_PART = 16_384
_AFFIXES = {"head": ("prefix1", "prefix2", "prefix3"), "tail": ("suffix1", "suffix2", "suffix3", "suffix4")}
_FAMILIARITIES = np.array([1, FAMILIAR], np.float32)
_LEVELS = np.searchsorted([1, 2, 3, 5, 10, 30], np.arange(31), side="right")


class Scores(NamedTuple):
    """The three terms of each analysis's score."""

    options: Floats
    proposals: Floats
    entries: Floats

    def of_rows(self, rows: Rows) -> Floats:
        """Each analysis's whole score."""
        return self.options[rows.options] + self.proposals[rows.proposals] + self.entries[rows.entries]


def score(analyses: Analyses, weights: Tally, source: str | None = None, memo: Memo | None = None) -> Scores:
    """What all features say about each analysis, or those from one source."""

    def added_up(features_of: Callable[[Ints], Iterable[Feature]], parts: Iterable[Ints], n_rows: int) -> Floats:
        sums = np.zeros(n_rows)
        for rows in parts:
            add_up((own for own in features_of(rows) if source in (None, own.source)), weights, sums)
        return sums

    def recalled(features: type[ProposalFeatures | EntryFeatures], rows: Ints, keys: Ints, n_rows: int) -> Floats:
        def compute(places: Ints) -> Floats:
            new = rows[places]
            return added_up(partial(features, analyses), _in_parts(new, new), n_rows)[new]

        scores = np.zeros(n_rows)
        scores[rows] = memo.values(keys, compute) if memo else compute(np.arange(len(rows)))
        return scores

    options = _in_parts(analyses.contested_options, analyses.options.tokens[analyses.contested_options])
    entries = analyses.entries
    pairs = hash_rows(analyses.keys.words["word"][analyses.proposals.words], analyses.keys.lemmas["lemma"])
    proposals = analyses.contested_proposals()
    contested = analyses.contested_entries()
    keys = hash_onto(pairs[entries.proposals[contested]], (2 * entries.joint_tags + entries.starts)[contested])
    return Scores(
        added_up(OptionFeatures(analyses).of, options, len(analyses.options.tokens)),
        recalled(ProposalFeatures, proposals, pairs[proposals], len(pairs)),
        recalled(EntryFeatures, contested, keys, len(entries.words)),
    )


def _in_parts(rows: Ints, groups: Ints) -> Iterator[Ints]:
    """So few rows at a time that their features stay in the processor's cache. The sorted groups stay whole."""
    starts = groups.searchsorted(groups[::ROWS_IN_A_PART]).tolist()
    return (rows[start:end] for start, end in pairwise([*starts, len(rows)]))


class _Parts(NamedTuple):
    """Each part of some options' joint tags on its own, so that rare joint tags learn from frequent ones."""

    rows: Ints
    tokens: Ints
    joint_tags: Ints
    attributes: Ints
    parts: Ints
    keys: Ints


def _kind(source: str, name: str, rows: Ints, *columns: Ints) -> Feature:
    return Feature(source, name, rows, columns)


def _amount(source: str, name: str, rows: Ints, values: Floats | None, prior: float, *columns: Ints) -> Feature:
    return Feature(source, name, rows, columns, values, prior)


def _level(counts: Floats) -> Ints:
    return _LEVELS.take(counts.astype(np.intp), mode="clip")


def _sums_of_like(tokens: Ints, coarse: Ints, confidence: Floats) -> Floats:
    """For each option, the confidence in all options of its word that have its coarse tag."""
    _, like = number_keys(hash_rows(tokens, coarse))
    return np.bincount(like, confidence)[like]


class OptionFeatures:
    """The features of each word's joint tags in their sentence. A word with only one needs none."""

    def __init__(self, analyses: Analyses) -> None:
        self._analyses = analyses
        self._joint_tags = analyses.memory.joint_tags
        self._words = analyses.text.words
        self._word_keys = analyses.keys.words

    def of(self, rows: Ints) -> Iterator[Feature]:
        """The features of these options, which are all those of some words."""
        options = self._analyses.options
        tokens, joint_tags, confidence = options.take(rows)
        coarse = self._joint_tags.coarse[joint_tags]
        log_confidence = np.log(confidence + 0.001)
        yield _amount(ENSEMBLE, "trust", rows, log_confidence, 1.0)
        yield _amount(ENSEMBLE, "trust if unseen", rows, log_confidence * (1 - self._analyses.seen[tokens]), 0.0)
        yield _amount(ENSEMBLE, "coarse trust", rows, np.log(_sums_of_like(tokens, coarse, confidence) + 0.001), 0.0)
        if self._analyses.effort.neighbours:
            yield from self._of_neighbours(self._parts(rows))
        else:
            yield from self._of_coarse_neighbours(rows, tokens, coarse)

        # The ensemble cannot tell the joint tags of one tag apart, so their endings must.
        sharing = rows[self._joint_tags.shares_tag[joint_tags]]
        if not len(sharing):
            return
        shared = self._parts(sharing)
        for ending in ("suffix1", "suffix2", "suffix3"):
            endings = word_feature(self._words, ending)[self._words.ids[shared.tokens]]
            yield _kind(WORD, f"part, {ending}", shared.rows, shared.keys, endings)

    def _parts(self, rows: Ints) -> _Parts:
        table = self._joint_tags.parts
        options = self._analyses.options
        owners, attributes = np.nonzero(table[options.joint_tags[rows]] != NO_ANSWER)
        tokens, joint_tags, _ = options.take(rows[owners])
        parts = table[joint_tags, attributes]
        return _Parts(rows[owners], tokens, joint_tags, attributes, parts, parts * table.shape[1] + attributes)

    @cached_property
    def _likeliest_around(self) -> dict[int, Ints]:
        """By distance: the likeliest joint tag of each word's neighbour."""
        likeliest = self._analyses.options.joint_tags[self._analyses.option_offsets[:-1]]
        return {distance: self._analyses.text.neighbours(likeliest, distance, NO_ANSWER) for distance in (-1, 1)}

    @cached_property
    def _coarse_or_outside(self) -> Ints:
        return np.append(self._joint_tags.coarse, OUTSIDE)

    def _of_coarse_neighbours(self, rows: Ints, tokens: Ints, coarse: Ints) -> Iterator[Feature]:
        """A tagger that goes from left to right has not seen the next tag."""
        before, after = (self._coarse_or_outside[self._likeliest_around[distance][tokens]] for distance in (-1, 1))
        words = self._word_keys["lower"][self._words.ids[tokens]]
        yield _kind(CONTEXT, "next tag", rows, coarse, after)
        yield _kind(CONTEXT, "tags around", rows, coarse, after, before)
        yield _kind(CONTEXT, "word, next tag", rows, coarse, after, words)

    def _of_neighbours(self, own: _Parts) -> Iterator[Feature]:
        table = self._joint_tags.parts
        attribute_keys = self._joint_tags.coarse[own.joint_tags] * table.shape[1] + own.attributes
        for distance in (-1, 1):
            neighbours = self._likeliest_around[distance][own.tokens]
            is_outside = neighbours == NO_ANSWER
            their_coarse = self._coarse_or_outside[neighbours]
            their_parts = np.where(is_outside, NO_ANSWER, table.take(neighbours * table.shape[1] + own.attributes))
            agreement = (their_parts != NO_ANSWER).astype(np.int8) + (their_parts == own.parts)
            their_words = self._word_keys["lower"][self._words.ids.take(own.tokens + distance, mode="clip")]
            yield _kind(CONTEXT, f"word {distance}", own.rows, own.keys, np.where(is_outside, OUTSIDE, their_words))
            yield _kind(CONTEXT, f"tag {distance}", own.rows, own.keys, their_coarse)
            yield _kind(CONTEXT, f"agreement {distance}", own.rows, attribute_keys, 3 * their_coarse + agreement)


class _LemmaFeatures:
    """The features of some `rows` that each have one of the `proposals`."""

    def __init__(self, analyses: Analyses, rows: Ints, proposals: Ints) -> None:
        self._analyses = analyses
        self._rows = rows
        self._memory = analyses.memory
        self._joint_tags = analyses.memory.joint_tags
        self._words = analyses.text.words
        words = analyses.proposals.words[proposals]
        # Each row's word and proposal by their numbers, and the keys that `Memory.count` takes.
        self._keys = {
            "number": words,
            "proposal": proposals,
            "word": analyses.keys.words["word"][words],
            "familiarity": _FAMILIARITIES.searchsorted(analyses.times_seen[words], side="right"),
            **{name: column[proposals] for name, column in analyses.keys.lemmas.items()},
            "head": analyses.proposals.heads[proposals],
            "tail": analyses.proposals.tails[proposals],
        }

    def _count(self, name: str, possible: Ints | None = None) -> Floats:
        """Rows that are not among the `possible` ones are known to have the count 0."""
        if possible is None:
            return self._memory.count(name, self._keys)
        counts = np.zeros(len(self._rows), np.float32)
        counts[possible] = self._memory.count(name, {part: self._keys[part][possible] for part in name.split()})
        return counts

    def _of_words(self, name: str) -> Ints:
        return word_feature(self._words, name)[self._keys["number"]]


class ProposalFeatures(_LemmaFeatures):
    """The features of some `rows` of the proposals, which hold under any joint tag."""

    def __init__(self, analyses: Analyses, rows: Ints) -> None:
        super().__init__(analyses, rows, rows)
        self._keys["lower"] = self._of_words("lower")

    def __iter__(self) -> Iterator[Feature]:
        rows = self._rows
        keys = self._keys
        familiarity = keys["familiarity"]
        for name in ("word", "lower"):
            with_lemma = self._count(f"{name} lemma")
            levels = _level(self._count(name)), _level(with_lemma)
            yield _kind(WORD, name, rows, familiarity * (name == "lower"), *levels)
            if name == "word":
                yield _amount(WORD, "attested", rows, with_lemma > 0, 2.0)

        known = self._count("lemma") > 0
        yield _amount(PARADIGM, "known", rows, known, 1.0)
        yield _kind(PARADIGM, "length", rows, familiarity, keys["length"], known)

        yield _amount(EDIT, "usual", rows, np.log(self._analyses.proposals.shares[rows]), 0.5)
        yield _kind(EDIT, "whole count", rows, familiarity, _level(self._count("head tail")))
        yield _kind(EDIT, "whole", rows, keys["head"], keys["tail"])
        for side, affixes in _AFFIXES.items():
            yield _kind(EDIT, f"{side} known", rows, keys[side], known)
            for affix in affixes:
                yield _kind(EDIT, affix, rows, keys[side], self._of_words(affix))


class EntryFeatures(_LemmaFeatures):
    """The features of some `rows` of the entries. They follow from a word, its joint tag and its lemma alone."""

    def __init__(self, analyses: Analyses, rows: Ints) -> None:
        entries = analyses.entries
        super().__init__(analyses, rows, entries.proposals[rows])
        joint_tags = entries.joint_tags[rows]
        self._keys |= {
            "starts": entries.starts[rows],
            "bundle": joint_tags,
            "coarse": self._joint_tags.coarse[joint_tags],
        }

    def __iter__(self) -> Iterator[Feature]:
        times_as_lemma = self._count("lemma")
        yield from self._of_word()
        yield from self._of_lemma(times_as_lemma)
        yield from self._of_edit(times_as_lemma > 0)
        if self._analyses.lexicon.vocabulary:
            yield from self._of_lexicon()

    def _of_word(self) -> Iterator[Feature]:
        rows = self._rows
        seen = self._keys["familiarity"].nonzero()[0]
        for name in ("word coarse", "word bundle"):
            total = self._count(name, seen)
            with_lemma = self._count(f"{name} lemma", seen)
            yield _kind(WORD, name, rows, np.zeros(len(rows), np.int8), _level(total), _level(with_lemma))
        yield _amount(WORD, "share", rows, np.log((with_lemma + 0.1) / (total + 0.5)), 0.5)

    def _of_lemma(self, times: Floats) -> Iterator[Feature]:
        rows = self._rows
        keys = self._keys
        familiarity = keys["familiarity"]
        known = times > 0
        with_known = known.nonzero()[0]
        with_coarse = self._count("lemma coarse", with_known)
        level = _level(times)
        yield _kind(PARADIGM, "times", rows, familiarity, level, _level(with_coarse))
        yield _kind(PARADIGM, "coarse", rows, familiarity, keys["coarse"], known, with_coarse > 0)
        yield _kind(PARADIGM, "bundle", rows, familiarity, level, self._count("lemma bundle", with_known) > 0)
        for name in ("end3 coarse", "end4 coarse"):
            yield _kind(PARADIGM, name, rows, known, _level(self._count(name)))

        # A lemma keeps its gender and changes its case: the weights learn which attribute is which.
        table = self._joint_tags.parts
        owners, attributes = np.nonzero((table != NO_ANSWER)[keys["bundle"][with_known]])
        owners = with_known[owners]
        parts = {"lemma": keys["lemma"][owners], "attribute": attributes}
        parts["part"] = table[keys["bundle"][owners], attributes]
        same = self._memory.count("lemma attribute part", parts)
        other = self._memory.count("lemma attribute", parts) - same
        seen = familiarity[owners] > 0
        yield _kind(PARADIGM, "part", rows[owners], attributes, seen, np.minimum(same, 2), np.minimum(other, 3))
        yield _kind(PARADIGM, "coarse part", rows[owners], attributes, keys["coarse"][owners], same > 0, other > 0)

    def _of_edit(self, known: Ints) -> Iterator[Feature]:
        rows = self._rows
        keys = self._keys
        familiarity = keys["familiarity"]
        with_joint_tag = _level(self._count("bundle"))
        yield _kind(EDIT, "coarse count", rows, familiarity, _level(self._count("tail coarse")))
        for side in _AFFIXES:
            yield _kind(EDIT, f"{side} count", rows, familiarity, with_joint_tag, _level(self._count(f"{side} bundle")))
            yield _kind(EDIT, f"{side} bundle", rows, keys[side], keys["bundle"])
            yield _kind(EDIT, f"{side} coarse", rows, keys[side], keys["coarse"])

        shapes = self._of_words("shape")
        casings = self._analyses.proposals.casings[keys["proposal"]]
        yield _kind(EDIT, "casing", rows, casings, shapes, keys["coarse"])
        yield _kind(EDIT, "casing at the start", rows, casings, shapes, keys["starts"], known)

    def _of_lexicon(self) -> Iterator[Feature]:
        """The lexicon decides for a word that the corpus lacks, and otherwise only tips the balance."""
        lexicon = self._analyses.lexicon
        keys = self._keys
        numbers, word_of_row = np.unique(keys["number"], return_inverse=True)
        words = [self._words.names[number] for number in numbers.tolist()]
        found = lexicon.find(words)
        first_lines = offsets_of(np.bincount(found.words, minlength=len(words)))
        sizes = np.diff(first_lines)[word_of_row]
        owners = np.repeat(np.arange(len(sizes)), sizes)
        places = spans(first_lines[word_of_row], sizes)
        lemmas = lexicon.lemmas.take(found.lines)
        tags = lexicon.tags.take(found.lines)

        same_lemma = hash_strings([*lemmas.names, ""])[lemmas.ids][places] == keys["lemma"][owners]
        same_tag = self._has_value(keys["bundle"][owners], Labels(tags.ids[places], tags.names))
        unlemmatised = self._memory.lemmatiser.times_lemmatised(words) == 0
        decisive = unlemmatised[word_of_row[owners]] & (found.exact[places] | keys["starts"][owners])
        matches = (
            ("lemma", same_lemma, 2.0),
            ("only lemma", same_lemma & decisive, 10.0),
            ("tag", same_tag, 1.0),
            ("only tag", same_tag & (keys["familiarity"][owners] == 0), 1.5),
            ("tag and lemma", same_tag & same_lemma, 1.0),
        )
        for name, matched, prior in matches:
            rows = np.unique(owners[matched])
            yield _amount(LEXICON, f"listed {name}", self._rows[rows], None, prior, keys["familiarity"][rows])
        yield _amount(LEXICON, "known to it", self._rows, lexicon.has_lemmas(keys["lemma"]), 1.5, sizes > 0)

        # Training learns what the tags of another tagset stand for.
        tag_keys = hash_strings([*tags.names, ""])[tags.ids][places]
        seen = keys["familiarity"][owners] > 0
        yield _kind(LEXICON, "its tag, coarse", self._rows[owners], tag_keys, keys["coarse"][owners], seen)
        yield _kind(LEXICON, "its tag, lemma", self._rows[owners], tag_keys, keys["coarse"][owners], same_lemma)
        yield _kind(LEXICON, "its tag, bundle", self._rows[owners], tag_keys, keys["bundle"][owners], seen)

    def _has_value(self, joint_tags: Ints, tags: Labels) -> Ints:
        """Whether each joint tag has that tag in any layer."""
        has_value = np.zeros(len(joint_tags), bool)
        for values in self._joint_tags.layers.values():
            own = values.ids[joint_tags]
            has_value |= (own != NO_ANSWER) & (own == tags.ids_in(values.names))
        return has_value
