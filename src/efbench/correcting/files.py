"""A corpus's file, held with its bytes so that a plan's changes can be written into them."""

from __future__ import annotations

import io
import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import PurePath

from efbench.auditing.annotation_features import HEAD
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import find_layer
from efbench.corpus.text import Text
from efbench.correcting.cuts import NewToken, recut, sentences_of
from efbench.correcting.plan import Plan
from efbench.correcting.recut_conllu import recut_conllu
from efbench.correcting.recut_rows import recut_rows, renumbered
from efbench.errors import InputError, require
from efbench.formats.cells import UNTAGGED
from efbench.formats.collection import CorpusFile
from efbench.formats.layers import columns_to_read, recognised_layers, values_of
from efbench.formats.options import ReadOptions
from efbench.formats.registry import FORMATS
from efbench.formats.sources import Source, uncompressed

log = logging.getLogger(__name__)

_BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True, eq=False)
class OpenFile:
    """A file and all of its blocks."""

    file: CorpusFile
    options: ReadOptions
    blocks: list[Block]

    @classmethod
    def read(cls, file: CorpusFile, options: ReadOptions) -> OpenFile:
        """Read it whole. It must be in a format that we can change in place."""
        blocks = list(file.blocks(options))
        can_write = all(block.original for block in blocks)
        require(can_write, f"{file.source.name} is {FORMATS[file.format].description}, which we cannot write.")
        return cls(file, options, blocks)

    @cached_property
    def with_words(self) -> list[Block]:
        """The blocks that are not empty."""
        return [block for block in self.blocks if block.text.n_tokens]

    @property
    def n_words(self) -> int:
        """How many words the file has."""
        return sum(block.text.n_tokens for block in self.blocks)

    @cached_property
    def layers(self) -> dict[str, str]:
        """The file's layers, as an audit finds them unasked, each with its column."""
        return recognised_layers(self.with_words[0]) if self.with_words else {}

    def column_of(self, layer: str) -> str | None:
        """The column that holds a layer of this name, or of another name for the same layer."""
        if own := find_layer(layer, self.layers):
            return self.layers[own]
        with suppress(InputError, IndexError):
            return next(iter(columns_to_read(self.with_words[0], [layer]).values()))
        return None

    def layered(self, layers: Collection[str]) -> list[Block]:
        """Its blocks with these layers, as far as it has them, and with its dependency tree."""
        columns = {layer: column for layer in layers if (column := self.column_of(layer))}
        layered = []
        for block in self.with_words:
            values = {layer: values_of(block, layer, column) for layer, column in columns.items()}
            layered.append(replace(block, layers={HEAD: block.layer(HEAD), **values}))
        return layered

    def corrected(self, plan: Plan, start: int) -> bytes:
        """The file's bytes after the plan, in which its first word has the number `start`."""
        end = start + self.n_words
        columns: dict[str, list[str | None]] = {}
        for (word, layer), value in plan.values.items():
            if start <= word < end:
                self._cells(columns, layer, self.n_words)[word - start] = value
        data = self._with_cells({column: Labels.of(cells) for column, cells in columns.items()})
        cuts = [replace(cut, start=cut.start - start, end=cut.end - start) for cut in plan.cuts.values()]
        cuts = [cut for cut in cuts if 0 <= cut.start < self.n_words]
        starts = {word - start: starts for word, starts in plan.starts.items() if start <= word < end}
        if not cuts and not starts:
            return data
        block = replace(Block.join(self.with_words), columns=self.with_words[0].columns)
        return self._with_tokens(data, block, recut(block, cuts, starts))

    def _cells(self, columns: dict[str, list[str | None]], layer: str, n_words: int) -> list[str | None]:
        column = self.column_of(layer)
        if column is None:
            raise InputError(f"{self.file.source.name} has no column {layer!r} to correct.")
        if column not in columns:
            columns[column] = [None] * n_words
        return columns[column]

    def _with_cells(self, columns: Mapping[str, Labels]) -> bytes:
        pieces = []
        start = 0
        for block in self.blocks:
            end = start + block.text.n_tokens
            own = {name: Labels(cells.ids[start:end], cells.names) for name, cells in columns.items()}
            assert block.original
            pieces.append(block.original.rewrite({name: cells for name, cells in own.items() if cells.present().any()}))
            start = end
        return b"".join(pieces)

    def _with_tokens(self, data: bytes, block: Block, tokens: Sequence[NewToken]) -> bytes:
        """Rows are added and removed first. Their cells are then written as any others, by the format's own rules."""
        lines = [line.decode() for line in data.splitlines(keepends=True)]
        mark = _BYTE_ORDER_MARK if lines[0].startswith(_BYTE_ORDER_MARK) else ""
        lines[0] = lines[0].removeprefix(mark)
        cells = self._values_of_new_words(tokens)
        if self.file.format == "conllu":
            lines = recut_conllu(lines, block, list(block.layers), tokens)
        else:
            lines = recut_rows(lines, block, tokens, self.file.format == "vertical")
            forms = Labels.of(None if word.is_same else word.form for token in tokens for word in token.words)
            cells |= {block.columns.word: forms, **renumbered(block, tokens)}

        wanted = Text.of([word.form for token in sentence for word in token.words] for sentence in sentences_of(tokens))
        refusal = f"The layout of {self.file.source.name} has no way to show these cuts. Convert it to CoNLL-U first."
        with_rows = self._reopened((mark + "".join(lines)).encode())
        require(with_rows.n_words == wanted.n_tokens, refusal)
        data = with_rows._with_cells(cells)
        written = Text.join([block.text for block in self._reopened(data).with_words])
        require(written.sentences() == wanted.sentences(), refusal)
        return data

    def _values_of_new_words(self, tokens: Sequence[NewToken]) -> dict[str, Labels]:
        """A new word has only the values that were decided for it: those of the old word were for another."""
        words = [word for token in tokens for word in token.words]
        filled = [layer for layer, column in self.layers.items() if self.with_words[0].layer(column).names]
        columns: dict[str, list[str | None]] = {}
        for place, word in enumerate(words):
            blanks = {} if word.is_same else dict.fromkeys(filled, UNTAGGED)
            for layer, value in [*blanks.items(), *word.values.items()]:
                self._cells(columns, layer, len(words))[place] = value
        if bare := [word.form for word in words if not word.is_same and not word.values]:
            log.warning("%s has new words without any value: %s", self.file.source.name, " ".join(bare[:10]))
        return {column: Labels.of(cells) for column, cells in columns.items()}

    def _reopened(self, data: bytes) -> OpenFile:
        source = Source(str(uncompressed(PurePath(self.file.source.name))), partial(io.BytesIO, data))
        return OpenFile.read(replace(self.file, source=source), replace(self.options, encoding="utf-8", quiet=True))
