"""Tagging files of any size, a batch of sentences at a time."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from efbench.corpus.files import READERS, corpus_files, format_of
from efbench.corpus.text import Text
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.tagging.passage import Passage
from efbench.formats.tagging.readers import read_passages
from efbench.model.ensemble import Ensemble
from efbench.predictions.prediction import Prediction
from efbench.workflows.output import Output, batches, conllu_column, write_tagged

EXPLAINED_BATCH_TOKENS = 2_000


def _joined(files: Iterable[Iterator[Passage]]) -> Iterator[Passage]:
    """Kept lines get a blank line between files where they lack one, and lose all byte-order marks but the first."""
    last: Passage | None = None
    for passages in files:
        if last and last.lines and last.lines[-1].strip():
            yield Passage([], last.format, ["\n" * (1 if last.lines[-1][-1] in "\r\n" else 2)])
        for passage in passages:
            if last and passage.lines and passage.lines[0].startswith("\ufeff"):
                passage.lines = [passage.lines[0][1:], *passage.lines[1:]]
            last = passage if passage.lines or passage.words else last
            yield passage


def passages_of(paths: Sequence[str | Path], options: ReadOptions, vocabulary: dict[str, int]) -> Iterator[Passage]:
    """From standard input if there are no paths."""
    files = corpus_files(paths) if paths else [Source("standard input", lambda: sys.stdin.buffer)]
    return _joined(read_passages(file, options, vocabulary) for file in files)


def tag_files(model: Ensemble, paths: Sequence[str | Path], output: Output, **reading: Any) -> None:
    """`reading` is as for `read_corpus`, but `column` says where in CoNLL-U to write."""
    options = ReadOptions(**reading)
    column = conllu_column(options.column, model.record["column"], model.record["tags"])
    passages = passages_of(paths, options, model.vocabulary)
    write_tagged(passages, lambda text: model.predict(text, output.scores_needed), output, column, options.encoding)


def explain_files(model: Ensemble, paths: Sequence[str | Path], output: Output, **reading: Any) -> None:
    with output.opened() as write:
        for batch in batches(passages_of(paths, ReadOptions(**reading), model.vocabulary), EXPLAINED_BATCH_TOKENS):
            explanations = iter(model.explain(passage.words for passage in batch))
            for passage in filter(lambda passage: passage.words, batch):
                write("".join(f"{next(explanations)}\n" for _ in passage.words) + "\n")


def write_combined(prediction: Prediction, path: str | Path, options: ReadOptions, output: Output) -> None:
    """Write tags for the words of a tagged file, into a copy of it if it is CoNLL-U or vertical text."""
    done = 0

    def next_tags(text: Text) -> Prediction:
        nonlocal done
        done += text.n_tokens
        return prediction.take(np.arange(done - text.n_tokens, done))

    def passages(file: Source) -> Iterator[Passage]:
        if (format := format_of(file, options.format)) in ("conllu", "vertical"):
            return read_passages(file, options)
        sentences = READERS[format](file, replace(options, allow_untagged=True))
        return (Passage([word for word, _ in sentence]) for sentence in sentences)

    column = conllu_column(None, options.column, prediction.tags.names)
    write_tagged(_joined(map(passages, corpus_files([path]))), next_tags, output, column, options.encoding)
