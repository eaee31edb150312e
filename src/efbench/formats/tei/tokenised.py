"""TEI whose words stand in `<w>`, with their layers as attributes."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of, spans
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import Metadata
from efbench.corpus.sentence_ends import ends_of_sentences
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.formats.blocks import LazyLayers, make_block
from efbench.formats.edits import Edits, placed
from efbench.formats.options import ReadOptions
from efbench.formats.tei.attributes import POS, WordElements
from efbench.formats.tei.line_breaks import BREAKS, WITHIN_WORD, spelling, whole
from efbench.formats.tei.original import TeiOriginal
from efbench.formats.tei.passages import Passage
from efbench.formats.tei.reading_order import Reading, Skipped
from efbench.formats.tei.selection import TOKENS
from efbench.formats.tei.structure import BLOCKS, Whereabouts, name_of
from efbench.formats.xml_events import OPEN, TEXT, Event, XmlFile, children, content, id_of

log = logging.getLogger(__name__)

BLOCK_BYTES = 1 << 22

_PARTING = BREAKS | BLOCKS | {"l", "space"}
_FIRST_PARTS = ("I", "M")
_LATER_PARTS = ("M", "F")


@dataclass(slots=True)
class _Word:
    """A word whose form or values are not simply those of its token's element."""

    form: str
    element: Event
    values: Mapping[str, str]


@dataclass(slots=True)
class _Token:
    """`form` has a mark wherever a line broke. White space follows if it `is_spaced`, and a line's end `is_parted`."""

    form: str
    element: Event
    words: list[_Word] | None = None
    is_spaced: bool = False
    is_parted: bool = False


@dataclass
class _Sentence:
    element: Event | None
    tokens: list[_Token] = field(default_factory=list)


def read_tokenised(
    file: XmlFile, reading: Reading, passages: Iterable[Passage], options: ReadOptions
) -> Iterator[Block]:
    """Blocks of the words that the file marks up. Outside `<s>`, full stops end sentences."""
    collector = _Collector()
    builder = _BlockBuilder(file, reading)
    start = 0
    for passage in passages:
        collector.add(passage)
        if passage.end and passage.end - start > BLOCK_BYTES and collector.is_between_sentences():
            yield builder.block(collector.take(), passage.end)
            start = passage.end
    yield builder.block(collector.take(), None)
    if (first := collector.first_loose_text) and not options.quiet:
        message = "%s, line %d: text outside <w> and <pc>, such as %r, is not read (%s characters in all)"
        log.warning(message, file.source.name, first.line, first.name.strip()[:40], f"{collector.n_loose:,}")


class _Collector:
    """Joins the words and sentences that `next` and `prev`, or `part`, show to be one."""

    def __init__(self) -> None:
        self.first_loose_text: Event | None = None
        self.n_loose = 0
        self._sentences: list[_Sentence] = []
        self._interrupted: dict[str, _Sentence] = {}
        # A note may interrupt one that is in parts, and have such parts itself.
        self._sentence_parts: list[_Sentence] = []
        self._token_parts: list[_Token] = []
        self._last_by_level: dict[int, _Token] = {}

    def is_between_sentences(self) -> bool:
        return not (self._interrupted or self._sentence_parts or self._token_parts)

    def take(self) -> list[_Sentence]:
        sentences = self._sentences
        self._sentences = []
        self._last_by_level = {}
        return [sentence for sentence in sentences if sentence.tokens]

    def add(self, passage: Passage) -> None:
        attributes = passage.sentence.attributes if passage.sentence else {}
        sentence = None
        if attributes.get("part") in _LATER_PARTS and self._sentence_parts:
            sentence = self._sentence_parts.pop()
        elif passage.sentence:
            sentence = self._interrupted.pop(id_of(passage.sentence) or "", None)
        if not sentence:
            sentence = _Sentence(passage.sentence)
            self._sentences.append(sentence)
        self._add_tokens(passage, sentence.tokens)
        if "next" in attributes:
            self._interrupted[attributes["next"].removeprefix("#")] = sentence
        elif attributes.get("part") in _FIRST_PARTS:
            self._sentence_parts.append(sentence)

    def _add_tokens(self, passage: Passage, tokens: list[_Token]) -> None:
        if not passage.events:
            return
        last = self._last_by_level.get(passage.level) or _Token("", passage.events[0])
        events = iter(passage.events)
        for event in events:
            if event.kind is TEXT:
                last.is_spaced = True
                if not event.name.isspace():
                    self.first_loose_text = self.first_loose_text or event
                    self.n_loose += len(event.name.strip())
            elif event.kind is OPEN and event.name in TOKENS:
                last = self._add_token(event, content(event, events)[0], tokens, last)
            elif event.name in _PARTING or (isinstance(event, Skipped) and event.is_gap):
                last.is_parted = True
        self._last_by_level[passage.level] = last

    def _add_token(self, element: Event, inner: list[Event], tokens: list[_Token], last: _Token) -> _Token:
        """Gives the token that the next one follows."""
        attributes = element.attributes
        is_plain = len(inner) == 1 and inner[0].kind is TEXT
        form = inner[0].name if is_plain else spelling(inner)
        part = attributes.get("part")
        if ("prev" in attributes or part in _LATER_PARTS) and (self._token_parts or tokens):
            token = self._token_parts.pop() if self._token_parts else tokens[-1]
            # `part` also joins the pieces of a word that other markup cuts through, where no line broke.
            is_broken = token.is_spaced or token.is_parted or "prev" in attributes
            token.form += WITHIN_WORD * is_broken + form
            token.is_parted = False
        else:
            words = None if is_plain else _words(element, inner)
            if not form.replace(WITHIN_WORD, "").strip():
                form = attributes.get("norm") or "".join(word.form for word in words or ())
            if not form:
                last.is_spaced = True
                return last
            token = _Token(form, element, words)
            tokens.append(token)
        goes_on = "next" in attributes or part in _FIRST_PARTS
        token.is_spaced = form.endswith(" ") and not goes_on
        if goes_on:
            self._token_parts.append(token)
        return token


