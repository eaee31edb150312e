"""Making bytes from labels: a file written afresh, or a file's own bytes with some stretches replaced."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.errors import require
from efbench.formats.scanner import Spans, gather, splice

_ROWS_AT_ONCE = 8192  # Their spans stay in the processor's cache.


class Edits(NamedTuple):
    """Each span is to hold its value, or to stay as it is if it has none."""

    spans: Spans
    values: Labels


def constant(text: str, where: Bools) -> Labels:
    return Labels(np.where(where, 0, NO_ANSWER), (text,))


def placed(labels: Labels, places: Ints, size: int) -> Labels:
    """The labels at these places of a longer sequence, which has no others."""
    ids = np.full(size, NO_ANSWER, np.int32)
    ids[places] = labels.ids
    return Labels(ids, labels.names)


def framed(labels: Labels, before: str = "", after: str = "") -> Labels:
    return Labels(labels.ids, tuple(f"{before}{name}{after}" for name in labels.names))


def interleave(columns: Sequence[Labels]) -> bytes:
    """The first label of each column, then the second of each, and so on."""
    pool, spans = _pooled(columns)
    pieces = []
    for first in range(0, len(columns[0]), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        starts = np.column_stack([column.starts[rows] for column in spans])
        ends = np.column_stack([column.ends[rows] for column in spans])
        pieces.append(gather(pool, Spans(starts.ravel(), ends.ravel())))
    return b"".join(pieces)


def concatenated(columns: Sequence[Labels]) -> Labels:
    """Each row's labels as one, which is missing if they all are. No text holds a NUL."""
    ends = constant("\0", np.ones(len(columns[0]), bool))
    joined = Labels.of(interleave([*columns, ends]).decode().split("\0")[:-1])
    return joined.mapped(lambda text: text or None) if "" in joined.names else joined


def apply(data: bytes, edits: Sequence[Edits]) -> bytes:
    """Edits may not overlap. Those that start at the same place keep their order."""
    if not edits:
        return data
    pool, values = _pooled([edit.values for edit in edits])
    old = _joined([edit.spans for edit in edits])
    new = _joined(values)
    present = np.concatenate([edit.values.present() for edit in edits])
    if not present.all() or (old.starts[1:] < old.starts[:-1]).any():
        order = np.flatnonzero(present)
        order = order[np.argsort(old.starts[order], kind="stable")]
        old = Spans(old.starts[order], old.ends[order])
        new = Spans(new.starts[order], new.ends[order])
    return splice(data, old, pool, new)


def _joined(pieces: Sequence[Spans]) -> Spans:
    return pieces[0] if len(pieces) == 1 else Spans(*map(np.concatenate, zip(*pieces, strict=True)))


def _pooled(columns: Sequence[Labels]) -> tuple[bytes, list[Spans]]:
    """All the names, and where each label's name stands among them."""
    pool = []
    size = 0
    spans = []
    for labels in columns:
        names = [*map(str.encode, labels.names), b""]
        offsets = size + offsets_of(np.fromiter(map(len, names), np.int64))
        spans.append(Spans(offsets[:-1].take(labels.ids), offsets[1:].take(labels.ids)))
        pool += names
        size = int(offsets[-1])
    return b"".join(pool), spans


@dataclass(frozen=True, eq=False)
class SpanOriginal:
    """A block's bytes in a format where each layer has a fixed place in each word."""

    name: str
    data: bytes
    spans: Mapping[str, Spans]
    escape: Callable[[str], str]

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        refuse_scores(self.name, scores)
        for layer in values:
            require(layer in self.spans, f"{self.name} has no place for {layer}. Choose another --output-format.")
        edits = [Edits(self.spans[layer], labels.mapped(self.escape)) for layer, labels in values.items()]
        return apply(self.data, edits)


def refuse_scores(name: str, scores: Mapping[str, Labels] | None) -> None:
    require(not scores, f"Trust and n-best tags need a format with columns, which {name} is not.")
