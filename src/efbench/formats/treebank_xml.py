"""Treebanks in XML whose words are attributes: PROIEL's, Perseus's and TIGER's."""

import logging
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, offsets_of
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.layer_names import PARTS_OF_SPEECH, layer_of
from efbench.corpus.metadata import AUTHOR, DATE, TITLE, Metadata
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.formats.blocks import LazyLayers, make_block
from efbench.formats.cells import value_of
from efbench.formats.edits import refuse_scores
from efbench.formats.options import ReadOptions
from efbench.formats.scanner import Spans
from efbench.formats.sources import Source
from efbench.formats.xml_edits import StartTags, XmlBytes
from efbench.formats.xml_events import CLOSE, OPEN, Event, XmlFile, content, id_of, text_of, tidied

log = logging.getLogger(__name__)

BLOCK_BYTES = 1 << 22


class _Dialect(NamedTuple):
    """A format's names: of its elements, of a word's attributes, and of the elements that describe a document.

    The first of the `layers` has the tags. The file's words may lack any of them.
    `left` is what no other format carries.
    """

    document: str
    sentence: str
    word: str
    form: str
    layers: tuple[str, ...]
    descriptions: Mapping[str, str]
    left: tuple[str, ...] = ()


_PROIEL = _Dialect(
    *("source", "sentence", "token", "form"),
    ("part-of-speech", "morphology", "lemma"),
    {"title": TITLE, "author": AUTHOR, "printed-text-date": DATE},
    ("the punctuation between the words", "secondary edges"),
)
_PERSEUS = _Dialect(
    *("treebank", "sentence", "word", "form"),
    ("postag", "lemma"),
    {"title": TITLE, "author": AUTHOR, "imprint": DATE},
)
_TIGER = _Dialect(
    *("corpus", "s", "t", "word"),
    ("pos", "morph", "lemma"),
    {"name": TITLE, "author": AUTHOR, "date": DATE},
    ("phrase structure",),
)
_BY_ROOT = {"proiel": _PROIEL, "treebank": _PERSEUS, "corpus": _TIGER, "subcorpus": _TIGER}
_BEFORE = "presentation-before"
_AFTER = "presentation-after"
_COLUMNS = {"head": "head-id"}  # It may name a supplied node, so it is not a head as in CoNLL-U.
_NO_VALUE = "--"  # TIGER's.


@dataclass
class _Document:
    id: str
    attributes: dict[str, str] = field(default_factory=dict)


class _Sentence(NamedTuple):
    id: str | None
    words: list[Event]
    starts: _Document | None