def _words(element: Event, inner: list[Event]) -> list[_Word] | None:
    """The words of a multiword token, or the one word whose values stand within the token's element."""
    parts = [(part, own) for part, own, _ in children(inner) if part.name in ("w", "dtok")]
    if len(parts) > 1:
        return [_part(part, own) for part, own in parts]
    if parts:
        return [_Word("", parts[0][0], parts[0][0].attributes)]
    for analysis in inner:
        if analysis.kind is OPEN and analysis.name == "moot":  # As the DTA's own tools write it.
            values = {POS: analysis.attributes.get("tag", ""), "lemma": analysis.attributes.get("lemma", "")}
            return [_Word("", element, {**values, **element.attributes})]
    return None


def _part(element: Event, inner: list[Event]) -> _Word:
    """A word of a multiword token. If it has no text, an attribute has its form, and is then no layer."""
    values = dict(element.attributes)
    form = whole(spelling(inner)) or values.pop("norm", "") or values.pop("form", "")
    return _Word(form, element, values)


class _BlockBuilder:
    """It remembers what earlier blocks have shown of the file's attributes and its spacing."""

    def __init__(self, file: XmlFile, reading: Reading) -> None:
        self._file = file
        self._reading = reading
        self._attributes: tuple[str, ...] = ()
        self._has_white_space = False

    def block(self, sentences: list[_Sentence], end: int | None) -> Block:
        tokens, forms, bounds, ids = _in_order(sentences)
        lengths = np.array([len(token.words) if token.words else 1 for token in tokens], np.int64)
        token_offsets = offsets_of(lengths)
        text = Text(_word_forms(tokens, forms, lengths), token_offsets[bounds])
        words = self._elements(tokens)
        layers = words.layers()
        starts = np.array([element.start for element in words.elements], np.int64)
        whereabouts = self._reading.structure.take(text, starts, end)
        return make_block(
            self._file.source,
            text,
            np.array([element.line for element in words.elements], np.int64),
            LazyLayers({"": lambda: text.words, **layers}),
            words.columns(layers),
            surface=Surface(forms, token_offsets, self._spacing(tokens, bounds)),
            sentence_ids=ids,
            documents=whereabouts.documents(),
            metadata=partial(_metadata, whereabouts, words),
            format="tei",
            original=_Original(self._file.take(end), self._reading.record_place, words),
        )

    def _elements(self, tokens: list[_Token]) -> WordElements:
        elements = []
        values = []
        for token in tokens:
            if token.words:
                elements += [word.element for word in token.words]
                values += [word.values for word in token.words]
            else:
                elements.append(token.element)
                values.append(token.element.attributes)
        words = WordElements.of(elements, values, self._attributes)
        self._attributes = words.known
        return words

    def _spacing(self, tokens: list[_Token], bounds: Ints) -> Bools | None:
        """As the white space between the elements shows, if the file has any, and as `join` says."""
        is_spaced = np.array([token.is_spaced for token in tokens], bool)
        is_parted = np.array([token.is_parted for token in tokens], bool)
        is_parted[bounds[1:] - 1] = True
        self._has_white_space |= bool((is_spaced & ~is_parted).any())
        joins = Labels.of([token.element.attributes.get("join") for token in tokens])
        is_joined = joins.satisfy(("right", "both").__contains__)
        is_joined[:-1] |= joins.satisfy(("left", "both").__contains__)[1:]
        space_after = (is_spaced | is_parted | (not self._has_white_space)) & ~is_joined
        return None if space_after.all() else space_after


def _in_order(sentences: list[_Sentence]) -> tuple[list[_Token], Labels, Ints, Labels]:
    """The tokens, their forms, and the offsets and ids of the sentences, in the order in which those start."""
    tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))
    forms = Labels.of([token.form for token in tokens]).mapped(whole)
    marked = offsets_of(np.array([len(sentence.tokens) for sentence in sentences], np.int64))
    is_outside = np.repeat(np.array([sentence.element is None for sentence in sentences], bool), np.diff(marked))
    bounds = np.union1d(marked, np.flatnonzero(is_outside & ends_of_sentences(forms)) + 1)
    given_ids = Labels.of(name_of(sentence.element) for sentence in sentences)
    ids = placed(given_ids, np.searchsorted(bounds, marked[:-1]), len(bounds) - 1)

    order = np.argsort([tokens[first].element.start for first in bounds[:-1].tolist()])
    lengths = np.diff(bounds)[order]
    moved = spans(bounds[order], lengths)
    return [tokens[token] for token in moved.tolist()], forms.take(moved), offsets_of(lengths), ids.take(order)


def _word_forms(tokens: list[_Token], forms: Labels, lengths: Ints) -> Labels:
    if lengths.max(initial=1) == 1:
        return forms
    of_tokens = Labels(np.repeat(forms.ids, lengths), forms.names)
    own = Labels.of(word.form or None for token in tokens if token.words and token.words[1:] for word in token.words)
    is_part = np.repeat(lengths > 1, lengths)
    words = placed(own, np.flatnonzero(is_part), len(of_tokens)).otherwise(of_tokens)
    return words.take(np.arange(len(words)))


def _metadata(whereabouts: Whereabouts, words: WordElements) -> Metadata:
    return whereabouts.metadata(words.ids())


@dataclass(frozen=True, eq=False)
class _Original(TeiOriginal):
    def edits(self, values: Mapping[str, Labels]) -> list[Edits]:
        return self.words.edits(self.xml, values) if values else []
