"""Tagging files of any size, a batch of blocks at a time."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import InputError, require
from efbench.formats.collection import CorpusFile, Paths, corpus_files
from efbench.formats.layers import columns_to_write, values_of
from efbench.formats.options import ReadOptions
from efbench.model.explanation import Explanation
from efbench.model.pipeline import Pipeline
from efbench.output.destination import Output
from efbench.output.overwriting import Guard
from efbench.output.stream import opened
from efbench.output.writer import Annotation, Targets
from efbench.output.writing import Annotated, Scores, check_destination, write_annotated
from efbench.runtime.digest import digest
from efbench.runtime.in_order import in_order

log = logging.getLogger(__name__)

BATCH_WORDS = 200_000
_BATCH_BLOCKS = 1_000
_EXPLAINED_SENTENCES = 100


def stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


class ModelFile(NamedTuple):
    """What a process needs to get the model for itself."""

    path: Path
    lexicon: Path | None = None

    def load(self) -> Pipeline:
        return _load(self, digest(self.stamps()))

    def stamps(self) -> list[list[int]]:
        return [stamp(path) for path in self if path and path.exists()]


@dataclass(frozen=True)
class Tagging:
    """With `keep`, only blanks are filled. `options.column` is where one layer goes, or chooses among several."""

    model: ModelFile
    options: ReadOptions = ReadOptions()  # noqa: RUF009
    scores: Scores = Scores()  # noqa: RUF009
    keep: bool = False

    def targets(self) -> Targets:
        return targets_of(self.model.load(), self.options)

    def reading(self) -> ReadOptions:
        return replace(self.options, segmenter=self.model.load())

    def recipe(self, file: CorpusFile, output: Output) -> str:
        """All that a file's output depends on. An archive's members go by the archive."""
        path = Path(file.source.name)
        holder = next(place for place in (path, *path.parents) if place.exists())
        return digest([repr(self), self.model.stamps(), str(path.resolve()), stamp(holder), file.format, output.format])


def targets_of(model: Pipeline, options: ReadOptions) -> Targets:
    asked = options.columns
    if len(model.layers) == 1:
        require(len(asked) < 2, f"The model has one layer, so name one column, not {options.column}.")
        return Targets(model.tagsets, next(iter(asked), None))
    for name in asked:
        require(name in model.layers, f"The model has no layer {name!r}. It has: {', '.join(model.layers)}.")
    return Targets({layer: model.tagsets[layer] for layer in asked or model.layers})


class Shard(NamedTuple):
    """One of several shares of a collection's files, counted from 1, for as many machines."""

    number: int = 1
    n_shards: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        number, _, n_shards = text.partition("/")
        is_valid = number.isdecimal() and n_shards.isdecimal() and 1 <= int(number) <= int(n_shards)
        require(is_valid, f"A shard is K/N, with K from 1 to N, and not {text!r}.")
        return cls(int(number), int(n_shards))


class _Read(NamedTuple):
    file: CorpusFile
    block: Block | InputError
    given: Mapping[str, Labels]
    bytes_read: int


def tag_files(
    tagging: Tagging,
    paths: Paths,
    output: Output,
    guard: Guard,
    jobs: int = 1,
    advance: Callable[[int, float | None], None] = lambda n_words, share: None,
    shard: Shard = Shard(),  # noqa: B008
) -> None:
    """From standard input if there are no paths. `advance` hears how many words are done, and what share."""
    targets = tagging.targets()
    files = corpus_files(paths, tagging.reading())
    check_destination(output, files, guard)
    files = files[shard.number - 1 :: shard.n_shards]
    recipe = partial(tagging.recipe, output=output)
    if output.is_folder and not guard.force:
        files = _unfinished(files, output, guard, recipe)
    annotate = partial(_annotate, tagging.model, tuple(targets.tagsets), tagging.scores)
    tasks = ((batch, _inputs(batch)) for batch in _batches(_read(tagging, files, targets)))

    def annotated() -> Iterator[Annotated]:
        n_words = 0
        n_bytes = sum(file.source.size for file in files)
        # A pipe's writer may wait for each answer, so nothing may wait for a worker.
        has_pipe = any(file.source.pipe for file in files)
        model = tagging.model.load()
        members = model.ensemble.members.values()
        is_best_alone = has_pipe or any(member.uses_all_cores for member in members)
        n_jobs = 1 if is_best_alone and jobs < 0 else jobs
        for batch, annotation in in_order(annotate, tasks, n_jobs, tagging.model.load, _suits_threads(model)):
            yield from _shared_out(batch, annotation)
            n_words += sum(item.block.text.n_tokens for item in batch if isinstance(item.block, Block))
            advance(n_words, None if has_pipe else batch[-1].bytes_read / max(n_bytes, 1))

    write_annotated(annotated(), files, output, targets, guard, tagging.options.encoding, recipe)


