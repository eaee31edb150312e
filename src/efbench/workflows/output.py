"""Writing tagged text: where to, in which format, and with which extra columns."""

import gzip
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np

from efbench.corpus.files import OTHER_NAMES
from efbench.corpus.text import Text
from efbench.errors import InputError, require
from efbench.formats.conllu import TAG_COLUMNS, tag_column
from efbench.formats.options import UNTAGGED
from efbench.formats.sources import extension_of
from efbench.formats.tagging.passage import Passage
from efbench.formats.tagging.writers import WRITERS, Tagged, Writer, n_best_text
from efbench.predictions.prediction import Prediction
from efbench.runtime.atomic import replacing

BATCH_TOKENS = 400_000
_UPOS = set("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905


@dataclass(frozen=True)
class Output:
    """Standard output if there is no path. Without a format, the path's extension or else the input decides."""

    path: Path | None = None
    format: str | None = None
    trust: bool = False
    n_best: int = 0

    def __post_init__(self) -> None:
        require(self.n_best >= 0, "The number of best tags cannot be negative.")

    @property
    def scores_needed(self) -> int:
        return max(self.n_best, 3 * self.trust)

    def writer(self, first: Passage, column: str) -> Writer:
        name = self.format or extension_of(self.path or "")
        name = OTHER_NAMES.get(name, name)
        extras = ("trust",) * self.trust + ("n_best",) * bool(self.n_best)
        return Writer(name if self.format or name in WRITERS else first.format or "tsv", column, extras)

    def columns(self, prediction: Prediction) -> list[list[str]]:
        """The tags, then each extra column."""
        columns = [np.array([*prediction.tags.names, UNTAGGED], object)[prediction.tags.ids].tolist()]
        if self.trust:
            columns.append([f"{trust:.4f}" for trust in prediction.trust().tolist()])
        if self.n_best:
            columns.append(
                [n_best_text(prediction.n_best(i)[: self.n_best]) or UNTAGGED for i in range(len(prediction.tags))]
            )
        return columns

    @contextmanager
    def opened(self, encoding: str = "utf-8") -> Iterator[Callable[[str], Any]]:
        """A file takes its name only once it is whole."""
        with ExitStack() as stack:
            stream: IO[bytes] | gzip.GzipFile = sys.stdout.buffer
            if self.path:
                stream = stack.enter_context(stack.enter_context(replacing(self.path)).open("wb"))
                if self.path.suffix.lower() == ".gz":
                    stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, 0))
            text = io.TextIOWrapper(stream, encoding, newline="", write_through=True)
            try:
                yield text.write
            except UnicodeEncodeError as error:
                raise InputError(f"{error.object[error.start]!r} cannot be written in {encoding}.") from error
            finally:
                text.detach()


def conllu_column(named: str | None, trained_on: str | None, tagset: Iterable[str]) -> str:
    """Where tags belong in CoNLL-U: as the user says, or where they came from, or as they look."""
    if named:
        return tag_column(named)
    return trained_on if trained_on and trained_on in TAG_COLUMNS else "upos" if _UPOS.issuperset(tagset) else "xpos"


def write_tagged(
    passages: Iterable[Passage], predict: Callable[[Text], Prediction], output: Output, column: str, encoding: str
) -> None:
    """The output has the input's encoding."""
    writer = None
    with output.opened(encoding) as write:
        for batch in batches(passages, BATCH_TOKENS):
            writer = writer or output.writer(batch[0], column)
            tags, *extras = output.columns(predict(Text.of(passage.words for passage in batch)))
            bounds = pairwise(np.cumsum([0, *(len(passage.words) for passage in batch)]).tolist())
            tagged = (Tagged(p, tags[a:b], [e[a:b] for e in extras]) for p, (a, b) in zip(batch, bounds, strict=True))
            write("".join(map(writer.write, tagged)))


def batches(passages: Iterable[Passage], n_tokens: int) -> Iterator[list[Passage]]:
    batch: list[Passage] = []
    size = 0
    for passage in passages:
        batch.append(passage)
        size += max(len(passage.words), len(passage.lines), 1)
        if size >= n_tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
