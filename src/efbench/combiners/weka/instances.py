"""Prediction tables as Weka's data. Tags travel as `t0` to `tN`, so no tag can be taken for ARFF syntax."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jpype
import numpy as np

from efbench.arrays import Ints, distinct_rows
from efbench.combiners.learned import FeatureSpace
from efbench.corpus.labels import NO_ANSWER

MANY_VALUES = 0.3  # C4.5 treats an attribute differently if it has this many values per row.


@dataclass(frozen=True, eq=False)
class Header:
    """The attributes that training and prediction share. In column c, `declared[c][value]` stands for a value."""

    declared: list[Ints]
    n_tags: int

    @classmethod
    def of(cls, space: FeatureSpace) -> Header:
        return cls([np.arange(width) for width in space.widths], len(space.tagset))

    def narrowed(self, features: Ints) -> Header:
        """For C4.5, whose time grows with the number of values: those that no row has get the same empty branch."""
        if max(map(len, self.declared)) + 1 >= MANY_VALUES * len(distinct_rows(features)[0]):
            return self
        used = [np.isin(values, column) for values, column in zip(self.declared, features.T, strict=True)]
        return Header([np.where(own, np.arange(len(own)), own.argmin()) for own in used], self.n_tags)

    def translate(self, features: Ints) -> Ints:
        """A value that training never saw gets a number past all declared ones."""
        tables = (np.append(values, [self._missing, NO_ANSWER]) for values in self.declared)
        return np.column_stack([t[column.clip(max=len(t) - 2)] for t, column in zip(tables, features.T, strict=True)])

    @property
    def n_classes(self) -> int:
        """Weka refuses a class with a single value."""
        return max(2, self.n_tags)

    @property
    def _missing(self) -> int:
        return max(self.n_classes, *map(len, self.declared))

    def load(self, features: Ints, gold: Ints | None = None, merge_equal_rows: bool = False) -> Any:
        """Weka `Instances`."""
        names = np.array([*(f"t{value}" for value in range(self._missing)), "?", "none"], object)
        attributes = {f"f{f}": [*np.unique(values), NO_ANSWER] for f, values in enumerate(self.declared)}
        attributes["gold"] = [*range(self.n_classes)]
        header = [f"@attribute {name} {{{','.join(names[values])}}}" for name, values in attributes.items()]

        classes = np.full(len(features), self._missing) if gold is None else gold
        cells = np.column_stack([self.translate(features), classes])
        first, inverse = distinct_rows(cells)
        lines = [",".join(row) for row in names[cells[first]].tolist()]
        if merge_equal_rows:
            lines = [f"{line},{{{count}}}" for line, count in zip(lines, np.bincount(inverse), strict=True)]
        else:
            lines = np.array(lines, object)[inverse].tolist()

        # A file crosses into Java far faster than a call per row.
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "data.arff")
            file.write_text("\n".join(["@relation tags", *header, "@data", *lines, ""]), "ascii")
            with jpype.JClass("java.io.BufferedReader")(jpype.JClass("java.io.FileReader")(str(file))) as reader:
                instances = jpype.JClass("weka.core.Instances")(reader)
        instances.setClassIndex(features.shape[1])
        return instances
