"""Adding up the weights of features."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.features.hashing import hash_columns
from efbench.features.tally import Tally, sums_of_rows
from efbench.runtime.compiled import kernel

ROWS_AT_ONCE = 20_000
_NO_VALUES = np.zeros(0)


class Feature(NamedTuple):
    """A feature of some `rows`, which has a learned weight for each combination of the values in its `columns`.

    It adds `values` times the sum of that weight and `prior` to each row's score. Without `values`, each is 1.
    Thanks to the priors, a tiny corpus gives a sensible model, and a lexicon counts that training never saw.
    """

    source: str
    name: str
    rows: Ints
    columns: Sequence[Ints]
    values: Floats | None = None
    prior: float = 0.0

    def keys(self) -> Ints:
        """The key of each row's weight."""
        columns = np.array(self.columns, np.int64).reshape(len(self.columns), len(self.rows))
        return hash_columns(columns) ^ _salt(self.name)


def add_up(features: Iterable[Feature], weights: Tally, sums: Floats) -> None:
    """Add to each row's score. Features with few rows go to the kernel together, since a call costs more than they."""
    waiting: list[Feature] = []
    n_waiting = 0
    for feature in features:
        waiting.append(feature)
        n_waiting += len(feature.rows)
        if n_waiting > ROWS_AT_ONCE:
            _add(sums, waiting, weights)
            waiting = []
            n_waiting = 0
    if waiting:
        _add(sums, waiting, weights)


@cache
def _salt(name: str) -> int:
    """Sets the keys of a feature apart from those of the others. Stored weights depend on it, so names stay."""
    return zlib.crc32(name.encode()) << 24


def _add(sums: Floats, features: list[Feature], weights: Tally) -> None:
    cells: list[Ints] = []
    values = [_NO_VALUES]
    layout: list[int] = []
    for _, name, rows, columns, own_values, _ in features:
        cells.append(rows)
        cells += columns
        layout += (len(rows), len(columns), _salt(name), own_values is not None)
        if own_values is not None:
            values.append(own_values)
    priors = np.array([feature.prior for feature in features], np.float32)
    all_cells = np.concatenate(cells, dtype=np.int64, casting="unsafe")
    _add_weights(sums, np.array(layout), all_cells, np.concatenate(values), priors, weights.keys, weights.sums)


@kernel
def _add_weights(
    sums: Floats, layout: Ints, cells: Ints, values: Floats, priors: Floats, keys: Ints, weights: Floats
) -> None:
    """`cells` has each feature's rows and then its columns, and `layout` the four numbers that `_add` lists."""
    for feature, prior in enumerate(priors):
        n_rows, n_columns, salt, has_values = layout[4 * feature : 4 * feature + 4]
        end = n_rows * (1 + n_columns)
        own_weights = sums_of_rows(keys, weights, cells[n_rows:end].reshape(n_columns, n_rows), salt)
        for place in range(n_rows):
            weight = own_weights[place] + prior
            sums[cells[place]] += weight * values[place] if has_values else weight
        cells = cells[end:]
        values = values[n_rows * has_values :]
