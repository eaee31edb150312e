"""Scoring prediction files against a gold file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from efbench.corpus.tagmap import TagMap
from efbench.evaluation.comparison import Comparison
from efbench.formats.options import ReadOptions
from efbench.predictions.outside import Systems, align


def evaluate(gold: str | Path, systems: Systems, *, tag_map: str | None = None, **reading: Any) -> Comparison:
    """Compare prediction files, given as a list or by name, with a gold file. `reading` is as for `read_corpus`."""
    aligned = align(systems, gold, ReadOptions(**reading), TagMap.load(tag_map) if tag_map else None)
    return Comparison.of(
        aligned.with_gold, len(aligned.table.columns), f"Gold: {Path(gold).name}", aligned.options.column
    )
