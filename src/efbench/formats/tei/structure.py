"""Where each word of a TEI file stands: its document, page, speech, paragraph and verse line."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import LINE, OUTSIDE_UNIT, PAGE, TITLE, UNITS, UNNAMED_UNIT, Metadata
from efbench.corpus.text import Text
from efbench.formats.edits import placed
from efbench.formats.xml_events import Event, id_of

DOCUMENTS = frozenset(["TEI", "TEI.2", "bncDoc", "doc"])
_DIVISIONS = frozenset(
    [
        *("teiCorpus", "text", "front", "body", "back", "group", "floatingText", "sourceDoc", "surface", "zone"),
        *("div", "div1", "div2", "div3", "div4", "div5", "div6", "div7", "sp", "spGrp", "annotationBlock"),
        *("list", "listBibl", "listApp", "listWit", "listPerson", "listPlace", "listOrg", "listEvent", "castList"),
        *("castGroup", "table", "row", "titlePage", "docTitle", "epigraph", "argument", "postscript"),
        *("prologue", "epilogue", "performance", "set"),
    ]
)
_PARAGRAPHS = frozenset(
    [
        *("p", "ab", "u", "post", "lg", "head", "speaker", "item", "label", "cell", "castItem", "addrLine", "line"),
        *("opener", "closer", "dateline", "byline", "salute", "signed", "trailer", "entry", "entryFree"),
        *("titlePart", "docAuthor", "docImprint", "docDate", "docEdition", "person", "place", "org", "event"),
    ]
)
# No sentence runs into or out of these.
BLOCKS = DOCUMENTS | _DIVISIONS | _PARAGRAPHS
# The sentence around these goes on after them.
ASIDES = frozenset(["note", "figure", "stage", "rdg", "del", "fw", "rt", "metamark"])
NESTING = BLOCKS | ASIDES | {"l"}
MILESTONES = frozenset(["pb", "milestone"])
NO_LINE = "absent"  # TEI's unit for a milestone after which the numbering does not hold.


def name_of(element: Event | None) -> str | None:
    """An element's id, or else its number."""
    return id_of(element) or element.attributes.get("n") if element else None


@dataclass(eq=False)
class _Stretch:
    """One document, page, speech, paragraph or line."""

    name: str
    attributes: Mapping[str, str] = field(default_factory=dict)


class _Place(NamedTuple):
    document: _Stretch | None = None
    page: _Stretch | None = None
    speaker: _Stretch | None = None
    paragraph: _Stretch | None = None
    line: _Stretch | None = None


