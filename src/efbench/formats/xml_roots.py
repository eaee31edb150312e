"""Which format an XML file has, by its root element."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from efbench.corpus.block import Block
from efbench.errors import InputError, option
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.xml_events import XmlFile

UNKNOWN_XML = "xml"

_JUDGED_BYTES = 1 << 20
_PIECE_BYTES = 1 << 10
_BY_NAMESPACE = {"http://www.tei-c.org/ns/1.0": "tei"}
_BY_ROOT = {
    **dict.fromkeys(["TEI", "teiCorpus", "TEI.2", "teiCorpus.2", "bncDoc"], "tei"),
    **dict.fromkeys(["D-Spin", "TextCorpus"], "tcf"),
    **dict.fromkeys(["proiel", "treebank"], "treebank"),
    **dict.fromkeys(["html", "HTML"], "html"),
    "FoLiA": "folia",
}
# Roots that many formats have, each with the element within that tells ours.
_BY_ROOT_AND_ELEMENT = {
    "corpus": ("terminals", "treebank"),
    "subcorpus": ("terminals", "treebank"),
    "document": ("interlinear-text", "flex"),
}
_NOT_OURS = {
    "ANNOTATION_DOCUMENT": "an ELAN file",
    "basic-transcription": "an EXMARaLDA transcription",
    "CHAT": "a CHAT transcript",
    "alpino_ds": "an Alpino treebank",
    "XMI": "UIMA's XMI",
    "tmx": "a translation memory",
}


class _Start(NamedTuple):
    """A file's root element and its namespace, and the names of the first elements within it."""

    root: str
    namespace: str | None
    names: set[str]


def format_of_xml(source: Source) -> str | None:
    """The name of a file's format, or `UNKNOWN_XML`. None if the file does not start as XML."""
    start = _start_of(source)
    if not start:
        return None
    element, format = _BY_ROOT_AND_ELEMENT.get(start.root, ("", UNKNOWN_XML))
    known = _BY_ROOT.get(start.root) or _BY_NAMESPACE.get(start.namespace or "")
    return known or (format if element in start.names else UNKNOWN_XML)


def check_root(source: Source, format: str) -> None:
    """Refuse XML of another format, in which this format's reader would find nothing."""
    if format_of_xml(source) not in (format, None):
        raise InputError(f"{source.name} has the root of another kind of XML. Leave out {option('format', format)}.")


def refuse_xml(source: Source, options: ReadOptions) -> Iterator[Block]:
    """The reader for XML of no format that we know, which says what the file is."""
    start = _start_of(source)
    if not start:
        next(iter(XmlFile(source)))  # This says what is wrong with the start of the file.
        raise InputError(f"{source.name} has no root element near its start. Name its format with {option('format')}.")
    if start.root in _NOT_OURS:
        advice = "Export its words as a table or as plain text."
        raise InputError(f"{source.name} is {_NOT_OURS[start.root]}, which efbench does not read. {advice}")
    known = "TEI, TCF, PROIEL, Perseus, TIGER, FoLiA and FLEx"
    advice = f"If its text or its <w> elements are marked up as in TEI, give {option('format', 'tei')}."
    raise InputError(f"{source.name} is XML with the root <{start.root}>, and efbench reads only {known}. {advice}")


def _start_of(source: Source) -> _Start | None:
    elements: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, attributes: elements.append((name, attributes))
    parser.DefaultHandler = lambda _: None  # This keeps entities from being expanded.
    # Whatever is wrong with the file is for its reader to say.
    with contextlib.suppress(expat.ExpatError, LookupError, ValueError):
        head = source.head() if source.pipe else next(source.pieces(_JUDGED_BYTES))[0]
        for start in range(0, len(head), _PIECE_BYTES):
            parser.Parse(head[start : start + _PIECE_BYTES])
            if elements and elements[0][0] not in _BY_ROOT_AND_ELEMENT:
                break
    if not elements:
        return None
    name, attributes = elements[0]
    prefix, colon, root = name.rpartition(":")
    return _Start(root, attributes.get(f"xmlns{colon}{prefix}"), {name for name, _ in elements})
