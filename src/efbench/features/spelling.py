"""The features of a word's spelling that most taggers want, all in one pass over the characters.

Each is the `hash_strings` of a string, such as `word[-3:].lower()`, which is never built.
"""

from collections.abc import Sequence

import numpy as np

from efbench.arrays import Ints
from efbench.features.characters import (
    ALPHANUMERIC,
    CASED,
    DECIMAL,
    DIGIT,
    IGNORABLE,
    LETTER,
    UPPER,
    Characters,
    characters_of,
)
from efbench.features.hashing import EMPTY, mix
from efbench.runtime.compiled import inner_kernel, kernel

SPELLING_FEATURES = (
    "word",
    "lower",  # With every digit as 0.
    "lower_with_digits",
    "shape",  # `McCoy-2` has the shape `XxXx-d`.
    "last_part",  # After the last hyphen or space; the whole word if it has none.
    "compound_start",  # This and the next are empty for such a word.
    "compound_end",
    "closing_mark",  # The last character, unless it is a letter or a number.
    "heading_case",  # No hash, but one of the three numbers below.
    *(f"prefix{length}" for length in range(1, 5)),
    *(f"suffix{length}" for length in range(1, 6)),
)
SHORT, LONG, LONG_AND_CAPITALISED = range(3)
LONGEST_SHORT_WORD = 3

_N_FEATURES = len(SPELLING_FEATURES)
_WORD, _LOWER, _WITH_DIGITS, _SHAPE, _LAST_PART, _START, _END, _MARK, _CASE, _PREFIXES = range(10)
_SUFFIXES = SPELLING_FEATURES.index("suffix1")
_ZERO, _HYPHEN, _SPACE = map(ord, "0- ")
_DIGIT_SHAPE, _UPPER_SHAPE, _LETTER_SHAPE = map(ord, "dXx")
_SIGMA, _FINAL_SIGMA, _DOTTED_I, _DOT_ABOVE = map(ord, "Σςİ\u0307")


def spelling_features(words: Sequence[str]) -> dict[str, Ints]:
    """For each of `SPELLING_FEATURES`, a value per word."""
    return dict(zip(SPELLING_FEATURES, _spell(characters_of(words)), strict=True))


@kernel
def _spell(characters: Characters) -> Ints:
    features = np.empty((_N_FEATURES, len(characters.starts) - 1), np.int64)
    for word in range(features.shape[1]):
        start = characters.starts[word]
        end = characters.starts[word + 1]
        _spell_whole(characters, start, end, features[:, word])
        _spell_parts(characters, start, end, features[:, word])
        _spell_ends(characters, start, end, features[:, word])
    return features


@inner_kernel
def _spell_whole(characters: Characters, start: int, end: int, features: Ints) -> None:
    word = lower = with_digits = shape = EMPTY
    last_shape = -1
    for place in range(start, end):
        kind = characters.kinds[place]
        word = mix(word, characters.codes[place])
        with_digits = _mix_lower(with_digits, characters, place, start, end)
        lower = mix(lower, _ZERO) if kind & DECIMAL else _mix_lower(lower, characters, place, start, end)
        own_shape = _shape_of(characters.codes[place], kind)
        if own_shape != last_shape:
            shape = mix(shape, own_shape)
            last_shape = own_shape
    features[_WORD] = word
    features[_LOWER] = lower
    features[_WITH_DIGITS] = with_digits
    features[_SHAPE] = shape


@inner_kernel
def _spell_parts(characters: Characters, start: int, end: int, features: Ints) -> None:
    first_break = end
    last_break = -1
    for place in range(start, end):
        if characters.codes[place] == _HYPHEN or characters.codes[place] == _SPACE:
            first_break = min(first_break, place)
            last_break = place
    if last_break < 0:
        features[_START] = features[_END] = EMPTY
        features[_LAST_PART] = features[_WITH_DIGITS]
    else:
        features[_START] = _hash_lower(characters, start, first_break)
        features[_LAST_PART] = features[_END] = _hash_lower(characters, last_break + 1, end)


@inner_kernel
def _spell_ends(characters: Characters, start: int, end: int, features: Ints) -> None:
    for length in range(1, _SUFFIXES - _PREFIXES + 1):
        features[_PREFIXES + length - 1] = _hash_lower(characters, start, min(start + length, end))
    for length in range(1, _N_FEATURES - _SUFFIXES + 1):
        features[_SUFFIXES + length - 1] = _hash_lower(characters, max(end - length, start), end)
    has_mark = end > start and not characters.kinds[end - 1] & ALPHANUMERIC
    features[_MARK] = mix(EMPTY, characters.codes[end - 1]) if has_mark else EMPTY
    if end - start <= LONGEST_SHORT_WORD:
        features[_CASE] = SHORT
    else:
        features[_CASE] = LONG_AND_CAPITALISED if characters.kinds[start] & UPPER else LONG


@inner_kernel
def _shape_of(code: int, kind: int) -> int:
    if kind & DIGIT:
        return _DIGIT_SHAPE
    if kind & UPPER:
        return _UPPER_SHAPE
    return _LETTER_SHAPE if kind & LETTER else code


@inner_kernel
def _hash_lower(characters: Characters, start: int, end: int) -> int:
    key = EMPTY
    for place in range(start, end):
        key = _mix_lower(key, characters, place, start, end)
    return key


@inner_kernel
def _mix_lower(key: int, characters: Characters, place: int, start: int, end: int) -> int:
    """Fold in a character as `str.lower` gives it within this stretch. Two characters have rules of their own."""
    code = characters.codes[place]
    if code == _SIGMA and _ends_word(characters.kinds, place, start, end):
        return mix(key, _FINAL_SIGMA)
    key = mix(key, characters.lower[place])
    return mix(key, _DOT_ABOVE) if code == _DOTTED_I else key


@inner_kernel
def _ends_word(kinds: Ints, place: int, start: int, end: int) -> bool:
    """Unicode's Final_Sigma: a cased letter comes before, and none after."""
    before = place - 1
    while before >= start and kinds[before] & IGNORABLE:
        before -= 1
    after = place + 1
    while after < end and kinds[after] & IGNORABLE:
        after += 1
    cased_before = before >= start and kinds[before] & CASED != 0
    cased_after = after < end and kinds[after] & CASED != 0
    return cased_before and not cased_after
