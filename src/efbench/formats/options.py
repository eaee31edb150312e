"""What the user can tell a reader."""

from __future__ import annotations

from dataclasses import dataclass

from efbench.corpus.surface import Segmenter
from efbench.errors import require

COLUMN_OPTION = "--column (dataset.column in an experiment)"


@dataclass(frozen=True)
class ReadOptions:
    """Columns go by name or by number from 1, and commas part several. `header` is None if nobody has said.

    Without a `segmenter`, running text is refused. A `quiet` reading does not say which formats it found.
    """

    column: str | None = None
    word_column: str | None = None
    format: str | None = None
    encoding: str = "utf-8"
    header: bool | None = None
    segmenter: Segmenter | None = None
    quiet: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        names = tuple(heading(name) for name in str(self.column).split(",")) if self.column else ()
        require(all(names), f"--column {self.column} has an empty name.")
        require(len(set(names)) == len(names), f"--column {self.column} names a column twice.")
        return names


def heading(cell: str) -> str:
    """A column's name, as all of efbench spells it."""
    return "_".join(cell.lower().split())
