"""Changing an XML file's own bytes: new markup between them, and new values in the attributes of its words."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from efbench.arrays import Bools, Ints, distinct_rows, offsets_of
from efbench.corpus.labels import Labels
from efbench.errors import InputError, option, require
from efbench.formats.cells import UNTAGGED
from efbench.formats.edits import Edits, apply, constant
from efbench.formats.scanner import Spans

_SPECIAL = re.compile("[&<>\"'\0-\x1f\ufffe\uffff]")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})
_IN_QUOTES = {"": {}, '"': {ord('"'): "&quot;"}, "'": {ord("'"): "&apos;"}}
_QUOTED = rb"""(?:"[^"]*"|'[^']*')"""
_BEFORE_TAG_END = np.frombuffer(b" \t\r\n/", np.uint8)


def escaped(value: str, quote: str = "") -> str:
    """A value as XML's text, or as it stands between these quotation marks."""
    if not _SPECIAL.search(value):
        return value
    if found := _NOT_XML.search(value):
        raise InputError(f"XML cannot hold the character U+{ord(found[0]):04X} of {value!r}. Choose another format.")
    return value.translate(_IN_TEXT).translate(_IN_QUOTES[quote])


def attribute(name: str, value: str) -> str:
    """An attribute, with the space before it."""
    quote = '"'
    return f" {name}={quote}{escaped(value, quote)}{quote}"


def attribute_texts(values: Mapping[str, Labels]) -> list[Labels]:
    """Each attribute as it stands in each word's start tag. `_` is no value, and gives no attribute."""

    def spelt(name: str, value: str) -> str | None:
        return None if value == UNTAGGED else attribute(name, value)

    return [labels.mapped(partial(spelt, name)) for name, labels in values.items()]


def combined(columns: Sequence[Labels], combine: Callable[..., str | None]) -> Labels:
    """`combine` of each row's labels, which is called once for each distinct row."""
    first, inverse = distinct_rows(np.column_stack([labels.ids for labels in columns]))
    distinct = Labels.of(map(combine, *(Labels(labels.ids[first], labels.names).strings() for labels in columns)))
    return Labels(distinct.ids[inverse], distinct.names)


def starts_character(data: bytes) -> Bools:
    """For each byte of UTF-8, whether it is the first of its character."""
    return np.frombuffer(data, np.uint8) >> 6 != 0b10


def insertions(places: Ints, texts: Labels) -> Edits:
    """Edits that put a text at each place."""
    return Edits(Spans(places, places), texts)


@dataclass(frozen=True, eq=False)
class XmlBytes:
    """A stretch of a file that starts at byte `offset`, after `n_characters_before`.

    All places count from the start of the file. `prefix` is that of the root element. `cdata_bounds` has
    where the text of CDATA sections starts and ends, in turn.
    """

    name: str
    data: bytes
    offset: int
    n_characters_before: int
    encoding: str
    prefix: str
    cdata_bounds: tuple[int, ...] = ()

    def edited(self, edits: Sequence[Edits]) -> bytes:
        """The bytes with these edits, in the file's own encoding. Edits at one place keep their order."""
        self.check_encoding()
        if self.cdata_bounds and edits:
            edits = self._outside_cdata(edits)
        shifted = [
            Edits(Spans(spans.starts - self.offset, spans.ends - self.offset), self._encodable(texts))
            for spans, texts in edits
            if texts.present().any()
        ]
        return apply(self.data, shifted)

    def characters_before(self, places: Ints) -> Ints:
        """The same places, counted in characters. The file must not be UTF-16."""
        if self.encoding != "utf-8":
            return places
        return self.n_characters_before + offsets_of(starts_character(self.data))[places - self.offset]

    def check_encoding(self) -> None:
        """Refuse a file whose markup is not spelt in ASCII."""
        advice = f"Save it as UTF-8, or choose another {option('output_format')}."
        require("<".encode(self.encoding) == b"<", f"{self.name} is {self.encoding.upper()}. {advice}")

    def _encodable(self, texts: Labels) -> Labels:
        if self.encoding == "utf-8":
            return texts
        return texts.mapped(lambda text: text.encode("ascii", "xmlcharrefreplace").decode())

    def _outside_cdata(self, edits: Sequence[Edits]) -> list[Edits]:
        """CDATA holds no markup, so a section ends before each edit and starts again after it."""
        places = np.unique(np.concatenate([spans.starts[texts.present()] for spans, texts in edits]))
        bounds = np.array(self.cdata_bounds) + np.arange(len(self.cdata_bounds)) % 2
        is_inside = np.searchsorted(bounds, places, side="right") % 2 == 1
        return [
            insertions(places, constant("]]>", is_inside)),
            *edits,
            insertions(places, constant("<![CDATA[", is_inside)),
        ]


@dataclass(frozen=True, eq=False)
class StartTags:
    """The start tags of a block's words: the bytes that each takes up, and its attributes."""

    spans: Spans
    attributes: Sequence[Mapping[str, str]]

    def values(self, name: str) -> Labels:
        """An attribute as it stands, for each word that has it."""
        return Labels.of([attributes.get(name) for attributes in self.attributes])

    def edits(self, xml: XmlBytes, values: Mapping[str, Labels]) -> list[Edits]:
        """Edits that set these attributes. `_` removes one, and a value that is there already is not written."""
        xml.check_encoding()
        ends = self._ends_of_attributes(xml)
        edits = []
        for name, new in values.items():
            old = self.values(name)
            (added,) = attribute_texts({name: new.where(~old.present())})
            changed = np.flatnonzero(new.present() & old.present() & (old.ids_in(new.names) != new.ids))
            edits += [insertions(ends, added), *self._replacements(xml, name, changed, new.take(changed))]
        return edits

    def _ends_of_attributes(self, xml: XmlBytes) -> Ints:
        data = np.frombuffer(xml.data, np.uint8)
        ends = self.spans.ends - len(">")
        while (is_early := np.isin(data[ends - 1 - xml.offset], _BEFORE_TAG_END)).any():
            ends = ends - is_early
        return ends

    def _replacements(self, xml: XmlBytes, name: str, words: Ints, new: Labels) -> list[Edits]:
        spelt = re.escape(name.encode(xml.encoding))
        pattern = re.compile(rb"<[^\s/>]+(?:\s+[^\s=]+\s*=\s*%s)*?(\s+%s\s*=\s*)%s" % (_QUOTED, spelt, _QUOTED))
        matches = (pattern.match(xml.data, start) for start in (self.spans.starts[words] - xml.offset).tolist())
        places = np.array([(*found.span(1), found.end()) for found in matches if found], np.int64).reshape(-1, 3)
        is_single = np.frombuffer(xml.data, np.uint8)[places[:, 1]] == ord("'")
        starts, quotes, ends = places.T + xml.offset
        is_removed = new.satisfy(UNTAGGED.__eq__)
        inner = Spans(quotes + 1, ends - 1)
        return [
            Edits(Spans(starts, ends), constant("", is_removed)),
            Edits(inner, new.where(~is_removed & is_single).mapped(partial(escaped, quote="'"))),
            Edits(inner, new.where(~is_removed & ~is_single).mapped(partial(escaped, quote='"'))),
        ]