class Structure:
    """It hears of the elements in `NESTING` and `MILESTONES` in the file's order, and notes where each place starts.

    A verse line without `n` has the number after that of the line before it.
    """

    def __init__(self) -> None:
        self._starts = [0]
        self._places = [_Place()]
        self._outer_places: list[_Place] = []
        self._n_lines = 0
        self._paragraph_name = UNNAMED_UNIT
        self._last_read = _Place()

    def enter(self, element: Event) -> None:
        """At an element's start tag."""
        place = self._places[-1]
        self._outer_places.append(place)
        name = element.name
        if name in DOCUMENTS:
            place = _Place(_Stretch(name_of(element) or ""))
            self._n_lines = 0
        elif name == "l":
            place = place._replace(line=self._line(element))
        elif name in ASIDES:
            place = place._replace(speaker=None, line=None, paragraph=place.paragraph or self._paragraph(element))
        elif name in _PARAGRAPHS:
            place = place._replace(paragraph=self._paragraph(element))
        elif name not in ("teiCorpus", "text", "body"):  # Verse lines may stand in a speech or a division itself.
            place = place._replace(paragraph=_Stretch(UNNAMED_UNIT))
        if name in ("sp", "u", "post"):
            who = element.attributes.get("who", "").split()
            place = place._replace(speaker=_Stretch(" ".join(unquote(one.removeprefix("#")) for one in who)))
        self._move(element.start, place)

    def leave(self, end_tag: Event) -> None:
        """At an element's end tag. The page stays as it is."""
        self._move(end_tag.start, self._outer_places.pop()._replace(page=self._places[-1].page))

    def pass_milestone(self, element: Event) -> None:
        """At a page break, or a milestone that may start a page or a line."""
        unit = PAGE if element.name == "pb" else element.attributes.get("unit")
        if unit == PAGE:
            page = _Stretch(element.attributes.get("n", UNNAMED_UNIT))
            self._move(element.start, self._places[-1]._replace(page=page))
        elif unit in (LINE, NO_LINE):
            self._move(element.start, self._places[-1]._replace(line=self._line(element) if unit == LINE else None))

    def describe_document(self, attributes: Mapping[str, str]) -> None:
        """With what its header says. A title that only repeats the document's id is none."""
        if document := self._places[-1].document:
            document.attributes = {
                key: text for key, text in attributes.items() if (key, text) != (TITLE, document.name)
            }

    def name_speaker(self, label: str) -> None:
        """By the label that the text prints, for a speech without `who`."""
        if (speaker := self._places[-1].speaker) and not speaker.name:
            speaker.name = label.rstrip(".: ")

    def take(self, text: Text, word_starts: Ints, end: int | None) -> Whereabouts:
        """The places of a block's words, which start at these bytes. Places before `end` are then forgotten."""
        numbers = np.searchsorted(self._starts, word_starts, side="right") - 1
        changes = np.flatnonzero(np.diff(numbers, prepend=-1))
        places = [self._last_read, *(self._places[number] for number in numbers[changes].tolist())]
        self._last_read = places[-1]
        n_passed = bisect_right(self._starts, end or 0) - 1
        del self._starts[:n_passed]
        del self._places[:n_passed]
        return Whereabouts(text, changes, places)

    def _move(self, start: int, place: _Place) -> None:
        self._starts.append(start)
        self._places.append(place)

    def _line(self, element: Event) -> _Stretch:
        name = element.attributes.get("n", "")
        if name.isdecimal() and len(name) < 10:
            self._n_lines = int(name)
        elif not name and element.attributes.get("part") not in ("M", "F"):
            self._n_lines += 1
        return _Stretch(name or str(self._n_lines))

    def _paragraph(self, element: Event) -> _Stretch:
        name = name_of(element) or UNNAMED_UNIT
        # Two neighbours of one name would count as one paragraph.
        self._paragraph_name = UNNAMED_UNIT if name == self._paragraph_name else name
        return _Stretch(self._paragraph_name)


@dataclass(frozen=True, eq=False)
class Whereabouts:
    """The places of a block's words: word `changes[k]` moves from `places[k]` to `places[k + 1]`."""

    text: Text
    changes: Ints
    places: list[_Place]

    def documents(self) -> Labels:
        """For each sentence, the id of the document that starts with it."""
        words, documents = self._starts_of("document")
        return self._per_sentence(words, [document.name if document else None for document in documents])

    def metadata(self, word_ids: Labels | None = None) -> Metadata:
        """The documents' attributes and the units that the block has."""
        words, documents = self._starts_of("document")
        described = [document.attributes if document else {} for document in documents]
        names = dict.fromkeys(name for attributes in described for name in attributes)
        attributes = {name: self._per_sentence(words, [own.get(name) for own in described]) for name in names}
        units = {}
        for kind in UNITS:
            words, stretches = self._starts_of(kind)
            if stretches:
                marks = Labels.of(stretch.name if stretch else OUTSIDE_UNIT for stretch in stretches)
                units[kind] = placed(marks, words, self.text.n_tokens)
        return Metadata(documents=attributes, units=units, word_ids=word_ids)

    def _starts_of(self, kind: str) -> tuple[Ints, list[_Stretch | None]]:
        stretches = [getattr(place, kind) for place in self.places]
        moves = [k for k in range(len(self.changes)) if stretches[k] is not stretches[k + 1]]
        return self.changes[moves], [stretches[k + 1] for k in moves]

    def _per_sentence(self, words: Ints, values: list[str | None]) -> Labels:
        sentences = np.searchsorted(self.text.offsets, words, side="right") - 1
        return placed(Labels.of(values), sentences, self.text.n_sentences)
