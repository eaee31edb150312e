"""The distinct forms of a text's pieces or tokens, with their features. Python works on each form only once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import regex

from efbench.arrays import Bools, Ints
from efbench.features.hashing import EMPTY, code_points, mix
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.segmentation.characters import MARK, UNSPACED, UPPER, fold, is_punctuation, symbols_of

# `kind` is the first and the last symbol: `Mr.` and `Prof.` are of a kind, but `.` and `...` are not.
# `shape` also tells whether the form ends in a capital. Affixes are in lower case.
TYPE_FEATURES = (
    *("first", "last", "length", "kind", "shape", "word", "lower"),
    *("prefix1", "prefix2", "prefix3", "prefix4", "suffix1", "suffix2", "suffix3", "suffix4"),
)
_FIRST, _LAST, _LENGTH, _KIND, _SHAPE, _WORD, _LOWER, _PREFIXES = range(8)
_LONGEST_AFFIX = 4
_LINE_FEED = ord("\n")
_SUFFIXES = _PREFIXES + _LONGEST_AFFIX
_N_FEATURES = len(TYPE_FEATURES)
_ROW_OF = {name: row for row, name in enumerate(TYPE_FEATURES)}


class Strings:
    """Many strings without line breaks, as one array of code points."""

    def __init__(self, lines: str) -> None:
        self.lines = lines
        self.codes = code_points(lines)
        self.ends = (self.codes == _LINE_FEED).nonzero()[0]
        self.starts = np.concatenate(([0], self.ends + 1))[:-1]
        self.lengths = self.ends - self.starts

    def list(self) -> list[str]:
        return self.lines.split("\n")[:-1]

    def having(self, characters: Bools) -> Bools:
        """Which strings have any of these characters."""
        found = np.zeros(len(self.ends), bool)
        found[self.ends.searchsorted(characters.nonzero()[0])] = True
        return found


class Types:
    """Distinct forms. `table` has a row for each of the `TYPE_FEATURES`, and every array has a value per form."""

    def __init__(self, forms: Sequence[str]) -> None:
        self.folded = Strings(fold("\n".join([*forms, ""])))
        self.lower = Strings(self.folded.lines.lower())
        symbols = symbols_of(self.folded.codes)
        self.table = _describe(self.folded.codes, symbols, self.folded.ends, self.lower.codes, self.lower.ends)
        self.first = self.table[_FIRST].astype(np.int32)
        self.last = self.table[_LAST]

    def feature(self, name: str) -> Ints:
        return self.table[_ROW_OF[name]]

    def punctuation(self, pattern: regex.Pattern[str]) -> Bools:
        """Which forms begin with punctuation and match the pattern."""
        numbers, forms = self._punctuation
        matches = np.zeros(len(self.first), bool)
        matches[numbers] = [_matches(pattern, form) for form in forms]
        return matches

    @cached_property
    def _punctuation(self) -> tuple[Ints, list[str]]:
        numbers = is_punctuation(self.first).nonzero()[0]
        bounds = zip(self.folded.starts[numbers].tolist(), self.folded.ends[numbers].tolist(), strict=True)
        return numbers, [self.folded.lines[start:end] for start, end in bounds]


@lru_cache(10_000)
def _matches(pattern: regex.Pattern[str], form: str) -> bool:
    return bool(pattern.fullmatch(form))


@kernel
def _describe(codes: Ints, symbols: Ints, ends: Ints, lower_codes: Ints, lower_ends: Ints) -> Ints:
    table = np.empty((_N_FEATURES, len(ends)), np.int64)
    start = lower_start = 0
    for form in range(len(ends)):
        end = ends[form]
        length = end - start
        last_place = max(end - 1, start)
        while last_place > start and symbols[last_place] == MARK:
            last_place -= 1
        first = symbols[start]
        last = symbols[last_place]
        kind = mix(mix(mix(EMPTY, first), last), 1 if first > UNSPACED and length > 1 else 0)
        table[_FIRST, form] = first
        table[_LAST, form] = last
        table[_LENGTH, form] = min(length, 6)
        table[_KIND, form] = kind
        table[_SHAPE, form] = mix(mix(EMPTY, kind), min(length, 3) if last == UPPER else 0)
        table[_WORD, form] = _hash(codes, start, end)

        lower_end = lower_ends[form]
        table[_LOWER, form] = _hash(lower_codes, lower_start, lower_end)
        for size in range(1, _LONGEST_AFFIX + 1):
            table[_PREFIXES + size - 1, form] = _hash(lower_codes, lower_start, min(lower_start + size, lower_end))
            table[_SUFFIXES + size - 1, form] = _hash(lower_codes, max(lower_end - size, lower_start), lower_end)
        start = end + 1
        lower_start = lower_end + 1
    return table


@inner_kernel
def _hash(codes: Ints, start: int, end: int) -> int:
    key = EMPTY
    for place in range(start, end):
        key = mix(key, codes[place])
    return key
