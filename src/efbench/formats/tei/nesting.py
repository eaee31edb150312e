"""Where a new element can go without crossing those that a file has."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from efbench.arrays import Ints
from efbench.formats.xml_events import Event, Kind


class Markup:
    """A file's start and end tags, in order."""

    def __init__(self, tags: Sequence[Event]) -> None:
        self._tags: list[Event] = []
        for tag in tags:
            if tag.kind is Kind.CLOSE and tag.start == tag.end and self._tags:
                self._tags.pop()  # An empty element is in nobody's way.
            else:
                self._tags.append(tag)
        self._starts = [tag.start for tag in self._tags]

    def stretches(self, text: str, starts: Ints, ends: Ints) -> list[tuple[int, int]]:
        """As few stretches of bytes as will cover these characters, each with whole elements only."""
        start = int(starts[0])
        end = int(ends[-1])
        first = bisect_left(self._starts, start)
        last = bisect_left(self._starts, end)
        if first == last:
            return [(start, end)]
        closing, opening = self._unmatched(first, last)
        # An element that starts or ends just where the text does can be taken in.
        while closing and first and self._touches(first - 1, Kind.OPEN, start):
            first -= 1
            start = self._tags[first].start
            closing.pop(0)
        while opening and last < len(self._tags) and self._touches(last, Kind.CLOSE, end):
            end = self._tags[last].end
            last += 1
            opening.pop()

        walls = [*closing, *opening]
        bounds = zip([start, *(wall.end for wall in walls)], [*(wall.start for wall in walls), end], strict=True)
        visible = starts[np.array([not character.isspace() for character in text])]
        return [(start, end) for start, end in bounds if ((start <= visible) & (visible < end)).any()]

    def _unmatched(self, first: int, last: int) -> tuple[list[Event], list[Event]]:
        closing: list[Event] = []
        opening: list[Event] = []
        for tag in self._tags[first:last]:
            if tag.kind is Kind.OPEN:
                opening.append(tag)
            elif opening:
                opening.pop()
            else:
                closing.append(tag)
        return closing, opening

    def _touches(self, number: int, kind: Kind, place: int) -> bool:
        tag = self._tags[number]
        return tag.kind is kind and place == (tag.end if kind is Kind.OPEN else tag.start)
