"""What the user can tell a reader."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from os import PathLike

from efbench.corpus.surface import Segmenter
from efbench.errors import is_command, option, require

ColumnNames = str | int | Sequence[str | int]
LabelNames = str | PathLike[str] | Sequence[str]


@dataclass(frozen=True)
class ReadOptions:
    """The options of all readers.

    Columns go by name or by number from 1. Several are a list, or are parted by commas. `header` is None if nobody
    has said whether a table has one. `labels` are the names of numbered tags, or a file that lists them.
    `tei_parts` and `tei_choice` say which parts of a TEI file are read, and which side of a `<choice>`.

    Without a `segmenter`, running text is refused. A `quiet` reading, which is for files that were read before,
    does not say which formats it found and what it passed over.
    """

    column: ColumnNames | None = None
    word_column: str | int | None = None
    format: str | None = None
    encoding: str = "utf-8"
    header: bool | None = None
    segmenter: Segmenter | None = None
    quiet: bool = False
    labels: LabelNames | None = None
    tei_parts: str | None = None
    tei_choice: str | None = None

    def __post_init__(self) -> None:
        columns = self.column if isinstance(self.column, list | tuple) else [self.column]
        are_names = self.column is None or all(isinstance(name, str | Integral) for name in columns)
        require(are_names, f"{option('column')} takes names or numbers, not {self.column!r}.")
        for name, (kind, expected) in _KINDS.items():
            value = getattr(self, name)
            require(isinstance(value, kind), f"{option(name)} takes {expected}, not {value!r}.")

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns asked for."""
        if self.column is None or self.column == "":
            return ()
        given = self.column if isinstance(self.column, list | tuple) else [self.column]
        names = tuple(heading(name) for item in given for name in str(item).split(","))
        require(all(names), f"{option('column', self.column)} has an empty name.")
        require(len(set(names)) == len(names), f"{option('column', self.column)} names a column twice.")
        return names


_KINDS = {
    "word_column": (str | Integral | None, "a name or a number"),
    "format": (str | None, "the name of a format"),
    "encoding": (str, "the name of an encoding"),
    "header": (bool | None, "True or False"),
    "labels": (str | PathLike | list | tuple | None, "a file or a list of names"),
    "tei_parts": (str | None, "names with commas between them"),
    "tei_choice": (str | None, "names with commas between them"),
}


def dataset_option(keyword: str) -> str:
    """An option as the user would type it, and for a command also as an experiment's dataset takes it."""
    return f"{option(keyword)} (dataset.{keyword} in an experiment)" if is_command() else option(keyword)


def heading(cell: str) -> str:
    """A column's name, as all of efbench spells it."""
    return "_".join(cell.lower().split())
