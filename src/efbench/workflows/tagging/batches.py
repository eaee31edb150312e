"""Reading files of any size in batches, and annotating those on several cores."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import FEATS, layer_of
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.formats.cells import UNTAGGED
from efbench.formats.collection import CorpusFile
from efbench.formats.layers import values_of
from efbench.formats.options import ReadOptions
from efbench.formats.raw import RunningText, blocks_of, running_texts
from efbench.formats.target_columns import columns_to_write
from efbench.model.estimate import Estimate
from efbench.model.pipeline import Pipeline
from efbench.output.annotation import Annotation, Scores
from efbench.output.targets import Targets
from efbench.runtime.in_order import in_order
from efbench.runtime.processes import number_of

BATCH_WORDS = 300_000
FEW_WORDS = 30_000
PASSAGE_BYTES = 1 << 18  # So that even one novel is work for several cores.
_BATCH_BLOCKS = 1_000
_CHARACTERS_PER_WORD = 6


class Read(NamedTuple):
    """A part of a file, or why the rest of it cannot be read. `given` are the values to keep.

    `bytes_read` counts this file up to here, and all the files before it.
    """

    file: CorpusFile
    content: Block | RunningText | InputError
    given: Mapping[str, Labels]
    bytes_read: int


class Result(NamedTuple):
    """What became of a part of a file. `block` is that of running text, and `estimate` is None where it would cost."""

    block: Block | InputError | None
    annotation: Annotation
    estimate: Estimate | None = None


class _Words(NamedTuple):
    """All that a worker needs of a block."""

    text: Text
    given: Mapping[str, Labels]


class _Task(NamedTuple):
    """What a worker gets of a batch. It `is_early` if the input has only few words up to its end."""

    parts: list[_Words | RunningText | None]
    is_early: bool


@dataclass(frozen=True)
class Annotator:
    """A model, and what is asked of it. Calling it segments and annotates a batch."""

    model: Pipeline
    layers: tuple[str, ...]
    scores: Scores
    keep: bool
    offsets: bool

    @property
    def is_lone_perceptron(self) -> bool:
        """Whether all the work is in kernels, which run side by side and are too quick to be worth another process."""
        ensemble = self.model.ensemble
        is_alone = not (self.model.reranker or ensemble.combiner or ensemble.knowledge)
        return is_alone and all(member.suits_threads for member in ensemble.members.values())

    def __call__(self, task: _Task) -> list[Result]:
        segmented = iter(blocks_of([part for part in task.parts if isinstance(part, RunningText)], self.model))
        blocks = [next(segmented) if isinstance(part, RunningText) else None for part in task.parts]
        parts = [_words_of(block or part) for block, part in zip(blocks, task.parts, strict=True)]
        text = Text.join([part.text for part in parts])
        if not text.n_tokens:
            return [Result(block, Annotation({})) for block in blocks]
        given = {
            layer: Labels.join([part.given.get(layer, Labels.missing(part.text.n_tokens)) for part in parts])
            for layer in {layer for part in parts for layer in part.given}
        }
        # Confidences give the expected accuracy. Where they would cost, that comes from a sample instead.
        are_cheap = self.model.ensemble.combiner is not None or task.is_early
        n_best = max(self.scores.n_needed, int(self.keep or are_cheap))
        predictions = self.model.annotate(text, n_best, given, self.layers)
        kept = {layer: labels.present() for layer, labels in given.items()}
        annotation = self.scores.annotation(predictions)._replace(kept=kept)

        results = []
        end = 0
        for block, part in zip(blocks, parts, strict=True):
            start, end = end, end + part.text.n_tokens
            estimate = None
            if n_best and start < end:
                own = {layer: prediction.take(np.arange(start, end)) for layer, prediction in predictions.items()}
                estimate = self.model.estimate(part.text, own)
            if isinstance(block, Block) and not self.offsets:  # They would be a quarter of what a worker sends back.
                block = replace(block, metadata=replace(block.read_metadata(), offsets=None))
            results.append(Result(block, annotation.of_words(start, end) if len(parts) > 1 else annotation, estimate))
        return results


def _words_of(part: Block | _Words | RunningText | InputError | None) -> _Words:
    if isinstance(part, Block):
        return _Words(part.text_to_tag, {})
    return part if isinstance(part, _Words) else _Words(Text.of([]), {})


def read_parts(files: Sequence[CorpusFile], options: ReadOptions, kept: Targets | None) -> Iterator[Read]:
    """Each file in parts, with the values that it has for the layers to be `kept`. Plain text is not segmented yet."""
    before = 0
    for file in files:
        columns: dict[str, str] = {}
        try:
            for content in _contents(file, options):
                given = {}
                if kept and isinstance(content, Block) and content.text.n_tokens and len(content.layers) > 1:
                    columns = columns or columns_to_write(content, kept.tagsets, kept.asked)
                    given = {layer: _given(content, layer, column) for layer, column in columns.items()}
                yield Read(file, content, given, before + file.source.bytes_read)
        except InputError as error:
            yield Read(file, error, {}, before)
        before += file.source.size


def _contents(file: CorpusFile, options: ReadOptions) -> Iterator[Block | RunningText]:
    if file.format in ("raw", "lines"):
        size = None if file.source.pipe else PASSAGE_BYTES  # A pipe's passage is a whole batch.
        return running_texts(file.source, options.encoding, file.format == "lines", size)
    return file.blocks(options)


def _given(block: Block, layer: str, column: str) -> Labels:
    """In a sentence with any features, a tagged word's `_` says that it has none. Elsewhere it is a blank."""
    if layer_of(layer) != FEATS:
        return values_of(block, layer, column)
    values = block.layer(column)
    has_features = np.logical_or.reduceat(values.present(), block.text.offsets[:-1])
    is_tagged = np.logical_or.reduce([block.layer(name).present() for name in (*block.columns.tags, column)])
    return values.filled(UNTAGGED).where(np.repeat(has_features, block.text.lengths) & is_tagged)


