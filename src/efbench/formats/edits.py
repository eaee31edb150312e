"""Labels as the texts to write, and a file's own bytes with some stretches replaced by them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.errors import option, require
from efbench.formats.interleaving import interleave
from efbench.formats.scanner import Spans, splice


class Edits(NamedTuple):
    """Changes to a file. Each span is to hold its value, or to stay as it is if it has none."""

    spans: Spans
    values: Labels


def constant(text: str, where: Bools) -> Labels:
    """One label for these rows, and none for the others."""
    return Labels(np.where(where, 0, NO_ANSWER), (text,))


def placed(labels: Labels, places: Ints, size: int) -> Labels:
    """The labels at these places of a longer sequence, which has no others."""
    ids = np.full(size, NO_ANSWER, np.int32)
    ids[places] = labels.ids
    return Labels(ids, labels.names)


def framed(labels: Labels, before: str = "", after: str = "") -> Labels:
    """Each label between these two texts."""
    return Labels(labels.ids, tuple(f"{before}{name}{after}" for name in labels.names))


def concatenated(columns: Sequence[Labels]) -> Labels:
    """Each row's labels as one, which is missing if they all are. No text holds a NUL."""
    joined = Labels.of(interleave(columns, ended=np.ones(len(columns[0]), bool)).decode().split("\0")[:-1])
    return joined.mapped(lambda text: text or None) if "" in joined.names else joined


def apply(data: bytes, edits: Sequence[Edits]) -> bytes:
    """The data with these edits, which may not overlap. Those that start at the same place keep their order."""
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
        """The same bytes but for the values of these layers."""
        refuse_scores(self.name, scores)
        for layer in values:
            require(
                layer in self.spans, f"{self.name} has no place for {layer}. Choose another {option('output_format')}."
            )
        edits = [Edits(self.spans[layer], labels.mapped(self.escape)) for layer, labels in values.items()]
        return apply(self.data, edits)


def refuse_scores(name: str, scores: Mapping[str, Labels] | None) -> None:
    """Raise if there are scores to write, for a file or format that has no place for them."""
    require(not scores, f"Confidences and n-best tags need a format with columns, which {name} is not.")
