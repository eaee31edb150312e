"""Making bytes from labels: a file written afresh, or a file's own bytes with some stretches replaced."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.errors import require
from efbench.formats.scanner import Spans, gather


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
    pool, spans = _pooled(b"", columns)
    starts = np.column_stack([column.starts for column in spans])
    ends = np.column_stack([column.ends for column in spans])
    return gather(pool, Spans(starts.ravel(), ends.ravel()))


def apply(data: bytes, edits: Sequence[Edits]) -> bytes:
    """Edits may not overlap. Those that start at the same place keep their order."""
    if not edits:
        return data
    pool, values = _pooled(data, [edit.values for edit in edits])
    starts = np.concatenate([edit.spans.starts for edit in edits])
    order = np.flatnonzero(np.concatenate([edit.values.present() for edit in edits]))
    order = order[np.argsort(starts[order], kind="stable")]

    # The pieces alternate between what is kept and what is new.
    pieces = Spans(*np.empty((2, 2 * len(order) + 1), np.int64))
    pieces.starts[0] = 0
    pieces.ends[:-1:2] = starts[order]
    pieces.starts[1::2] = np.concatenate([spans.starts for spans in values])[order]
    pieces.ends[1::2] = np.concatenate([spans.ends for spans in values])[order]
    pieces.starts[2::2] = np.concatenate([edit.spans.ends for edit in edits])[order]
    pieces.ends[-1] = len(data)
    assert (pieces.starts <= pieces.ends).all(), "edits overlap"
    return gather(pool, pieces)


def _pooled(data: bytes, columns: Sequence[Labels]) -> tuple[bytes, list[Spans]]:
    """The data followed by all the names, and where each label's name stands there."""
    pool = [data]
    size = len(data)
    spans = []
    for labels in columns:
        names = [*map(str.encode, labels.names), b""]
        offsets = size + offsets_of(np.fromiter(map(len, names), np.int64))
        spans.append(Spans(offsets[:-1][labels.ids], offsets[1:][labels.ids]))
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
