"""A reviewer's decisions, from the table of suspects as the page exports it or a spreadsheet saves it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from efbench.auditing.review import Suspect
from efbench.correcting.cells import plain
from efbench.errors import InputError, option, require
from efbench.formats.options import heading
from efbench.formats.tables import read_table

if TYPE_CHECKING:
    import pandas as pd

Table: TypeAlias = "str | PathLike[str] | pd.DataFrame"
Tables: TypeAlias = "Table | Sequence[Table] | None"

# In the column `column`, these stand for the cuts between tokens and between sentences, and not for a layer.
TOKENS = "tokenisation"
SENTENCE_START = "sentence_start"

NEEDED = ("sentence", "token", "word", "gold", "column", "decision")
_SLIPPED = "Have its cells slipped, perhaps at a quotation mark? For a spreadsheet, let `audit` write a .csv."


class Decision(NamedTuple):
    """A row with a decision: `value` is to stand where `suspect` did.

    `row` names it in a message, as a spreadsheet counts. If `part` is above 0, the value is for that one of the new
    words which another row puts in the suspect's place. `has_context` says whether the table has `before` and `after`.
    """

    row: str
    suspect: Suspect
    value: str
    part: int = 0
    has_context: bool = True

    @property
    def is_about_layer(self) -> bool:
        """Whether it decides a value, and not a cut."""
        return self.suspect.column not in (TOKENS, SENTENCE_START)


def tables_in(given: Tables) -> list[Table]:
    """One table, several or none, as a list."""
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def read_decisions(given: Tables, encoding: str = "utf-8") -> list[Decision]:
    """The rows whose decision is not empty. Their order, and that of the columns, is free."""
    tables = tables_in(given)
    return [decision for table in tables for decision in _decisions_in(table, encoding, alone=len(tables) == 1)]


def _decisions_in(table: Table, encoding: str, alone: bool) -> Iterator[Decision]:
    is_file = isinstance(table, str | PathLike)
    name = str(table) if is_file else "The data frame"
    rows = iter((_rows_of_file(str(table), encoding) if is_file else _rows_of_frame(table)).items())
    headings = ([heading(plain(cell)) for cell in cells] for _, cells in rows)
    header = next((names for names in headings if "decision" in names), [])
    lacking = [column for column in NEEDED if column not in header]
    require(not lacking, f"{name} is no table of suspects: it lacks the columns {', '.join(lacking)}.")
    has_context = "before" in header and "after" in header
    for number, cells in rows:
        row = defaultdict(str, zip(header, cells, strict=False))
        if value := plain(row["decision"]):
            place = f"{name}, row {number}"
            require(not any(character in value for character in "\t\r\n"), f"{place}: the decision has several lines.")
            require(row["column"], f"{place}: the column is empty. {_SLIPPED}")
            part = _number(row, "part", place)
            yield Decision(f"row {number}" if alone else place, _suspect(row, place), value, part, has_context)


def _rows_of_file(path: str, encoding: str) -> dict[int, list[str]]:
    try:
        return read_table(path, encoding)
    except InputError as error:
        if "--encoding" not in str(error) and "encoding=" not in str(error):  # That option is the corpus's.
            raise
        advice = f"Save it as CSV UTF-8 or as a workbook, or give {option('decisions_encoding')}"
        raise InputError(f"{path} is not {encoding} text. {advice}, such as cp1252 or utf-16.") from error


def _rows_of_frame(frame: Any) -> dict[int, list[str]]:
    import pandas as pd

    expected = "Decisions are the path of a table, a data frame, or a list of those"
    require(isinstance(frame, pd.DataFrame), f"{expected}, not a {type(frame).__name__}.")
    cells = frame.astype(object).where(frame.notna(), "")
    return dict(enumerate(([str(cell) for cell in row] for row in [frame.columns, *cells.to_numpy()]), 1))


def _number(row: dict[str, str], name: str, place: str) -> int:
    try:
        return int(float(row[name] or 0))
    except (ValueError, OverflowError):
        raise InputError(f"{place}: {name} is {row[name]!r}, and no number. {_SLIPPED}") from None


def _suspect(row: dict[str, str], place: str) -> Suspect:
    return Suspect(
        sentence=_number(row, "sentence", place),
        token=_number(row, "token", place),
        word=row["word"],
        gold=row["gold"],
        suggested=row["suggested"],
        confidence=0.0,
        before=row["before"].strip(" "),
        after=row["after"].strip(" "),
        file=plain(row["file"]),
        line=_number(row, "line", place),
        sent_id=plain(row["sent_id"]),
        column=plain(row["column"]),
    )
