"""A reviewer's decisions, from the table of suspects as the page exports it or a spreadsheet saves it."""

import re
import unicodedata
from collections import defaultdict
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from efbench.auditing.review import Suspect
from efbench.errors import InputError, require
from efbench.formats.collection import Paths
from efbench.formats.options import heading
from efbench.formats.spreadsheet import unguarded
from efbench.formats.tables import read_table

NEEDED = ("sentence", "token", "word", "gold", "column", "decision")
_SLIPPED = "Have its cells slipped, perhaps at a quotation mark? For a spreadsheet, let `audit` write a .csv."
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_NUMBER = re.compile(r"[-+$€£]?[\d.,]*\d[\d.,]*%?")
_DATE_OR_TIME = re.compile(r"\d+([-/:]\d+)+|\d+(\.\d+){2}")
_FAILED_FORMULA = re.compile(r"#[\w/]+[?!]|Err:\d+")


class Decision(NamedTuple):
    """`value` is to stand where `suspect` did. `row` names it in a message, as a spreadsheet counts."""

    row: str
    suspect: Suspect
    value: str


def read_decisions(tables: str | Path | Paths, encoding: str = "utf-8") -> list[Decision]:
    """The rows whose decision is not empty. Their order, and that of the columns, is free."""
    paths = [tables] if isinstance(tables, str | PathLike) else tables
    return [decision for path in paths for decision in _decisions_in(path, encoding, alone=len(paths) == 1)]


def _decisions_in(path: str | Path, encoding: str, alone: bool) -> list[Decision]:
    rows = iter(_rows(path, encoding).items())
    headings = ([heading(_plain(cell)) for cell in cells] for _, cells in rows)
    header = next((names for names in headings if "decision" in names), [])
    lacking = [name for name in NEEDED if name not in header]
    require(not lacking, f"{path} is no table of suspects: it lacks the columns {', '.join(lacking)}.")
    decisions = []
    for number, cells in rows:
        row = defaultdict(str, zip(header, cells, strict=False))
        if value := _plain(row["decision"]):
            place = f"{path}, row {number}"
            require(not any(character in value for character in "\t\r\n"), f"{place}: the decision has several lines.")
            require(row["column"], f"{place}: the column is empty. {_SLIPPED}")
            decisions.append(Decision(f"row {number}" if alone else place, _suspect(row, place), value))
    return decisions


def _rows(path: str | Path, encoding: str) -> dict[int, list[str]]:
    try:
        return read_table(path, encoding)
    except InputError as error:
        if "--encoding" not in str(error):  # That option is the corpus's.
            raise
        advice = "Save it as CSV UTF-8 or as a workbook, or give --decisions-encoding, such as cp1252 or utf-16."
        raise InputError(f"{path} is not {encoding} text. {advice}") from error


def _suspect(row: dict[str, str], place: str) -> Suspect:
    def number(name: str) -> int:
        try:
            return int(float(row[name] or 0))
        except (ValueError, OverflowError):
            raise InputError(f"{place}: {name} is {row[name]!r}, and no number. {_SLIPPED}") from None

    return Suspect(
        sentence=number("sentence"),
        token=number("token"),
        word=row["word"],
        gold=row["gold"],
        suggested=row["suggested"],
        confidence=0.0,
        before=row["before"].strip(" "),
        after=row["after"].strip(" "),
        file=_plain(row["file"]),
        line=number("line"),
        sent_id=_plain(row["sent_id"]),
        column=_plain(row["column"]),
    )


def _plain(cell: str) -> str:
    """In a file with tabs, a spreadsheet quotes some cells and not others."""
    cell = cell.strip()
    quoted = _QUOTED.fullmatch(cell)
    return unguarded(quoted[1].replace('""', '"') if quoted else cell)


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def stands_for(cell: str, text: str) -> bool:
    """Whether a cell holds this text, or what a spreadsheet makes of it: `007` becomes 7, and `1/2` a date."""
    cell = composed(cell)
    text = composed(text)
    if text in (cell, _plain(cell)):
        return True
    if text.startswith(("=", "+", "-", "@")) and _FAILED_FORMULA.fullmatch(cell):
        return True
    if _NUMBER.fullmatch(text) and _NUMBER.fullmatch(cell):
        return re.sub(r"\D", "", cell).strip("0") == re.sub(r"\D", "", text).strip("0")
    if _DATE_OR_TIME.fullmatch(text):
        return bool(re.search(r"\d[-/:.]|[-/:.]\d", cell))
    return text.upper() == cell in ("TRUE", "FALSE")
