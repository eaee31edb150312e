"""Joint tags: the combinations of values that the tag layers have together, and the ensemble's tags for them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from efbench.arrays import Bools, Ints, distinct_rows, find_rows
from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up
from efbench.errors import require
from efbench.features.sparse import count_pairs
from efbench.predictions.allowed import Allowed

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_JOINT_TAGS = 800  # The members' time and memory grow with their tags.
SEPARATOR = "\t"
EMPTY = "_"
_ROWS_AT_ONCE = 2_000


@dataclass(frozen=True, eq=False)
class JointTags:
    """Each layer's value in each joint tag, the most frequent joint tag first. Only these are ever given to a word.

    The ensemble learns `tags`. Most joint tags have a tag of their own. Several share one if they are rare among very
    many, or differ only in a layer that most words lack.
    """

    layers: dict[str, Labels]
    tags: Labels

    @classmethod
    def learn(cls, layers: Mapping[str, Labels]) -> tuple[JointTags, Labels]:
        """The joint tags, and each word's tag."""
        for (one, first), (other, second) in combinations(layers.items(), 2):
            together = first.present() & second.present()
            require(together.any(), f"No word has both {one} and {other}. Train a model for each with --column.")
        rows = np.column_stack([labels.ids for labels in layers.values()])
        examples, counts = _fullest_rows(rows)
        values = {name: labels.take(examples) for name, labels in layers.items()}

        learned = _well_filled(rows)
        tags = _joined([labels for labels, kept in zip(values.values(), learned, strict=True) if kept])
        tags = _without_rare(tags, counts)
        like_joint_tag = find_rows(rows[:, learned], rows[examples][:, learned])
        gold = np.where(like_joint_tag >= 0, tags.ids[like_joint_tag], NO_ANSWER)
        return cls(values, tags), Labels(gold, tags.names).take(np.arange(len(gold)))

    def __len__(self) -> int:
        return len(self.tags)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each joint tag's number, as a string."""
        return tuple(map(str, range(len(self))))

    @cached_property
    def coarse(self) -> Ints:
        """Each joint tag's value in the first layer."""
        return next(iter(self.layers.values())).ids

    @cached_property
    def shares_tag(self) -> Bools:
        """For each joint tag, whether the ensemble has one tag for it and others."""
        return np.bincount(self.tags.ids)[self.tags.ids] > 1

    @cached_property
    def head_of_tag(self) -> Ints:
        """Each tag's most frequent joint tag."""
        return np.unique(self.tags.ids, return_index=True)[1]

    @cached_property
    def parts(self) -> Ints:
        """Joint tags by attributes, such as `Case`: the number of the joint tag's part for it, or `NO_ANSWER`."""
        columns: dict[tuple[str, str], list[str | None]] = {}
        for layer, labels in self.layers.items():
            for joint_tag, value in enumerate(labels.strings()):
                for attribute, part in _parts_of(value or EMPTY):
                    if (layer, attribute) not in columns:
                        columns[layer, attribute] = [None] * len(self)
                    columns[layer, attribute][joint_tag] = part
        parts = [Labels.of(column).ids for column in columns.values()]
        return np.array(parts, np.int32).reshape(len(parts), len(self)).T.copy()

    def numbers_of_tags(self, names: Sequence[str]) -> Ints:
        """Each name's number among `tags`, or `NO_ANSWER`, and a last `NO_ANSWER`."""
        return look_up([*names, None], self._tag_index)

    @cached_property
    def _tag_index(self) -> dict[str, int]:
        return index_of(self.tags.names)

    def rows_of(self, layers: Mapping[str, Labels], n_words: int) -> Ints:
        """Words by layers: the values under the joint tags' numbers, and `NO_ANSWER` for those that they lack."""
        rows = np.full((n_words, len(self.layers)), NO_ANSWER, np.int32)
        for column, (name, own) in enumerate(self.layers.items()):
            if name in layers:
                rows[:, column] = layers[name].ids_in(own.names)
        return rows

    def of_rows(self, rows: Ints) -> Labels:
        """Each row's joint tag, if it has just the values of one."""
        return Labels(find_rows(rows, self.rows_of(self.layers, len(self))).astype(np.int32), self.names)

    def agreeing(self, given: Mapping[str, Labels], n_words: int) -> tuple[Allowed, Ints]:
        """The tags whose joint tags agree best with each word's given values, and the most frequent such joint tag."""
        rows = self.rows_of(given, n_words)
        examples, kind_of_word = distinct_rows(rows)
        own_rows = self.rows_of(self.layers, len(self))
        sets = []
        most_frequent = np.full(len(examples), NO_ANSWER)
        for kind, row in enumerate(rows[examples]):
            agreed = ((own_rows == row) & (row != NO_ANSWER)).sum(axis=1)
            closest = np.flatnonzero(agreed == max(agreed.max(), 1))
            sets.append(self.tags.take(closest).names)
            most_frequent[kind] = closest[0] if len(closest) else NO_ANSWER
        return Allowed(kind_of_word, sets), most_frequent[kind_of_word]


