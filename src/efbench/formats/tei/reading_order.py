"""A TEI text as one reads it: one reading of each choice, notes after their sentence, and no headers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from efbench.formats.xml_events import Event, Kind, children, content

BLOCK_BYTES = 1 << 22

_NO_TEXT = {"teiHeader", "facsimile", "standOff", "fw", "del", "figDesc", "desc", "formula", "linkGrp", "rdgGrp", "rdg"}
_ASIDES = {"note", "figure"}
# The spelling of the source, but for the misprints that its editor has corrected.
_PREFERRED = ("corr", "orig", "abbr", "am")
_DOCUMENTS = {"TEI", "TEI.2", "bncDoc", "doc"}
_UNBROKEN = {"s", "w", "tok"}
_BLOCKS = {
    *_DOCUMENTS,
    *("text", "front", "body", "back", "group", "div", "div1", "div2", "div3", "div4", "head", "p", "ab", "u"),
    *("lg", "l", "sp", "speaker", "stage", "list", "item", "label", "table", "row", "cell", "castItem", "entry"),
    *("opener", "closer", "dateline", "byline", "salute", "signed", "trailer", "epigraph", "argument", "postscript"),
    *("titlePage", "titlePart", "docAuthor", "docImprint", "docDate", "listBibl", "addrLine"),
}


@dataclass
class Unit:
    """Events that no sentence reaches beyond: those of one `sentence` element, or of a stretch between blocks.

    A document of this name starts with it. If it has an `end`, all bytes before that belong to units given so far.
    """

    events: list[Event] = field(default_factory=list)
    sentence: Event | None = None
    document: str | None = None
    end: int | None = None
    depth: int = 0


def one_reading(events: Iterator[Event]) -> Iterator[Event]:
    for event in events:
        if event.kind is Kind.OPEN and event.name in _NO_TEXT:
            content(events)
        elif event.kind is Kind.OPEN and event.name == "choice":
            readings = list(children(content(events)))
            _, chosen = min(readings, key=_rank, default=(None, []))
            yield from one_reading(iter(chosen))
        else:
            yield event


def _rank(reading: tuple[Event, list[Event]]) -> tuple[bool, bool]:
    element, inner = reading
    has_words = any(event.kind is Kind.OPEN and event.name in ("w", "pc", "tok") for event in inner)
    return not has_words, element.name not in _PREFERRED


def units(events: Iterator[Event]) -> Iterator[Unit]:
    open_units = [Unit()]  # The text's own, then that of each note that we are in.
    asides: list[Unit] = []
    for event in one_reading(events):
        unit = open_units[-1]
        if event.kind is Kind.TEXT:
            unit.events.append(event)
        elif event.name in _ASIDES:
            open_units.append(Unit()) if event.kind is Kind.OPEN else asides.append(open_units.pop())
        elif not _parts_units(unit, event):
            unit.events.append(event)
        else:
            open_units[-1] = _unit_after(event)
            if len(open_units) > 1:
                asides.append(unit)
                continue
            finished = [unit, *asides]
            asides.clear()
            finished[-1].end = event.start
            yield from finished
    yield from [*open_units, *asides]


def _parts_units(unit: Unit, event: Event) -> bool:
    """Keeps count of the sentences and words that are open, within which nothing does."""
    was_inside = bool(unit.depth)
    if event.name in _UNBROKEN:
        unit.depth += 1 if event.kind is Kind.OPEN else -1
    if event.name == "s":
        return not (was_inside and unit.depth)
    return event.name in _BLOCKS and not was_inside


def _unit_after(event: Event) -> Unit:
    if event.kind is Kind.OPEN and event.name == "s":
        return Unit(sentence=event, depth=1)
    if event.kind is Kind.OPEN and event.name in _DOCUMENTS:
        return Unit(document=id_of(event) or "")
    return Unit()


def id_of(event: Event) -> str | None:
    return event.attributes.get("xml:id") or event.attributes.get("id")
