"""What a report consists of, before it takes the form of any file."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

COUNT = ",.0f"
SIGNED = "+.2f"
P_VALUE = ".4f"

# Columns whose cells are ids, to be printed under their readable names.
NAMED = frozenset(
    {"System", "Taggers", "First", "Second", "Classifier", "Candidate", "Best input", "Dataset", "Corpus", "Protocol"}
)


class Heading(NamedTuple):
    """How a column is headed in print. Neighbours with the same `group` share it as an upper heading."""

    group: str
    own: str


@dataclass(frozen=True, eq=False)
class Table:
    """The frame's index labels the rows. Numbers show two decimals unless `formats` has one for their column.

    `best` holds the (row label, column) of cells to mark. `spreads` maps a column to the one with its standard
    deviation, which readers see in the same cell. In a `verbatim` table all names are the user's own.
    """

    name: str
    title: str
    frame: pd.DataFrame
    note: str = ""
    formats: Mapping[str, str] = field(default_factory=dict)
    best: Collection[tuple[Any, str]] = ()
    spreads: Mapping[str, str] = field(default_factory=dict)
    headings: Mapping[str, Heading] = field(default_factory=dict)
    verbatim: bool = False


@dataclass(frozen=True, eq=False)
class Figure:
    """`draw` puts the frame on a matplotlib figure as wide as one column of a paper, or as both if `wide`."""

    name: str
    title: str
    frame: pd.DataFrame
    draw: Callable[[Any, pd.DataFrame], None]
    note: str = ""
    wide: bool = False


@dataclass(frozen=True, eq=False)
class Section:
    """Exhibits from one set of runs. Their files go in the subfolder `folder`, if there is one."""

    heading: str
    folder: str
    about: str
    exhibits: list[Table | Figure]


def listing(items: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def sentences(*parts: str) -> str:
    """A note or caption from those of its parts that are not empty."""
    return " ".join(part for part in parts if part)
