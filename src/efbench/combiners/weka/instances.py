"""Prediction tables as Weka's data. Tags travel as `t0` to `tN`, so no tag can be taken for ARFF syntax."""

import tempfile
from pathlib import Path
from typing import Any

import jpype
import numpy as np

from efbench.arrays import Ints, distinct_rows


def load_instances(votes: Ints, gold: Ints | None, n_tags: int, merge_equal_rows: bool = False) -> Any:
    """Weka `Instances` under a header that depends only on the numbers of systems and tags.

    A tag numbered `n_tags` or more, which training never saw, is a missing value.
    """
    tags = [f"t{tag}" for tag in range(n_tags)]
    attributes = [f"@attribute s{system} {{{','.join(tags)},none}}" for system in range(votes.shape[1])]
    # Weka refuses a class with a single value.
    header = [
        "@relation tags",
        *attributes,
        f"@attribute gold {{{','.join(tags)}{',none' * (n_tags == 1)}}}",
        "@data",
    ]

    cells = np.column_stack([votes, np.full(len(votes), n_tags) if gold is None else gold]).clip(max=n_tags)
    first, inverse = distinct_rows(cells)
    lines = [",".join(row) for row in np.array([*tags, "?", "none"], object)[cells[first]].tolist()]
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
    instances.setClassIndex(votes.shape[1])
    return instances
