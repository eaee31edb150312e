"""Writing a word a row: parted by tabs, or as CSV."""

from collections.abc import Iterable, Iterator

import numpy as np

from efbench.corpus import metadata
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import TAG
from efbench.formats.cells import UNTAGGED
from efbench.formats.comments import new_document_lines
from efbench.formats.fresh import (
    DOCUMENT_ATTRIBUTES,
    DOCUMENTS,
    GENERATOR,
    LAYERS,
    OFFSETS,
    SENTENCE_IDS,
    Fresh,
    format_writer,
)
from efbench.formats.interleaving import Spelt, interleave
from efbench.formats.layout import is_header
from efbench.formats.options import ReadOptions, heading
from efbench.formats.spreadsheet import quoted_dialect
from efbench.formats.units import carried_on

HELD_BY_TABLES = {LAYERS, SENTENCE_IDS, DOCUMENTS, DOCUMENT_ATTRIBUTES, OFFSETS, metadata.WORD_ID, *metadata.UNITS}


@format_writer(HELD_BY_TABLES, fixed_columns=True)
def write_tsv(blocks: Iterable[Fresh]) -> Iterator[bytes]:
    """There is a header only where there is more than word and tag, or the first row would be taken for one."""
    citing = _MetadataColumns()
    for number, fresh in enumerate(blocks):
        words = fresh.block.text.words
        columns = fresh.columns
        comments = []
        if fresh.has_metadata:
            columns["sentence"] = fresh.for_each_word(fresh.sentence_ids)
            columns |= {name: labels.filled(UNTAGGED) for name, labels in citing.of(fresh).items()}
        elif fresh.marks_documents:
            comments.append(fresh.before_sentences(new_document_lines(fresh.documents)))
        if not number:
            first_row = [labels.names[labels.ids[0]] for labels in (words, *columns.values())]
            if columns.keys() - {TAG} or is_header(first_row, ReadOptions()):
                yield "\t".join(["word", *columns]).encode() + b"\n"
        cells = [Spelt.of(labels, "\t") for labels in columns.values()]
        yield interleave([*comments, words, *cells, fresh.endings("\n", "\n\n")])


@format_writer(HELD_BY_TABLES, fixed_columns=True)
def write_csv(blocks: Iterable[Fresh]) -> Iterator[bytes]:
    """A column tells the sentences apart, so there are no empty rows."""
    citing = _MetadataColumns()
    escape = quoted_dialect(",").escape
    for number, fresh in enumerate(blocks):
        sentences = fresh.sentence_ids if fresh.has_metadata else fresh.numbers()
        columns = {"sentence": fresh.for_each_word(sentences), "word": fresh.block.text.words, **fresh.columns}
        if fresh.has_metadata:
            columns |= {name: labels.filled("") for name, labels in citing.of(fresh).items()}
        elif fresh.marks_documents:
            columns["document"] = citing.documents(fresh)
        if not number:
            yield ",".join(map(escape, columns)).encode() + b"\n"
        cells = [Spelt.of(labels.mapped(escape), "," * bool(place)) for place, labels in enumerate(columns.values())]
        yield interleave([*cells, fresh.endings("\n", "\n")])


class _MetadataColumns:
    """Each row repeats its document's id and attributes, so that it can be cited after sorting or filtering."""

    def __init__(self) -> None:
        self._latest: dict[str, str | None] = {}

    def of(self, fresh: Fresh) -> dict[str, Labels]:
        columns = {"document": self.documents(fresh)}
        columns |= {kind: unit.names for kind, unit in fresh.units.items()} | fresh.word_columns()
        attributes = {}
        for key, labels in fresh.attributes.items():
            if key != GENERATOR:
                name = key if key in metadata.DOCUMENT_ATTRIBUTES else f"document_{heading(key)}"
                attributes[name] = self._on_every_row(fresh, name, labels)
        return {"document": columns["document"], **attributes, **columns}

    def documents(self, fresh: Fresh) -> Labels:
        return self._on_every_row(fresh, "document", named_documents(fresh))

    def _on_every_row(self, fresh: Fresh, name: str, labels: Labels) -> Labels:
        values = carried_on(labels, fresh.documents.present(), self._latest.get(name))
        (self._latest[name],) = values.take(np.array([-1])).strings()
        return fresh.for_each_word(values)


def named_documents(fresh: Fresh) -> Labels:
    """The documents' ids, where one without an id goes by the number of its first sentence."""
    documents = fresh.documents
    nameless = documents.satisfy("".__eq__)
    return fresh.numbers().where(nameless).otherwise(documents) if nameless.any() else documents
