"""Writing a reviewer's decisions back into a corpus."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from efbench.auditing.changes import Change, changes_for
from efbench.auditing.decisions import read_decisions
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.errors import InputError, require
from efbench.formats.collection import CorpusFile, Paths, corpus_files
from efbench.formats.layers import columns_to_read, values_of
from efbench.formats.options import ReadOptions
from efbench.formats.registry import BY_EXTENSION, FORMATS
from efbench.formats.sources import extension_of
from efbench.output.destination import Output
from efbench.output.overwriting import Guard
from efbench.output.stream import opened
from efbench.output.writing import check_destination

log = logging.getLogger(__name__)

_XML = ("tei", "tcf")  # It names its own encoding, and its bytes are final.


class _Piece(NamedTuple):
    """A block of a file, and its column for each layer that was decided on."""

    file: CorpusFile
    block: Block
    columns: dict[str, str]

    def with_layers(self) -> Block:
        layers = {layer: values_of(self.block, layer, column) for layer, column in self.columns.items()}
        return replace(self.block, layers=layers)


def correct(
    corpus: str | Path | Paths,
    decisions: str | Path | Paths,
    output: str | Path,
    *,
    word_column: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    decisions_encoding: str = "utf-8",
    force: bool = False,
) -> list[Change]:
    """Copy the corpus's files to a file or a folder, with only the decided cells changed."""
    paths = [corpus] if isinstance(corpus, str | PathLike) else corpus
    require(isinstance(paths, Sequence) and paths, "Expected the paths of the files to correct.")
    tables = [decisions] if isinstance(decisions, str | PathLike) else decisions
    decided = read_decisions(tables, decisions_encoding)
    if not decided:
        log.warning("No row has a decision. Fill in the column `decision`, or export the table from the review page")
    layers = dict.fromkeys(decision.suspect.column for decision in decided)
    options = ReadOptions(",".join(layers) or None, word_column, format, encoding, header)
    files = corpus_files(paths, options)
    guard = Guard("correct", [Path(path) for path in paths], force)
    target = Output.of(output)
    destinations = _destinations(files, target, guard, tables)

    pieces = [piece for file in files for piece in _pieces(file, options)]
    with_words = [piece.with_layers() for piece in pieces if piece.block.text.n_tokens]
    require(with_words, f"{files[0].source.name} is empty: it has no words.")
    for layer in layers:
        require(any(layer in piece.columns for piece in pieces), f"The corpus has no column {layer!r} to correct.")
    changes = changes_for(Block.join(with_words), decided)
    contents = _rewritten(pieces, changes)
    for file, path in destinations.items():
        with opened(path, guard.for_folder() if target.is_folder else guard) as sink:
            for data in contents[file]:
                sink.write(data, "utf-8" if file.format in _XML else encoding)

    for change in changes:
        if change.is_new:
            log.warning("%s, line %d: no other word has %s %r", change.file, change.line, change.column, change.new)
    log.info("Decisions: %d changed, %d kept", len(changes), len(decided) - len(changes))
    return changes


def _destinations(
    files: list[CorpusFile], output: Output, guard: Guard, tables: Paths
) -> dict[CorpusFile, Path | None]:
    """Each file stays a file of its own, in its own format."""
    for file in files:
        require(file.format != "xlsx", f"{file.source.name} is a workbook, which we cannot write. Save it as CSV.")
    if output.is_folder:
        check_destination(output, files, guard)
        return {file: output.path_for(file) for file in files}
    require(len(files) == 1, f"There are {len(files):,} files to correct. Name a folder for them: -o FOLDER/")
    (file,) = files
    if output.path:
        inputs = (Path(path).resolve() for path in (*guard.inputs, *tables))
        require(output.path.resolve() not in inputs, f"The output {output.path} would replace an input.")
        extension = extension_of(output.path)
        require(
            extension in (file.source.extension, "txt", "") or BY_EXTENSION.get(extension) == file.format,
            f"{file.source.name} is {FORMATS[file.format].description}, and stays so. It cannot become .{extension}.",
        )
    return {file: output.path}


def _pieces(file: CorpusFile, options: ReadOptions) -> list[_Piece]:
    pieces = []
    columns: dict[str, str] = {}
    for block in file.blocks(options):
        require(block.original, f"{file.source.name} is {FORMATS[file.format].description}, which we cannot write.")
        if block.text.n_tokens and not columns:
            columns = _columns(block, options.columns)
        pieces.append(_Piece(file, block, columns))
    return pieces


def _columns(block: Block, layers: Sequence[str]) -> dict[str, str]:
    """Files of several formats may each lack some of the layers."""
    columns = {}
    for layer in layers:
        with suppress(InputError):
            (columns[layer],) = columns_to_read(block, [layer]).values()
    return columns


def _rewritten(pieces: list[_Piece], changes: list[Change]) -> dict[CorpusFile, list[bytes]]:
    """All files are made before any is written, since a format may have no way to hold a value."""
    contents: dict[CorpusFile, list[bytes]] = defaultdict(list)
    waiting = changes[::-1]
    start = 0
    for file, block, columns in pieces:
        n_words = block.text.n_tokens
        values: dict[str, list[str | None]] = {}
        while waiting and waiting[-1].position < start + n_words:
            change = waiting.pop()
            column = columns[change.column]
            if column not in values:
                values[column] = [None] * n_words
            values[column][change.position - start] = change.new
        assert block.original
        contents[file].append(block.original.rewrite({column: Labels.of(cells) for column, cells in values.items()}))
        start += n_words
    return contents
