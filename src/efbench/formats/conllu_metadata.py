"""The metadata in the comments and in the column MISC of CoNLL-U."""

import re
from collections import defaultdict
from functools import partial
from urllib.parse import quote, unquote

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import (
    DOCUMENT_ATTRIBUTES,
    LINE,
    OUTSIDE_UNIT,
    PAGE,
    PARAGRAPH,
    SPEAKER,
    UNNAMED_UNIT,
    WORD_ID,
    Metadata,
)
from efbench.formats.cells import UNTAGGED, Cells
from efbench.formats.edits import constant, placed
from efbench.formats.fresh import GENERATOR
from efbench.formats.rows import Roles

# A comment gives the unit that a sentence starts in, and MISC those that start within it.
CITED_UNITS = (PAGE, SPEAKER, LINE)
MISC_KEYS = {PAGE: "Page", SPEAKER: "Speaker", LINE: "Line", WORD_ID: "WordId"}
GLUED = "SpaceAfter=No"
PLAIN_ATTRIBUTES = (*DOCUMENT_ATTRIBUTES, GENERATOR)
ATTRIBUTE_PREFIX = "meta::"  # As in the GUM corpus. It tells a document's other attributes from its first sentence's.

_PAIR = re.compile(r"#\s*([^\s=]+(?: [^\s=]+)?)\s*=\s*(.*)")
_NEW_PARAGRAPH = re.compile(r"#\s*newpar\b(?:\s*id\s*=\s*)?(.*)")
_READ_ELSEWHERE = re.compile(r"#\s*(newdoc(\s+id)?|sent_id|text|global\.\w+)\s*(=.*)?")
_DOCUMENT_KEY = re.compile(rf"(?:{ATTRIBUTE_PREFIX}|newdoc )(.+)")


def misc_value(text: str) -> str:
    """A value as it can stand in MISC, where a bar parts the items."""
    return re.sub(r"\||%(?=7C|25)", lambda found: quote(found[0]), text)


def other_items(misc: str) -> str | None:
    """MISC without the spacing and the metadata, which are read as such."""
    kept = [item for item in misc.split("|") if item != GLUED and item.partition("=")[0] not in MISC_KEYS.values()]
    return "|".join(kept) or None


def conllu_metadata(cells: Cells, roles: Roles, rows: Ints, starts: Ints, misc: Labels) -> Metadata:
    """`rows` are those of a block's words, `starts` the first words of its sentences, and `misc` that column."""
    comments = cells.starting_with(b"#")
    usual = np.union1d(cells.starting_with(b"# text =", comments), cells.starting_with(b"# sent_id", comments))
    comments = comments[~cells.mask(usual)[comments] & ~cells.mask(roles.words)[comments]]
    sentences = np.searchsorted(rows[starts], comments)
    first_sentences = set(np.searchsorted(rows[starts], roles.documents.rows).tolist())
    if cells.chunk.first_line == 1:
        first_sentences.add(0)

    of_documents: defaultdict[str, dict[int, str]] = defaultdict(dict)
    of_sentences: defaultdict[str, dict[int, str]] = defaultdict(dict)
    has_remarks = False
    for sentence, text in zip(sentences.tolist(), map(str, cells.texts(comments).strings()), strict=True):
        if sentence == len(starts) or _READ_ELSEWHERE.fullmatch(text):
            continue
        if paragraph := _NEW_PARAGRAPH.match(text):
            of_sentences[PARAGRAPH][sentence] = paragraph[1].strip() or UNNAMED_UNIT
        elif not (pair := _PAIR.fullmatch(text)):
            has_remarks = True
        elif sentence in first_sentences and (key := _document_key(pair[1])):
            of_documents[key][sentence] = pair[2]
        else:
            of_sentences[pair[1]][sentence] = pair[2]

    documents = {key: _per_sentence(values, len(starts)) for key, values in of_documents.items()}
    attributes = {key: _per_sentence(values, len(starts)) for key, values in of_sentences.items()}
    units = {}
    for kind in (PARAGRAPH, *CITED_UNITS):
        marks = attributes.pop(kind, Labels.missing(len(starts)))
        if kind in (SPEAKER, LINE):
            marks = marks.otherwise(constant(OUTSIDE_UNIT, np.ones(len(starts), bool)))
        units[kind] = placed(marks, starts, len(rows))
        if kind in MISC_KEYS and (within := _item(misc, kind)) is not None:
            units[kind] = within.mapped(lambda name: OUTSIDE_UNIT if name == UNTAGGED else name).otherwise(units[kind])
    left = ("comments that are no key and value",) * has_remarks
    return Metadata(documents, attributes, units, _item(misc, WORD_ID), left=left)


def _document_key(key: str) -> str | None:
    if found := _DOCUMENT_KEY.fullmatch(key):
        return found[1]
    return key.lower() if key.lower() in PLAIN_ATTRIBUTES else None


def _per_sentence(values: dict[int, str], n_sentences: int) -> Labels:
    return placed(Labels.of(values.values()), np.fromiter(values, np.int64), n_sentences)


def _item(misc: Labels, kind: str) -> Labels | None:
    """The values of one key of MISC, if any word has it."""
    prefix = f"{MISC_KEYS[kind]}="
    if prefix not in "|".join(misc.names):
        return None
    return misc.mapped(partial(_value_after, prefix))


def _value_after(prefix: str, misc: str) -> str | None:
    value = next((item.removeprefix(prefix) for item in misc.split("|") if item.startswith(prefix)), None)
    return value and re.sub("%7C|%25", lambda found: unquote(found[0]), value)
