"""FoLiA, the Format for Linguistic Annotation."""

import logging
from collections.abc import Iterator
from typing import Any

from efbench.corpus.block import Block
from efbench.corpus.layer_names import FEATS, LEMMA
from efbench.corpus.metadata import AUTHOR, DATE, OUTSIDE_UNIT, TITLE, UNNAMED_UNIT
from efbench.corpus.sentence_ends import FULL_STOPS
from efbench.formats.options import ReadOptions
from efbench.formats.raw import Passage, passages_block
from efbench.formats.sources import Source
from efbench.formats.xml_events import tidied
from efbench.formats.xml_roots import check_root
from efbench.formats.xml_sentences import POS, Document, Sentence, Word, blocks_of
from efbench.formats.xml_stream import forget, local_name, tags

log = logging.getLogger(__name__)

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_PARAGRAPHS = frozenset(["p", "head", "item", "cell", "caption", "note", "event", "utt", "div", "text", "speech"])
_WITH_TEXT = _PARAGRAPHS | {"s"}
# What stands in these is not the document's present reading.
_SUPERSEDED = frozenset(["original", "suggestion", "alt", "altlayers", "foreign-data"])
_OTHER_LAYERS = frozenset(["morphology", "entities", "chunking", "syntax", "dependencies", "semroles", "coreferences"])
_OWN = ("{*}%s", "{*}correction/{*}new/{*}%s", "{*}correction/{*}current/{*}%s")


def read_folia(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Words have `pos`, `lemma`, and as `feats` the features of their tag. A further set of tags is `pos_2`.

    Corrections are applied, and alternatives are not read. A document without words is running text.
    """
    check_root(source, "folia")
    reader = _Reader()
    for block in blocks_of(source, reader.sentences(source), "folia"):
        is_running_text = reader.passages and not reader.has_words
        yield passages_block(source, options, reader.passages) if is_running_text else block
    if reader.passages and reader.has_words and not options.quiet:
        first = reader.passages[0]
        message = "%s: left alone: %s passages without <w>, the first in line %d"
        log.warning(message, source.name, f"{len(reader.passages):,}", first.line)


class _Reader:
    """`passages` has the text of the elements that have neither words nor smaller elements with text."""

    def __init__(self) -> None:
        self.has_words = False
        self.passages: list[Passage] = []
        self._words: list[Word] = []
        self._document: Document | None = None
        self._paragraph: str | None = None
        self._has_speakers = False
        self._n_open_sentences = 0
        self._is_read = [False]  # For each open element, whether its text has been read.
        self._left: dict[str, None] = {}
        self._tagsets: list[str | None] = []

    def sentences(self, source: Source) -> Iterator[Sentence]:
        for is_start, name, element in _present_tags(source):
            if name in _WITH_TEXT:
                yield from self._enter(name, element) if is_start else self._leave(name, element)
            elif name == "w" and not is_start:
                yield from self._add_word(element)
            elif name in _OTHER_LAYERS:
                self._left[f"the layer {name}"] = None
            elif name == "FoLiA" and is_start:
                self._document = Document(element.get(_ID, ""), {})
            elif name == "metadata" and not is_start and self._document:
                self._document = Document(self._document.id, _description(element))

    def _enter(self, name: str, element: Any) -> Iterator[Sentence]:
        """A sentence within a quotation is a part of the one that quotes it."""
        if not self._n_open_sentences:
            yield from self._finish(element, None)
            self._paragraph = UNNAMED_UNIT if name in ("p", "head") else self._paragraph
        self._n_open_sentences += name == "s"
        self._is_read.append(False)

    def _leave(self, name: str, element: Any) -> Iterator[Sentence]:
        self._n_open_sentences -= name == "s"
        is_read = self._is_read.pop()
        if not is_read and (text := _text_of(element)):
            self.passages.append(Passage(text, element.sourceline))
            is_read = True
        if not self._n_open_sentences:
            yield from self._finish(element, element.get(_ID) if name == "s" else None)
        # The text of the element around this one repeats it, unless this is a note.
        if is_read and name != "note":
            self._is_read[-1] = True
            forget(element)

    def _add_word(self, element: Any) -> Iterator[Sentence]:
        if not (form := _text_of(element) or _text_of(element, "ph")):
            return
        self._is_read[-1] = True
        follows_stop = self._words and self._words[-1].form in FULL_STOPS and form not in FULL_STOPS
        if follows_stop and not self._n_open_sentences:
            yield from self._finish(element, None)
        values = {}
        for tag in _own(element, POS):
            name = self._layer_for(tag.get("set"))
            values[name] = tag.get("class", "")
            if name == POS and (features := _features(tag)):
                values[FEATS] = features
        if lemmas := _own(element, LEMMA):
            values[LEMMA] = lemmas[0].get("class", "")
        self._words.append(Word(form, values, element.sourceline, element.get(_ID), element.get("space") != "no"))
        self.has_words = True

    def _layer_for(self, tagset: str | None) -> str:
        if tagset not in self._tagsets:
            self._tagsets.append(tagset)
        number = self._tagsets.index(tagset) + 1
        return POS if number == 1 else f"{POS}_{number}"

    def _finish(self, element: Any, sentence_id: str | None) -> Iterator[Sentence]:
        """The words since the last sentence, which ends at this element."""
        if not self._words:
            return
        speaker = next(filter(None, (outer.get("speaker") for outer in (element, *element.iterancestors()))), None)
        self._has_speakers |= bool(speaker)
        speaker = speaker or OUTSIDE_UNIT if self._has_speakers else None
        yield Sentence(self._words, sentence_id, {}, self._document, self._paragraph, speaker, tuple(self._left))
        self._words = []
        self._document = None
        self._paragraph = None


def _present_tags(source: Source) -> Iterator[tuple[bool, str, Any]]:
    """Whether it is a start tag, its name and its element, for each tag of the document's present state."""
    n_superseded = 0
    for event, element in tags(source):
        name = local_name(element)
        if name in _SUPERSEDED:
            n_superseded += 1 if event == "start" else -1
        elif not n_superseded:
            yield event == "start", name, element


def _own(element: Any, name: str) -> list[Any]:
    """An element's children of some name, also those that a correction gave it."""
    return [child for path in _OWN for child in element.iterfind(path % name)]


def _text_of(element: Any, name: str = "t") -> str:
    """The current text, or else the first of another class."""
    texts = sorted(_own(element, name), key=lambda text: text.get("class", "current") != "current")
    if not texts:
        return ""
    for line_break in texts[0].iter("{*}br"):
        line_break.text = " "
    return tidied("".join(texts[0].itertext()))


def _features(tag: Any) -> str:
    return "|".join(f"{feature.get('subset')}={feature.get('class')}" for feature in tag.iterchildren("{*}feat"))


def _description(metadata: Any) -> dict[str, str]:
    found = {meta.get("id"): tidied(meta.text or "") for meta in metadata.iterchildren("{*}meta")}
    return {name: found[name] for name in (TITLE, AUTHOR, DATE) if found.get(name)}
