"""Stretches of a text, be they pieces or tokens, with their features."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import regex

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import Labels
from efbench.features.hashing import EMPTY, mix, number_keys
from efbench.runtime.compiled import kernel
from efbench.segmentation.forms import Types

# What follows a unit. Nothing reaches across a `BREAK`: a blank line, or the end of the text.
NO_GAP, SPACED, BREAK = range(3)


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
        keys = np.empty(len(self), np.int64)
        _hash_spans(self.codes, self.starts, self.ends, keys)
        examples, ids = number_keys(keys)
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

    def feature(self, name: str) -> Ints:
        """One of the `TYPE_FEATURES`, for each unit."""
        return self.types.feature(name)[self.forms.ids]

    def punctuation(self, pattern: regex.Pattern[str]) -> Bools:
        """Which units begin with punctuation and match the pattern."""
        return self.types.punctuation(pattern)[self.forms.ids]

    def with_breaks_before(self, places: Ints) -> Units:
        """The same units, whose forms need not be found again."""
        gaps = self.gaps.copy()
        gaps[places - 1] = BREAK
        units = replace(self, gaps=gaps)
        vars(units).update(forms=self.forms, types=self.types)
        return units

    def respelt(self, codes: Ints, forms: Labels) -> Units:
        """The same stretches of another text, in which they have these forms. The forms need not be distinct."""
        codes.flags.writeable = False  # As all other code points are, so that kernels are compiled only once.
        units = replace(self, text=codes.tobytes().decode("utf-32-le", "surrogatepass"), codes=codes)
        vars(units).update(forms=forms)
        return units

    def joined(self, cuts: Bools) -> Units:
        """Longer units, each of which ends with a unit that has a cut after it."""
        last = np.flatnonzero(cuts)
        first = np.append(0, last + 1)[:-1]
        return Units(self.text, self.codes, self.starts[first], self.ends[last], self.gaps[last])


def following(values: Ints, distance: int = 1) -> Ints:
    """For each unit, the value of a later one; 0 past the end."""
    shifted = np.zeros(len(values), values.dtype)
    shifted[:-distance] = values[distance:]
    return shifted


def preceding(values: Ints, distance: int = 1) -> Ints:
    """For each unit, the value of an earlier one; 0 before the start."""
    shifted = np.zeros(len(values), values.dtype)
    shifted[distance:] = values[:-distance]
    return shifted


@kernel
def _hash_spans(codes: Ints, starts: Ints, ends: Ints, keys: Ints) -> None:
    """A code point has 21 bits, so three of them make one part."""
    for span in range(len(starts)):
        key = EMPTY
        end = ends[span]
        for place in range(starts[span], end, 3):
            second = codes[min(place + 1, end - 1)]
            third = codes[min(place + 2, end - 1)]
            key = mix(key, codes[place] + (second << 21) + (third << 42))
        keys[span] = mix(key, end - starts[span])
