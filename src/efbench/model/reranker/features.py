"""What speaks for an analysis or against it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, distinct_columns, offsets_of, spans
from efbench.corpus.labels import NO_ANSWER, OUTSIDE, Labels
from efbench.features.hashing import hash_rows, hash_strings
from efbench.features.tally import Tally
from efbench.features.word_features import word_feature
from efbench.lemmas.lemmatiser import FAMILIAR
from efbench.model.reranker.analyses import Analyses
from efbench.model.reranker.caches import ScoreCache
from efbench.model.reranker.scoring import Feature, summed

ENSEMBLE = "the ensemble"
CONTEXT = "the neighbours"
WORD = "the word's record"
PARADIGM = "the lemma's record"
EDIT = "the edit"
LEXICON = "the lexicon"
SOURCES = (ENSEMBLE, CONTEXT, WORD, PARADIGM, EDIT, LEXICON)
_AFFIXES = {"head": ("prefix1", "prefix2", "prefix3"), "tail": ("suffix1", "suffix2", "suffix3", "suffix4")}
_FAMILIARITIES = np.array([1, FAMILIAR], np.float32)
_LEVELS = np.searchsorted([1, 2, 3, 5, 10, 30], np.arange(31), side="right")


def score(analyses: Analyses, weights: Tally, source: str | None = None, cache: ScoreCache | None = None) -> Floats:
    """What all features say about each analysis, or those from one source."""
    entries = analyses.entries
    contested = analyses.contested_entries()

    def added_up(features: Iterable[Feature], n_rows: int) -> Floats:
        return summed((own for own in features if own.source == source) if source else features, weights, n_rows)

    def score_entries(places: Ints) -> Floats:
        rows = contested[places]
        return added_up(EntryFeatures(analyses, rows), len(entries.words))[rows]

    of_entries = np.zeros(len(entries.words))
    if cache:
        words = analyses.keys.words["word"][entries.words[contested]]
        lemmas = analyses.keys.lemmas["lemma"][entries.proposals[contested]]
        keys = hash_rows(words, entries.starts[contested], entries.joint_tags[contested], lemmas)
        of_entries[contested] = cache.scores(keys, score_entries)
    else:
        of_entries[contested] = score_entries(np.arange(len(contested)))
    of_options = added_up(OptionFeatures(analyses), len(analyses.options.tokens))
    return of_options[analyses.option_of] + of_entries[analyses.entry_of]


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


class OptionFeatures:
    """The features of each word's joint tags in their sentence. A word with only one needs none."""

    def __init__(self, analyses: Analyses) -> None:
        self._analyses = analyses
        self._joint_tags = analyses.memory.joint_tags
        self._words = analyses.text.words
        self._word_keys = analyses.keys.words

    def __iter__(self) -> Iterator[Feature]:
        options = self._analyses.options
        rows = np.flatnonzero(np.bincount(options.tokens)[options.tokens] > 1)
        tokens, joint_tags, confidence = options.take(rows)
        coarse = self._joint_tags.coarse[joint_tags]
        _, like = distinct_columns(tokens, coarse)
        log_confidence = np.log(confidence + 0.001)
        yield _amount(ENSEMBLE, "trust", rows, log_confidence, 1.0)
        yield _amount(ENSEMBLE, "trust if unseen", rows, log_confidence * (1 - self._analyses.seen[tokens]), 0.0)
        yield _amount(ENSEMBLE, "coarse trust", rows, np.log(np.bincount(like, confidence)[like] + 0.001), 0.0)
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

    def _likeliest_joint_tags(self) -> Ints:
        options = self._analyses.options
        return options.joint_tags[offsets_of(np.bincount(options.tokens))[:-1]]

    def _of_coarse_neighbours(self, rows: Ints, tokens: Ints, coarse: Ints) -> Iterator[Feature]:
        """A tagger that goes from left to right has not seen the next tag."""
        text = self._analyses.text
        likeliest = self._joint_tags.coarse[self._likeliest_joint_tags()]
        before = text.neighbours(likeliest, -1, OUTSIDE)[tokens]
        after = text.neighbours(likeliest, 1, OUTSIDE)[tokens]
        words = self._word_keys["lower"][self._words.ids[tokens]]
        yield _kind(CONTEXT, "next tag", rows, coarse, after)
        yield _kind(CONTEXT, "tags around", rows, coarse, after, before)
        yield _kind(CONTEXT, "word, next tag", rows, coarse, after, words)

    def _of_neighbours(self, own: _Parts) -> Iterator[Feature]:
        text = self._analyses.text
        table = self._joint_tags.parts
        words = self._word_keys["lower"][self._words.ids]
        attribute_keys = self._joint_tags.coarse[own.joint_tags] * table.shape[1] + own.attributes
        likeliest = self._likeliest_joint_tags()
        for distance in (-1, 1):
            neighbours = text.neighbours(likeliest, distance, NO_ANSWER)[own.tokens]
            their_coarse = np.append(self._joint_tags.coarse, OUTSIDE)[neighbours]
            their_parts = np.where(neighbours == NO_ANSWER, NO_ANSWER, table[neighbours, own.attributes])
            agreement = (their_parts != NO_ANSWER).astype(np.int8) + (their_parts == own.parts)
            their_words = text.neighbours(words, distance, OUTSIDE)[own.tokens]
            yield _kind(CONTEXT, f"word {distance}", own.rows, own.keys, their_words)
            yield _kind(CONTEXT, f"tag {distance}", own.rows, own.keys, their_coarse)
            yield _kind(CONTEXT, f"agreement {distance}", own.rows, attribute_keys, 3 * their_coarse + agreement)


