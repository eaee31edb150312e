"""WebLicht's Text Corpus Format, as the DTA publishes it."""

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import offsets_of
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.formats.blocks import make_block
from efbench.formats.cells import value_of
from efbench.formats.edits import SpanOriginal
from efbench.formats.options import ReadOptions
from efbench.formats.scanner import Spans
from efbench.formats.sources import Source
from efbench.formats.xml_events import Event, Kind, XmlFile, content

# An element counts only within its own layer.
_LAYERS = {"tokens": "token", "sentences": "sentence", "POStags": "tag", "lemmas": "lemma"}


class _Value(NamedTuple):
    """An element's text, and the bytes that it takes up; none if the element is empty."""

    text: str
    line: int
    start: int
    end: int


def read_tcf(source: Source, options: ReadOptions) -> Iterator[Block]:
    """The layers refer to each other by ID, so a file is one block."""
    file = XmlFile(source)
    values: dict[str, dict[str, _Value]] = {"token": {}, "tag": {}, "lemma": {}}
    sentences = []
    for element, inner in _items(iter(file)):
        ids = element.attributes.get("ID" if element.name == "token" else "tokenIDs", "").split()
        if element.name == "sentence":
            sentences.append((element.line, ids))
        else:
            spelt = " ".join("".join(event.name for event in inner if event.kind is Kind.TEXT).split())
            value = _Value(spelt, element.line, element.end, inner[-1].end if inner else element.end)
            values[element.name].update(dict.fromkeys(ids, value))
    tokens = values["token"]
    if tokens and not sentences:
        raise source.error(1, "the text has tokens but no sentences.")
    for line, ids in sentences:
        if missing := [token for token in ids if token not in tokens]:
            raise source.error(line, f"the sentence names a token {missing[0]!r} that does not exist.")

    order = [token for _, ids in sentences for token in ids]
    offsets = np.unique(offsets_of(np.array([len(ids) for _, ids in sentences], np.int64)))
    text = Text(Labels.of(tokens[token].text for token in order), offsets)
    found = {name: [values[kind].get(token) for token in order] for name, kind in [("pos", "tag"), ("lemma", "lemma")]}
    layers = {name: Labels.of(value and value_of(value.text) for value in column) for name, column in found.items()}
    lines = np.array([tokens[token].line for token in order], np.int64)
    original = _Original(file, file.take()[1], found)
    columns = Columns("word", ("pos",), fixed=True)
    yield make_block(source, text, lines, {"word": text.words, **layers}, columns, format="tcf", original=original)


def _items(events: Iterator[Event]) -> Iterator[tuple[Event, list[Event]]]:
    wanted = None
    for event in events:
        if event.kind is not Kind.TEXT and event.name in _LAYERS:
            wanted = _LAYERS[event.name] if event.kind is Kind.OPEN else None
        elif event.kind is Kind.OPEN and event.name == wanted:
            yield event, content(events)


@dataclass(frozen=True, eq=False)
class _Original:
    file: XmlFile
    data: bytes
    found: Mapping[str, list[_Value | None]]

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        name = self.file.source.name
        spans = {}
        for layer in values.keys() & self.found.keys():
            places = np.array([value[2:] if value else (0, 0) for value in self.found[layer]], np.int64).reshape(-1, 2)
            written = places[values[layer].present()]
            has_room = (written[:, 0] < written[:, 1]).all() and len(np.unique(written[:, 0])) == len(written)
            require(has_room, f"In {name}, not every word has a {layer} of its own. Choose another --output-format.")
            spans[layer] = Spans(*places.T)
        self.file.encode("")
        return SpanOriginal(name, self.data, spans, _escape).rewrite(values, scores)


def _escape(value: str) -> str:
    return html.escape(value, quote=False).encode("ascii", "xmlcharrefreplace").decode()
