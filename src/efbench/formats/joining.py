"""Making one output from the blocks of some files: in their own bytes where the format is the same, or afresh."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.errors import InputError, option, require
from efbench.formats.cells import UNTAGGED
from efbench.formats.comments import new_document_lines
from efbench.formats.conllu import STANDARD_COLUMNS, conllu_block
from efbench.formats.conllu_plus import standardised, with_columns_line, without_columns_line
from efbench.formats.documents import Carried, DocumentMarker, no_offsets
from efbench.formats.fixed_columns import with_all_columns, with_first_columns
from efbench.formats.fresh import GENERATOR, Fresh
from efbench.formats.registry import FORMATS
from efbench.formats.vertical_writer import quoted, start_tag

JOINABLE = ("conllu", "vertical")
_RECORDS = {
    "conllu": re.compile(rf"^(# {GENERATOR} = efbench [^\r\n]*)".encode(), re.MULTILINE),
    "vertical": re.compile(rf'^(<text [^\r\n]*\b{GENERATOR}="efbench [^"\r\n]*)'.encode(), re.MULTILINE),
}


class Piece(NamedTuple):
    """A block, and what is to be written into each of its columns. With `scores` None, older scores stay.

    `file` is the name that the block's file has in the output, if this is its first block.
    """

    block: Block
    values: Mapping[str, Labels]
    scores: Mapping[str, Labels] | None
    in_place: bool
    file: str | None = None


@dataclass
class Joiner:
    """Turns pieces into the bytes of one output, in which each input file is a document.

    CoNLL-U Plus becomes plain CoNLL-U if `ten_columns`, and the output names its columns if `declares_columns`. Unless
    `may_wait`, each piece is written before the next is asked for. `omit` hears of what the format cannot hold.
    """

    format: str
    several_files: bool = False
    carried: Carried = Carried()  # noqa: RUF009
    ten_columns: bool = False
    declares_columns: bool = False
    may_wait: bool = False
    omit: Callable[[str], object] = len
    _marker: DocumentMarker = field(init=False)
    _columns: tuple[str, ...] | None = None
    _has_record: bool = False

    def __post_init__(self) -> None:
        writer = FORMATS[self.format].write
        self._marker = DocumentMarker(
            writer.holds if writer else frozenset(), self.carried, self.several_files, self.omit
        )

    def join(self, pieces: Iterable[Piece]) -> Iterator[bytes]:
        """The output's bytes, as they become known."""
        for in_place, run in groupby(pieces, key=lambda piece: piece.in_place):
            if not in_place:
                yield from self._afresh(run)
            elif self.several_files:
                yield from self._end_to_end(run)
            else:
                yield from map(self._rewritten, run)

    def with_output_columns(self, block: Block) -> Block:
        """A block that is to be written in place, with the columns that it has in the output."""
        names = tuple(block.layers)
        if not (block.format == "conllu" and block.original and self.ten_columns) or names == STANDARD_COLUMNS:
            return block
        return conllu_block(block.files.names[0], standardised(block.original.rewrite({}), names))

    def _rewritten(self, piece: Piece) -> bytes:
        block = piece.block
        if self.carried.offsets:
            raise no_offsets(block)
        original = block.original
        assert original
        if self.carried.model and hasattr(original, "recording"):
            original = original.recording(self.carried.model)
        data = original.rewrite(piece.values, piece.scores) if block.text.n_tokens else original.rewrite({})
        if piece.file is not None:
            self._has_record = self.format in _RECORDS and GENERATOR.encode() in data
        return self._with_record_extended(data, self.carried.model) if self._has_record and self.carried.model else data

    def _with_record_extended(self, data: bytes, model: str) -> bytes:
        """A file that names the model which made it must not put this model's values down to that one."""
        line = (model if self.format == "conllu" else quoted(model)).encode()
        return _RECORDS[self.format].sub(
            lambda old: old[1] if old[1].endswith(line) else old[1] + b"; then " + line, data
        )

    def _end_to_end(self, pieces: Iterable[Piece]) -> Iterator[bytes]:
        """Several files in their own bytes, each marked as a document unless it marks its first one itself."""
        ending = b"\n\n"
        closing = b""
        name = None
        for piece in pieces:
            if piece.file is not None:
                yield self._line_ends_after(ending) + closing
                ending, closing, name = b"\n\n", b"", piece.file
            block = piece.block
            data = self._rewritten(piece).removeprefix(b"\xef\xbb\xbf")
            if self.format == "conllu":
                data = without_columns_line(data)
            if name is not None and block.text.n_tokens:
                if not block.documents.present()[0]:
                    opening, closing = self._document_marks(name)
                    data = opening + data
                name = None
            if block.text.n_tokens and (self.format == "conllu" or self.carried.everything):
                data = self._declared(tuple(block.layers), data)
            self._marker.n_sentences += block.text.n_sentences
            ending = (ending + data[-4:].replace(b"\r", b""))[-2:]
            yield data
        yield self._line_ends_after(ending) + closing

    def _document_marks(self, name: str) -> tuple[bytes, bytes]:
        if self.format == "vertical":
            return start_tag("text", {"id": " ".join(name.split())}).encode(), b"</text>\n"
        return new_document_lines(Labels.of([name])).names[0].encode(), b""

    def _line_ends_after(self, ending: bytes) -> bytes:
        """What a file lacks to end its last line, and in CoNLL-U its last sentence."""
        wanted = 2 if self.format == "conllu" else 1
        return b"\n" * (wanted - (len(ending) - len(ending.rstrip(b"\n"))))

    def _declared(self, columns: Sequence[str], data: bytes) -> bytes:
        """CoNLL-U Plus names its columns once, in its first line."""
        is_first = self._columns is None
        advice = f"Write .conllu, or give {option('output', 'FOLDER/')}."
        require(self._columns in (None, columns), f"The inputs' columns differ. {advice}")
        self._columns = tuple(columns)
        return with_columns_line(columns, data) if is_first and self.declares_columns else data

    def _afresh(self, pieces: Iterable[Piece]) -> Iterator[bytes]:
        writer = FORMATS[self.format].write
        if not writer:
            raise InputError(
                f"This input cannot be written as {self.format}. Choose another {option('output_format')}."
            )
        blocks = self._fresh_blocks(pieces)
        if writer.fixed_columns:
            blocks = with_all_columns(blocks) if self.may_wait else with_first_columns(blocks)
        for data in writer.write(blocks):
            yield self._declared(STANDARD_COLUMNS, data) if self.format == "conllu" else data

    def _fresh_blocks(self, pieces: Iterable[Piece]) -> Iterator[Fresh]:
        for block, values, scores, _, file in pieces:
            if file is not None:
                self._marker.start_file(file)
            if block.text.n_tokens:
                yield self._marker.fresh(block, _blanks_filled(values), _blanks_filled(scores or {}))


def _blanks_filled(columns: Mapping[str, Labels]) -> dict[str, Labels]:
    return {name: labels.filled(UNTAGGED) for name, labels in columns.items()}
