"""Reading a whole corpus from files."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from efbench.corpus.block import Block, Columns
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.limits import MOST_TAGS
from efbench.errors import InputError, require
from efbench.formats.blocks import check_lengths
from efbench.formats.collection import CorpusFile, Paths, corpus_files, part_of
from efbench.formats.conllu import LAYERS, TAG_COLUMNS
from efbench.formats.headings import UNNAMED
from efbench.formats.layers import columns_to_read, find_column, values_of
from efbench.formats.options import COLUMN_OPTION, ReadOptions

log = logging.getLogger(__name__)

_SWAPPED = "Are the word and tag columns swapped? Name them with --word-column and --column."


def read_corpus(
    *paths: str | Path,
    column: str | None = None,
    word_column: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
) -> Corpus:
    """Read files, folders or archives into one corpus. Extensions give the format unless `format` does."""
    require(paths, "Name the files to read.")
    options = ReadOptions(column, word_column, format, encoding, header)
    files = corpus_files(paths, options)
    if {"training", "test"} <= {part_of(file.source) for file in files}:
        log.warning("Reading training and test files as one corpus")
    block = read_files(files, options)
    return block.corpus(block.columns.tags[0])


def read_treebank(paths: Paths, options: ReadOptions, to_learn_from: bool = False) -> Corpus:
    """Like `read_corpus`, but keeps CoNLL-U's other tag column as a layer if every word has a tag there."""
    block = read_annotated(paths, options, others=TAG_COLUMNS, to_learn_from=to_learn_from)
    (gold,) = block.columns.tags
    layers = {name: labels for name, labels in block.layers.items() if name == gold or labels.present().all()}
    return replace(block, layers=layers).corpus(gold)


def as_corpus(given: Any, column: str | None = None, to_learn_from: bool = False) -> Corpus:
    """From a `Corpus`, one or more paths, or sentences of (word, tag) pairs."""
    if isinstance(given, Corpus):
        return given
    items: list[Any] = [given] if isinstance(given, str | PathLike) or not isinstance(given, Iterable) else list(given)
    if items and all(isinstance(item, str | PathLike) for item in items):
        return read_treebank(items, ReadOptions(column), to_learn_from)
    expected = "a Corpus, the path of one, or a list of sentences that are lists of (word, tag)"
    require(items and all(map(_is_tagged_sentence, items)), f"Expected {expected}.")
    return Corpus.of(items)


def _is_tagged_sentence(sentence: Any) -> bool:
    def is_pair(pair: Any) -> bool:
        is_two = isinstance(pair, tuple | list) and len(pair) == 2
        return is_two and isinstance(pair[0], str) and bool(pair[0]) and isinstance(pair[1], str | None)

    return isinstance(sentence, Sequence) and not isinstance(sentence, str) and all(map(is_pair, sentence))


def read_annotated(
    paths: Paths,
    options: ReadOptions,
    *,
    several: bool = False,
    others: Collection[str] = (),
    to_learn_from: bool = False,
) -> Block:
    """All the files as one block; see `read_files`."""
    return read_files(corpus_files(paths, options, to_learn_from), options, several=several, others=others)


def read_files(
    files: Sequence[CorpusFile], options: ReadOptions, *, several: bool = False, others: Collection[str] = ()
) -> Block:
    """One block, whose `columns.tags` name the layers that were chosen. Each file starts a document.

    Without a column, that is the one tag column, or with `several` all that CoNLL-U fills.
    `others` are further layers, which are read where the files have them.
    """
    require(several or len(options.columns) < 2, f"Name one column here, not {options.column}.")
    name = files[0].source.name + (f" and {len(files) - 1:,} more" if len(files) > 1 else "")
    pieces = [piece for file in files for piece in layered_blocks(file, options, several, others)]
    require(pieces, f"{name} is empty: it has no tagged words.")
    block = Block.join(pieces)
    chosen = list(dict.fromkeys(layer for piece in pieces for layer in piece.columns.tags))
    if not options.columns:
        block, chosen = _without_asking(block, chosen, several, name)
    for layer in chosen:
        _check_layer(block, layer, name, alone=len(chosen) == 1)
    layers = {layer: block.layer(layer) for layer in (*chosen, *others) if block.layer(layer).names}
    return replace(block, layers=layers, columns=Columns("", tuple(chosen)))


def layered_blocks(
    file: CorpusFile, options: ReadOptions, several: bool = False, others: Collection[str] = ()
) -> Iterator[Block]:
    """A file's blocks that have words: without their bytes, and with layers instead of columns."""
    chosen: dict[str, str] = {}
    for block in file.blocks(options):
        if not block.text.n_tokens:
            continue
        if not chosen:
            chosen = columns_to_read(block, options.columns, several)
            further = {layer: column for layer in others if (column := find_column(block, layer))}
            columns = {layer: column for layer, column in further.items() if column not in chosen.values()} | chosen
            block = replace(block, documents=block.documents.filled("").where(_with_first(block.documents)))
        layers = {layer: values_of(block, layer, column) for layer, column in columns.items()}
        for labels in layers.values():
            check_lengths(file.source, labels, block.lines, "tag")
        yield replace(block, layers=layers, columns=Columns("", tuple(chosen)), original=None)


def _with_first(documents: Labels) -> np.ndarray:
    return documents.present() | (np.arange(len(documents)) == 0)


def _without_asking(block: Block, offered: list[str], several: bool, name: str) -> tuple[Block, list[str]]:
    filled = [layer for layer in (*LAYERS, UNNAMED) if layer in offered and block.layers[layer].names]
    tags = [layer for layer in filled if layer in TAG_COLUMNS]
    if len(tags) > 1 and (UNNAMED in filled or not several):
        raise InputError(f"{name} has both UPOS and XPOS tags. Choose upos or xpos with {COLUMN_OPTION}.")
    if UNNAMED in filled and tags:  # Files without names for their columns lie beside CoNLL-U.
        merged = block.layers[tags[0]].otherwise(block.layers[UNNAMED])
        block = replace(block, layers={**block.layers, tags[0]: merged})
        filled.remove(UNNAMED)
    filled.sort(key=lambda layer: layer != UNNAMED)
    chosen = filled if several else [layer for layer in filled if layer in (UNNAMED, *TAG_COLUMNS)]
    require(chosen, f"{block.place(0)}: no word has a tag.")
    return block, chosen


def _check_layer(block: Block, layer: str, name: str, alone: bool) -> None:
    n_words = len(block.text.words.names)
    n_tags = len(block.layers[layer].names)
    require(n_tags, f"{block.place(0)}: no word has a tag in column {layer}.")
    if alone and layer not in ("lemma", "feats"):
        require(n_tags <= MOST_TAGS, f"{name} has {n_tags:,} tags, past the limit of {MOST_TAGS:,}. {_SWAPPED}")
        require(
            n_tags <= max(50, 2 * n_words),
            f"{name} has {n_tags:,} tags but only {n_words:,} distinct words. {_SWAPPED}",
        )
