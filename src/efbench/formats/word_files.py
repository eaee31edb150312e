"""The running text of a Word file (`.docx`)."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from efbench.corpus.block import Block
from efbench.corpus.metadata import AUTHOR, TITLE
from efbench.errors import InputError
from efbench.formats.options import ReadOptions
from efbench.formats.prose import prose_blocks, warn_of_parts
from efbench.formats.raw import Passage
from efbench.formats.sources import Source

# Word stores a text box twice, the second time for older programs.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_OUTSIDE_THE_TEXT = {
    "footnotes": "w:footnoteReference",
    "endnotes": "w:endnoteReference",
    "comments": "w:commentReference",
    "page headers": "w:headerReference",
    "page footers": "w:footerReference",
}


def read_word_file(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read the paragraphs of the body and its tables, with tracked changes accepted. Each counts as a line."""
    import docx

    try:
        document = docx.Document(source.zipped_document())
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{source.name} is not a Word file, or is cut off.") from error
    body = document.element.body
    paragraphs = (Passage(_text(paragraph), line) for line, paragraph in enumerate(body.xpath(_PARAGRAPHS), 1))
    properties = document.core_properties
    yield from prose_blocks(source, options, paragraphs, {TITLE: properties.title, AUTHOR: properties.author})
    counts = {name: len(body.xpath(f".//{element}")) for name, element in _OUTSIDE_THE_TEXT.items()}
    warn_of_parts(source, options, Counter(counts))


def _text(paragraph: Any) -> str:
    """python-docx's own `text` leaves out tracked insertions and fields. A text box is a paragraph of its own."""
    depth = len(paragraph.xpath("ancestor-or-self::w:p"))
    runs = paragraph.xpath(f".//w:r[count(ancestor::w:p) = {depth} and not(ancestor::w:moveFrom or ancestor::w:del)]")
    return "".join(run.text for run in runs)
