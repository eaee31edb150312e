"""Writing blocks with new values into one output: into their own bytes where the format is the same."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.errors import require
from efbench.formats.cells import UNTAGGED
from efbench.formats.collection import CorpusFile
from efbench.formats.comments import new_document_lines
from efbench.formats.conllu import LAYERS, STANDARD_COLUMNS, conllu_block
from efbench.formats.conllu_writer import standardised, with_columns_line, without_columns_line
from efbench.formats.fresh import Fresh
from efbench.formats.registry import FORMATS
from efbench.formats.scores import score_name
from efbench.formats.sources import extension_of
from efbench.formats.vertical import text_element
from efbench.output.annotation import Annotation
from efbench.output.destination import Output
from efbench.output.stream import Sink
from efbench.output.targets import Targets

log = logging.getLogger(__name__)

_JOINABLE = ("conllu", "vertical")
_ALWAYS_UTF8 = ("conllu", "jsonl", "tei", "tcf")  # XML names its own encoding, and its bytes are final.


class Writer:
    """Several inputs keep their boundaries as documents. Call `start` before each, and `finish` after it."""

    def __init__(
        self, sink: Sink, output: Output, files: Sequence[CorpusFile], targets: Targets, encoding: str
    ) -> None:
        self._sink = sink
        self._output = output
        self._targets = targets
        self._is_joined = len(files) > 1
        asked = output.format_for(files)
        self._format = asked or _usual_format(files[0], targets)
        # Without being asked, only the formats that can be joined stay what they are.
        self._may_rewrite = self._format in _JOINABLE or bool(asked and not self._is_joined)
        self._encoding = "utf-8" if self._format in _ALWAYS_UTF8 else encoding
        self._n_sentences = 0
        self._conllu_columns: tuple[str, ...] | None = None
        self._marks_documents: bool | None = None
        self._within_text = False
        self._ending = b"\n\n"

    def start(self, file: CorpusFile) -> None:
        self._document: str | None = str(file.source.relative or PurePath(file.source.name).name)
        self._columns: dict[str, str] | None = None

    def write(self, block: Block, annotation: Annotation) -> None:
        if self._fits(block):
            self._put(self._in_place(block, annotation))
        elif block.text.n_tokens:
            self._put(self._afresh(block, annotation))
        if block.text.n_tokens:
            self._document = None
            self._n_sentences += block.text.n_sentences

    def finish(self) -> None:
        if self._is_joined and self._format in _JOINABLE:
            lacking = (2 if self._format == "conllu" else 1) - (len(self._ending) - len(self._ending.rstrip(b"\n")))
            self._put(b"\n" * lacking)
        if self._within_text:
            self._put(b"</text>\n")
            self._within_text = False

    def _put(self, data: bytes) -> None:
        self._ending = (self._ending + data[-4:].replace(b"\r", b""))[-2:]
        self._sink.write(data, self._encoding)

    def _fits(self, block: Block) -> bool:
        if not (block.original and self._may_rewrite):
            return False
        if block.format == "columns":  # Parted by spaces, which a `.tsv` should not be.
            return self._format == "tsv" and (self._output.is_folder or extension_of(self._output.path or "") != "tsv")
        return block.format == self._format

    def _in_place(self, block: Block, annotation: Annotation) -> bytes:
        if block.format == "conllu":
            block = self._with_output_columns(block)
        assert block.original
        if block.text.n_tokens:
            self._columns = self._columns or self._targets.in_place(block)
            data = block.original.rewrite(*_by_column(annotation, self._columns))
        else:
            data = block.original.rewrite({})
        return self._joined(block, data) if self._is_joined else data

    def _with_output_columns(self, block: Block) -> Block:
        """CoNLL-U Plus becomes CoNLL-U if that is asked for, or if several files must agree."""
        names = tuple(block.layers)
        keeps_own = self._output.keeps_further_columns or not (self._is_joined or self._output.wants_ten_columns)
        if keeps_own or names == STANDARD_COLUMNS:
            return block
        assert block.original
        return conllu_block(block.files.names[0], standardised(block.original.rewrite({}), names))

    def _joined(self, block: Block, data: bytes) -> bytes:
        data = data.removeprefix(b"\xef\xbb\xbf")
        starts_document = self._document is not None and block.text.n_tokens and not block.documents.present()[0]
        if self._format == "vertical":
            self._within_text |= bool(starts_document)
            return text_element(self._document or "").encode() * bool(starts_document) + data
        mark = new_document_lines(Labels.of([self._document])).names[0] if starts_document else ""
        return self._declared(tuple(block.layers), mark.encode() + without_columns_line(data))

    def _declared(self, columns: tuple[str, ...], data: bytes) -> bytes:
        """CoNLL-U Plus names its columns once, in its first line."""
        is_first = self._conllu_columns is None
        require(self._conllu_columns in (None, columns), "The inputs' columns differ. Write .conllu, or a folder.")
        self._conllu_columns = columns
        return with_columns_line(columns, data) if is_first and self._output.keeps_further_columns else data

    def _afresh(self, block: Block, annotation: Annotation) -> bytes:
        if self._marks_documents is None:  # Texts from a table keep their ids.
            self._marks_documents = self._is_joined or (block.format == "raw" and bool(block.documents.present().any()))
        documents = block.documents if self._marks_documents else None
        if documents is not None and self._document is not None and not documents.present()[0]:
            documents = documents.otherwise(Labels.of([self._document, *[None] * (len(documents) - 1)]))
        self._columns = self._columns or self._targets.afresh(self._format)
        values, scores = _by_column(annotation, self._columns)
        values = {name: labels.filled(UNTAGGED) for name, labels in values.items()}
        scores = {name: labels.filled(UNTAGGED) for name, labels in (scores or {}).items()}
        write = FORMATS[self._format].write
        assert write
        data = write(Fresh(block, values, scores, documents, self._n_sentences, self._within_text))
        self._within_text = self._format == "vertical" and documents is not None
        return self._declared(STANDARD_COLUMNS, data) if self._format == "conllu" else data


def _usual_format(file: CorpusFile, targets: Targets) -> str:
    """CoNLL-U and vertical text stay what they are; a single layer otherwise comes as word TAB tag."""
    if file.format in _JOINABLE:
        return file.format
    return "conllu" if len(targets.tagsets) > 1 and set(targets.tagsets) <= set(LAYERS) else "tsv"


def _by_column(
    annotation: Annotation, columns: Mapping[str, str]
) -> tuple[dict[str, Labels], dict[str, Labels] | None]:
    values = {columns[layer]: labels for layer, labels in annotation.values.items() if layer in columns}
    if annotation.scores is None:
        return values, None
    return values, {
        score_name(kind, column, len(columns)): labels
        for layer, column in columns.items()
        for kind, labels in annotation.scores.get(layer, {}).items()
    }
