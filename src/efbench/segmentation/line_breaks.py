"""Words that the end of a line cuts in two."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np
import regex

from efbench.arrays import Ints, offsets_of
from efbench.segmentation.characters import fold

SOFT_HYPHEN = "\u00ad"
_HYPHENS = f"-\u2010\u2e17¬{SOFT_HYPHEN}"
_LINE_END = r"[ \t]*(?:\r\n?|\n)[ \t]*"
_HYPHENATION = re.compile(rf"[{_HYPHENS}]{_LINE_END}(?=\w)")
_WORD_BEFORE = regex.compile(r"(?r)[\p{L}\p{M}]{1,50}")
_WORD_AFTER = regex.compile(r"[\p{L}\p{M}]{1,50}")
_WIDE = "[\u3041-\u30ff\u3400-\u9fff]"  # Chinese and Japanese lines end anywhere, without a hyphen.
_WIDE_WRAP = re.compile(rf"\n(?={_WIDE})(?:(?<={_WIDE}\n)|(?<={_WIDE}\r\n))")


class Mended(NamedTuple):
    """The text without the breaks within words. Before `places[k]`, `removed[k + 1]` characters are gone in all."""

    text: str
    places: Ints
    removed: Ints

    @classmethod
    def unchanged(cls, raw: str) -> Mended:
        return cls(raw, np.zeros(0, np.int64), np.zeros(1, np.int64))

    def origins(self, places: Ints) -> Ints:
        """Where these characters stand in the raw text."""
        if not len(self.places):
            return places
        return places + self.removed[np.searchsorted(self.places, places, side="right")]


def mend(raw: str, known: Container[str]) -> Mended:
    """`known` are words, folded and in lower case. A hyphen stays if the word is known only with it."""
    wraps = [(match.start() - (raw[match.start() - 1] == "\r"), match.end()) for match in _WIDE_WRAP.finditer(raw)]
    breaks = sorted([*_hyphenations(raw, known), *wraps])
    starts, ends = np.array(breaks, np.int64).reshape(-1, 2).T
    kept = zip([0, *ends.tolist()], [*starts.tolist(), len(raw)], strict=True)
    removed = offsets_of(ends - starts)
    return Mended("".join(raw[start:end] for start, end in kept), starts - removed[:-1], removed)


def _hyphenations(raw: str, known: Container[str]) -> Iterator[tuple[int, int]]:
    for match in _HYPHENATION.finditer(raw):
        before = _WORD_BEFORE.match(raw, 0, match.start())
        after = _WORD_AFTER.match(raw, match.end())
        if not before or not after:
            continue
        if match[0][0] == SOFT_HYPHEN or fold(before[0] + after[0]).lower() in known:
            yield match.span()
        elif fold(f"{before[0]}-{after[0]}").lower() in known:
            yield match.start() + 1, match.end()