class EntryFeatures:
    """The features of some `rows` of the entries. They follow from a word, its joint tag and its lemma alone."""

    def __init__(self, analyses: Analyses, rows: Ints) -> None:
        self._analyses = analyses
        self._rows = rows
        self._memory = analyses.memory
        self._joint_tags = analyses.memory.joint_tags
        self._words = analyses.text.words
        self._word_keys = analyses.keys.words

    @cached_property
    def _keys(self) -> dict[str, Ints]:
        """For each of `_rows`, its word's number and the keys that `Memory.count` takes."""
        proposals = self._analyses.proposals
        words, starts, joint_tags, numbers = (column[self._rows] for column in self._analyses.entries)
        return {
            "number": words,
            "starts": starts,
            "proposal": numbers,
            "word": self._word_keys["word"][words],
            "lower": self._word_keys["lower"][words],
            "familiarity": _FAMILIARITIES.searchsorted(self._analyses.times_seen, side="right")[words],
            "bundle": joint_tags,
            "coarse": self._joint_tags.coarse[joint_tags],
            **{name: column[numbers] for name, column in self._analyses.keys.lemmas.items()},
            "head": proposals.heads[numbers],
            "tail": proposals.tails[numbers],
        }

    def _count(self, name: str) -> Floats:
        return self._memory.count(name, self._keys)

    def __iter__(self) -> Iterator[Feature]:
        times_as_lemma = self._count("lemma")
        yield from self._of_word()
        yield from self._of_lemma(times_as_lemma)
        yield from self._of_edit(times_as_lemma > 0)
        if self._analyses.lexicon.vocabulary:
            yield from self._of_lexicon()

    def _of_word(self) -> Iterator[Feature]:
        rows = self._rows
        familiarity = self._keys["familiarity"]
        for name in ("word", "lower", "word coarse", "word bundle"):
            total = self._count(name)
            with_lemma = self._count(f"{name} lemma")
            yield _kind(WORD, name, rows, familiarity * (name == "lower"), _level(total), _level(with_lemma))
            if name == "word":
                yield _amount(WORD, "attested", rows, with_lemma > 0, 2.0)
        yield _amount(WORD, "share", rows, np.log((with_lemma + 0.1) / (total + 0.5)), 0.5)

    def _of_lemma(self, times: Floats) -> Iterator[Feature]:
        rows = self._rows
        keys = self._keys
        familiarity = keys["familiarity"]
        known = times > 0
        with_coarse = self._count("lemma coarse")
        yield _amount(PARADIGM, "known", rows, known, 1.0)
        yield _kind(PARADIGM, "times", rows, familiarity, _level(times), _level(with_coarse))
        yield _kind(PARADIGM, "coarse", rows, familiarity, keys["coarse"], known, with_coarse > 0)
        yield _kind(PARADIGM, "bundle", rows, familiarity, _level(times), self._count("lemma bundle") > 0)
        yield _kind(PARADIGM, "length", rows, familiarity, keys["length"], known)
        for name in ("end3 coarse", "end4 coarse"):
            yield _kind(PARADIGM, name, rows, known, _level(self._count(name)))

        # A lemma keeps its gender and changes its case: the weights learn which attribute is which.
        table = self._joint_tags.parts
        owners, attributes = np.nonzero((table != NO_ANSWER)[keys["bundle"][known]])
        owners = np.flatnonzero(known)[owners]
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
        proposals = self._analyses.proposals
        familiarity = keys["familiarity"]
        with_joint_tag = _level(self._count("bundle"))
        yield _amount(EDIT, "usual", rows, np.log(proposals.shares[keys["proposal"]]), 0.5)
        yield _kind(EDIT, "whole count", rows, familiarity, _level(self._count("head tail")))
        yield _kind(EDIT, "coarse count", rows, familiarity, _level(self._count("tail coarse")))
        yield _kind(EDIT, "whole", rows, keys["head"], keys["tail"])

        for side, affixes in _AFFIXES.items():
            yield _kind(EDIT, f"{side} count", rows, familiarity, with_joint_tag, _level(self._count(f"{side} bundle")))
            yield _kind(EDIT, f"{side} bundle", rows, keys[side], keys["bundle"])
            yield _kind(EDIT, f"{side} coarse", rows, keys[side], keys["coarse"])
            yield _kind(EDIT, f"{side} known", rows, keys[side], known)
            for affix in affixes:
                yield _kind(EDIT, affix, rows, keys[side], word_feature(self._words, affix)[keys["number"]])

        shapes = word_feature(self._words, "shape")[keys["number"]]
        casings = proposals.casings[keys["proposal"]]
        yield _kind(EDIT, "casing", rows, casings, shapes, keys["coarse"])
        yield _kind(EDIT, "casing at the start", rows, casings, shapes, keys["starts"], known)

    def _of_lexicon(self) -> Iterator[Feature]:
        """The lexicon decides for a word that the corpus lacks, and otherwise only tips the balance."""
        lexicon = self._analyses.lexicon
        keys = self._keys
        found = lexicon.find(self._words.names)
        first_lines = offsets_of(np.bincount(found.words, minlength=len(self._words.names)))
        sizes = np.diff(first_lines)[keys["number"]]
        owners = np.repeat(np.arange(len(sizes)), sizes)
        places = spans(first_lines[keys["number"]], sizes)
        lemmas = lexicon.lemmas.take(found.lines)
        tags = lexicon.tags.take(found.lines)

        same_lemma = hash_strings([*lemmas.names, ""])[lemmas.ids][places] == keys["lemma"][owners]
        same_tag = self._has_value(keys["bundle"][owners], Labels(tags.ids[places], tags.names))
        unlemmatised = self._memory.lemmatiser.times_lemmatised(self._words.names) == 0
        decisive = unlemmatised[keys["number"][owners]] & (found.exact[places] | keys["starts"][owners])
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
