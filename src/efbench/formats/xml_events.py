"""An XML file as events that know their bytes, so that it can be changed in place.

lxml cannot tell where in a file an element stands; expat can. Nothing outside the file is fetched.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from efbench.corpus.limits import LONGEST_WORD
from efbench.formats.sources import Source
from efbench.formats.xml_edits import XmlBytes, starts_character

DEEPEST = 256
_PIECE_BYTES = 1 << 14  # Few enough events for most to be gone before Python looks for garbage.
_NO_ATTRIBUTES: Mapping[str, str] = {}
_ADVICE = {
    expat.errors.XML_ERROR_INVALID_TOKEN: " Look for a bare & or <, or an encoding that its first line does not name."
}
_REFERENCE = re.compile(r"&(?:#(\d{1,7})|#x([\da-fA-F]{1,6})|([^;]*));")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


class Kind(Enum):
    """What an event is. A `REFERENCE` names an entity that is not plain text, and `SKIPPED` is a whole element."""

    OPEN = auto()
    CLOSE = auto()
    TEXT = auto()
    REFERENCE = auto()
    SKIPPED = auto()


OPEN, CLOSE, TEXT, REFERENCE, SKIPPED = Kind


@dataclass(slots=True, eq=False)
class Event:
    """A tag or a stretch of text, which takes up the bytes from `start` to `end`.

    `name` is an element's local name, or the text. `within` is the start tag of the innermost element that is open
    before the event, so for an end tag it is that of its own element. The end of an empty element has no bytes.
    """

    kind: Kind
    name: str
    attributes: Mapping[str, str]
    line: int
    start: int
    within: Event | None
    end: int = -1

    def ancestors(self) -> Iterator[Event]:
        """The start tags of the elements around the event, the innermost first."""
        element = self.within
        while element:
            yield element
            element = element.within


@dataclass(slots=True, eq=False)
class WholeText(Event):
    """Text into which no markup can go: that of an entity, or that of an `element` which must stay as it is."""

    element: Event | None = None


class XmlFile:
    """A file's events. Its bytes are held until someone takes them."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.encoding = "utf-8"
        self._prefix = ""
        self._unread: list[Event] = []
        self._open_element: Event | None = None
        self._depth = 0
        self._held = bytearray()
        self._taken = 0
        self._n_characters_taken = 0
        self._cdata_bounds: list[int] = []
        self._declared_entities: dict[str, str] = {}
        self._entities: dict[str, str | None] = {}
        self._parser = parser = expat.ParserCreate()
        parser.specified_attributes = True
        parser.XmlDeclHandler = self._declare_encoding
        parser.EntityDeclHandler = self._declare_entity
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = self._text
        parser.StartCdataSectionHandler = lambda: self._cdata_bounds.append(self._end_event() + len("<![CDATA["))
        parser.EndCdataSectionHandler = lambda: self._cdata_bounds.append(self._end_event())
        # With this handler set, expat hands entities over instead of expanding them.
        parser.DefaultHandler = self._other

    def __iter__(self) -> Iterator[Event]:
        for piece, last in self._pieces():
            if not (self._held or self._taken) and piece.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                self.encoding = "utf-16"
            self._held += piece
            try:
                self._parser.Parse(piece, last)
            except expat.ExpatError as error:
                cause = expat.ErrorString(error.code)
                raise self.source.error(error.lineno, f"malformed XML ({cause}).{_ADVICE.get(cause, '')}") from error
            except (LookupError, ValueError) as error:
                raise self.source.error(self._parser.CurrentLineNumber, f"malformed XML ({error}).") from error
            # An event ends where the next one starts.
            n_complete = len(self._unread) if last else len(self._unread) - 1
            yield from self._unread[:n_complete]
            del self._unread[:n_complete]

    @property
    def is_utf8(self) -> bool:
        """If not, expat reads the file only if it has a byte for each character, or is UTF-16."""
        return self.encoding == "utf-8"

    def take(self, end: int | None = None) -> XmlBytes:
        """The bytes from where the last call ended."""
        start = self._taken
        data = bytes(self._held[: None if end is None else end - start])
        del self._held[: len(data)]
        self._taken += len(data)
        cdata_bounds = tuple(self._cdata_bounds)
        n_passed = sum(bound < self._taken for bound in cdata_bounds)
        del self._cdata_bounds[: n_passed - n_passed % 2]
        n_before = self._n_characters_taken
        self._n_characters_taken += int(starts_character(data).sum())
        return XmlBytes(self.source.name, data, start, n_before, self.encoding, self._prefix, cdata_bounds)

    def _pieces(self) -> Iterator[tuple[bytes, bool]]:
        """expat reads an unfinished comment or tag again with each piece, so the pieces grow with a long one."""
        waiting = bytearray()
        for piece, last in self.source.pieces(_PIECE_BYTES):
            waiting += piece
            n_unfinished = self._taken + len(self._held) - (self._unread[-1].start if self._unread else 0)
            if last or n_unfinished <= 2 * max(len(waiting), _PIECE_BYTES):
                yield bytes(waiting), last
                waiting.clear()

    def _end_event(self) -> int:
        place = self._parser.CurrentByteIndex
        if self._unread and self._unread[-1].end < 0:
            self._unread[-1].end = place
        return place

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        prefix, colon, local = name.rpartition(":")
        if not self._depth:
            self._prefix = prefix + colon
        self._depth += 1
        if self._depth > DEEPEST:
            raise ValueError(f"elements lie more than {DEEPEST} deep")
        line = self._parser.CurrentLineNumber
        self._open_element = Event(OPEN, local, attributes, line, self._end_event(), self._open_element)
        self._unread.append(self._open_element)

    def _close(self, _name: str) -> None:
        element = self._open_element
        assert element
        self._depth -= 1
        self._open_element = element.within
        self._unread.append(Event(CLOSE, element.name, _NO_ATTRIBUTES, element.line, self._end_event(), element))

    def _text(self, text: str, kind: Kind = TEXT, event: type[Event] = Event) -> None:
        line = self._parser.CurrentLineNumber
        self._unread.append(event(kind, text, _NO_ATTRIBUTES, line, self._end_event(), self._open_element))

    def _other(self, markup: str) -> None:
        if not (self._depth and markup.startswith("&")):
            self._end_event()
        elif (text := self._entity(markup[1:-1])) is None:
            self._text(markup, REFERENCE)
        else:
            self._text(text, TEXT, WholeText)

    def _declare_encoding(self, _version: str, encoding: str | None, _standalone: int) -> None:
        self.encoding = codecs.lookup(encoding).name if encoding else self.encoding

    def _declare_entity(self, name: str, is_parameter: bool, value: str | None, *_where: str | None) -> None:
        if is_parameter:
            return
        if value is None or "<" in value:
            self._entities[name] = None
        else:
            self._declared_entities[name] = value

    def _entity(self, name: str, depth: int = 0) -> str | None:
        """An entity's text. None if it holds markup, lies in another file, refers to itself or is too long."""
        if name not in self._entities:
            self._entities[name] = None
            if name not in self._declared_entities:
                # It is declared in a DTD, which we do not fetch. Those take their characters from the ISO sets.
                self._entities[name] = html5.get(f"{name};")
            elif depth < DEEPEST:
                self._entities[name] = self._expanded(self._declared_entities[name], depth)
        return self._entities[name]

    def _expanded(self, value: str, depth: int) -> str | None:
        text = ""
        done = 0
        for reference in _REFERENCE.finditer(value):
            decimal, hexadecimal, name = reference.groups()
            if name is None:
                inner: str | None = chr(int(decimal) if decimal else int(hexadecimal, 16))
            else:
                inner = self._entity(name, depth + 1)
            if inner is None or len(text) > LONGEST_WORD:
                return None
            text += value[done : reference.start()] + inner
            done = reference.end()
        text += value[done:]
        return text if len(text) <= LONGEST_WORD else None


