"""WebLicht's Text Corpus Format, in which each layer is a list of its own that names the tokens by their IDs."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import Metadata
from efbench.corpus.sentence_ends import ends_of_sentences
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.errors import option, require
from efbench.formats.blocks import make_block
from efbench.formats.cells import UNTAGGED, value_of
from efbench.formats.edits import Edits, placed, refuse_scores
from efbench.formats.layers import UNIVERSAL_TAGS
from efbench.formats.options import ReadOptions
from efbench.formats.scanner import Spans
from efbench.formats.sources import Source
from efbench.formats.tei.header import described_by
from efbench.formats.xml_edits import XmlBytes, attribute, escaped
from efbench.formats.xml_events import CLOSE, OPEN, TEXT, Event, XmlFile, content, id_of, text_of, tree
from efbench.formats.xml_roots import check_root

log = logging.getLogger(__name__)

_UNNAMED_FEATURE = "morph"  # For features that are not `Name=Value`.
_PREFIX = re.compile(rb"<([^\s/>:]+:)?")


class _Item(NamedTuple):
    """An element of a layer, with its value."""

    value: str
    element: Event
    end_tag: Event

    def ids(self) -> list[str]:
        return self.element.attributes.get("tokenIDs", "").split()


def _features_of(inner: list[Event]) -> str:
    events = iter(inner)
    features = ((f.attributes.get("name"), text_of(content(f, events)[0])) for f in events if _opens(f, "f"))
    return "|".join(value if name == _UNNAMED_FEATURE else f"{name}={value}" for name, value in features)


def _feature_structure(value: str, prefix: str) -> str:
    features = [feature.partition("=") for feature in value.split("|") if value != UNTAGGED]
    pairs = [(name, value) if equals else (_UNNAMED_FEATURE, name) for name, equals, value in features]
    elements = "".join(f"<{prefix}f{attribute('name', name)}>{escaped(value)}</{prefix}f>" for name, value in pairs)
    return f"<{prefix}tag><{prefix}fs>{elements}</{prefix}fs></{prefix}tag>"


class _Layer(NamedTuple):
    """A layer's element and that of its items, and how an item's content is read and written."""

    element: str
    item: str
    read: Callable[[list[Event]], str] = text_of
    write: Callable[[str, str], str] = lambda value, prefix: escaped(value)


_LAYERS = {
    "pos": _Layer("POStags", "tag"),
    "lemma": _Layer("lemmas", "lemma"),
    "morph": _Layer("morphology", "analysis", _features_of, _feature_structure),
}
_LISTS = {
    layer.element: layer for layer in (_Layer("tokens", "token"), _Layer("sentences", "sentence"), *_LAYERS.values())
}


@dataclass
class _Contents:
    """A file's items and the end tags of their lists, by the lists' names. `end_tag` closes what holds the lists."""

    items: dict[str, list[_Item]] = field(default_factory=lambda: {name: [] for name in _LISTS})
    end_tags: dict[str, Event] = field(default_factory=dict)
    end_tag: Event | None = None
    other_layers: list[str] = field(default_factory=list)
    text: str = ""
    description: Mapping[str, str] = field(default_factory=dict)


def read_tcf(source: Source, options: ReadOptions) -> Iterator[Block]:
    """The layers refer to each other by ID, so a file is one block. If it marks no sentences, full stops end them."""
    check_root(source, "tcf")
    file = XmlFile(source)
    contents = _contents(iter(file))
    tokens = {id_of(token.element) or "": token for token in contents.items["tokens"]}
    if contents.text.strip() and not tokens:
        raise source.error(1, "the TCF file has a text but no tokens. Add them in WebLicht, or tag the plain text.")
    order, offsets, sentence_ids = _sentences(source, tokens, contents.items["sentences"])
    if (n_outside := len(tokens) - len(set(order))) and not options.quiet:
        log.warning("%s: left alone: %s tokens that are in no sentence", source.name, f"{n_outside:,}")
    text = Text(Labels.of(tokens[token].value for token in order), offsets)
    found = {}
    for name, layer in _LAYERS.items():
        by_token = {token: item for item in contents.items[layer.element] for token in item.ids()}
        found[name] = [by_token.get(token) for token in order]
    layers = {name: Labels.of(item and value_of(item.value) for item in items) for name, items in found.items()}
    yield make_block(
        source,
        text,
        np.array([tokens[token].element.line for token in order], np.int64),
        {"word": text.words, **layers},
        Columns("word", ("pos",), fixed=True),
        surface=Surface.of_words(text.words, _spacing(contents.text, text)),
        sentence_ids=sentence_ids,
        metadata=partial(_metadata, contents, order, text.n_sentences),
        format="tcf",
        original=_Original(file.take(), order, found, contents.end_tags, contents.end_tag),
    )


def _opens(event: Event, name: str) -> bool:
    return event.kind is OPEN and event.name == name


def _contents(events: Iterator[Event]) -> _Contents:
    contents = _Contents()
    holder = None
    for event in events:
        within = event.within.name if event.within else ""
        if event.kind is OPEN and within in _LISTS and event.name == _LISTS[within].item:
            inner, end_tag = content(event, events)
            contents.items[within].append(_Item(_LISTS[within].read(inner), event, end_tag))
        elif event.kind is CLOSE and event.name in _LISTS and event.within:
            contents.end_tags[event.name] = event
            holder = event.within.within if event.name == "tokens" else holder
        elif event.kind is CLOSE and event.within is holder:
            contents.end_tag = event
        elif _opens(event, "text") and within == "TextCorpus":
            contents.text = "".join(piece.name for piece in content(event, events)[0] if piece.kind is TEXT)
        elif event.kind is OPEN and within == "TextCorpus" and event.name not in _LISTS:
            contents.other_layers.append(f"the layer {event.name}")
        elif _opens(event, "teiHeader"):  # The DTA's metadata has one.
            contents.description = described_by(tree(event, content(event, events)[0]))
    return contents


def _sentences(source: Source, tokens: Mapping[str, _Item], sentences: list[_Item]) -> tuple[list[str], Ints, Labels]:
    """The tokens' IDs in the order of the sentences, the sentences' offsets, and their IDs."""
    if not sentences:
        ends = np.flatnonzero(ends_of_sentences(Labels.of(token.value for token in tokens.values()))) + 1
        offsets = np.union1d([0, len(tokens)], ends)
        return list(tokens), offsets, Labels.missing(len(offsets) - 1)
    sentences = [sentence for sentence in sentences if sentence.ids()]
    members = [sentence.ids() for sentence in sentences]
    for sentence, ids in zip(sentences, members, strict=True):
        if missing := [token for token in ids if token not in tokens]:
            raise source.error(sentence.element.line, f"the sentence names a token {missing[0]!r} that does not exist.")
    order = [token for ids in members for token in ids]
    offsets = offsets_of(np.array([len(ids) for ids in members], np.int64))
    return order, offsets, Labels.of(id_of(sentence.element) for sentence in sentences)


def _spacing(raw: str, text: Text) -> Bools | None:
    """From the layer of raw text, if the tokens spell that."""
    if not text.n_tokens or "".join(raw.split()) != "".join("".join(filter(None, text.words.strings())).split()):
        return None
    lengths = np.array([len("".join(name.split())) for name in text.words.names], np.int64)[text.words.ids]
    is_spaced = np.isin(np.cumsum(lengths), np.cumsum([len(run) for run in raw.split()]))
    return None if is_spaced.all() else is_spaced


def _metadata(contents: _Contents, ids: list[str], n_sentences: int) -> Metadata:
    first = np.arange(min(n_sentences, 1))
    documents = {name: placed(Labels.of([value]), first, n_sentences) for name, value in contents.description.items()}
    return Metadata(documents=documents, word_ids=Labels.of(ids), left=tuple(contents.other_layers))


@dataclass(frozen=True, eq=False)
class _Original:
    """Each word has one of the `ids`, and in each layer perhaps one of the `items`."""

    xml: XmlBytes
    ids: list[str]
    items: Mapping[str, list[_Item | None]]
    end_tags: Mapping[str, Event]
    end_tag: Event | None

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        refuse_scores(self.xml.name, scores)
        changes = [change for name, labels in values.items() for change in self._changes(name, labels)]
        spans = np.array([change[:2] for change in changes], np.int64).reshape(-1, 2)
        return self.xml.edited([Edits(Spans(*spans.T), Labels.of(change[2] for change in changes))])

    def _changes(self, name: str, values: Labels) -> Iterator[tuple[int, int, str]]:
        """Each with the bytes that it replaces."""
        advice = f"Choose another {option('output_format')}."
        require(name in _LAYERS, f"{self.xml.name} has no place for {name}. {advice}")
        layer = _LAYERS[name]
        prefix = self._prefix(self.end_tags.get(layer.element) or self.end_tag)
        new_items = []
        for token, item, value in zip(self.ids, self.items[name], values.strings(), strict=True):
            if value is None or value == ((item and item.value) or UNTAGGED):
                continue
            spelt = layer.write(value, prefix)
            if item:
                require(len(item.ids()) == 1, f"In {self.xml.name}, some words share their {name}. {advice}")
                yield self._filling(item.end_tag, spelt, item.element.end)
            else:
                new_items.append(
                    f"<{prefix}{layer.item}{attribute('tokenIDs', token)}>{spelt}</{prefix}{layer.item}>\n"
                )
        if not new_items:
            return
        if end_tag := self.end_tags.get(layer.element):
            yield self._filling(end_tag, "".join(new_items), end_tag.start)
        elif self.end_tag:
            tagset = attribute("tagset", "UD" if set(values.names) <= UNIVERSAL_TAGS else "unknown") * (name == "pos")
            element = f"<{prefix}{layer.element}{tagset}>\n{''.join(new_items)}</{prefix}{layer.element}>\n"
            yield self.end_tag.start, self.end_tag.start, element

    def _filling(self, end_tag: Event, text: str, start: int) -> tuple[int, int, str]:
        """The change that puts a text in place of an element's content from `start` on."""
        if end_tag.start < end_tag.end:
            return start, end_tag.start, text
        return end_tag.start - len("/>"), end_tag.start, f">{text}</{self._prefix(end_tag)}{end_tag.name}>"

    def _prefix(self, end_tag: Event | None) -> str:
        found = _PREFIX.match(self.xml.data, end_tag.within.start) if end_tag and end_tag.within else None
        return found[1].decode(self.xml.encoding) if found and found[1] else ""
