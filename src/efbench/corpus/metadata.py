"""What a file says about its text besides the words and their layers: what a reader needs to cite a passage."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from efbench.arrays import Ints
from efbench.corpus.labels import Labels

FILE = "file"
TITLE = "title"
AUTHOR = "author"
DATE = "date"
DOCUMENT_ATTRIBUTES = (FILE, TITLE, AUTHOR, DATE)

PAGE = "page"
SPEAKER = "speaker"
PARAGRAPH = "paragraph"
LINE = "line"
UNITS = (PAGE, SPEAKER, PARAGRAPH, LINE)
UNNAMED_UNIT = ""
OUTSIDE_UNIT = "\n"  # No name is a line break.

WORD_ID = "word_id"
START = "start"
END = "end"


class Offsets(NamedTuple):
    """Where each surface token starts and ends, counted in characters from the start of its document's text."""

    starts: Ints
    ends: Ints


@dataclass(frozen=True, eq=False)
class Metadata:
    """The metadata of one block. A reader gives only the kinds that its file has.

    `documents` has attributes such as the title, with a value per sentence that counts where a document starts.
    `sentences` has attributes of single sentences, such as a translation.

    `units` has the pages, speeches, paragraphs and verse lines, with a value per word:

    - A name, such as a page's number or a speaker, starts a unit, unless the present unit has that name.
    - `UNNAMED_UNIT` always starts one.
    - `OUTSIDE_UNIT` ends the present one, as a stage direction ends a speech.
    - `NO_ANSWER` changes nothing, so a unit runs on into the next block. All units end with their document.

    `left` names what else the block has that only its own format can hold, such as a treebank's trees.
    """

    documents: Mapping[str, Labels] = field(default_factory=dict)
    sentences: Mapping[str, Labels] = field(default_factory=dict)
    units: Mapping[str, Labels] = field(default_factory=dict)
    word_ids: Labels | None = None
    offsets: Offsets | None = None
    left: tuple[str, ...] = ()
