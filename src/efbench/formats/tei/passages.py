"""A TEI text cut into passages, which no sentence reaches beyond unless the file says so."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from efbench.formats.tei.content_models import HOLDS_WORDS_ONLY
from efbench.formats.tei.reading_order import Skipped
from efbench.formats.tei.selection import LETTERS, TOKENS
from efbench.formats.tei.structure import ASIDES, BLOCKS
from efbench.formats.xml_events import CLOSE, OPEN, SKIPPED, TEXT, Event, WholeText

# A passage of more bytes is cut, so that a file without paragraphs takes no more memory than another.
LONGEST_PASSAGE = 1 << 17

_UNBROKEN = TOKENS | LETTERS
_TAIL = 12
# Where a long passage is cut. Each kind of place has its turn if the better ones were not found for as long again.
_CUTS = (
    re.compile(r"\w{4}[.!?][\"'”’»«)]*\s+(?=[^\sa-z])|[。।።]\s*(?=\w)"),
    re.compile(r"[\w,;:.!?]\s+(?=\S)"),
    re.compile(r"(?s)(?=.)"),
)
_FULL_STOP_BEFORE_WORD = re.compile(r"[.!?。।።]\s*$")


@dataclass
class Passage:
    """The events of one `sentence` element, or of a stretch between blocks.

    `level` counts the notes and other asides around it. It `takes_sentences` if `<s>` may be added to it. If it has an
    `end`, all bytes before that belong to the passages given so far.
    """

    events: list[Event] = field(default_factory=list)
    sentence: Event | None = None
    level: int = 0
    takes_sentences: bool = True
    end: int | None = None
    open_sentences: int = 0
    open_words: int = 0

    def has_text(self) -> bool:
        """Whether it has more than white space."""
        return any(event.kind is TEXT and not event.name.isspace() for event in self.events)


def passages_of(events: Iterable[Event], is_utf8: bool = True) -> Iterator[Passage]:
    """The passages among the events that are read. Those of an aside come after the passage that it stands in."""
    cutter = _Cutter(is_utf8)
    for event in events:
        passage = cutter.passage
        if event.start > cutter.limit and not cutter.is_in_word():
            event = cutter.cut_before(event)
            passage = cutter.passage
        if event.kind is TEXT:
            passage.events.append(event)
        elif event.name in _UNBROKEN and event.kind is not SKIPPED:
            passage.open_words += 1 if event.kind is OPEN else -1
            passage.events.append(event)
        else:
            cutter.add_tag(event)
        if cutter.finished:
            yield from cutter.finished
            cutter.finished = []
    yield from [*cutter.outer, cutter.passage, *cutter.asides]


class _Cutter:
    """`passage` is the open one. `outer` are those that the open asides interrupt, and `asides` wait for them."""

    def __init__(self, is_utf8: bool) -> None:
        self.passage = Passage()
        self.outer: list[Passage] = []
        self.asides: list[Passage] = []
        self.finished: list[Passage] = []
        self.limit = LONGEST_PASSAGE
        self._is_utf8 = is_utf8
        self._first_of_asides: list[int] = []
        self._tail = ""

    def add_tag(self, event: Event) -> None:
        passage = self.passage
        if event.name in ASIDES and event.kind is OPEN:
            self._first_of_asides.append(len(self.asides))
            self.outer.append(passage)
            self.passage = self._new_passage(event)
        elif event.name in ASIDES and event.kind is CLOSE:
            self._leave_aside(event)
        elif event.name == "s" and event.kind is not SKIPPED and not passage.open_words:
            passage.open_sentences += 1 if event.kind is OPEN else -1
            if passage.open_sentences == (event.kind is OPEN):
                self._go_on_with(self._new_passage(event), event.start)
        elif event.name in BLOCKS and not (passage.open_sentences or passage.open_words):
            self._go_on_with(self._new_passage(event), event.start)
            self.passage.events.append(event)
        else:
            passage.events.append(event)

    def is_in_word(self) -> bool:
        return any(passage.open_words for passage in (*self.outer, self.passage))

    def cut_before(self, event: Event) -> Event:
        """End all open passages before or within the event, if that is a fit place. Gives what is left of it."""
        turn = min((event.start - self.limit) // LONGEST_PASSAGE, len(_CUTS) - 1)
        if self.passage.open_sentences and not turn:
            return event
        if event.kind is OPEN and event.name in TOKENS:
            if turn or self._ends_with_full_stop():
                self._cut(event.start)
            return event
        if event.kind is not TEXT or isinstance(event, WholeText):
            self._tail += " " * (event.name in ("lb", "l"))
            return event
        found = _CUTS[turn].search(self._tail + event.name, 0 if turn < len(_CUTS) - 1 else len(self._tail))
        n_before = found.end() - len(self._tail) if found else -1
        if n_before < 0:
            self._tail = re.sub(r"\s+", " ", self._tail + event.name)[-_TAIL:]
            return event
        before = event.name[:n_before]
        place = event.start + (len(before.encode()) if self._is_utf8 else len(before))
        self.passage.events.append(replace(event, name=before, end=place))
        self._cut(place)
        return replace(event, name=event.name[n_before:], start=place)

    def _ends_with_full_stop(self) -> bool:
        text = "".join(event.name for event in self.passage.events[-_TAIL:] if event.kind is TEXT)
        return bool(_FULL_STOP_BEFORE_WORD.search(text))

    def _cut(self, place: int) -> None:
        self._finish(place)
        self.passage = replace(self.passage, events=[], end=None)

    def _leave_aside(self, end_tag: Event) -> None:
        assert end_tag.within
        self.asides.append(self.passage)
        first = self._first_of_asides.pop()
        is_wall = first < 0 or any(passage.has_text() or _has_wall(passage) for passage in self.asides[first:])
        self.passage = self.outer.pop()
        self.passage.events.append(Skipped.of(end_tag.within, end_tag.end, end_tag.name == "stage", is_wall))

    def _new_passage(self, tag: Event) -> Passage:
        if tag.kind is OPEN and tag.name == "s":
            return Passage(sentence=tag, level=len(self.outer), takes_sentences=False, open_sentences=1)
        element = tag if tag.kind is OPEN else tag.within.within if tag.kind is CLOSE and tag.within else tag.within
        is_in_sentence = any(outer.open_sentences or outer.open_words for outer in self.outer)
        is_in_line = bool(element and element.name in HOLDS_WORDS_ONLY)
        return Passage(level=len(self.outer), takes_sentences=not (is_in_sentence or is_in_line))

    def _go_on_with(self, passage: Passage, place: int) -> None:
        if self.outer and (place <= self.limit or self.is_in_word()):
            self.asides.append(self.passage)
        else:
            self._finish(place)
        self.passage = passage

    def _finish(self, place: int) -> None:
        """Hand on all passages before a place. Those that an aside interrupts go on as new ones."""
        self.finished += [*self.outer, *self.asides, self.passage] if self.outer else [self.passage, *self.asides]
        self.outer = [replace(passage, events=[]) for passage in self.outer]
        self._first_of_asides = [-1] * len(self.outer)
        self.asides = []
        self.finished[-1].end = place
        self.limit = place + LONGEST_PASSAGE
        self._tail = ""


def _has_wall(passage: Passage) -> bool:
    return bool(passage.sentence) or any(isinstance(event, Skipped) and event.is_wall for event in passage.events)
