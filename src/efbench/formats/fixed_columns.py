"""Giving all blocks of a table the same columns, though a later file may have pages or layers that the first lacks."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.metadata import UNITS, Metadata, Offsets
from efbench.formats.cells import UNTAGGED
from efbench.formats.fresh import Fresh, Unit


@dataclass
class _Columns:
    """What the blocks so far have among them."""

    values: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    word_ids: bool = False
    offsets: bool = False
    has_metadata: bool = False

    def add(self, fresh: Fresh) -> None:
        self.values = merge_names(self.values, fresh.values)
        self.attributes = merge_names(self.attributes, fresh.attributes)
        self.units = tuple(kind for kind in UNITS if kind in self.units or kind in fresh.units)
        self.word_ids |= fresh.word_ids is not None
        self.offsets |= fresh.offsets is not None
        self.has_metadata |= fresh.has_metadata

    def imposed_on(self, fresh: Fresh) -> Fresh:
        text = fresh.block.text
        no_words = Labels.missing(text.n_tokens)
        no_sentences = Labels.missing(text.n_sentences)
        blank = Labels(np.zeros(text.n_tokens, np.int32), (UNTAGGED,))
        nowhere = np.full(len(fresh.block.surface.forms), -1)
        return replace(
            fresh,
            values={name: fresh.values.get(name, blank) for name in self.values},
            attributes={key: fresh.attributes.get(key, no_sentences) for key in self.attributes},
            units={kind: fresh.units.get(kind) or Unit.none(text.n_tokens) for kind in self.units},
            word_ids=(fresh.word_ids or no_words) if self.word_ids else None,
            offsets=(fresh.offsets or Offsets(nowhere, nowhere)) if self.offsets else None,
            has_metadata=self.has_metadata,
        )


def with_all_columns(blocks: Iterable[Fresh]) -> Iterator[Fresh]:
    """The blocks, each with the columns of them all. They wait in a temporary file until the last is known."""
    columns = _Columns()
    blocks = iter(blocks)
    first = next(blocks, None)
    if not first:
        return
    columns.add(first)
    second = next(blocks, None)
    if not second:
        yield first
        return
    with tempfile.TemporaryFile() as waiting:
        n_waiting = 0
        for fresh in chain([second], blocks):
            columns.add(fresh)
            bare = replace(fresh.block, layers={}, original=None, seen=None, metadata=Metadata())
            pickle.dump(replace(fresh, block=bare, omit=len), waiting, pickle.HIGHEST_PROTOCOL)
            n_waiting += 1
        waiting.seek(0)
        yield columns.imposed_on(first)
        for _ in range(n_waiting):
            yield columns.imposed_on(replace(pickle.load(waiting), omit=first.omit))


def with_first_columns(blocks: Iterable[Fresh]) -> Iterator[Fresh]:
    """The blocks, each with the columns of the first. This is for a pipe, whose writer may be waiting for an answer."""
    first = _Columns()
    for number, fresh in enumerate(blocks):
        if not number:
            first.add(fresh)
        grown = replace(first)
        grown.add(fresh)
        if grown != first:
            fresh.omit("columns that the start of a pipe lacks")
        yield first.imposed_on(fresh)
