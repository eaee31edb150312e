"""What `correct` did to a corpus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, overload

from efbench.display import html_table

if TYPE_CHECKING:
    import pandas as pd

_ROWS_DISPLAYED = 20


class Change(NamedTuple):
    """One changed value or cut. `line` is the word's line before any change."""

    file: str
    line: int
    word: str
    column: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.word}  {self.column} {self.old or '_'} -> {self.new}"


@dataclass(frozen=True, repr=False)
class Corrections(Sequence[Change]):
    """The changes that `correct` made, as a sequence in the corpus's order.

    `n_kept` values were confirmed as they were, and `n_made_before` already had their new value. A value that several
    rows decide counts once.
    """

    changes: list[Change]
    n_kept: int = 0
    n_made_before: int = 0

    def __len__(self) -> int:
        return len(self.changes)

    @overload
    def __getitem__(self, place: int) -> Change: ...

    @overload
    def __getitem__(self, place: slice) -> list[Change]: ...

    def __getitem__(self, place: int | slice) -> Change | list[Change]:
        return self.changes[place]

    def __repr__(self) -> str:
        return f"<Corrections: {self.summary()}>"

    def _repr_html_(self) -> str:
        return html_table(self.summary(), self.changes[:_ROWS_DISPLAYED], Change._fields)

    def summary(self) -> str:
        """The counts, in one line."""
        made_before = f", {self.n_made_before:,} changed before" if self.n_made_before else ""
        return f"{len(self):,} changed, {self.n_kept:,} kept{made_before}"

    def to_frame(self) -> pd.DataFrame:
        """A row per change."""
        import pandas as pd

        return pd.DataFrame(self.changes, columns=list(Change._fields))
