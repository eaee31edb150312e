"""Choosing the sentences to annotate next, and writing them pre-annotated."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from os import PathLike
from pathlib import Path, PurePath

import numpy as np

from efbench.arrays import Ints, rank_in_group
from efbench.auditing.clues import LEMMA
from efbench.auditing.doubts import SHOWN_VALUES, Doubt
from efbench.auditing.review import Review, name_at
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.formats.collection import CorpusFile, Paths, corpus_files, read_blocks
from efbench.formats.layers import columns_to_write, values_of
from efbench.formats.options import ReadOptions
from efbench.model.ensemble import Ensemble
from efbench.model.pipeline import Pipeline
from efbench.output.destination import WRITABLE, Output
from efbench.output.overwriting import Guard
from efbench.output.writer import Targets
from efbench.output.writing import Annotated, Scores, write_annotated
from efbench.predictions.prediction import Prediction
from efbench.selection import choose_sentences, doubt_in, new_sentences
from efbench.workflows.tag import targets_of

log = logging.getLogger(__name__)

SURE = 0.9  # The page asks about values with less trust.
_BATCH_SENTENCES = 10_000


def select(
    model: str | Path | Pipeline | Ensemble,
    text: str | Path | Paths,
    tokens: int,
    output: str | Path,
    *,
    exclude: Paths = (),
    column: str | None = None,
    word_column: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    force: bool = False,
) -> Review:
    """Write the sentences that are most worth annotating, at most `tokens` words in all, with the model's values.

    None is repeated, was in the model's training data, or is in the files to `exclude`.
    `column` says where a model's one layer goes, or which of its layers to go by and to write.
    """
    paths = [text] if isinstance(text, str | PathLike) else text
    require(isinstance(paths, Sequence) and paths, "Expected the paths of the files to choose from.")
    require(tokens > 0, f"The number of tokens must be above 0, not {tokens}.")
    pipeline = _as_pipeline(model)
    targets = targets_of(pipeline, ReadOptions(column))
    layers = tuple(targets.tagsets)
    options = ReadOptions(None, word_column, format, encoding, header, pipeline.segmenter)
    files = corpus_files(paths, options)
    guard = Guard("select", [Path(path) for path in (*paths, *exclude)], force)
    target = _destination(output, files, guard)

    blocks = [replace(block, layers={}, original=None) for block in read_blocks(files, options) if block.text.n_tokens]
    require(blocks, f"{files[0].source.name} is empty: it has no words.")
    pool = Block.join(blocks)
    to_tag = Text.join([block.text_to_tag for block in blocks])
    seen = _seen_in_training(pipeline) | _hashes_in(exclude, replace(options, format=None, word_column=None))
    candidates = new_sentences(pool.text.sentence_hashes(), seen)
    require(len(candidates), "There is no new sentence: the model was trained on them all, or they are excluded.")
    log.info("Weighing %s new sentences", f"{len(candidates):,}")
    chosen = candidates[_most_worthwhile(pipeline, layers, to_tag.select(candidates), tokens)]
    require(len(chosen), f"No sentence is as short as {tokens:,} tokens. Does the text have sentence breaks?")

    predictions = pipeline.annotate(to_tag.select(chosen), SHOWN_VALUES, layers=layers)
    batch = _batch(pool, chosen)
    annotated = Annotated(files[0], batch, Scores().annotation(predictions))
    write_annotated([annotated], files[:1], target, targets, guard)
    log.info("Chose %d sentences with %d words", len(chosen), batch.text.n_tokens)
    return _review(target, targets, predictions)


def _as_pipeline(model: str | Path | Pipeline | Ensemble) -> Pipeline:
    if isinstance(model, str | PathLike):
        return Pipeline.load(model)
    require(isinstance(model, Pipeline | Ensemble), "Expected a trained model, or the path of one.")
    return model if isinstance(model, Pipeline) else Pipeline.of(model)


def _destination(output: str | Path, files: list[CorpusFile], guard: Guard) -> Output:
    target = Output.of(output)
    require(target.path and not target.is_folder, "The chosen sentences go to one file, such as batch.conllu.")
    assert target.path
    inputs = (path.resolve() for path in guard.inputs)
    require(target.path.resolve() not in inputs, f"The output {output} would replace an input.")
    guard.check(target.path)
    format = target.format_for(files) or "conllu"
    require(format in WRITABLE, f"The chosen sentences cannot be written as {format}. Name a .conllu file.")
    return replace(target, format=format)


def _seen_in_training(pipeline: Pipeline) -> set[str]:
    joined = pipeline.record.get("sentence_hashes")
    if joined is None:
        log.warning("This model does not know its training sentences. Name its corpus with --exclude")
        return set()
    width = len(Text.of([["."]]).sentence_hashes()[0])
    return {joined[start : start + width] for start in range(0, len(joined), width)}


def _hashes_in(paths: Paths, options: ReadOptions) -> set[str]:
    blocks = read_blocks(corpus_files(paths, options), options) if paths else ()
    return {checksum for block in blocks for checksum in block.text.sentence_hashes()}


def _most_worthwhile(pipeline: Pipeline, layers: Sequence[str], text: Text, budget: int) -> Ints:
    doubts = []
    for start in range(0, text.n_sentences, _BATCH_SENTENCES):
        batch = text.select(np.arange(start, min(start + _BATCH_SENTENCES, text.n_sentences)))
        predictions = pipeline.annotate(batch, SHOWN_VALUES, layers=layers)
        doubts.append(doubt_in(batch, predictions.values(), pipeline.vocabulary))
    return choose_sentences(text, np.concatenate(doubts), budget)


def _batch(pool: Block, chosen: Ints) -> Block:
    """A sentence without an id is named after its file and its number there, so that batches can be joined."""
    files = pool.files.ids
    numbers = rank_in_group(np.cumsum(np.diff(files, prepend=files[0]) != 0)) + 1
    stems = ["_".join(PurePath(name).name.partition(".")[0].split()) for name in pool.files.names]
    ids = Labels.of(f"{stems[files[sentence]]}-{numbers[sentence]}" for sentence in chosen)
    batch = pool.select(chosen)
    return replace(batch, sentence_ids=batch.sentence_ids.otherwise(ids), documents=Labels.missing(len(chosen)))


def _review(written: Output, targets: Targets, predictions: Mapping[str, Prediction]) -> Review:
    """Read back, so that lines and columns are those that `correct` will find."""
    assert written.path
    options = ReadOptions(format=written.format, quiet=True)
    blocks = [block for block in read_blocks(corpus_files([written.path], options), options) if block.text.n_tokens]
    columns = columns_to_write(blocks[0], targets.tagsets, targets.asked)
    said = {column: predictions[layer] for layer, column in columns.items() if column in blocks[0].layers}
    block = Block.join([_with_only(block, said) for block in blocks])
    names = tuple(said)
    # The page offers all of the model's tags, and not only those of this batch.
    offered = {columns[layer]: tags for layer, tags in targets.tagsets.items() if layer in columns and layer != LEMMA}
    block = replace(block, layers={name: _with_names(block.layers[name], offered.get(name, ())) for name in names})
    trust = np.column_stack([np.where(block.layers[name].present(), said[name].confidence(), 1.0) for name in names])
    asked = trust < SURE
    for start, end in pairwise(block.text.offsets.tolist()):  # So that every sentence is shown.
        asked[start:end].flat[trust[start:end].argmin()] = True
    doubts = []
    for word, layer in np.argwhere(asked).tolist():
        name = names[layer]
        value = name_at(block.layers[name], word)
        doubts.append(Doubt(word, name, value, 1 - float(trust[word, layer]), dict(said[name].n_best(word))))
    return Review(block, names, doubts, pre_annotated=True)


def _with_names(labels: Labels, more: Iterable[str]) -> Labels:
    return Labels(labels.ids, merge_names(labels.names, more))


def _with_only(block: Block, columns: Iterable[str]) -> Block:
    return replace(block, layers={column: values_of(block, column, column) for column in columns})
