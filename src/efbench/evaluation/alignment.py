"""Matching the words of two tokenisations of one text, as the CoNLL 2018 shared task does (Zeman et al. 2018).

Places are counted in the characters of the decomposed text without its white space, so neither spacing nor
the normal form matters. A token of white space alone has no place, and takes no part.
"""

from __future__ import annotations

import unicodedata
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.block import Block
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.errors import InputError
from efbench.features.hashing import hash_strings
from efbench.runtime.compiled import kernel

QUOTED_TOKENS = 5
# The most pairs of words that are compared in one stretch of overlapping multiword tokens.
MOST_PAIRS = 25_000_000


class Words(NamedTuple):
    """Where the words of a block stand in its characters.

    A word of a multiword token has the place of the whole token. `numbers` are the words' own in their block.
    """

    starts: Ints
    ends: Ints
    is_part: Bools
    keys: Ints
    numbers: Ints


class Placed(NamedTuple):
    """A block with the places of its tokens and words. Token t is `characters[bounds[t]:bounds[t + 1]]`."""

    block: Block
    characters: str
    bounds: Ints
    words: Words

    @classmethod
    def of(cls, block: Block) -> Placed:
        """Find the places of a block's tokens and words."""
        surface = block.surface
        forms = [_bare(form) for form in surface.forms.names]
        lengths = np.fromiter(map(len, forms), np.int64)[surface.forms.ids]
        bounds = offsets_of(lengths)
        tokens = np.repeat(np.arange(len(lengths)), surface.lengths)
        numbers = np.flatnonzero(lengths[tokens])
        tokens = tokens[numbers]
        is_part = surface.lengths[tokens] > 1
        words = Words(bounds[tokens], bounds[tokens + 1], is_part, _keys(block.text.words, numbers, is_part), numbers)
        return cls(block, "".join(np.array(forms, object)[surface.forms.ids].tolist()), bounds, words)

    @property
    def sentence_bounds(self) -> Ints:
        """Where each sentence starts, followed by where the last one ends."""
        return self.bounds[self.block.surface.sentence_offsets(self.block.text)]

    def quote(self, place: int) -> str:
        """What stands at a place, for a message."""
        surface = self.block.surface
        if not len(surface.forms):
            return "the other has no words"
        if place == len(self.characters):
            return f"{self.block.place(self.block.text.n_tokens - 1)} has the last word"
        token = int(np.searchsorted(self.bounds, place, side="right")) - 1
        shown = " ".join(surface.forms.names[form] for form in surface.forms.ids[token : token + QUOTED_TOKENS])
        return f"{self.block.place(int(surface.offsets[token]))} has {shown[:80]!r}"


def _keys(words: Labels, numbers: Ints, is_part: Bools) -> Ints:
    """Equal for equal forms in any case. The scorer keeps spaces only in the words of multiword tokens."""
    lowered = [word.lower() for word in words.names]
    ids = words.ids[numbers]
    keys = hash_strings(map(_bare, lowered))[ids]
    parts, inverse = np.unique(ids[is_part], return_inverse=True)
    keys[is_part] = hash_strings(unicodedata.normalize("NFD", lowered[part]) for part in parts.tolist())[inverse]
    return keys


def _bare(form: str) -> str:
    return unicodedata.normalize("NFD", "".join(form.split()))


def align(ours: Placed, theirs: Placed) -> Ints:
    """For each of our block's words, the number of the same word in theirs, or `NO_ANSWER`."""
    if ours.characters != theirs.characters:
        place = len(commonprefix([ours.characters, theirs.characters]))  # noqa: RUF071
        raise InputError(f"The files hold different texts: {ours.quote(place)}, but {theirs.quote(place)}.")
    partners = np.full(ours.block.text.n_tokens, NO_ANSWER, np.int64)
    _align(ours.words, theirs.words, partners)
    return partners


def project(system: Placed, target: Placed) -> Block:
    """The target's words with the system's layers; `NO_ANSWER` where the system has no such word."""
    partners = align(target, system)
    layers = {
        name: Labels(np.append(labels.ids, np.int32(NO_ANSWER))[partners], labels.names)
        for name, labels in system.block.layers.items()
    }
    return replace(target.block, layers=layers)


