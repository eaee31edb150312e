"""The metadata in the structures of vertical text."""

import html
import re
from collections import defaultdict

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import LINE, OUTSIDE_UNIT, PAGE, PARAGRAPH, SPEAKER, UNNAMED_UNIT, Metadata
from efbench.formats.cells import Cells
from efbench.formats.edits import placed
from efbench.formats.rows import Roles

SENTENCE_ELEMENTS = ("s", "sentence")
DOCUMENT_ELEMENTS = ("text", "doc")
_UNIT_ELEMENTS = {
    "page": PAGE,
    "pb": PAGE,
    "sp": SPEAKER,
    "u": SPEAKER,
    "p": PARAGRAPH,
    "paragraph": PARAGRAPH,
    "l": LINE,
}
_NAMING_ATTRIBUTES = ("who", "speaker", "n", "id", "xml:id")
_TAG = re.compile(r"<(/?)([\w:.-]+)([^\t]*)>")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(["'])(.*?)\2""")
_ENTITY = re.compile(r"&(amp|lt|gt|quot|apos|#\d{2,6}|#x[\da-fA-F]{2,5});")

Marks = defaultdict[str, dict[int, str]]


def unescape(cell: str) -> str:
    """What a cell or an attribute's value spells."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell) if "&" in cell else cell


def vertical_metadata(cells: Cells, roles: Roles, rows: Ints, starts: Ints) -> Metadata:
    """`rows` are those of a block's words, and `starts` are the first words of its sentences."""
    markup = cells.starting_with(b"<")
    markup = markup[~cells.mask(roles.words)[markup] & (markup < rows.max(initial=-1))]
    texts = cells.texts(markup)
    tags = [_TAG.fullmatch(text) for text in texts.names]
    telling = texts.satisfy(lambda text: text not in ("<s>", "</s>", "<g/>"))
    words = np.searchsorted(rows, markup[telling])
    sentences = np.searchsorted(starts, words)

    documents: Marks = defaultdict(dict)
    of_sentences: Marks = defaultdict(dict)
    units: Marks = defaultdict(dict)
    left = {}
    for number, word, sentence in zip(texts.ids[telling].tolist(), words.tolist(), sentences.tolist(), strict=True):
        if not (tag := tags[number]):
            continue
        is_end, element = bool(tag[1]), tag[2].lower()
        attributes = {key: unescape(value) for key, _, value in _ATTRIBUTE.findall(tag[3])}
        if element in _UNIT_ELEMENTS:
            name = next((attributes[key] for key in _NAMING_ATTRIBUTES if key in attributes), UNNAMED_UNIT)
            units[_UNIT_ELEMENTS[element]][word] = OUTSIDE_UNIT if is_end else name
        elif element in DOCUMENT_ELEMENTS or element in SENTENCE_ELEMENTS:
            marks = documents if element in DOCUMENT_ELEMENTS else of_sentences
            for key in [key for key in attributes if key not in ("id", "xml:id")]:
                marks[key][sentence] = attributes[key]
        elif element != "g":
            left[f"<{element}>"] = True
    return Metadata(
        _as_labels(documents, len(starts)),
        _as_labels(of_sentences, len(starts)),
        _as_labels(units, len(rows)),
        left=tuple(left),
    )


def _as_labels(marks: Marks, size: int) -> dict[str, Labels]:
    within = {key: {place: value for place, value in own.items() if place < size} for key, own in marks.items()}
    return {key: placed(Labels.of(own.values()), np.fromiter(own, np.int64), size) for key, own in within.items()}
