"""TEI whose words stand in `<w>`, with their layers as attributes."""

import html
import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from efbench.arrays import offsets_of
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.sentence_ends import ends_of_sentences
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.formats.blocks import LazyLayers, make_block
from efbench.formats.cells import value_of
from efbench.formats.edits import placed, refuse_scores
from efbench.formats.sources import Source
from efbench.formats.tei.reading_order import BLOCK_BYTES, Unit, id_of, units
from efbench.formats.xml_events import Event, Kind, XmlFile, children, content

log = logging.getLogger(__name__)

BREAKS = ("lb", "pb", "cb")
_TOKENS = ("w", "pc", "c", "tok")
_TAG_ATTRIBUTES = ("upos", "xpos", "tag", "ctag", "c5", "msd", "ana", "type")
_BREAK = "\0"
_LINE_BREAK = re.compile(r"([-¬⸗\xad‐]?)\s*\0[\s\0]*(?=(.?))")
_START_TAG = re.compile(rb"""<[^\s/>]+(?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*""")
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")


@dataclass(slots=True)
class _Word:
    form: str
    element: Event
    values: Mapping[str, str]


@dataclass(slots=True)
class _Token:
    """Until it is whole, `form` has a mark wherever a line broke."""

    form: str
    words: list[_Word]
    space_after: bool = False


@dataclass
class _Sentence:
    element: Event | None
    document: str | None
    tokens: list[_Token] = field(default_factory=list)


def read_tokenised(source: Source) -> Iterator[Block]:
    file = XmlFile(source)
    collector = _Collector()
    start = 0
    for unit in units(iter(file)):
        collector.add(unit)
        if unit.end and unit.end - start > BLOCK_BYTES and collector.is_between_sentences():
            yield _block(file, collector.take(), unit.end)
            start = unit.end
    yield _block(file, collector.take(), None)
    if collector.loose_text:
        first = collector.loose_text
        log.warning(
            "%s, line %d: text outside <w> and <pc>, such as %r, is not read", source.name, first.line, first.name
        )


class _Collector:
    """Joins the words and sentences that `next` and `prev`, or `part`, show to be one."""

    def __init__(self) -> None:
        self.loose_text: Event | None = None
        self._sentences: list[_Sentence] = []
        self._interrupted: dict[str, _Sentence] = {}
        # A note may interrupt one that is in parts, and have such parts itself.
        self._sentence_parts: list[_Sentence] = []
        self._token_parts: list[_Token] = []
        self._document: str | None = None

    def is_between_sentences(self) -> bool:
        return not (self._interrupted or self._sentence_parts or self._token_parts)

    def take(self) -> list[_Sentence]:
        sentences = [*self._sentences, *self._interrupted.values(), *self._sentence_parts]
        self._sentences = []
        return [sentence for sentence in sentences if sentence.tokens]

    def add(self, unit: Unit) -> None:
        if unit.document is not None:
            self._document = unit.document
        attributes = unit.sentence.attributes if unit.sentence else {}
        sentence = None
        if attributes.get("part") in ("M", "F") and self._sentence_parts:
            sentence = self._sentence_parts.pop()
        elif unit.sentence:
            sentence = self._interrupted.pop(id_of(unit.sentence) or "", None)
        sentence = sentence or _Sentence(unit.sentence, self._document)
        self._add_tokens(iter(unit.events), sentence.tokens)
        if sentence.tokens:
            self._document = None
        if "next" in attributes:
            self._interrupted[attributes["next"].removeprefix("#")] = sentence
        elif attributes.get("part") in ("I", "M"):
            self._sentence_parts.append(sentence)
        else:
            self._sentences.append(sentence)

    def _add_tokens(self, events: Iterator[Event], tokens: list[_Token]) -> None:
        for event in events:
            if event.kind is Kind.OPEN and event.name in _TOKENS:
                self._add_token(event, content(events), tokens)
            elif tokens and (event.kind is Kind.TEXT or event.name in BREAKS):
                tokens[-1].space_after = tokens[-1].words[0].element.attributes.get("join") not in ("right", "both")
            if event.kind is Kind.TEXT and event.name.strip():
                self.loose_text = self.loose_text or event

    def _add_token(self, element: Event, inner: list[Event], tokens: list[_Token]) -> None:
        attributes = element.attributes
        form = _spelling(inner)
        is_continuation = "prev" in attributes or attributes.get("part") in ("M", "F")
        if is_continuation and (self._token_parts or tokens):
            token = self._token_parts.pop() if self._token_parts else tokens[-1]
            # `part` also joins the pieces of a word that other markup cuts through, where no line broke.
            token.form += (_BREAK if token.space_after or "prev" in attributes or not tokens else "") + form
            token.space_after = False
        elif form.strip(f" {_BREAK}") or _parts(inner) or attributes.get("norm"):
            if tokens and attributes.get("join") in ("left", "both"):
                tokens[-1].space_after = False
            token = _Token(form if form.strip() else attributes.get("norm", ""), _words(element, inner))
            token.space_after = form.endswith(" ")
            tokens.append(token)
        else:
            if tokens:
                tokens[-1].space_after = True
            return
        if "next" in attributes or attributes.get("part") in ("I", "M"):
            self._token_parts.append(token)


def _spelling(inner: list[Event]) -> str:
    return "".join(event.name if event.kind is Kind.TEXT else _BREAK * (event.name in BREAKS) for event in inner)