def distinct(bounds: Ints) -> Ints:
    """The same bounds, without the empty spans that tokens of white space leave."""
    return bounds[np.diff(bounds, prepend=-1) > 0]


def among(places: Ints, bounds: Ints) -> Bools:
    """As `np.isin`, for bounds in order: many times quicker than sorting them again."""
    return np.append(bounds, -1)[np.searchsorted(bounds, places)] == places


def shared_spans(ours: Ints, theirs: Ints) -> Bools:
    """For each span between two of our bounds, whether it is one of theirs too."""
    next_bounds = np.append(theirs, -1)[np.searchsorted(theirs, ours[:-1], side="right")]
    return among(ours[:-1], theirs) & (next_bounds == ours[1:])


@kernel
def _align(ours: Words, theirs: Words, partners: Ints) -> None:
    i = j = 0
    while i < len(ours.starts) and j < len(theirs.starts):
        if ours.is_part[i] or theirs.is_part[j]:
            # A plain word that starts before the other side's multiword token is no part of the stretch.
            if not theirs.is_part[j] and theirs.starts[j] < ours.starts[i]:
                first_i, first_j = i, j + 1
            elif not ours.is_part[i] and ours.starts[i] < theirs.starts[j]:
                first_i, first_j = i + 1, j
            else:
                first_i, first_j = i, j
            end = ours.ends[i] if ours.is_part[i] else theirs.ends[j]
            i, j = _end_of_stretch(ours, theirs, first_i, first_j, end)
            _pair_by_form(ours, theirs, (first_i, i), (first_j, j), partners)
        elif ours.starts[i] == theirs.starts[j] and ours.ends[i] == theirs.ends[j]:
            partners[ours.numbers[i]] = theirs.numbers[j]
            i += 1
            j += 1
        elif ours.starts[i] <= theirs.starts[j]:
            i += 1
        else:
            j += 1


@kernel
def _end_of_stretch(ours: Words, theirs: Words, i: int, j: int, end: int) -> tuple[int, int]:
    """The first words after a stretch that reaches to `end`, and further with each multiword token that it meets."""
    while _is_within(ours, i, end) or _is_within(theirs, j, end):
        if i < len(ours.starts) and (j == len(theirs.starts) or ours.starts[i] <= theirs.starts[j]):
            if ours.is_part[i]:
                end = max(end, ours.ends[i])
            i += 1
        else:
            if theirs.is_part[j]:
                end = max(end, theirs.ends[j])
            j += 1
    return i, j


@kernel
def _is_within(words: Words, word: int, end: int) -> bool:
    if word == len(words.starts):
        return False
    return words.starts[word] < end if words.is_part[word] else words.ends[word] <= end


@kernel
def _pair_by_form(
    ours: Words, theirs: Words, our_range: tuple[int, int], their_range: tuple[int, int], partners: Ints
) -> None:
    """Pair the words along a longest common subsequence of their forms, without regard to case."""
    our_keys = ours.keys[our_range[0] : our_range[1]]
    their_keys = theirs.keys[their_range[0] : their_range[1]]
    if len(our_keys) * len(their_keys) > MOST_PAIRS:
        return
    common = np.zeros((len(our_keys) + 1, len(their_keys) + 1), np.int32)
    for i in range(len(our_keys) - 1, -1, -1):
        for j in range(len(their_keys) - 1, -1, -1):
            paired = common[i + 1, j + 1] + 1 if our_keys[i] == their_keys[j] else 0
            common[i, j] = max(paired, common[i + 1, j], common[i, j + 1])
    i = j = 0
    while i < len(our_keys) and j < len(their_keys):
        if our_keys[i] == their_keys[j]:
            partners[ours.numbers[our_range[0] + i]] = theirs.numbers[their_range[0] + j]
            i += 1
            j += 1
        elif common[i, j] == common[i + 1, j]:
            i += 1
        else:
            j += 1