def annotate_parts(
    annotator: Annotator,
    parts: Iterable[Read],
    files: Sequence[CorpusFile],
    jobs: int,
    reload: Callable[[], Pipeline | None],
) -> Iterator[tuple[Read, Result]]:
    """The files' parts with their results, in order. Another process gets the model from `reload`, or sits idle."""
    has_pipe = any(file.source.pipe for file in files)
    members = annotator.model.ensemble.members.values()
    if jobs < 0 and (has_pipe or any(member.uses_all_cores for member in members)):
        jobs = 1
    tasks = _tasks(_batches(parts, sum(file.source.size for file in files), jobs))
    remake = partial(_annotator, reload, annotator.layers, annotator.scores, annotator.keep, annotator.offsets)
    in_threads = annotator.is_lone_perceptron
    for batch, results in in_order(annotator, tasks, jobs, None if in_threads else remake, may_pause=has_pipe):
        yield from zip(batch, results, strict=True)


def _annotator(
    reload: Callable[[], Pipeline | None], layers: tuple[str, ...], scores: Scores, keep: bool, offsets: bool
) -> Callable[[_Task], list[Result]] | None:
    model = reload()
    return None if model is None else Annotator(model, layers, scores, keep, offsets)


def _batches(parts: Iterable[Read], n_bytes: int, jobs: int) -> Iterator[list[Read]]:
    """Small parts go together. What comes from a pipe goes at once, since its writer may be waiting.

    Under several jobs a batch takes at most half of one job's share of what is left, so that all end together.
    """
    n_jobs = cache(partial(number_of, jobs))  # A short input is spared the cost of counting the cores.
    batch: list[Read] = []
    n_words = start = 0
    for part in parts:
        batch.append(part)
        n_words += _size(part.content)
        is_full = n_words >= BATCH_WORDS or len(batch) == _BATCH_BLOCKS
        may_share = n_words > FEW_WORDS and part.bytes_read < n_bytes and n_jobs() > 1
        has_its_share = may_share and 2 * n_jobs() * (part.bytes_read - start) >= n_bytes - start
        if is_full or has_its_share or part.file.source.pipe:
            yield batch
            batch = []
            n_words = 0
            start = part.bytes_read
    if batch:
        yield batch


def _tasks(batches: Iterable[list[Read]]) -> Iterator[tuple[list[Read], _Task]]:
    n_words = 0
    for batch in batches:
        n_words += sum(_size(part.content) for part in batch)
        yield batch, _Task(list(map(_for_worker, batch)), n_words <= FEW_WORDS)


def _size(content: Block | RunningText | InputError) -> int:
    if isinstance(content, RunningText):
        return len(content.passage.text) // _CHARACTERS_PER_WORD
    return content.text.n_tokens if isinstance(content, Block) else BATCH_WORDS


def _for_worker(part: Read) -> _Words | RunningText | None:
    if isinstance(part.content, Block):
        return _Words(part.content.text_to_tag, part.given)
    return None if isinstance(part.content, InputError) else part.content
