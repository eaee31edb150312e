"""Where a new `<s>` or `<w>` can go, so that it crosses no element of the file and TEI stays valid."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.formats.tei.content_models import HOLDS_SENTENCES, IN_WORD, NOT_IN_SENTENCE
from efbench.formats.tei.reading_order import Skipped
from efbench.formats.tei.running_text import RunningText
from efbench.formats.tei.structure import BLOCKS
from efbench.formats.xml_events import CLOSE, OPEN, TEXT, Event

_NOT_IN_SENTENCE = NOT_IN_SENTENCE | BLOCKS


class Container(NamedTuple):
    """A new element: which others it may hold, and which characters beside its own keep it from doing so."""

    may_hold: Callable[[str], bool]
    foreign_character: re.Pattern[str]


SENTENCE = Container(lambda name: name not in _NOT_IN_SENTENCE, re.compile(r"\S"))
WORD = Container(IN_WORD.__contains__, re.compile(r"(?s)."))


class Parts(NamedTuple):
    """The new elements for stretches of text: part k belongs to stretch `owners[k]`, and lies between two bytes."""

    owners: Ints
    starts: Ints
    ends: Ints


@dataclass(slots=True)
class _Run:
    """The events from `first` to `last`, which are children of one `parent` or lie within such."""

    first: int
    last: int
    parent: Event | None


class Markup:
    """The elements of a running text."""

    def __init__(self, running: RunningText) -> None:
        self._running = running
        self._events = events = running.events
        self._offsets: list[int] = running.offsets.tolist()
        self._walls_before = [0, *accumulate(isinstance(event, Skipped) and event.is_wall for event in events)]
        self._tags_before = np.cumsum([event.kind is not TEXT for event in events])
        self._has_text = {event.within for event in events if event.kind is TEXT and not event.name.isspace()}
        opened = {event: number for number, event in enumerate(events) if event.kind is OPEN}
        self._extents = {
            event.within: (opened[event.within], number)
            for number, event in enumerate(events)
            if event.kind is CLOSE and event.within in opened
        }

    def has_tags(self, starts: Ints, ends: Ints) -> Ints:
        """For stretches of characters, whether any tag lies within them."""
        firsts = self._running.events_at(starts)
        lasts = self._running.events_at(ends - 1)
        return self._tags_before[firsts] != self._tags_before[lasts]

    def parts(self, container: Container, starts: Ints, ends: Ints) -> Parts:
        """As few elements as will cover each stretch of characters, in the order of the stretches."""
        running = self._running
        has_tags = self.has_tags(starts, ends)
        plain = np.flatnonzero(~has_tags)
        owners = np.flatnonzero(has_tags)
        stretches = (owners, starts[owners], ends[owners], *map(running.events_at, (starts[owners], ends[owners] - 1)))
        rows = [
            (owner, *self._ends_of(run, start, end))
            for owner, start, end, first, last in zip(*(column.tolist() for column in stretches), strict=True)
            for run in self._runs(container, start, end, first, last)
        ]
        owners, first_characters, last_characters, first_bytes, end_bytes = np.array(rows, np.int64).reshape(-1, 5).T
        first_bytes = np.where(first_bytes < 0, running.first_bytes(first_characters), first_bytes)
        end_bytes = np.where(end_bytes < 0, running.end_bytes(last_characters), end_bytes)
        order = np.argsort(np.append(plain, owners), kind="stable")
        return Parts(
            np.append(plain, owners)[order],
            np.append(running.first_bytes(starts[plain]), first_bytes)[order],
            np.append(running.end_bytes(ends[plain] - 1), end_bytes)[order],
        )

    def _runs(self, container: Container, start: int, end: int, first: int, last: int) -> list[_Run]:
        runs: list[_Run] = []
        number = first
        while number <= last:
            event = self._events[number]
            if event.kind is TEXT and not event.name.isspace() and event.name:
                run = self._widest(container, number, start, end, first, last)
                if runs and self._can_join(container, runs[-1], run):
                    runs[-1].last = run.last
                else:
                    runs.append(run)
                number = run.last
            number += 1
        return runs

    def _widest(self, container: Container, number: int, start: int, end: int, first: int, last: int) -> _Run:
        """A text with the outermost element around it that the new one may hold, and that has no other text."""
        run = _Run(number, number, self._events[number].within)
        for element in self._events[number].ancestors():
            if element not in self._extents:
                break
            opening, closing = self._extents[element]
            if (opening < first and last < closing) or self._has_wall(opening, closing):
                break
            foreign = container.foreign_character
            spelt = self._running.spelt
            if foreign.search(spelt, self._offsets[opening], start) or foreign.search(
                spelt, end, self._offsets[closing]
            ):
                break
            if container.may_hold(element.name) and self._holds_words(element.within):
                run = _Run(opening, closing, element.within)
        return run

    def _holds_words(self, element: Event | None) -> bool:
        """By TEI's rules, or, for an element that TEI does not know, by the text that it has."""
        return element is not None and (element.name in HOLDS_SENTENCES or element in self._has_text)

    def _can_join(self, container: Container, run: _Run, following: _Run) -> bool:
        if run.parent is not following.parent or self._has_wall(run.last, following.first):
            return False
        between = self._events[run.last + 1 : following.first]
        return all(e.kind is TEXT or e.within is not run.parent or container.may_hold(e.name) for e in between)

    def _has_wall(self, first: int, last: int) -> bool:
        return self._walls_before[last + 1] > self._walls_before[first]

    def _ends_of(self, run: _Run, start: int, end: int) -> tuple[int, int, int, int]:
        """A run's first and last character. Where it starts or ends with a tag, also that byte, and else -1."""
        first = self._events[run.first]
        last = self._events[run.last]
        return (
            max(start, self._offsets[run.first]),
            min(end, self._offsets[run.last + 1]) - 1,
            -1 if first.kind is TEXT else first.start,
            -1 if last.kind is TEXT else last.end,
        )
