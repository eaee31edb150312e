"""What a word's letters say about its tag: its letter n-grams, and the tags of known words with the same stem."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of, rank_in_group
from efbench.corpus.labels import NO_ANSWER
from efbench.features.hashing import EMPTY, FREE, code_points, hash_strings, mix, slot_of, table_of
from efbench.runtime.compiled import inner_kernel, kernel

LONGEST_NGRAM = 5
LONGEST_END = 7  # An n-gram at either end may be this long.
LONGEST_WORD = 32  # A longer one loses its middle.
LONGEST_AFFIX = 6
LONGEST_AFFIX_OF_RELATIVE = 4
SHORTEST_STEM = 3
LONG_STEM = 6
MOST_RELATIVES = 6
INNER_NGRAMS = 24

_ACCENTS = re.compile("[\u0300-\u036f]")
_START, _END = "\x02", "\x03"
_SUFFIX, _PREFIX, _NGRAM, _SHAPE, _LENGTH, _BIAS, _ACCENTED, _BASE, _RELATIVE = range(9)
_MOST_OTHER_FEATURES = 5 + MOST_RELATIVES + 2 * (2 * LONGEST_AFFIX + 3 * MOST_RELATIVES) + 2 * LONGEST_END


class Spelled(NamedTuple):
    """Word w, in lower case and between two marks, is `codes[starts[w]:starts[w + 1]]`.

    `bare` is its hash without accents.
    """

    starts: Ints
    codes: Ints
    bare: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> Spelled:
        lower = map(str.lower, words)
        marked = [f"{_START}{word if len(word) <= LONGEST_WORD else _shortened(word)}{_END}" for word in lower]
        bare = [word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word)) for word in marked]
        lengths = np.fromiter(map(len, marked), np.int64, len(marked))
        return cls(offsets_of(lengths), code_points("".join(marked)), hash_strings(bare))


class Relatives(NamedTuple):
    """A hash table from a stem to some known words with it, and each known word's hash and usual tag.

    In `words` they count from 1, since 0 fills the rest. `affixes` has the hash of what each adds to the stem.
    """

    keys: Ints
    words: Ints
    affixes: Ints
    hashes: Ints
    tags: Ints

    @classmethod
    def of(cls, words: Sequence[str], tags: Ints) -> Relatives:
        """Where a stem has too many words, those that add least to it are kept, and then the earlier ones."""
        spelled = Spelled.of(words)
        stems, affixes, hashes = _cuts(spelled)
        cut, word = np.nonzero((stems != FREE) & (tags != NO_ANSWER))
        distinct, stem = np.unique(stems[cut, word], return_inverse=True)
        order = np.argsort(stem, kind="stable")
        place = rank_in_group(stem[order])
        kept = order[place < MOST_RELATIVES]
        entries = np.zeros((len(distinct), 2, MOST_RELATIVES), np.int32)
        entries[stem[kept], 0, place[place < MOST_RELATIVES]] = word[kept] + 1
        entries[stem[kept], 1, place[place < MOST_RELATIVES]] = affixes[cut[kept], word[kept]]
        keys, held = table_of(distinct, entries)
        return cls(keys, held[:, 0], held[:, 1], hashes, tags.astype(np.int64))


class Parts(NamedTuple):
    """Word w has the hashed features `keys[offsets[w]:offsets[w + 1]]`."""

    offsets: Ints
    keys: Ints


def parts_of(words: Sequence[str], shapes: Ints, relatives: Relatives) -> Parts:
    """A word is never its own relative, so the known words get the same kind of features as new ones."""
    return _parts(Spelled.of(words), shapes, relatives)


def inner_ngrams(words: Sequence[str]) -> Ints:
    """A row of hashes per word, padded with `FREE`: its ends, then runs of 3, 4 and 2 letters while they fit."""
    return _inner_ngrams(Spelled.of(words))


def _shortened(word: str) -> str:
    return word[: LONGEST_WORD // 2] + word[-LONGEST_WORD // 2 :]


@kernel
def _hash(kind: int, codes: Ints) -> int:
    key = mix(EMPTY, kind)
    for code in codes:
        key = mix(key, code)
    return key


@inner_kernel
def _cut(letters: Ints, side: int, length: int) -> tuple[int, int]:
    """The hashes of the stem and of an affix of this length. The latter fits in 32 bits, and is 0 for no affix."""
    middle = len(letters) - length if side == _SUFFIX else length
    stem = letters[:middle] if side == _SUFFIX else letters[middle:]
    affix = letters[middle:] if side == _SUFFIX else letters[:middle]
    return _hash(side, stem), _hash(side, affix) >> 32 if length else 0


@kernel
def _cuts(spelled: Spelled) -> tuple[Ints, Ints, Ints]:
    """Stems and affixes, as ways to cut by words, with `FREE` for a stem that is too short; and each word's hash."""
    n_words = len(spelled.bare)
    stems = np.zeros((2 * (LONGEST_AFFIX_OF_RELATIVE + 1) + 1, n_words), np.int64)
    affixes = np.zeros(stems.shape, np.int32)
    hashes = np.empty(n_words, np.int64)
    stems[-1] = spelled.bare
    for word in range(n_words):
        letters = spelled.codes[spelled.starts[word] + 1 : spelled.starts[word + 1] - 1]
        hashes[word] = _hash(_NGRAM, letters)
        for length in range(min(LONGEST_AFFIX_OF_RELATIVE, len(letters) - SHORTEST_STEM) + 1):
            for side in range(2):
                stems[2 * length + side, word], affixes[2 * length + side, word] = _cut(letters, side, length)
    return stems, affixes, hashes


