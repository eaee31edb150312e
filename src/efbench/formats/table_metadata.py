"""The metadata in a table's columns: titles and authors, pages and speakers, word ids and offsets."""

from collections.abc import Mapping

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import DOCUMENT_ATTRIBUTES, END, OUTSIDE_UNIT, START, UNITS, WORD_ID, Metadata, Offsets


def document_attribute(column: str) -> str | None:
    """The attribute of documents that a column of this name holds, such as `title`, or `genre` in `document_genre`."""
    if column.startswith("document_") and column != "document_id":
        return column.removeprefix("document_")
    return column if column in DOCUMENT_ATTRIBUTES else None


def table_metadata(columns: Mapping[str, Labels], starts: Ints, has_offsets: bool = True) -> Metadata:
    """From columns with a value per word. Sentences start at the words `starts`.

    Offsets count only where each word is a token.
    """
    return Metadata(
        documents={key: columns[name].take(starts) for name in columns if (key := document_attribute(name))},
        units={name: columns[name].filled(OUTSIDE_UNIT) for name in UNITS if name in columns},
        word_ids=columns.get(WORD_ID),
        offsets=_offsets(columns) if has_offsets and are_offsets(columns) else None,
    )


def are_offsets(columns: Mapping[str, Labels]) -> bool:
    """Whether there are columns `start` and `end` that count characters, unlike the times of a recording."""
    if START not in columns or END not in columns:
        return False
    return all(columns[side].satisfy(lambda cell: cell.isdecimal() and len(cell) < 16).all() for side in (START, END))


def _offsets(columns: Mapping[str, Labels]) -> Offsets:
    sides = (columns[START], columns[END])
    return Offsets(*(np.array(list(map(int, side.names)), np.int64)[side.ids] for side in sides))