def _suits_threads(model: Pipeline) -> bool:
    """A lone perceptron's work is in kernels, which run side by side, and too quick to be worth sending elsewhere."""
    ensemble = model.ensemble
    is_alone = not (model.reranker or ensemble.combiner or ensemble.knowledge)
    return is_alone and all(member.suits_threads for member in ensemble.members.values())


def explain_files(tagging: Tagging, paths: Paths, output: Output, guard: Guard) -> None:
    require(not output.is_folder, "Explanations go to one file, not to a folder.")
    model = tagging.model.load()
    targets = tagging.targets()
    with opened(output.path, guard) as sink:
        for _, block, given, _ in _read(tagging, corpus_files(paths, tagging.reading()), targets):
            if isinstance(block, InputError):
                raise block
            text = block.text_to_tag
            for start in range(0, text.n_sentences, _EXPLAINED_SENTENCES):
                sentences = np.arange(start, min(start + _EXPLAINED_SENTENCES, text.n_sentences))
                own = {layer: labels.take(text.tokens_of(sentences)) for layer, labels in given.items()}
                by_layer = model.explain_layers(text.select(sentences), own, list(targets.tagsets))
                sink.write(_explained(block.text.select(sentences), by_layer).encode())


def _explained(as_written: Text, by_layer: Mapping[str, list[Explanation]]) -> str:
    lines = []
    for sentence in as_written.by_sentence(list(enumerate(as_written.words.strings()))):
        for place, word in sentence:
            for layer, explanations in by_layer.items():
                label = f"{layer}: " if len(by_layer) > 1 else ""
                lines.append(f"{label}{replace(explanations[place], word=str(word))}\n")
        lines.append("\n")
    return "".join(lines)


@lru_cache(maxsize=1)
def _load(model: ModelFile, _version: str) -> Pipeline:
    pipeline = Pipeline.load(model.path, segmenter_later=True)
    return pipeline.with_lexicon(model.lexicon) if model.lexicon else pipeline


def _unfinished(
    files: list[CorpusFile], output: Output, guard: Guard, recipe: Callable[[CorpusFile], str]
) -> list[CorpusFile]:
    left = [
        file for file in files if not guard.for_input(file.source.name, recipe(file)).is_done(output.path_for(file))
    ]
    if len(left) < len(files):
        log.info("%d of %d files are done already; --force does them again", len(files) - len(left), len(files))
    return left


def _read(tagging: Tagging, files: Sequence[CorpusFile], targets: Targets) -> Iterator[_Read]:
    options = tagging.reading()
    before = 0
    for file in files:
        columns: dict[str, str] = {}
        try:
            for block in file.blocks(options):
                if tagging.keep and not columns and block.text.n_tokens and len(block.layers) > 1:
                    columns = columns_to_write(block, targets.tagsets, targets.asked)
                given = {layer: values_of(block, layer, name) for layer, name in columns.items()}
                yield _Read(file, block, given, before + file.source.bytes_read)
        except InputError as error:
            yield _Read(file, error, {}, before)
        before += file.source.size


def _batches(items: Iterable[_Read]) -> Iterator[list[_Read]]:
    """Small files go together. What comes from a pipe goes at once, since its writer may be waiting."""
    batch: list[_Read] = []
    n_words = 0
    for item in items:
        batch.append(item)
        n_words += item.block.text.n_tokens if isinstance(item.block, Block) else BATCH_WORDS
        if n_words >= BATCH_WORDS or len(batch) == _BATCH_BLOCKS or item.file.source.pipe:
            yield batch
            batch = []
            n_words = 0
    if batch:
        yield batch


def _inputs(batch: list[_Read]) -> tuple[Text, dict[str, Labels]]:
    pairs = [(item.block, item.given) for item in batch if isinstance(item.block, Block)]
    text = Text.join([block.text_to_tag for block, _ in pairs])
    layers = {layer for _, given in pairs for layer in given}
    given = {
        layer: Labels.join([given.get(layer, Labels.missing(block.text.n_tokens)) for block, given in pairs])
        for layer in layers
    }
    return text, given


def _annotate(
    model: ModelFile, layers: tuple[str, ...], scores: Scores, inputs: tuple[Text, dict[str, Labels]]
) -> Annotation:
    text, given = inputs
    if not text.n_tokens:
        return Annotation({})
    return scores.annotation(model.load().annotate(text, scores.n_needed, given, layers))


def _shared_out(batch: list[_Read], annotation: Annotation) -> Iterator[Annotated]:
    start = 0
    for file, block, *_ in batch:
        end = start + (block.text.n_tokens if isinstance(block, Block) else 0)
        yield Annotated(file, block, annotation if len(batch) == 1 else annotation.of_words(start, end))
        start = end
