"""Comment lines and token numbers in the manner of CoNLL-U, which other column files copy."""

import re

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.formats.cells import Cells
from efbench.formats.rows import Marks

RANGE = re.compile(r"(\d+)-(\d+)")
EMPTY_NODE = re.compile(r"\d+\.\d+")
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=\s*)?(.*)")
_USUAL_ID = b"# sent_id = "
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.+)")


def documents_and_ids(cells: Cells, comments: Ints) -> tuple[Marks, Marks]:
    """The comments that start documents, and those with sentence ids.

    The two that every sentence has are told by their first bytes, which is quicker than a pattern.
    """
    ids = cells.starting_with(_USUAL_ID, comments)
    others = comments[~cells.mask(ids)[comments] & ~cells.mask(cells.starting_with(b"# text", comments))[comments]]
    texts = cells.texts(others)
    documents = Marks.of(others, _group(NEW_DOCUMENT, texts))
    if any(map(_SENTENCE_ID.match, texts.names)):
        return documents, Marks.of(comments, _group(_SENTENCE_ID, cells.texts(comments)))
    return documents, Marks(ids, cells.texts(ids, len(_USUAL_ID)))


def _group(pattern: re.Pattern[str], texts: Labels) -> Labels:
    return texts.mapped(lambda text: found[1] if (found := pattern.match(text)) else None)


def ranges_of(rows: Ints, ids: Labels) -> dict[int, int]:
    """The rows of multiword tokens, each with its number of words."""
    sizes = {}
    for number, name in enumerate(ids.names):
        if (found := RANGE.fullmatch(name)) and 0 < int(found[2]) - int(found[1]) < 1000:
            sizes[number] = int(found[2]) - int(found[1]) + 1
    is_range = ids.satisfy(RANGE.fullmatch)
    numbered = zip(rows[is_range].tolist(), ids.ids[is_range].tolist(), strict=True)
    return {row: sizes[number] for row, number in numbered if number in sizes}


def new_document_lines(documents: Labels) -> Labels:
    """The comment that starts each document."""
    return documents.mapped(lambda name: f"# newdoc id = {' '.join(name.split())}\n" if name else "# newdoc\n")
