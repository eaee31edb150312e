"""The TEI header: what it says of a document, and where it takes the record of a model."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from efbench import __version__
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import AUTHOR, DATE, FILE, TITLE
from efbench.formats.edits import Edits
from efbench.formats.fresh import GENERATOR
from efbench.formats.scanner import Spans
from efbench.formats.xml_edits import XmlBytes, attribute, escaped
from efbench.formats.xml_events import CLOSE, Event, text_of, tidied

# The first that has a year counts: the date of writing, of the printed source, or of the digital edition.
_DATES = (
    "profileDesc/creation//date",
    "profileDesc/creation//origDate",
    "fileDesc/sourceDesc//origDate",
    "fileDesc/sourceDesc//bibl[@type='firstEdition']//date",
    "fileDesc/sourceDesc//date[@type='publication']",
    "fileDesc/sourceDesc//date",
    "fileDesc/publicationStmt/date",
)
_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore")
_YEAR = re.compile(r"\d{4}")
_FURTHER_ATTRIBUTE = "attribute"  # The type of the notes that hold attributes for which TEI has no element.


def described_by(header: Element) -> dict[str, str]:
    """A document's title, author and date, and the further attributes that `header_for` wrote."""
    titles = header.findall("fileDesc/titleStmt/title[@type='main']") or header.findall("fileDesc/titleStmt/title")
    authors = header.findall("fileDesc/titleStmt/author") or header.findall("fileDesc/sourceDesc//author")[:1]
    found = {
        TITLE: _text(titles[0]) if titles else "",
        AUTHOR: "; ".join(filter(None, map(_name, authors))),
        DATE: _date(header),
    }
    for record in header.iterfind("encodingDesc/appInfo/application[@ident='efbench']/p"):
        found[GENERATOR] = _text(record)
    for note in header.iterfind(f"fileDesc/sourceDesc/bibl/note[@type='{_FURTHER_ATTRIBUTE}'][@n]"):
        found[note.attrib["n"]] = _text(note)
    return {name: value for name, value in found.items() if value}


def _text(element: Element) -> str:
    return tidied("".join(element.itertext()))


def _name(author: Element) -> str:
    """The first of an author's names, without the numbers that catalogues have for them."""
    name = author.find("persName")
    if name is None:
        name = author
    parts = [name.text or ""]
    previous = None
    for part in name:
        is_inverted = part.tag == "forename" and previous == "surname" and not parts[-1].strip()
        if is_inverted:
            parts[-1] = ","
        parts += [f" {_text(part)}" if part.tag not in ("idno", "note") else "", part.tail or ""]
        previous = part.tag
    return tidied("".join(parts))


def _date(header: Element) -> str:
    dates = [
        next((date.attrib[name] for name in _DATE_ATTRIBUTES if name in date.attrib), None) or _text(date)
        for path in _DATES
        for date in header.iterfind(path)
    ]
    return next(filter(_YEAR.search, dates), next(filter(None, dates), ""))


def header_for(name: str, attributes: Mapping[str, str], model: str | None = None) -> str:
    """The least header that TEI allows, with a document's attributes. Its name stands in for a title."""

    def element(tag: str, key: str) -> str:
        return f"<{tag}>{escaped(attributes[key])}</{tag}>" if key in attributes else ""

    further = {key: value for key, value in attributes.items() if key not in (TITLE, AUTHOR, DATE, FILE, GENERATOR)}
    model = model or attributes.get(GENERATOR)
    notes = "".join(
        f'<note type="{_FURTHER_ATTRIBUTE}"{attribute("n", key)}>{escaped(value)}</note>'
        for key, value in further.items()
    )
    file = f'<idno type="file">{escaped(attributes[FILE])}</idno>' if FILE in attributes else ""
    lines = [
        "<teiHeader>",
        "<fileDesc>",
        f"<titleStmt><title>{escaped(attributes.get(TITLE, name))}</title>{element('author', AUTHOR)}</titleStmt>",
        "<publicationStmt><p/></publicationStmt>",
        f"<sourceDesc><bibl>{element('date', DATE)}{file}{notes}</bibl></sourceDesc>",
        "</fileDesc>",
        *([_in("encodingDesc", _record(model))] if model else []),
        "</teiHeader>\n",
    ]
    return "\n".join(lines)


def _record(model: str, prefix: str = "") -> str:
    release = ".".join(re.findall(r"\d+", __version__)[:3])
    content = _in("label", "efbench", prefix) + _in("p", escaped(model), prefix)
    application = f'<{prefix}application ident="efbench" version="{release}">{content}</{prefix}application>'
    return _in("appInfo", application, prefix)


def _in(tag: str, content: str, prefix: str = "") -> str:
    return f"<{prefix}{tag}>{content}</{prefix}{tag}>"


@dataclass(frozen=True)
class RecordPlace:
    """Where a header takes the record of a model. `text` is the header's, which may have that record already.

    The place is at the end of `<encodingDesc>`. In a header without one, it is for a new one after `<fileDesc>`.
    """

    place: int
    end_tag: Event
    text: str

    @classmethod
    def of(cls, header: Event, inner: Iterable[Event], end_tag: Event) -> RecordPlace:
        """From a header's events."""
        events = list(inner)
        ends = {e.name: e for e in events if e.kind is CLOSE and e.within and e.within.within is header}
        found = ends.get("encodingDesc") or ends.get("fileDesc") or end_tag
        return cls(found.end if found.name == "fileDesc" else found.start, found, text_of(events))

    def edits(self, xml: XmlBytes, model: str | None) -> list[Edits]:
        """Nothing, unless the place lies in these bytes and the model is new to the header."""
        if not model or tidied(model) in self.text or not xml.offset < self.place <= xml.offset + len(xml.data):
            return []
        name = self.end_tag.name
        record = _record(model, xml.prefix)
        if name != "encodingDesc":
            record = _in("encodingDesc", record, xml.prefix)
        start = self.place
        if name != "fileDesc" and self.end_tag.start == self.end_tag.end:  # An empty element has to be opened.
            start -= len("/>")
            record = f">{record}</{xml.prefix}{name}>"
        return [Edits(Spans(np.array([start]), np.array([self.place])), Labels.of([record]))]
