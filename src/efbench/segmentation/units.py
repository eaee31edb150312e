"""Stretches of a text, be they pieces or tokens, with their features. Python works on each distinct one, once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from efbench.arrays import Bools, Ints, offsets_of, spans
from efbench.corpus.labels import Labels
from efbench.features.hashing import hash_rows, hash_runs, mix, slot_of
from efbench.runtime.compiled import kernel
from efbench.segmentation.characters import MARK, UPPER, codes_of, fold, is_punctuation, symbols_of

# What follows a unit. Nothing reaches across a `BREAK`: a blank line, or the end of the text.
NO_GAP, SPACED, BREAK = range(3)


class Strings:
    """Many strings without line breaks, as one array of code points."""

    def __init__(self, lines: str) -> None:
        self.lines = lines
        self.codes = codes_of(lines)
        self.ends = np.flatnonzero(self.codes == ord("\n"))
        self.lengths = np.diff(self.ends, prepend=-1) - 1
        self.starts = self.ends - self.lengths

    def list(self) -> list[str]:
        return self.lines.split("\n")[:-1]

    def hashes(self) -> Ints:
        return self._hashes(self.starts, self.lengths)

    def prefixes(self, length: int) -> Ints:
        return self._hashes(self.starts, np.minimum(self.lengths, length))

    def suffixes(self, length: int) -> Ints:
        lengths = np.minimum(self.lengths, length)
        return self._hashes(self.ends - lengths, lengths)

    def _hashes(self, starts: Ints, lengths: Ints) -> Ints:
        return hash_runs(self.codes[spans(starts, lengths)], offsets_of(lengths))


class Types:
    """Distinct forms. Each array has a value per form."""

    def __init__(self, forms: Sequence[str]) -> None:
        self.folded = Strings(fold("\n".join([*forms, ""])))
        self.lower = Strings(self.folded.lines.lower())
        symbols = symbols_of(self.folded.codes)
        self.first = symbols[self.folded.starts]
        last_unmarked = np.maximum.accumulate(np.where(symbols == MARK, 0, np.arange(len(symbols))))
        self.last = symbols[np.maximum(last_unmarked[self.folded.ends - 1], self.folded.starts)]
        self._features: dict[str, Ints] = {}

    def token_feature(self, name: str) -> Ints:
        if name not in self._features:
            self._features[name] = TYPE_FEATURES[name](self)
        return self._features[name]

    def kinds(self) -> Ints:
        """The first and the last symbol: `Mr.` and `Prof.` are of a kind, but `.` and `...` are not."""
        return hash_rows(self.first, self.last, is_punctuation(self.first) & (self.folded.lengths > 1))

    def shapes(self) -> Ints:
        ends_in_capital = self.last == UPPER
        return hash_rows(self.token_feature("kind"), np.where(ends_in_capital, self.folded.lengths.clip(max=3), 0))


TYPE_FEATURES: dict[str, Callable[[Types], Ints]] = {
    "word": lambda types: types.folded.hashes(),
    "lower": lambda types: types.lower.hashes(),
    "kind": Types.kinds,
    "shape": Types.shapes,
    "length": lambda types: types.folded.lengths.clip(max=6),
    "prefix1": lambda types: types.lower.prefixes(1),
    "prefix3": lambda types: types.lower.prefixes(3),
    "suffix1": lambda types: types.lower.suffixes(1),
    "suffix2": lambda types: types.lower.suffixes(2),
    "suffix3": lambda types: types.lower.suffixes(3),
}


@dataclass(frozen=True, eq=False)
class Units:
    """Unit i is `text[starts[i]:ends[i]]`, and `gaps[i]` follows it. `codes` are the text's code points."""

    text: str
    codes: Ints
    starts: Ints
    ends: Ints
    gaps: Ints

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def forms(self) -> Labels:
        """Any white space within a unit is spelt as one space."""
        ids, examples = _number_spans(self.codes, self.starts, self.ends)
        bounds = zip(self.starts[examples].tolist(), self.ends[examples].tolist(), strict=True)
        forms = Labels(ids, tuple([self.text[start:end] for start, end in bounds]))
        if len("".join(forms.names).split(maxsplit=1)) > 1:
            return forms.mapped(lambda form: " ".join(form.split()))
        return forms

    @cached_property
    def types(self) -> Types:
        return Types(self.forms.names)

    @cached_property
    def first(self) -> Ints:
        """Each unit's first symbol."""
        return self.types.first[self.forms.ids]

    @cached_property
    def attached(self) -> Bools:
        """Whether the next unit follows without a gap."""
        return self.gaps == NO_GAP

    @cached_property
    def paragraphs(self) -> Ints:
        """How many breaks lie before each unit."""
        return np.cumsum(preceding(self.gaps == BREAK), dtype=np.int32)

    def token_feature(self, name: str, places: Ints | slice = slice(None)) -> Ints:
        return self.gaps[places] if name == "gap" else self.types.token_feature(name)[self.forms.ids[places]]

    def punctuation(self, pattern: regex.Pattern[str]) -> Bools:
        """Which units begin with punctuation and match the pattern."""
        matches = is_punctuation(self.types.first)
        folded = self.types.folded
        bounds = zip(folded.starts[matches].tolist(), folded.ends[matches].tolist(), strict=True)
        matches[matches] = [bool(pattern.fullmatch(folded.lines, start, end)) for start, end in bounds]
        return matches[self.forms.ids]

    def joined(self, cuts: Bools) -> Units:
        """Longer units, each of which ends with a unit that has a cut after it."""
        last = np.flatnonzero(cuts)
        first = np.append(0, last + 1)[:-1]
        return Units(self.text, self.codes, self.starts[first], self.ends[last], self.gaps[last])


def following(values: Ints, distance: int = 1) -> Ints:
    """For each unit, the value of a later one; 0 past the end."""
    shifted = np.zeros_like(values)
    shifted[:-distance] = values[distance:]
    return shifted


def preceding(values: Ints, distance: int = 1) -> Ints:
    return following(values[::-1], distance)[::-1]


@kernel
def _number_spans(codes: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Number the spans by their content, in order of first occurrence. Also returns those occurrences."""
    size = 16
    while size < 2 * len(starts):
        size *= 2
    keys = np.zeros(size, np.int64)
    numbers = np.empty(size, np.int32)
    ids = np.empty(len(starts), np.int32)
    examples = np.empty(len(starts), np.int64)
    n_distinct = 0
    for span in range(len(starts)):
        key = 1
        for place in range(starts[span], ends[span]):
            key = mix(key, codes[place])
        slot = slot_of(keys, key)
        if keys[slot] != key:
            keys[slot] = key
            numbers[slot] = n_distinct
            examples[n_distinct] = span
            n_distinct += 1
        ids[span] = numbers[slot]
    return ids, examples[:n_distinct]
