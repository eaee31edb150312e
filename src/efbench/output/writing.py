"""Writing a stream of annotated blocks to an output: one file, or a folder with a file for each input."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.errors import InputError, require
from efbench.formats.cells import UNTAGGED
from efbench.formats.collection import CorpusFile
from efbench.formats.scores import n_best_texts, score_texts
from efbench.output.destination import Output
from efbench.output.overwriting import Guard
from efbench.output.stream import opened
from efbench.output.writer import Annotation, Targets, Writer
from efbench.predictions.prediction import Prediction

log = logging.getLogger(__name__)


class Annotated(NamedTuple):
    """A block of a file and its new values, or why the rest of that file cannot be read."""

    file: CorpusFile
    block: Block | InputError
    annotation: Annotation = Annotation({})


class Scores(NamedTuple):
    """Which scores to write beside the values."""

    trust: bool = False
    n_best: int = 0

    @property
    def n_needed(self) -> int:
        require(self.n_best >= 0, "The number of best tags cannot be negative.")
        return max(self.n_best, 3 * self.trust)

    def annotation(self, predictions: Mapping[str, Prediction]) -> Annotation:
        """No answer is written `_`."""
        values = {layer: prediction.tags.filled(UNTAGGED) for layer, prediction in predictions.items()}
        return Annotation(values, {layer: self._of(prediction) for layer, prediction in predictions.items()})

    def _of(self, prediction: Prediction) -> dict[str, Labels]:
        scores = {}
        if self.trust:
            scores["trust"] = score_texts(prediction.confidence())
        if self.n_best:
            tags, trust = prediction.scored()
            texts = n_best_texts(prediction.tags.names, tags[:, : self.n_best], trust[:, : self.n_best])
            scores["n_best"] = texts.filled(UNTAGGED)
        return scores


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
