"""The interlinear text that FieldWorks Language Explorer (FLEx) exports."""

from collections.abc import Iterator
from typing import Any

from efbench.corpus.block import Block
from efbench.corpus.metadata import OUTSIDE_UNIT, TITLE, UNNAMED_UNIT
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.xml_events import tidied
from efbench.formats.xml_roots import check_root
from efbench.formats.xml_sentences import POS, Document, Sentence, Word, blocks_of
from efbench.formats.xml_stream import elements

_PUNCTUATION = "PUNCT"
_LAYERS = {"pos": POS, "gls": "gloss"}
_SENTENCE_ATTRIBUTES = {"gls": "translation", "lit": "literal_translation"}
_DOCUMENT_ATTRIBUTES = {"title": TITLE, "source": "source", "genre": "genre"}


def read_flex(source: Source, options: ReadOptions) -> Iterator[Block]:
    """A phrase is a sentence. Words have `pos`, `gloss` and `morphemes`; punctuation has the tag `PUNCT`.

    Of the items in several languages or scripts, the first counts.
    """
    check_root(source, "flex")
    return blocks_of(source, _sentences(source), "flex")


def _sentences(source: Source) -> Iterator[Sentence]:
    for text in elements(source, "interlinear-text"):
        items = _items(text)
        document = Document(items.get("title-abbreviation", ""), _renamed(items, _DOCUMENT_ATTRIBUTES))
        has_speakers = text.find(".//*[@speaker]") is not None
        last: Any = None
        # Some versions of FLEx call a phrase `<word>`, so a phrase is whatever has `<words>`.
        for phrase in text.iterfind(".//phrases/*[words]"):
            if words := list(_words(phrase)):
                sentence = Sentence(words, attributes=_renamed(_items(phrase), _SENTENCE_ATTRIBUTES))
                sentence.document = document if last is None else None
                sentence.paragraph = (
                    UNNAMED_UNIT if last is None or last.getparent() is not phrase.getparent() else None
                )
                sentence.speaker = phrase.get("speaker") or OUTSIDE_UNIT if has_speakers else None
                sentence.left = ("the analyses of morphemes",) * (phrase.find(".//morph") is not None)
                yield sentence
                last = phrase


def _words(phrase: Any) -> Iterator[Word]:
    for word in phrase.iterfind("words/word"):
        items = _items(word)
        morphemes = [_items(morph).get("txt", "") for morph in word.iterfind("morphemes/morph")]
        values = _renamed(items, _LAYERS)
        if any(morphemes):
            values["morphemes"] = " ".join(morphemes)
        if "punct" in items:
            yield Word(items["punct"], {POS: _PUNCTUATION}, word.sourceline)
        elif form := items.get("txt") or "".join(morpheme.strip("-=") for morpheme in morphemes):
            yield Word(form, values, word.sourceline)


def _items(element: Any) -> dict[str, str]:
    """The first item of each type that has a value."""
    items: dict[str, str] = {}
    for item in element.iterchildren("item"):
        if value := tidied("".join(item.itertext())):
            items.setdefault(item.get("type"), value)
    return items


def _renamed(items: dict[str, str], names: dict[str, str]) -> dict[str, str]:
    return {name: items[kind] for kind, name in names.items() if kind in items}
