"""Words taken apart into base letters, accents and letter case, as arrays for kernels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.features.hashing import EMPTY, code_points, mix
from efbench.normalising.letters import COMBINING, DOTLESS, taken_apart
from efbench.runtime.compiled import inner_kernel, kernel

# A word's case. A single capital counts as `CAPITALISED`, and `iPhone` as `LOWER`.
LOWER, CAPITALISED, UPPER, CASELESS = range(4)
N_CASES = 4
# How a word's accents differ from those of a word with the same base letters.
SAME_ACCENTS, LOST_ON_CAPITALS, LOST, OTHER_ACCENTS = range(4)

# A word's flags. A lone capital is a word's only cased letter, as in `A` and `L'`.
LONE_CAPITAL, ACCENTED, ACCENTED_CAPITAL = 1, 2, 4
ENDING = 4  # Letters.

_MOST_BASES = 3
_ACCENTS, _N_BASES, _BASES = range(3)
_UNCASED, _SMALL, _CAPITAL = range(1, 4)
_CAPITAL_I = ord("I")
# By code point. Rows are filled when a character first occurs, and memory is used only for those.
_kinds = np.zeros(0x110000, np.int8)
_characters = np.zeros((0x110000, _BASES + _MOST_BASES), np.int64)


class Shapes(NamedTuple):
    """Word w has the base letters from `starts[w]` up to `starts[w + 1]`.

    For each letter, `accents` has its own, and `hidden` those that it cannot show: a capital I may be dotless.
    For each word, `keys` has the hash of all its base letters, and `endings` that of its last few.
    """

    starts: Ints
    accents: Ints
    hidden: Ints
    is_capital: Bools
    keys: Ints
    endings: Ints
    cases: Ints
    flags: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> Shapes:
        """The shape of each of these words."""
        codes = code_points("".join(words))
        offsets = offsets_of(np.fromiter(map(len, words), np.int64, len(words)))
        kinds = _kinds.take(codes)
        if not kinds.all():
            for code in set(codes[kinds == 0].tolist()):
                _describe(code)
        return cls(*_take_apart(codes, offsets, _kinds, _characters))


def _describe(code: int) -> None:
    character = chr(code)
    bases, accents = taken_apart(character)
    bases = character if len(bases) > _MOST_BASES else bases
    _characters[code, _ACCENTS:_BASES] = accents, len(bases)
    _characters[code, _BASES : _BASES + len(bases)] = list(map(ord, bases))
    # The kind comes last, since it tells other threads that the row is ready.
    _kinds[code] = _CAPITAL if character.istitle() else _SMALL if character.islower() else _UNCASED


@kernel
def _take_apart(codes: Ints, offsets: Ints, kinds: Ints, characters: Ints) -> tuple[Ints, ...]:
    n_words = len(offsets) - 1
    n_letters = 0
    for code in codes:
        n_letters += characters[code, _N_BASES]
    starts = np.zeros(n_words + 1, np.int64)
    bases = np.empty(n_letters, np.int32)
    accents = np.zeros(n_letters, np.int64)
    hidden = np.zeros(n_letters, np.int64)
    is_capital = np.zeros(n_letters, np.bool_)
    keys, endings, cases, flags = np.zeros((4, n_words), np.int64)

    letter = 0
    for word in range(n_words):
        for place in range(offsets[word], offsets[word + 1]):
            code = codes[place]
            for base in range(characters[code, _N_BASES]):
                bases[letter] = characters[code, _BASES + base]
                is_capital[letter] = kinds[code] == _CAPITAL
                hidden[letter] = DOTLESS if code == _CAPITAL_I else 0
                letter += 1
            if characters[code, _ACCENTS] and letter > starts[word]:
                accents[letter - 1] |= characters[code, _ACCENTS]
                if characters[code, _ACCENTS] & COMBINING:
                    flags[word] |= ACCENTED | (ACCENTED_CAPITAL if is_capital[letter - 1] else 0)
        starts[word + 1] = letter
        keys[word] = _hash(bases, starts[word], letter)
        endings[word] = _hash(bases, max(letter - ENDING, starts[word]), letter)
        cases[word], is_lone = _case(codes, offsets[word], offsets[word + 1], kinds, characters)
        flags[word] |= LONE_CAPITAL if is_lone else 0
    return starts, accents, hidden, is_capital, keys, endings, cases, flags


@inner_kernel
def _hash(bases: Ints, start: int, end: int) -> int:
    key = EMPTY
    for letter in range(start, end):
        key = mix(key, bases[letter])
    return key


@inner_kernel
def _case(codes: Ints, start: int, end: int, kinds: Ints, characters: Ints) -> tuple[int, bool]:
    """A word's case, and whether its only cased letter is a capital."""
    case = CASELESS
    n_capitals = n_small = 0
    for place in range(start, end):
        code = codes[place]
        if case == CASELESS and kinds[code] != _UNCASED:
            case = CAPITALISED if kinds[code] == _CAPITAL else LOWER
        n_capitals += kinds[code] == _CAPITAL
        n_small += kinds[code] == _SMALL and characters[code, _N_BASES] == 1  # ß also stands among capitals.
    if case == CAPITALISED and not n_small:
        return (UPPER, False) if n_capitals > 1 else (CAPITALISED, True)
    return case, False


@inner_kernel
def compare_accents(written: Shapes, word: int, known: Shapes, other: int) -> int:
    """How a written word's accents differ from those of a known word that has the same base letters."""
    difference = SAME_ACCENTS
    shift = known.starts[other] - written.starts[word]
    for letter in range(written.starts[word], written.starts[word + 1]):
        own = written.accents[letter]
        theirs = known.accents[letter + shift]
        if own & ~theirs & ~known.hidden[letter + shift]:
            return OTHER_ACCENTS
        if theirs & ~own & ~written.hidden[letter]:
            difference = max(difference, LOST_ON_CAPITALS if written.is_capital[letter] else LOST)
    return difference
