"""What a report consists of, before it takes the form of any file."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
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
    """A table, whose frame's index labels the rows. Numbers show two decimals unless `formats` says otherwise.

    `best` holds the (row label, column) of cells to mark. `spreads` maps a column to the one with its standard
    deviation, which readers see in the same cell. The names in `own_names` are the user's and are printed as they
    are; in a `verbatim` table all are.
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
    own_names: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Figure:
    """A figure. `draw` puts the frame on a matplotlib figure as wide as a paper's column, or as two if `wide`."""

    name: str
    title: str
    frame: pd.DataFrame
    draw: Callable[[Any, pd.DataFrame], None]
    note: str = ""
    wide: bool = False


@dataclass(frozen=True, eq=False)
class Section:
    """Exhibits from one set of runs. Their files go in the subfolder `folder`, if there is one.

    They show the runs of `groups`. If they rank a group or a sweep, that is the `subject`, and `verdict` says who won.
    """

    heading: str
    folder: str
    about: str
    exhibits: list[Table | Figure]
    groups: frozenset[object] = frozenset()
    subject: object = None
    verdict: Sequence[str] = ()

    @property
    def tables(self) -> list[Table]:
        """Those of the exhibits that are tables."""
        return [exhibit for exhibit in self.exhibits if isinstance(exhibit, Table)]

    @property
    def figures(self) -> list[Figure]:
        """Those of the exhibits that are figures."""
        return [exhibit for exhibit in self.exhibits if isinstance(exhibit, Figure)]


def highest(frame: pd.DataFrame) -> set[tuple[Any, str]]:
    """The cells with the highest value of each column, for a table's `best`. A lone row has none."""
    if len(frame) == 1:
        return set()
    return {(row, column) for column in frame for row in frame.index[frame[column] == frame[column].max()]}


def listing(items: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def sentences(*parts: str) -> str:
    """A note or caption from those of its parts that are not empty."""
    return " ".join(part for part in parts if part)
