"""Writing a stream of annotated blocks to an output: one file, or a folder with a file for each input."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from efbench.errors import InputError, require
from efbench.formats.collection import CorpusFile
from efbench.output.annotation import Annotated
from efbench.output.annotation import Scores as Scores
from efbench.output.destination import Output
from efbench.output.overwriting import Guard
from efbench.output.stream import opened
from efbench.output.targets import Targets
from efbench.output.writer import Writer

log = logging.getLogger(__name__)


def check_destination(output: Output, files: Sequence[CorpusFile], guard: Guard) -> None:
    """Refuse, before any work, an output that we cannot write or that would replace an input."""
    if output.path:
        guard.check_place(output.path, output.is_folder)
    if not output.is_folder:
        output.format_for(files)
        return
    paths: dict[Path, str] = {}
    inputs = {path.resolve() for path in (*guard.inputs, *(Path(file.source.name) for file in files))}
    for file in files:
        path = output.path_for(file)
        require(path not in paths, f"{paths.get(path)} and {file.source.name} would both be written to {path}.")
        require(path.resolve() not in inputs, f"The output {path} would replace an input. Name another folder.")
        paths[path] = file.source.name


def write_annotated(
    annotated: Iterable[Annotated],
    files: Sequence[CorpusFile],
    output: Output,
    targets: Targets,
    guard: Guard,
    encoding: str = "utf-8",
    recipe: Callable[[CorpusFile], str] = lambda file: "",
) -> None:
    """In a folder, a bad file does not stop the others, and each output is noted with its `recipe`."""
    by_file = groupby(annotated, key=lambda item: item.file)
    if not output.is_folder:
        with opened(output.path, guard) as sink:
            writer = Writer(sink, output, files, targets, encoding)
            for file, items in by_file:
                _write_file(writer, file, items)
        return
    failed = []
    for file, items in by_file:
        try:
            with opened(output.path_for(file), guard.for_input(file.source.name, recipe(file))) as sink:
                _write_file(Writer(sink, output, [file], targets, encoding), file, items)
        except InputError as error:
            if len(files) == 1:
                raise
            log.error("%s", error)
            failed.append(file.source.name)
    listed = ", ".join(failed[:5]) + ", ..." * (len(failed) > 5)
    require(not failed, f"{len(failed):,} of {len(files):,} files were not written: {listed}")


def _write_file(writer: Writer, file: CorpusFile, items: Iterator[Annotated]) -> None:
    writer.start(file)
    for item in items:
        if isinstance(item.block, InputError):
            raise item.block
        writer.write(item.block, item.annotation)
    writer.finish()