def content(element: Event, events: Iterator[Event]) -> tuple[list[Event], Event]:
    """After an element's start tag: the events within it, and its end tag."""
    inner: list[Event] = []
    for event in events:
        if event.kind is CLOSE and event.within is element:
            return inner, event
        inner.append(event)
    end = (inner[-1] if inner else element).end  # The events were cut off.
    return inner, Event(CLOSE, element.name, _NO_ATTRIBUTES, element.line, end, element, end)


def through_end(element: Event, events: Iterator[Event]) -> Iterator[Event]:
    """As `content`, but one by one, and with the end tag as the last of them."""
    for event in events:
        yield event
        if event.kind is CLOSE and event.within is element:
            return


def children(inner: list[Event]) -> Iterator[tuple[Event, list[Event], Event]]:
    """The elements directly among these events: each one's start tag, content and end tag."""
    events = iter(inner)
    return ((event, *content(event, events)) for event in events if event.kind is OPEN)


def tree(element: Event, inner: Iterable[Event]) -> Element:
    """A small element as a tree without namespaces, to look things up in."""
    builder = TreeBuilder()
    root = builder.start(element.name, dict(element.attributes))
    for event in inner:
        if event.kind is OPEN:
            builder.start(event.name, dict(event.attributes))
        elif event.kind is CLOSE:
            builder.end(event.name)
        else:
            builder.data(event.name)
    builder.end(element.name)
    return root


def text_of(events: Iterable[Event]) -> str:
    """The text among these events, tidied."""
    return tidied("".join(event.name for event in events if event.kind in (TEXT, REFERENCE)))


def tidied(text: str) -> str:
    """Without the white space that only lays XML out. A no-break space within a word stays."""
    return text if text.isalnum() else _WHITE_SPACE.sub(" ", text).strip()


def id_of(element: Event) -> str | None:
    """An element's id, under any of the names that formats have for that."""
    attributes = element.attributes
    return attributes.get("xml:id") or attributes.get("id") or attributes.get("ID")
