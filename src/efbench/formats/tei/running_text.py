"""The characters of TEI passages as a segmenter is to see them, and the bytes that each comes from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.formats.tei.line_breaks import BREAKS, HYPHENS, UNSPACED, WITHIN_WORD, spelling, unseen, whole
from efbench.formats.tei.passages import Passage
from efbench.formats.tei.reading_order import Skipped
from efbench.formats.tei.selection import LETTERS, TOKENS
from efbench.formats.xml_events import CLOSE, OPEN, SKIPPED, TEXT, Event, WholeText, content

GIVEN_WORDS = TOKENS - {"c"}

# The parts of names, addresses and dictionary entries. No word runs from one of them into the next.
_FIELDS = frozenset(
    [
        *("forename", "surname", "roleName", "addName", "genName", "persName", "placeName", "orgName", "name"),
        *("settlement", "region", "country", "district", "street", "postCode", "postBox", "role", "roleDesc", "actor"),
        *("form", "orth", "pron", "gramGrp", "gram", "pos", "gen", "number", "sense", "def", "cit", "quote"),
        *("etym", "usg", "lbl", "xr", "re", "hom"),
    ]
)

# No XML holds these characters.
_VERSE_END = "\v"
_PASSAGE_END = "\f\f"
_AROUND_GIVEN_WORD = "\x1f"
# The line ends that mean something, with the white space around them. The others only lay the file out.
_LINE_END = re.compile(
    rf"[ \t\r\n]*\v[ \t\r\n\v]*|(?<=[{HYPHENS}])[ \t\r]*\n[ \t\r\n\v]*|(?<=[{UNSPACED}])[ \t\r]*\n[ \t\r\n]*"
)
_END_OF_PASSAGE = Skipped(SKIPPED, "", {}, 0, 0, None, is_wall=True)


@dataclass(frozen=True, eq=False)
class RunningText:
    """`events[k]` gives the characters of `spelt` from `offsets[k]`, and passage p has the events from `firsts[p]`.

    `text` is what a reader sees, and its character c is `spelt[origins[c]]`.
    """

    events: list[Event]
    firsts: Ints
    offsets: Ints
    spelt: str
    text: str
    origins: Ints
    is_utf8: bool

    @classmethod
    def of(cls, passages: Sequence[Passage], is_utf8: bool) -> RunningText:
        """A blank line parts the passages."""
        events: list[Event] = []
        firsts = []
        for passage in passages:
            firsts.append(len(events))
            _add_with_whole_texts(passage.events, events)
            events.append(_END_OF_PASSAGE)
        pieces = [event.name if type(event) is Event and event.kind is TEXT else _stand_in(event) for event in events]
        for number in _fields_after_fields(events):
            pieces[number] = " "
        spelt = "".join(pieces)
        offsets = offsets_of(np.fromiter(map(len, pieces), np.int64))
        return cls(events, np.array(firsts, np.int64), offsets, spelt, *_as_seen(spelt), is_utf8)

    def events_at(self, characters: Ints) -> Ints:
        """The numbers of the events that give these characters of `spelt`."""
        return np.searchsorted(self.offsets, characters, side="right") - 1

    def passages_at(self, characters: Ints) -> Ints:
        """The numbers of the passages that hold these characters of `spelt`."""
        return np.searchsorted(self.firsts, self.events_at(characters), side="right") - 1

    def first_bytes(self, characters: Ints) -> Ints:
        """Where these characters of `spelt` start in the file."""
        events = self.events_at(characters)
        within = self._bytes_before[characters] - self._bytes_before[self.offsets[events]]
        return self._event_starts[events] + within * ~self.is_whole[events]

    def end_bytes(self, characters: Ints) -> Ints:
        """Where they end. A reference such as `&amp;` is an event of its own."""
        events = self.events_at(characters)
        within = self._bytes_before[characters + 1] - self._bytes_before[self.offsets[events]]
        ends_event = self.is_whole[events] | (characters + 1 == self.offsets[events + 1])
        return np.where(ends_event, self._event_ends[events], self._event_starts[events] + within)

    def lines_at(self, characters: Ints) -> Ints:
        """The lines of the file in which these characters of `spelt` stand."""
        return np.array([event.line for event in self.events], np.int64)[self.events_at(characters)]

    def has_verse_end(self, starts: Ints, ends: Ints) -> Bools:
        """For stretches of `spelt`, whether a verse line starts or ends in them."""
        return _has_any(_codes(self.spelt) == ord(_VERSE_END), starts, ends)

    def has_own_characters(self, starts: Ints, ends: Ints) -> Bools:
        """For stretches of `spelt`, whether they have more than what only sets a `<w>` or `<pc>` apart."""
        return _has_any(_codes(self.spelt) != ord(_AROUND_GIVEN_WORD), starts, ends)

    @cached_property
    def is_whole(self) -> Bools:
        """For each event, whether it is text that no markup may cut."""
        return np.array([isinstance(event, WholeText) for event in self.events], bool)

    @cached_property
    def _event_starts(self) -> Ints:
        return np.array([event.start for event in self.events], np.int64)

    @cached_property
    def _event_ends(self) -> Ints:
        return np.array([event.end for event in self.events], np.int64)

    @cached_property
    def _bytes_before(self) -> Ints:
        codes = _codes(self.spelt)
        if not self.is_utf8:
            return np.arange(len(codes) + 1)
        return offsets_of(np.int8(1) + (codes >= 0x80) + (codes >= 0x800) + (codes >= 0x10000))


def _add_with_whole_texts(source: list[Event], events: list[Event]) -> None:
    """Add the events. A word that the file has, or an element that can hold no `<w>`, becomes one `WholeText`."""
    rest = iter(source)
    for event in rest:
        if event.kind is OPEN and (event.name in LETTERS or event.name in TOKENS):
            events.append(_whole_text(event, rest, events))
        else:
            events.append(event)


def _whole_text(element: Event, rest: Iterator[Event], before: list[Event]) -> Event:
    inner, end_tag = content(element, rest)
    spelt = spelling(inner)
    text = whole(spelt)
    if not text:
        return Skipped.of(element, end_tag.end, is_gap=spelt.isspace())
    # No `<w>` may stand in a choice, so it has to go around that.
    while element.within and element.within.name == "choice":
        element = element.within
        end_tag = content(element, rest)[1]
        while before and before[-1].start >= element.start:
            before.pop()
    return WholeText(TEXT, text, {}, element.line, element.start, element.within, end_tag.end, element)


def given_word(event: Event) -> Event | None:
    """The start tag of the `<w>` or `<pc>` that an event stands for, if any."""
    element = event.element if isinstance(event, WholeText) else None
    return element if element and element.name in GIVEN_WORDS else None


def _fields_after_fields(events: list[Event]) -> Iterator[int]:
    """The start tags of fields that follow another without white space, as a surname may follow a forename."""
    starts = (number for number, event in enumerate(events) if event.kind is OPEN and event.name in _FIELDS)
    return (number for number in starts if events[number - 1].kind is CLOSE and events[number - 1].name in _FIELDS)


def _stand_in(event: Event) -> str:
    if event.kind is TEXT:
        return f"{_AROUND_GIVEN_WORD}{event.name}{_AROUND_GIVEN_WORD}" if given_word(event) else event.name
    if event is _END_OF_PASSAGE:
        return _PASSAGE_END
    if isinstance(event, Skipped):
        return " " * event.is_gap
    if event.name == "l":
        return _VERSE_END
    if event.kind is OPEN and event.name in BREAKS:
        return WITHIN_WORD if event.attributes.get("break") == "no" else "\n"
    return " " * (event.kind is OPEN and event.name == "space")


def _as_seen(spelt: str) -> tuple[str, Ints]:
    codes = _codes(spelt).copy()
    is_seen = np.ones(len(codes), bool)
    is_passage_end = codes == ord(_PASSAGE_END[0])
    codes[codes < ord(" ")] = ord(" ")
    codes[is_passage_end] = ord("\n")
    for line_end in _LINE_END.finditer(spelt):
        codes[line_end.start()] = ord("\n")
        is_seen[line_end.start() + 1 : line_end.end()] = False
    for start, end in unseen(spelt):
        is_seen[start:end] = False
    return codes[is_seen].tobytes().decode("utf-32-le"), np.flatnonzero(is_seen)


def _has_any(holds: Bools, starts: Ints, ends: Ints) -> Bools:
    places = np.flatnonzero(holds)
    return np.searchsorted(places, ends) > np.searchsorted(places, starts)


def _codes(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)
