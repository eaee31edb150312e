"""Writing a word a row: parted by tabs, or as CSV."""

import numpy as np

from efbench.corpus.labels import Labels
from efbench.formats.comments import new_document_lines
from efbench.formats.edits import framed, interleave
from efbench.formats.fresh import Fresh
from efbench.formats.layout import is_header
from efbench.formats.options import ReadOptions
from efbench.formats.spreadsheet import quoted_dialect


def write_tsv(fresh: Fresh) -> bytes:
    """With a header only where there is more than word and tag, or the first row would be taken for one."""
    words = fresh.block.text.words
    pieces = [words, *(framed(labels, "\t") for labels in fresh.columns.values()), fresh.endings("\n", "\n\n")]
    if fresh.documents is not None:
        pieces.insert(0, fresh.before_sentences(new_document_lines(fresh.documents)))
    first_row = [labels.names[labels.ids[0]] for labels in (words, *fresh.values.values())]
    has_header = not fresh.written and (len(fresh.columns) > 1 or is_header(first_row, ReadOptions()))
    header = "\t".join(["word", *fresh.columns]) + "\n" if has_header else ""
    return header.encode() + interleave(pieces)


def write_csv(fresh: Fresh) -> bytes:
    columns = {"sentence": fresh.for_each_word(fresh.numbers()), "word": fresh.block.text.words, **fresh.columns}
    if fresh.documents is not None:
        # The name stands only where a document starts, and the reader carries it on.
        columns["document"] = fresh.before_sentences(_named(fresh.documents, fresh.numbers())).filled("")
    escape = quoted_dialect(",").escape
    pieces = [framed(labels.mapped(escape), "," * bool(place)) for place, labels in enumerate(columns.values())]
    header = "" if fresh.written else ",".join(map(escape, columns)) + "\n"
    return header.encode() + interleave([*pieces, fresh.endings("\n", "\n")])


def _named(documents: Labels, numbers: Labels) -> Labels:
    """A document without a name goes by its first sentence's number."""
    nameless = documents.satisfy("".__eq__)
    ids = np.where(nameless, len(documents.names) + numbers.ids, documents.ids)
    return Labels(ids, (*documents.names, *numbers.names))
