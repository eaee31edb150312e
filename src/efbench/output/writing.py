"""Writing a stream of annotated blocks to an output: one file, or a folder with a file for each input."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path, PurePath
from typing import NamedTuple

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.errors import InputError, require
from efbench.formats.collection import CorpusFile
from efbench.formats.documents import Carried
from efbench.formats.joining import JOINABLE, Joiner, Piece
from efbench.formats.registry import FORMATS
from efbench.formats.scores import score_name
from efbench.output.annotation import Annotated, Annotation
from efbench.output.cwb import CwbDeclarations
from efbench.output.destination import Output
from efbench.output.overwriting import Guard
from efbench.output.stream import opened
from efbench.output.targets import Targets
from efbench.runtime.garbage import collecting_seldom

log = logging.getLogger(__name__)

# The other formats that we write only in place are XML, which names its own encoding.
_TEXT_IN_PLACE = ("webanno", "penn", "ddc")
_PLAIN_TEXT = ("raw", "lines", "sentences")  # All their blocks have the same columns.


class UnwrittenFilesError(InputError):
    """Some files of a folder were not written. The others were."""


class Written(NamedTuple):
    """The files of an output, what their format could not hold, and for vertical text the commands that index it."""

    paths: tuple[Path, ...]
    left_out: tuple[str, ...]
    cwb_commands: str | None


def check_destination(output: Output, files: Sequence[CorpusFile], guard: Guard) -> None:
    """Refuse, before any work, an output that we cannot write or that would replace an input."""
    if output.path:
        guard.check_place(output.path, output.is_folder)
    if not output.is_folder:
        output.format_for(files)
        return
    paths: dict[Path, str] = {}
    inputs = {path.resolve() for path in (*guard.read, *(Path(file.source.name) for file in files))}
    for file in files:
        path = output.path_for(file)
        require(path not in paths, f"{paths.get(path)} and {file.source.name} would both be written to {path}.")
        require(path.resolve() not in inputs, f"The output {path} would replace an input. Name another folder.")
        paths[path] = file.source.name


@collecting_seldom()
def write_annotated(
    annotated: Iterable[Annotated],
    files: Sequence[CorpusFile],
    output: Output,
    targets: Targets,
    guard: Guard,
    encoding: str = "utf-8",
    recipes: Mapping[CorpusFile, str] | None = None,
) -> Written:
    """Write the blocks of these files. In a folder, a bad file does not stop the others.

    There, each output is noted with its file's recipe, and the files without any block are taken to be done already.
    """
    writing = _Writing(output, targets, encoding)
    if not output.is_folder:
        writing.write(annotated, files, output.path, guard)
        return writing.finish([output.path] if output.path else [])
    failed = []
    done_before = dict.fromkeys(files)
    for file, items in groupby(annotated, key=lambda item: item.file):
        del done_before[file]
        try:
            own_guard = guard.for_input(file.source.name, recipes[file] if recipes else "")
            writing.write(items, [file], output.path_for(file), own_guard)
        except InputError as error:
            if len(files) == 1:
                raise
            log.error("%s", error)
            failed.append(file.source.name)
    listed = ", ".join(failed[:5]) + ", ..." * (len(failed) > 5)
    if failed:
        raise UnwrittenFilesError(f"{len(failed):,} of {len(files):,} files were not written: {listed}")
    for file in done_before:
        if output.format_for([file]) == "vertical":
            writing.vertical_files.append(output.path_for(file))
            writing.cwb.see_file(output.path_for(file))
    return writing.finish([output.path_for(file) for file in files])


def write_block(block: Block, annotation: Annotation, output: Output, targets: Targets, guard: Guard) -> Written:
    """Write a block that is no file's own into a new file, by default in CoNLL-U."""
    require(not output.is_folder, "There is one output, so name a file and not a folder.")
    format = output.format_for([]) or "conllu"
    writing = _Writing(output, targets, "utf-8")
    values, scores = _by_column(annotation.values, annotation, targets.afresh(format, annotation))
    writing.put(writing.joiner(format, []).join([Piece(block, values, scores, False, "")]), format, output.path, guard)
    return writing.finish([output.path] if output.path else [])


