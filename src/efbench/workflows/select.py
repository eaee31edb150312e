"""Choosing the sentences to annotate next, and writing them pre-annotated."""

from __future__ import annotations

import codecs
import logging
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.auditing.doubts import SHOWN_VALUES
from efbench.auditing.review import Review
from efbench.auditing.tagsets import TagsetFiles, read_tagsets, tagset_files
from efbench.corpus.block import Block
from efbench.corpus.copies import Copies
from efbench.corpus.fingerprints import Fingerprints
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import LEMMA, UPOS, is_tag_layer, layer_of
from efbench.corpus.text import Text
from efbench.errors import InputError, option, require
from efbench.formats.collection import corpus_files, read_blocks
from efbench.formats.conllu import LAYERS
from efbench.formats.options import ColumnNames, ReadOptions
from efbench.model.pipeline import Pipeline
from efbench.output.annotation import Scores
from efbench.output.destination import WRITABLE, Output
from efbench.output.overwriting import Guard, PathName, as_path
from efbench.output.targets import Targets, targets_of
from efbench.output.writing import write_block
from efbench.predictions.prediction import Prediction
from efbench.runtime.progress import stage
from efbench.segmentation.untrained import UntrainedSegmenter
from efbench.selection import choose_sentences, cover_common_words, distinct_sentences, doubt_in, share_covered
from efbench.training.record import trained_on
from efbench.training.sources import as_places
from efbench.workflows.batch import batch_of, review_of_batch, surroundings_of, with_neighbours_together
from efbench.workflows.load import ModelName, load
from efbench.workflows.review_files import ReviewFiles

log = logging.getLogger(__name__)

_SENTENCES_AT_ONCE = 10_000


def select(
    model: ModelName | Pipeline | None,
    text: PathName | Sequence[PathName],
    tokens: int,
    output: PathName,
    *,
    report: PathName | None = None,
    table: PathName | None = None,
    exclude: PathName | Sequence[PathName] | None = (),
    column: ColumnNames | None = None,
    tagset: TagsetFiles = (),
    word_column: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    force: bool = False,
) -> Review:
    """Write the sentences that are most worth annotating, and a page to annotate them on, as `efbench select` does.

    No sentence is repeated, was in the model's training data, or is in a corpus to `exclude`, however it is cut there.
    The result has the values that the page asks about.

    Args:
        model: The model that chooses and pre-annotates: a `Pipeline`, its file, or `ud:NAME`. With None, the
            sentences are chosen to cover the text's commonest words, and have no values yet.
        text: One or more files or folders of raw or tokenised text to choose from.
        tokens: How many words the batch may have.
        output: The file for the batch, such as `batch.conllu`.
        report: An `.html` file for the review page. By default, it lies beside `output`.
        table: A `.tsv` or `.csv` file for the page's questions.
        exclude: Corpora whose sentences are never chosen, such as your test set.
        column: Where a model's one layer goes, or which of its layers to go by and to write. Without a model, the
            layers to annotate, by default lemmas and UPOS, or the tags of `tagset`.
        tagset: Files that list the values for the page to offer, each as `FILE` or `LAYER=FILE`.
        word_column: The column of the words, by name or number.
        format: The format of the text, if its files' names and content do not tell it.
        encoding: The encoding of the text. A corpus to exclude may have this one, or UTF-8.
        header: Whether a table's first row names its columns.
        force: Replace outputs that efbench did not write, or that were changed since.
    """
    paths = as_places(text, "text")
    require(paths, "Name the files to choose from.")
    is_count = isinstance(tokens, Integral) and tokens > 0
    require(is_count, f"{option('tokens')} takes a whole number above 0, not {tokens!r}.")
    excluded = as_places(exclude, "exclude")
    guard = Guard("select", paths, force, [model, *excluded, *(path for _, path in tagset_files(tagset))])
    target = _destination(output)
    review_files = ReviewFiles(table, report, beside=output)
    guard.check(output, review_files.table, page=review_files.page)

    pipeline = None if model is None else load(model)
    targets = targets_of(pipeline, ReadOptions(column)) if pipeline else _blank_targets(ReadOptions(column), tagset)
    layers = tuple(targets.tagsets)
    tagsets = read_tagsets(tagset, layers)
    options = ReadOptions(None, word_column, format, encoding, header, pipeline or UntrainedSegmenter(()))
    files = corpus_files(paths, options)
    blocks = [replace(block, layers={}, original=None) for block in read_blocks(files, options) if block.text.n_tokens]
    require(blocks, f"{files[0].source.name} is empty: it has no words.")
    pool = Block.join(blocks)
    to_tag = Text.join([block.text_to_tag for block in blocks])

    is_new = ~_was_trained_on(pool, pipeline) & ~_is_excluded(pool, excluded, options)
    distinct = distinct_sentences(pool.text)
    candidates = distinct[(is_new & _has_letters(pool.text))[distinct]]
    require(len(candidates), "There is no new sentence: the model was trained on them all, or they are excluded.")
    if n_passed := pool.text.n_sentences - len(candidates):
        log.info("Leaving out %s sentences that are repeated, wordless, excluded or were trained on", f"{n_passed:,}")
    chosen = candidates[_most_worthwhile(pipeline, layers, to_tag.select(candidates), tokens)]
    require(len(chosen), f"No sentence is as short as {tokens:,} tokens. Does the text have sentence breaks?")
    chosen = with_neighbours_together(chosen)

    batch = batch_of(pool, chosen)
    if pipeline:
        predictions = pipeline.annotate(to_tag.select(chosen), SHOWN_VALUES, layers=layers)
    else:
        predictions = dict.fromkeys(layers, Prediction(Labels.missing(batch.text.n_tokens)))
    write_block(batch, Scores().annotation(predictions), target, targets, guard)
    covered = "" if pipeline else f", which cover {share_covered(pool.text, chosen):.0%} of the text"
    log.info("Wrote %s: %d sentences with %d words%s", output, len(chosen), batch.text.n_tokens, covered)

    review = review_of_batch(target, targets, predictions, tagsets)
    review = replace(review, surroundings=surroundings_of(pool, chosen, is_new))
    review_files.write(review, guard, as_path(output).name, f"{as_path(output).stem}-decisions.tsv")
    return review