def _parts_of(value: str) -> Iterator[tuple[str, str]]:
    """`Case=Nom|Number=Sing` has the attributes `Case` and `Number`. A part without `=` goes by its place."""
    for place, part in enumerate(value.split("|")):
        if part != EMPTY:
            attribute, equals, _ = part.partition("=")
            yield attribute if equals else str(place), part


def _fullest_rows(rows: Ints) -> tuple[Ints, Ints]:
    """A word for each distinct row that no other row completes, and its count, the most frequent first."""
    examples, inverse = distinct_rows(rows)
    distinct = rows[examples]
    filled = distinct != NO_ANSWER
    kept = filled.any(axis=1)
    for pattern in np.unique(filled[kept], axis=0):
        own = (filled == pattern).all(axis=1)
        fuller = filled[:, pattern].all(axis=1) & ~own
        kept[own] = find_rows(distinct[own][:, pattern], distinct[fuller][:, pattern]) < 0
    counts = np.bincount(inverse)[kept]
    order = np.lexsort((examples[kept], -counts))
    return examples[kept][order], counts[order]


def _well_filled(rows: Ints) -> Bools:
    """The layers that the ensemble learns: as many as leave it half of the words of the fullest layer."""
    filled = rows != NO_ANSWER
    sizes = filled.sum(axis=0)
    learned = np.zeros(len(sizes), bool)
    for layer in np.argsort(-sizes, kind="stable"):
        complete = filled[:, learned].all(axis=1) & filled[:, layer]
        learned[layer] = 2 * complete.sum() >= sizes.max()
    return learned


def _joined(layers: list[Labels]) -> Labels:
    rows = zip(*(labels.strings() for labels in layers), strict=True)
    return Labels.of(SEPARATOR.join(value or "" for value in row) for row in rows)


def _without_rare(tags: Labels, counts: Ints) -> Labels:
    """Past the limit, a tag gives way to the frequent one that is most like it, above all in its first part."""
    if len(tags.names) <= MOST_JOINT_TAGS:
        return tags
    frequent = np.argsort(-np.bincount(tags.ids, counts), kind="stable")[:MOST_JOINT_TAGS]
    parts = _part_matrix(tags.names)
    sizes = parts.sum(axis=1)
    first_parts = Labels.of(name.split(SEPARATOR)[0].split("|")[0] for name in tags.names).ids
    nearest = np.empty(len(tags.names), np.int32)
    for start in range(0, len(nearest), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        shared = (parts[some] @ parts[frequent].T).toarray()
        likeness = shared / (sizes[some, None] + sizes[frequent]) + (first_parts[some, None] == first_parts[frequent])
        nearest[some] = frequent[likeness.argmax(axis=1)]
    nearest[frequent] = frequent
    return Labels(nearest[tags.ids], tags.names).take(np.arange(len(tags)))


def _part_matrix(names: tuple[str, ...]) -> csr_array:
    split = [name.replace(SEPARATOR, "|").split("|") for name in names]
    parts = Labels.of(part for own in split for part in own)
    rows = np.repeat(np.arange(len(names)), [len(own) for own in split])
    return count_pairs(rows, parts.ids, (len(names), len(parts.names)))
