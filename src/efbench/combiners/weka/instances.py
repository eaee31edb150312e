"""Prediction tables as Weka's data. Tags travel as `t0` to `tN`, so no tag can be taken for ARFF syntax."""

import tempfile
from pathlib import Path
from typing import Any

import jpype
import numpy as np

from efbench.arrays import Ints, distinct_rows
from efbench.combiners.learned import FeatureSpace


def load_instances(features: Ints, gold: Ints | None, space: FeatureSpace, merge_equal_rows: bool = False) -> Any:
    """Weka `Instances`, always under the space's one header. A value that training never saw is missing."""
    widths = [*space.widths, max(2, len(space.tagset))]  # Weka refuses a class with a single value.
    values = [f"t{value}" for value in range(max(widths))]
    attributes = [f"@attribute f{f} {{{','.join([*values[:width], 'none'])}}}" for f, width in enumerate(widths[:-1])]
    header = ["@relation tags", *attributes, f"@attribute gold {{{','.join(values[: widths[-1]])}}}", "@data"]

    cells = np.column_stack([features, np.full(len(features), len(values)) if gold is None else gold])
    first, inverse = distinct_rows(cells)
    cells = np.where(cells[first] < widths, cells[first], len(values))
    lines = [",".join(row) for row in np.array([*values, "?", "none"], object)[cells].tolist()]
    if merge_equal_rows:
        lines = [f"{line},{{{count}}}" for line, count in zip(lines, np.bincount(inverse), strict=True)]
    else:
        lines = np.array(lines, object)[inverse].tolist()

    # A file crosses into Java far faster than a call per row.
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "data.arff")
        file.write_text("\n".join([*header, *lines, ""]), "ascii")
        with jpype.JClass("java.io.BufferedReader")(jpype.JClass("java.io.FileReader")(str(file))) as reader:
            instances = jpype.JClass("weka.core.Instances")(reader)
    instances.setClassIndex(features.shape[1])
    return instances