def _destination(output: PathName) -> Output:
    as_path(output)
    target = Output.of(output)
    require(target.path and not target.is_folder, "The chosen sentences go to one file, such as batch.conllu.")
    format = target.format_for([]) or "conllu"
    require(format in WRITABLE, f"The chosen sentences cannot be written as {format}. Name a .conllu file.")
    return replace(target, format=format)


def _blank_targets(options: ReadOptions, tagset: TagsetFiles) -> Targets:
    """The layers that are named. Or else those that have a tagset, with UPOS if none has tags, and lemmas."""
    layers = [name if is_tag_layer(name) else layer_of(name) for name in options.columns]
    if not layers:
        listed = list(read_tagsets(tagset, LAYERS))
        layers = [*([] if any(map(is_tag_layer, listed)) else [UPOS]), *listed, LEMMA]
    return Targets(dict.fromkeys(layers, ()))


def _has_letters(text: Text) -> Bools:
    """Whether each sentence is more than punctuation and numbers."""
    is_word = text.words.satisfy(lambda word: any(map(str.isalpha, word)))
    return np.logical_or.reduceat(is_word, text.offsets[:-1])


def _was_trained_on(pool: Block, model: Pipeline | None) -> Bools:
    seen = np.zeros(pool.text.n_sentences, bool)
    for text in _spellings(pool):
        found = trained_on(model.record, text) if model else seen
        if found is None:
            log.warning("This model does not know its training sentences. Name its corpus with %s", option("exclude"))
            break
        seen |= found
    return seen


def _is_excluded(pool: Block, paths: Sequence[PathName], options: ReadOptions) -> Bools:
    originals = [block for path in paths for block in _readings_of(path, options) if block.text.n_tokens]
    if not originals:
        return np.zeros(pool.text.n_sentences, bool)
    known = Text.join([text for block in originals for text in _spellings(block)])
    # Near copies are looked for in one place only, and fingerprints also find a sentence that is pieced together.
    searches = [Copies([known]).found_in, Fingerprints.of(known).found_in]
    return np.logical_or.reduce([search(text) for search in searches for text in _spellings(pool)])


def _spellings(block: Block) -> list[Text]:
    """Its words, and its tokens if they differ: one side may have `della` where the other has `di la`."""
    tokens = Text(block.surface.forms, block.surface.sentence_offsets(block.text))
    return [block.text] if tokens.n_tokens == block.text.n_tokens else [block.text, tokens]


def _readings_of(path: PathName, options: ReadOptions) -> list[Block]:
    """A corpus's blocks, as UTF-8 and in the text's encoding. Excluding a garbled reading as well does no harm."""
    readings: list[list[Block]] = []
    errors: list[InputError] = []
    for encoding in dict.fromkeys(["utf-8", codecs.lookup(options.encoding).name]):
        own = ReadOptions(encoding=encoding, segmenter=options.segmenter, quiet=bool(readings or errors))
        try:
            readings.append(list(read_blocks(corpus_files([str(path)], own), own)))
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[-1]
    return [block for blocks in readings for block in blocks]


def _most_worthwhile(model: Pipeline | None, layers: Sequence[str], text: Text, budget: int) -> Ints:
    if not model:
        return cover_common_words(text, budget)
    doubts = []
    with stage("Weighing sentences", text.n_sentences) as advance:
        for start in range(0, text.n_sentences, _SENTENCES_AT_ONCE):
            some = text.select(np.arange(start, min(start + _SENTENCES_AT_ONCE, text.n_sentences)))
            predictions = model.annotate(some, SHOWN_VALUES, layers=layers)
            doubts.append(doubt_in(some, predictions.values(), model.vocabulary))
            advance(some.n_sentences)
    return choose_sentences(text, np.concatenate(doubts), budget)
