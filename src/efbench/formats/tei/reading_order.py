"""A TEI text as one reads it: one side of each choice, and nothing that is not the text's own."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from efbench.errors import option
from efbench.formats.tei.attributes import has_annotation
from efbench.formats.tei.header import RecordPlace, described_by
from efbench.formats.tei.selection import (
    EDITION,
    NOTABLE,
    TAGGED,
    TOKENS,
    TRANSLATION,
    UNREAD,
    Selection,
    language_in,
    language_of,
    type_of,
)
from efbench.formats.tei.structure import BLOCKS, DOCUMENTS, MILESTONES, NESTING, Structure
from efbench.formats.xml_events import (
    CLOSE,
    OPEN,
    SKIPPED,
    TEXT,
    Event,
    children,
    content,
    text_of,
    through_end,
    tree,
)

log = logging.getLogger(__name__)

_JUDGED_EVENTS = 200
_NO_TEXT = frozenset(["facsimile", "standOff", "linkGrp", "fs", "fsdDecl"])
# White space between the children of these only lays the file out.
_ALTERNATIVES = frozenset(["choice", "app", "rdgGrp", "subst", "ruby"])
_WHOLE_TEXTS = frozenset(["teiCorpus", "text", "group", "body"])
_HEARD = NESTING | MILESTONES
_LOOKED_AT = NOTABLE | _NO_TEXT | _HEARD | {"teiHeader", "choice", "app"}
_TELLING_ATTRIBUTES = frozenset(["type", "xml:lang", "lang", "xmlns"])
_ALSO_INVISIBLE = frozenset(["desc", "wit", "witDetail", "note"])


@dataclass(slots=True, eq=False)
class Skipped(Event):
    """An element that is not read with the text around it. If it `is_gap`, it parts the words on its two sides.

    No new element may hold it if it `is_wall`, since it has or will get sentences of its own.
    """

    is_gap: bool = False
    is_wall: bool = False

    @classmethod
    def of(cls, element: Event, end: int, is_gap: bool = False, is_wall: bool = False) -> Skipped:
        """For the element with this start tag."""
        return cls(SKIPPED, element.name, {}, element.line, element.start, element.within, end, is_gap, is_wall)


class Reading:
    """One pass through a file, which notes its structure and counts what it leaves alone.

    The events at the file's `start` show in advance whether it has an edition, beside which all else is the editor's.
    """

    def __init__(self, selection: Selection, start: Iterable[Event]) -> None:
        self.selection = selection
        self.structure = Structure()
        self.record_place: RecordPlace | None = None
        self._left: Counter[str] = Counter()
        self._unread_sides: Counter[str] = Counter()
        self._other_texts: Counter[str] = Counter()
        self._editions = {event.within for event in start if event.name == "div" and type_of(event) == EDITION}
        self._has_text = False
        self._language_in_header: str | None = None

    def events(self, events: Iterator[Event]) -> Iterator[Event]:
        """The events that are read, in the file's order, with a `Skipped` for each element that is not."""
        has_exclusions = bool(self.selection.excluded)
        for event in events:
            kind = event.kind
            if kind is TEXT:
                if not event.name.isspace():
                    self._has_text = True
                elif event.within and event.within.name in _ALTERNATIVES:
                    continue
                yield event
            elif kind is CLOSE:
                if event.name in NESTING:
                    self.structure.leave(event)
                yield event
            elif kind is not OPEN:
                yield self._reference(event)
            elif event.name in _LOOKED_AT or has_exclusions or not _TELLING_ATTRIBUTES.isdisjoint(event.attributes):
                yield from self._element(event, events)
            else:
                yield event

    def main_other_text(self) -> str | None:
        """The longest of the translations and the languages that were left alone, unless there is an edition."""
        return None if self._editions else max(self._other_texts, key=self._other_texts.__getitem__, default=None)

    def report(self, name: str) -> None:
        """Warn of what was left alone."""
        if self._left:
            can_be_read = any(part[0] not in "<&" for part in self._left)
            advice = f". In tag and convert, {option('tei_parts')} chooses what is read" if can_be_read else ""
            log.warning("%s: left alone: %s%s", name, _counted(self._left), advice)
        if self._unread_sides:
            advice = f"In tag and convert, {option('tei_choice')} chooses the side"
            log.warning("%s: of each <choice>, left alone: %s. %s", name, _counted(self._unread_sides), advice)

    def _element(self, element: Event, events: Iterator[Event]) -> Iterable[Event]:
        name = element.name
        if name == "teiHeader":
            return [self._header(element, events)]
        if name in _NO_TEXT:
            return [self._skip(element, events)[0]]
        if name == "div" and type_of(element) == EDITION:
            self._editions.add(element.within)
        language = self._other_language(element)
        part = self.selection.left_alone(element, language, self._editions)
        if not part:
            return self._entered(element, events)
        if self._may_be_read_after_all(element, part):
            rest = through_end(element, events)
            start = list(islice(rest, _JUDGED_EVENTS))
            events = chain(start, rest)
            if _is_in_word(element) or any(map(_is_tagged_word, [element, *start])):
                return chain(self._entered(element, events), self.events(events))
        skipped, n_characters = self._skip(element, events)
        skipped.is_gap = name not in UNREAD and name not in _ALSO_INVISIBLE
        if n_characters:
            self._left[f"language {part}" if part == language else part] += 1
            if part in (language, TRANSLATION):
                self._other_texts[part] += n_characters
        return [skipped]

    def _may_be_read_after_all(self, element: Event, part: str) -> bool:
        """A phrase within a word, or one whose words have tags, belongs to its sentence. Other parts do on request."""
        if part.startswith("<") or part in self.selection.excluded or element.name in UNREAD:
            return False
        if element.within and element.within.name == "app":
            return False
        return TAGGED in self.selection.included or (element.name not in NESTING and element.name != "s")

    def _entered(self, element: Event, events: Iterator[Event]) -> Iterable[Event]:
        if element.name == "choice":
            return self._choice(element, events)
        if element.name == "app":
            inner, end_tag = content(element, events)
            _choose_lemma(element, inner)
            return chain([element], self.events(iter([*inner, end_tag])))
        if element.name in MILESTONES:
            self.structure.pass_milestone(element)
        elif element.name in NESTING:
            self.structure.enter(element)
        if element.name in DOCUMENTS:
            self._has_text = False
        elif element.name == "speaker":
            inner, end_tag = content(element, events)
            self.structure.name_speaker(text_of(inner))
            return chain([element], self.events(iter([*inner, end_tag])))
        return [element]

    def _other_language(self, element: Event) -> str | None:
        """An element's language, if that differs from the one around it. A whole text sets its own."""
        language = language_of(element)
        if not language or element.name in DOCUMENTS or type_of(element) == EDITION or not element.within:
            return None
        if element.name in _WHOLE_TEXTS and not (self._has_text and element.name == "text"):
            return None
        around = next(filter(None, map(language_of, element.ancestors())), self._language_in_header)
        return None if language == around else language

    def _choice(self, element: Event, events: Iterator[Event]) -> Iterator[Event]:
        inner, end_tag = content(element, events)
        sides = list(children(inner))
        ranks = [self.selection.rank(side, any(map(_is_word, own))) for side, own, _ in sides]
        yield element
        for number, (side, own, own_end_tag) in enumerate(sides):
            if number == ranks.index(min(ranks)):
                yield from self.events(iter([side, *own, own_end_tag]))
            else:
                skipped, n_characters = self._skip(side, iter([*own, own_end_tag]))
                self._unread_sides.update([side.name] if n_characters else [])
                yield skipped
        yield end_tag

    def _header(self, element: Event, events: Iterator[Event]) -> Event:
        inner, end_tag = content(element, events)
        header = tree(element, inner)
        self.structure.describe_document(described_by(header))
        if (first := header.find("profileDesc/langUsage/language[@ident]")) is not None:
            self._language_in_header = language_in(first.attrib["ident"])
        self.record_place = self.record_place or RecordPlace.of(element, inner, end_tag)
        return Skipped.of(element, end_tag.end)

    def _skip(self, element: Event, events: Iterator[Event]) -> tuple[Skipped, int]:
        """Pass over an element. Also gives the length of its text."""
        skipped = Skipped.of(element, element.end, is_wall=element.name == "s")
        n_characters = 0
        for event in events:
            if event.kind is TEXT:
                n_characters += len(event.name.strip())
            elif event.kind is CLOSE and event.within is element:
                skipped.end = event.end
                break
            elif event.kind is OPEN and event.name == "s":
                skipped.is_wall = True
            elif event.kind is OPEN and event.name == "pb" and element.name != "rdg":
                self.structure.pass_milestone(event)
        return skipped, n_characters

    def _reference(self, reference: Event) -> Event:
        """In a word, a reference stands for itself. Elsewhere it may stand for anything, even for a chapter."""
        if _is_in_word(reference):
            reference.kind = TEXT
            return reference
        self._left[reference.name] += 1
        return Skipped.of(reference, reference.end, is_wall=True)


def _choose_lemma(entry: Event, inner: list[Event]) -> None:
    """In an apparatus entry without `<lem>`, the first reading is the text. The two elements hold the same things."""
    own = [
        event for event in inner if event.kind is OPEN and event.name in ("lem", "rdg") and _entry_of(event) is entry
    ]
    if own and all(event.name == "rdg" for event in own) and not _stands_apart(entry):
        for event in inner:
            if event is own[0] or (event.kind is CLOSE and event.within is own[0]):
                event.name = "lem"


def _entry_of(reading: Event) -> Event | None:
    return next((outer for outer in reading.ancestors() if outer.name == "app"), None)


def _stands_apart(entry: Event) -> bool:
    """Whether the entry points to words that stand in the text already."""
    return not {"from", "loc"}.isdisjoint(entry.attributes)


def _is_word(event: Event) -> bool:
    return event.kind is OPEN and event.name in TOKENS and event.name != "c"


def _is_tagged_word(event: Event) -> bool:
    return _is_word(event) and has_annotation(event.attributes)


def _is_in_word(event: Event) -> bool:
    for outer in event.ancestors():
        if outer.name in TOKENS or outer.name in BLOCKS or outer.name == "note":
            return outer.name in TOKENS
    return False


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.most_common())