def read_treebank_xml(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Blocks of the words that the text has. Those that annotators supplied to complete a tree are not words."""
    file = XmlFile(source)
    events = iter(file)
    root = next(events)
    if root.name not in _BY_ROOT:
        raise source.error(root.line, f"the root <{root.name}> is not that of a PROIEL, Perseus or TIGER treebank.")
    dialect = _BY_ROOT[root.name]
    document: _Document | None = _Document(id_of(root) or root.attributes.get("cts", ""))
    sentences: list[_Sentence] = []
    start = 0
    n_supplied = 0
    for event in events:
        if event.kind is OPEN and event.name == dialect.sentence:
            inner, end_tag = content(event, events)
            nodes = [node for node in inner if node.kind is OPEN and node.name == dialect.word]
            words = [node for node in nodes if _is_word(node.attributes, dialect)]
            n_supplied += len(nodes) - len(words)
            if words:
                sentences.append(_Sentence(id_of(event), words, document))
                document = None
            if end_tag.end - start > BLOCK_BYTES:
                yield _block(file, dialect, sentences, end_tag.end)
                sentences = []
                start = end_tag.end
        elif event.kind is OPEN and event.name == dialect.document:
            document = _Document(id_of(event) or "")
        elif event.kind is OPEN and event.name in dialect.descriptions and document:
            _describe(document, dialect.descriptions[event.name], content(event, events)[0])
    yield _block(file, dialect, sentences, None)
    if n_supplied and not options.quiet:
        log.warning("%s: left alone: %s empty or supplied nodes, which are no words", source.name, f"{n_supplied:,}")


def _is_word(attributes: Mapping[str, str], dialect: _Dialect) -> bool:
    return bool(attributes.get(dialect.form, "").strip()) and not attributes.get("artificial")


def _describe(document: _Document, name: str, inner: list[Event]) -> None:
    """By the first element of its kind. Of an imprint, only the date counts."""
    dated = [event for event in inner if event.kind is not CLOSE and event.within and event.within.name == "date"]
    if text := text_of(dated if name == DATE and any(event.kind is OPEN for event in inner) else inner):
        document.attributes.setdefault(name, text)


def _block(file: XmlFile, dialect: _Dialect, sentences: list[_Sentence], end: int | None) -> Block:
    words = [word for sentence in sentences for word in sentence.words]
    places = np.array([(word.start, word.end, word.line) for word in words], np.int64).reshape(-1, 3)
    tags = StartTags(Spans(places[:, 0], places[:, 1]), [word.attributes for word in words])
    offsets = offsets_of(np.array([len(sentence.words) for sentence in sentences], np.int64))
    text = Text(tags.values(dialect.form).mapped(tidied), offsets)

    def layer(name: str) -> Labels:
        return tags.values(name).mapped(lambda value: None if value == _NO_VALUE else value_of(tidied(value)))

    names = merge_names([dialect.form], dialect.layers, *tags.attributes)
    spelt = {_COLUMNS.get(name, name.lower()): name for name in names if name not in ("id", _BEFORE, _AFTER)}
    further_tags = [name for name in spelt if layer_of(name) in PARTS_OF_SPEECH]
    return make_block(
        file.source,
        text,
        places[:, 2],
        LazyLayers({column: partial(layer, name) for column, name in spelt.items()}),
        Columns(dialect.form, merge_names(dialect.layers[:1], further_tags)),
        surface=Surface.of_words(text.words, _spacing(tags, offsets)),
        sentence_ids=Labels.of(sentence.id for sentence in sentences),
        documents=Labels.of(sentence.starts.id if sentence.starts else None for sentence in sentences),
        metadata=partial(_metadata, sentences, tags, dialect),
        format="treebank",
        original=_Original(file.take(end), tags, spelt, dialect),
    )


def _spacing(tags: StartTags, offsets: np.ndarray) -> Bools | None:
    """PROIEL keeps spaces and punctuation beside its words, so words with nothing between them are joined."""
    is_spaced = tags.values(_AFTER).satisfy(len)
    is_spaced[:-1] |= tags.values(_BEFORE).satisfy(len)[1:]
    if not is_spaced.any():
        return None
    is_spaced[offsets[1:] - 1] = True
    return None if is_spaced.all() else is_spaced


def _metadata(sentences: list[_Sentence], tags: StartTags, dialect: _Dialect) -> Metadata:
    described = [sentence.starts.attributes if sentence.starts else {} for sentence in sentences]
    documents = {name: Labels.of(own.get(name) for own in described) for name in merge_names(*described)}
    ids = tags.values("id")
    return Metadata(documents=documents, word_ids=ids if ids.names else None, left=dialect.left)


@dataclass(frozen=True, eq=False)
class _Original:
    """`spelt` has each column's attribute in the file's own letter case."""

    xml: XmlBytes
    tags: StartTags
    spelt: Mapping[str, str]
    dialect: _Dialect

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        refuse_scores(self.xml.name, scores)
        attributes = {self.spelt.get(column, column): labels for column, labels in values.items()}
        return self.xml.edited(self.tags.edits(self.xml, attributes))

    def new_column(self, layer: str, taken: Collection[str]) -> str:
        """The attribute for a layer that the file has no name for. A part of speech takes the format's own if free."""
        if layer_of(layer) in PARTS_OF_SPEECH and self.dialect.layers[0] not in taken:
            return self.dialect.layers[0]
        return layer if layer.isidentifier() and layer not in self.spelt else "layer_" + re.sub(r"\W", "_", layer)
