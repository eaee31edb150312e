"""TEI with running text, into which `<s>`, `<w>` and `<pc>` are written."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Segmented
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.formats.cells import UNTAGGED
from efbench.formats.edits import placed, refuse_scores
from efbench.formats.options import ReadOptions
from efbench.formats.raw import segment, segmented_block
from efbench.formats.sources import Source
from efbench.formats.tei.nesting import Markup
from efbench.formats.tei.reading_order import BLOCK_BYTES, Unit, units
from efbench.formats.tei.tokenised import BREAKS, attribute
from efbench.formats.xml_events import Event, Kind, XmlFile

_UNBROKEN = "\0"  # Stands for a line break within a word.
# What a reader does not see: such a break with its hyphen, and line breaks that would look like a paragraph's end.
_UNSEEN = re.compile(r"[-¬⸗\xad]?\s*\0[\s\0]*|(?<=\n)\s+")


class _Characters(NamedTuple):
    """A text, and for each of its characters the bytes, the line and the unit that it comes from."""

    text: str
    starts: Ints
    ends: Ints
    lines: Ints
    units: Ints


def read_untokenised(source: Source, options: ReadOptions) -> Iterator[Block]:
    file = XmlFile(source)
    tags: list[Event] = []

    def noting_tags() -> Iterator[Event]:
        for event in file:
            if event.kind is not Kind.TEXT:
                tags.append(event)
            yield event

    held: list[Unit] = []
    start = 0
    for unit in units(noting_tags()):
        held.append(unit)
        if unit.end and unit.end - start > BLOCK_BYTES // 4:
            yield _block(file, options, held, Markup(tags), unit.end)
            held = []
            del tags[:-1]
            start = unit.end
    yield _block(file, options, held, Markup(tags), None)


def _characters(file: XmlFile, held: list[Unit]) -> _Characters:
    pieces = []
    rows = []
    for number, unit in enumerate(held):
        for event in unit.events:
            if event.kind is Kind.TEXT:
                pieces.append(event.name)
            elif event.kind is Kind.OPEN and event.name in BREAKS:
                pieces.append(_UNBROKEN if event.attributes.get("break") == "no" else "\n")
            else:
                continue
            rows.append((event.start, event.end, event.line, number))
        pieces.append("\f")
        rows.append((0, 0, 0, number))
    text = "".join(pieces)
    lengths = np.fromiter(map(len, pieces), np.int64)
    piece_starts, piece_ends, lines, numbers = np.repeat(np.array(rows, np.int64), lengths, axis=0).T

    # A reference such as `&amp;` is one piece, which its last character ends. Other pieces are spelt as they read.
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    is_utf8 = file.encoding.lower().replace("-", "") == "utf8"
    sizes = 1 + np.searchsorted([0x80, 0x800, 0x10000], codes, side="right") * is_utf8
    before = offsets_of(sizes)
    firsts = offsets_of(lengths)
    starts = piece_starts + before[:-1] - np.repeat(before[firsts[:-1]], lengths)
    ends = starts + sizes
    ends[firsts[1:] - 1] = piece_ends[firsts[1:] - 1]

    seen = np.ones(len(text), bool)
    for unseen in _UNSEEN.finditer(text.replace("\f", "|")):
        seen[unseen.start() : unseen.end()] = False
    # Each unit ends with a blank line.
    kept = np.repeat(np.arange(len(text)), seen * (1 + (codes == ord("\f"))))
    text = codes[kept].tobytes().decode("utf-32-le").replace("\f", "\n")
    return _Characters(text, starts[kept], ends[kept], lines[kept], numbers[kept])


def _block(file: XmlFile, options: ReadOptions, held: list[Unit], markup: Markup, end: int | None) -> Block:
    characters = _characters(file, held)
    segmented = segment(file.source, options, characters.text)
    # Where the file has `<s>` already, that is the sentence.
    firsts = segmented.surface.sentence_offsets(segmented.text)[:-1]
    unit_of = characters.units[segmented.starts[firsts]]
    is_given = np.array([unit.sentence is not None for unit in held])[unit_of]
    kept = ~is_given | (np.diff(unit_of, prepend=-1) > 0)
    text = Text(segmented.text.words, segmented.text.offsets[np.append(kept, True)])
    segmented = segmented._replace(text=text)

    names = Labels.of(unit.document for unit in held)
    places = np.searchsorted(unit_of[kept], np.flatnonzero(names.present()))
    documents = placed(names.take(np.flatnonzero(names.present())), places, text.n_sentences + 1)
    return segmented_block(
        file.source,
        segmented,
        characters.lines[segmented.starts],
        documents=documents.take(np.arange(text.n_sentences)),
        format="tei",
        original=_Original(file, *file.take(end), markup, characters, segmented, is_given[kept]),
    )


@dataclass(frozen=True, eq=False)
class _Original:
    """`data` starts at `offset` in the file. A sentence that `is_given` has its `<s>` already."""

    file: XmlFile
    offset: int
    data: bytes
    markup: Markup
    characters: _Characters
    segmented: Segmented
    is_given: Bools

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        refuse_scores("TEI", scores)
        advice = "Choose another --output-format."
        require(not self.file.has_cdata, f"{self.file.source.name} has CDATA, which cannot hold markup. {advice}")
        pieces = []
        done = 0
        for place, _, text in sorted(self._insertions(values), key=lambda insertion: insertion[:2]):
            pieces += [self.data[done : place - self.offset], self.file.encode(text)]
            done = place - self.offset
        return b"".join([*pieces, self.data[done:]])

    def _insertions(self, values: Mapping[str, Labels]) -> Iterator[tuple[int, int, str]]:
        """Each with its place, and its turn among those at that place."""
        text, surface = self.segmented.text, self.segmented.surface
        bounds = surface.sentence_offsets(text)
        for sentence in np.flatnonzero(~self.is_given):
            yield from self._element("s", bounds[sentence], bounds[sentence + 1] - 1, "", "")
        columns = [labels.mapped(_attribute_of(name)).filled("").strings() for name, labels in values.items()]
        words = text.words.strings()
        attributes = ["".join(filter(None, row[1:])) for row in zip(words, *columns, strict=True)]
        for token, form in enumerate(surface.forms.strings()):
            first, end = surface.offsets[token : token + 2]
            if end - first > 1:
                parts = (f"{attribute('norm', words[word] or '')}{attributes[word]}" for word in range(first, end))
                yield from self._element("w", token, token, "", "".join(f"<{self.file.prefix}w{p}/>" for p in parts))
            else:
                name = "w" if any(map(str.isalnum, form or "")) else "pc"
                yield from self._element(name, token, token, attributes[first], "")

    def _element(self, name: str, first: int, last: int, attributes: str, inner: str) -> Iterator[tuple[int, int, str]]:
        """Around these tokens. Where other markup is in the way, it comes in parts, as TEI provides."""
        characters = slice(self.segmented.starts[first], self.segmented.ends[last])
        stretches = self.markup.stretches(
            self.characters.text[characters], self.characters.starts[characters], self.characters.ends[characters]
        )
        parts = [""] if len(stretches) == 1 else [attribute("part", p) for p in f"I{'M' * (len(stretches) - 2)}F"]
        outer = name == "s"
        for (start, end), part in zip(stretches, parts, strict=True):
            yield start, 2 if outer else 3, f"<{self.file.prefix}{name}{attributes}{part}>"
            yield end, 1 if outer else 0, f"{inner}</{self.file.prefix}{name}>"
            attributes = inner = ""


def _attribute_of(name: str) -> Callable[[str], str]:
    return lambda value: "" if value == UNTAGGED else attribute(name, value)