def _whole(form: str) -> str:
    """Without its line breaks, nor the hyphens before them, unless a capital follows as in `Nord-Amerika`."""
    if _BREAK in form:
        form = _LINE_BREAK.sub(lambda found: found[1] if found[2].isupper() or not found[2] else "", form)
    return " ".join(form.split())


def _parts(inner: list[Event]) -> list[tuple[Event, list[Event]]]:
    if len(inner) < 2:
        return []
    return [(element, own) for element, own in children(inner) if element.name in ("w", "dtok")]


def _words(element: Event, inner: list[Event]) -> list[_Word]:
    """A word that is spelt as its token has no form yet."""
    if len(parts := _parts(inner)) > 1:
        return [_Word(_part_form(part, own), part, part.attributes) for part, own in parts]
    values = dict(element.attributes)
    for analysis in inner:
        if analysis.kind is Kind.OPEN and analysis.name == "moot":  # As the DTA's own tools write it.
            values = {
                "pos": analysis.attributes.get("tag", ""),
                "lemma": analysis.attributes.get("lemma", ""),
                **values,
            }
    return [_Word("", parts[0][0], parts[0][0].attributes) if parts else _Word("", element, values)]


def _part_form(part: Event, inner: list[Event]) -> str:
    return _whole(_spelling(inner)) or part.attributes.get("norm") or part.attributes.get("form", "")


def _block(file: XmlFile, sentences: list[_Sentence], end: int | None) -> Block:
    tokens = [token for sentence in sentences for token in sentence.tokens]
    words = [word for token in tokens for word in token.words]
    forms = [_whole(token.form) for token in tokens]
    spelt = Labels.of(word.form or form for token, form in zip(tokens, forms, strict=True) for word in token.words)
    token_offsets = offsets_of(np.array([len(token.words) for token in tokens], np.int64))
    marked = token_offsets[offsets_of(np.array([len(sentence.tokens) for sentence in sentences], np.int64))]
    # Outside `<s>`, full stops end sentences too.
    outside = np.repeat([sentence.element is None for sentence in sentences], np.diff(marked)).astype(bool)
    offsets = np.union1d(marked, np.intersect1d(np.flatnonzero(outside & ends_of_sentences(spelt)) + 1, token_offsets))

    def per_sentence(values: Iterator[str | None]) -> Labels:
        return placed(Labels.of(values), np.searchsorted(offsets, marked[:-1]), len(offsets) - 1)

    def layer(name: str) -> Labels:
        return Labels.of(word.values.get(name) for word in words).mapped(
            lambda value: value_of(" ".join(value.split()))
        )

    names = merge_names(*(word.values for word in words))
    tags = ("pos",) if "pos" in names else tuple(name for name in names if name in _TAG_ATTRIBUTES)
    return make_block(
        file.source,
        Text(spelt, offsets),
        np.array([word.element.line for word in words], np.int64),
        LazyLayers({"": lambda: spelt, **{name.lower(): partial(layer, name) for name in names}}),
        Columns("", tags),
        surface=Surface(Labels.of(forms), token_offsets, _spacing(tokens, np.searchsorted(token_offsets, offsets[1:]))),
        sentence_ids=per_sentence(id_of(sentence.element) if sentence.element else None for sentence in sentences),
        documents=per_sentence(sentence.document for sentence in sentences),
        format="tei",
        original=_Original(file, *file.take(end), [word.element.start for word in words]),
    )


def _spacing(tokens: list[_Token], sentence_ends: np.ndarray) -> np.ndarray | None:
    """A file with spaces everywhere or nowhere between its elements tells nothing."""
    spaced = np.array([token.space_after for token in tokens], bool)
    if not spaced.any():
        return None
    spaced[sentence_ends - 1] = True
    return None if spaced.all() else spaced


@dataclass(frozen=True, eq=False)
class _Original:
    """`data` starts at `offset` in the file, and each word's element at one of `starts`."""

    file: XmlFile
    offset: int
    data: bytes
    starts: list[int]

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        refuse_scores("TEI", scores)
        columns = [labels.strings() for labels in values.values()]
        pieces = []
        done = 0
        for start, *row in sorted(zip(self.starts, *columns, strict=True), key=lambda row: row[0]):
            if any(row):
                tag = _START_TAG.match(self.data, start - self.offset)
                pieces.append(self.file.encode("") + self.data[done : start - self.offset])
                assert tag
                pieces.append(self._with_attributes(tag[0], dict(zip(values, row, strict=True))))
                done = tag.end()
        return b"".join([*pieces, self.data[done:]])

    def _with_attributes(self, tag: bytes, values: Mapping[str, str | None]) -> bytes:
        for name, value in values.items():
            if value is None:
                continue
            old = next((found for found in _ATTRIBUTE.finditer(tag) if found[1].lower() == name.encode()), None)
            if old:
                escaped = html.escape(value) if old[2].startswith(b"'") else attribute_text(value)
                tag = tag[: old.start(2) + 1] + self.file.encode(escaped) + tag[old.end(2) - 1 :]
            else:
                tag += self.file.encode(attribute(name, value))
        return tag


def attribute_text(value: str) -> str:
    return html.escape(value, quote=False).replace('"', "&quot;")


def attribute(name: str, value: str) -> str:
    return f' {name}="{attribute_text(value)}"'