@dataclass
class _Writing:
    """The writing of one call's outputs."""

    output: Output
    targets: Targets
    encoding: str
    cwb: CwbDeclarations = field(default_factory=CwbDeclarations)
    vertical_files: list[Path | None] = field(default_factory=list)
    omitted: dict[str, dict[str, None]] = field(default_factory=dict)

    def write(self, items: Iterable[Annotated], files: Sequence[CorpusFile], path: Path | None, guard: Guard) -> None:
        asked = self.output.format_for(files)
        format = asked or (files[0].format if files[0].format in JOINABLE else self.targets.usual_format)
        # Unless the format is asked for, only those that can be joined stay what they are.
        may_rewrite = format in JOINABLE or (asked is not None and len(files) == 1)
        if self.targets.is_conversion and format == "vertical":  # New columns would not line up with the old.
            may_rewrite = all(file.format == format for file in files)
        may_rewrite &= not (self.targets.is_conversion and self.targets.asked)
        joiner = self.joiner(format, files)
        self.put(joiner.join(self._pieces(items, _names_of(files), joiner, may_rewrite)), format, path, guard)

    def joiner(self, format: str, files: Sequence[CorpusFile]) -> Joiner:
        output, targets = self.output, self.targets
        is_plain = all(file.format in _PLAIN_TEXT for file in files)
        return Joiner(
            format,
            several_files=len(files) > 1,
            carried=Carried(targets.model, targets.offsets, targets.is_conversion),
            ten_columns=not output.keeps_further_columns and (len(files) > 1 or output.wants_ten_columns),
            declares_columns=output.keeps_further_columns,
            may_wait=not is_plain and not any(file.source.pipe for file in files),
            omit=self.omitted.setdefault(format, {}).setdefault,
        )

    def put(self, contents: Iterable[bytes], format: str, path: Path | None, guard: Guard) -> None:
        writer = FORMATS[format].write
        is_final = writer.always_utf8 if writer else format not in _TEXT_IN_PLACE
        with opened(path, guard) as sink:
            for data in contents:
                sink.write(data, "utf-8" if is_final else self.encoding)
                if format == "vertical":
                    self.cwb.see(data)
        if format == "vertical":
            self.vertical_files.append(path)

    def finish(self, paths: Sequence[Path]) -> Written:
        for format, omitted in self.omitted.items():
            if omitted:
                log.warning("Left out, since the format %s has no place for them: %s", format, ", ".join(omitted))
        left_out = tuple(kind for omitted in self.omitted.values() for kind in omitted)
        if not self.vertical_files:
            return Written(tuple(paths), left_out, None)
        commands = self.cwb.command(self.output.path, sorted(filter(None, self.vertical_files)), self.encoding)
        log.info("To index this for the Corpus Workbench:\n%s", commands)
        return Written(tuple(paths), left_out, commands)

    def _pieces(
        self, items: Iterable[Annotated], names: Mapping[CorpusFile, str], joiner: Joiner, may_rewrite: bool
    ) -> Iterator[Piece]:
        for file, own_items in groupby(items, key=lambda item: item.file):
            name: str | None = names[file]
            columns: dict[str, str] = {}
            for _, block, annotation in own_items:
                if isinstance(block, InputError):
                    raise block
                in_place = may_rewrite and self._fits(block, joiner.format)
                if in_place:
                    block = joiner.with_output_columns(block)
                if block.text.n_tokens and not in_place:
                    if not columns:
                        self.targets.name_others(block)
                    columns = self.targets.afresh(joiner.format, annotation)
                elif block.text.n_tokens and not columns:
                    columns = self.targets.in_place(block)
                    self.cwb.columns = _column_names(block, columns, annotation)
                values = annotation.changes() if in_place else annotation.values
                yield Piece(block, *_by_column(values, annotation, columns), in_place, name)
                name = None

    def _fits(self, block: Block, format: str) -> bool:
        """Whether the block's own bytes are in the output's format."""
        if block.format == "columns":  # Parted by spaces, which a `.tsv` should not be.
            is_named_tsv = self.output.extension == "tsv" or self.targets.is_conversion
            return bool(block.original) and format == "tsv" and not is_named_tsv
        return bool(block.original) and block.format == format


def _names_of(files: Sequence[CorpusFile]) -> dict[CorpusFile, str]:
    """What each file is called in the output: by its own name, or by its path where two have the same."""
    names = {file: (file.source.relative or PurePath(PurePath(file.source.name).name)).as_posix() for file in files}
    counts = Counter(names.values())
    return {
        file: "" if file.source.pipe else name if counts[name] == 1 else file.source.name
        for file, name in names.items()
    }


def _by_column(
    by_layer: Mapping[str, Labels], annotation: Annotation, columns: Mapping[str, str]
) -> tuple[dict[str, Labels], dict[str, Labels] | None]:
    values = {columns[layer]: labels for layer, labels in by_layer.items() if layer in columns}
    if annotation.scores is None:
        return values, None
    return values, {
        score_name(kind, column, len(columns)): labels
        for layer, column in columns.items()
        for kind, labels in annotation.scores.get(layer, {}).items()
    }


def _column_names(block: Block, columns: Mapping[str, str], annotation: Annotation) -> list[str]:
    """The columns of a file that is written in place, named after their layers."""
    layers = {block.columns.word: "word", **{column: layer for layer, column in columns.items()}}
    scores = _by_column({}, annotation, columns)[1] or {}
    return [layers.get(name, name) for name in dict.fromkeys([*block.layers, *columns.values(), *scores])]