@kernel
def _parts(spelled: Spelled, shapes: Ints, relatives: Relatives) -> Parts:
    n_words = len(shapes)
    offsets = np.zeros(n_words + 1, np.int32)
    keys = np.empty(LONGEST_NGRAM * len(spelled.codes) + _MOST_OTHER_FEATURES * n_words, np.int64)
    for word in range(n_words):
        marked = spelled.codes[spelled.starts[word] : spelled.starts[word + 1]]
        n = offsets[word]
        keys[n] = mix(EMPTY, _BIAS)
        keys[n + 1] = mix(_SHAPE, shapes[word])
        keys[n + 2] = mix(_LENGTH, min(len(marked), 14))
        n = _add_ngrams(marked, keys, n + 3)
        offsets[word + 1] = _add_relatives(marked[1:-1], spelled.bare[word], relatives, keys, n)
    return Parts(offsets, keys[: offsets[-1]])


@kernel
def _inner_ngrams(spelled: Spelled) -> Ints:
    keys = np.full((len(spelled.bare), INNER_NGRAMS), FREE, np.int64)
    for word in range(len(keys)):
        marked = spelled.codes[spelled.starts[word] : spelled.starts[word + 1]]
        keys[word, 0] = _hash(_NGRAM, marked[:5])
        keys[word, 1] = _hash(_NGRAM, marked[-6:])
        n = 2
        for length in (3, 4, 2):
            for start in range(1, min(len(marked) - length, 1 + INNER_NGRAMS - n)):
                keys[word, n] = _hash(_NGRAM, marked[start : start + length])
                n += 1
    return keys


@kernel
def _add_ngrams(marked: Ints, keys: Ints, n: int) -> int:
    """Write from `keys[n]` on, and return the new n."""
    for start in range(len(marked)):
        key = mix(mix(EMPTY, _NGRAM), marked[start])
        for end in range(start + 2, min(start + LONGEST_END, len(marked)) + 1):
            key = mix(key, marked[end - 1])
            if end - start <= LONGEST_NGRAM or start == 0 or end == len(marked):
                keys[n] = key
                n += 1
    return n


@kernel
def _add_relatives(letters: Ints, bare: int, relatives: Relatives, keys: Ints, n: int) -> int:
    """The tags of words that differ in accents, of words that this one extends, and of those with its longest stem."""
    own = _hash(_NGRAM, letters)
    for other in relatives.words[slot_of(relatives.keys, bare)]:
        if other and relatives.hashes[other - 1] != own:
            keys[n] = mix(_ACCENTED, relatives.tags[other - 1])
            n += 1
    for side in range(2):
        is_longest = True
        for length in range(min(LONGEST_AFFIX, len(letters) - SHORTEST_STEM) + 1):
            stem, affix = _cut(letters, side, length)
            slot = slot_of(relatives.keys, stem)
            before = n
            for place, other in enumerate(relatives.words[slot]):
                if not other or relatives.hashes[other - 1] == own:
                    continue
                tag = mix(mix(EMPTY, side), relatives.tags[other - 1])
                if place == 0 and not relatives.affixes[slot, place]:
                    keys[n] = mix(tag, _BASE)
                    keys[n + 1] = mix(keys[n], affix)
                    n += 2
                if is_longest:
                    keys[n] = mix(mix(tag, _RELATIVE), min(len(letters) - length, LONG_STEM))
                    keys[n + 1] = mix(tag, affix)
                    keys[n + 2] = mix(keys[n + 1], relatives.affixes[slot, place])
                    n += 3
            is_longest &= n == before
    return n
