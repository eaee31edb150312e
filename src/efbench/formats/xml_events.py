"""An XML file as events that know their bytes, so that it can be changed in place.

Entities are not expanded, and nothing is fetched. lxml cannot tell where in a file an element stands; expat can.
"""

import codecs
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from xml.parsers import expat

from efbench.errors import require
from efbench.formats.sources import Source

DEEPEST = 256


class Kind(Enum):
    OPEN = auto()
    CLOSE = auto()
    TEXT = auto()


@dataclass(slots=True)
class Event:
    """`name` is an element's local name, or the text. The end of an empty element has no bytes of its own."""

    kind: Kind
    name: str
    attributes: Mapping[str, str]
    line: int
    start: int
    end: int = -1


class XmlFile:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.encoding = "utf-8"
        self.prefix = ""
        self.has_cdata = False
        self._unread: list[Event] = []
        self._held = bytearray()
        self._taken = 0
        self._depth = 0
        self._parser = parser = expat.ParserCreate()
        parser.XmlDeclHandler = self._declared
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = self._text
        parser.StartCdataSectionHandler = self._cdata
        # With this handler set, expat hands entities over instead of expanding them.
        parser.DefaultHandler = self._other

    def __iter__(self) -> Iterator[Event]:
        for piece, last in self.source.pieces(1 << 18):
            self._held += piece
            try:
                self._parser.Parse(piece, last)
            except expat.ExpatError as error:
                raise self.source.error(error.lineno, f"malformed XML ({expat.ErrorString(error.code)}).") from error
            except (LookupError, ValueError) as error:
                raise self.source.error(self._parser.CurrentLineNumber, f"malformed XML ({error}).") from error
            # An event ends where the next one starts.
            n_complete = len(self._unread) if last else len(self._unread) - 1
            yield from self._unread[:n_complete]
            del self._unread[:n_complete]

    def take(self, end: int | None = None) -> tuple[int, bytes]:
        """The bytes from where the last call ended, and where in the file they start."""
        start = self._taken
        data = bytes(self._held[: None if end is None else end - start])
        del self._held[: len(data)]
        self._taken += len(data)
        if not start and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self.encoding = "utf-16"
        return start, data

    def encode(self, text: str) -> bytes:
        advice = "Save it as UTF-8, or choose another --output-format."
        require("<".encode(self.encoding) == b"<", f"{self.source.name} is {self.encoding}. {advice}")
        return text.encode(self.encoding, "xmlcharrefreplace")

    def _add(self, kind: Kind, name: str, attributes: Mapping[str, str]) -> None:
        start = self._end_event()
        self._unread.append(Event(kind, name, attributes, self._parser.CurrentLineNumber, start))

    def _end_event(self) -> int:
        place = self._parser.CurrentByteIndex
        if self._unread and self._unread[-1].end < 0:
            self._unread[-1].end = place
        return place

    def _declared(self, _version: str, encoding: str | None, _standalone: int) -> None:
        self.encoding = encoding or self.encoding

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        prefix, colon, local = name.rpartition(":")
        if not self._depth:
            self.prefix = prefix + colon
        self._depth += 1
        if self._depth > DEEPEST:
            raise ValueError(f"elements lie more than {DEEPEST} deep")
        self._add(Kind.OPEN, local, attributes)

    def _close(self, name: str) -> None:
        self._depth -= 1
        self._add(Kind.CLOSE, name.rpartition(":")[2], {})

    def _text(self, text: str) -> None:
        self._add(Kind.TEXT, text, {})

    def _cdata(self) -> None:
        self._end_event()
        self.has_cdata = True

    def _other(self, text: str) -> None:
        if self._depth and text.startswith("&"):
            self._text(text)
        else:
            self._end_event()


def content(events: Iterator[Event]) -> list[Event]:
    """After an element's start: the events within it. Its end is used up too."""
    inner = []
    depth = 1
    for event in events:
        depth += (event.kind is Kind.OPEN) - (event.kind is Kind.CLOSE)
        if not depth:
            break
        inner.append(event)
    return inner


def children(inner: list[Event]) -> Iterator[tuple[Event, list[Event]]]:
    """The elements directly among these events, each with its content."""
    events = iter(inner)
    return ((event, content(events)) for event in events if event.kind is Kind.OPEN)
