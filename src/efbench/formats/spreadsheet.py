"""Cells as spreadsheets quote them, and workbooks."""

import csv
import io
import re
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from efbench.errors import InputError, require
from efbench.formats.cells import Dialect
from efbench.formats.passed_over import PassedOver
from efbench.formats.sources import COMPRESSIONS, Source

DELIMITERS = ",;\t"
_FORMULA = re.compile(r"'*[-=+@]")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking a word or tag for a formula. Our reader removes it."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """The text without the apostrophe of `spreadsheet_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def quoted_dialect(delimiter: str) -> Dialect:
    """Cells as CSV has them, with this delimiter."""
    return Dialect(delimiter, quoted=True, unescape=_unquote, escape=partial(_quote, delimiter))


def _unquote(cell: str) -> str:
    if cell.startswith('"') and (found := _QUOTED.fullmatch(cell)):
        cell = found[1].replace('""', '"')
        cell = cell.strip(" ") or cell
    return unguarded(cell)


def _quote(delimiter: str, value: str) -> str:
    value = spreadsheet_text(value)
    return '"{}"'.format(value.replace('"', '""')) if '"' in value or delimiter in value or value == " " else value


def likeliest_delimiter(lines: list[str]) -> str:
    """The delimiter that most of these lines have outside their quotation marks."""
    return max(DELIMITERS, key=lambda delimiter: sum(delimiter in _QUOTED.sub("", line) for line in lines))


def is_quoted(lines: list[str]) -> bool:
    """Whether a spreadsheet wrote these tab-separated lines: every quotation mark is then part of its quoting."""
    cells = [cell for line in lines for cell in line.strip(" ").split("\t") if '"' in cell]
    if not cells or not all(map(_QUOTED.fullmatch, cells)):
        return False
    first = next(line.strip() for line in lines if line.strip())
    quotes_all = "\t" in first and first.count('"') >= 4
    return quotes_all or any(cell in ('""""', '","', '";"') for cell in cells)


class Sheet(NamedTuple):
    """A sheet of a workbook, with its cells as text and as a CSV file."""

    name: str
    rows: list[list[str]]
    source: Source

    @property
    def width(self) -> int:
        """The number of columns that hold anything."""
        return sum(map(any, zip(*self.rows, strict=True)))


def sheets(source: Source, passed_over: PassedOver) -> list[Sheet]:
    """The sheets of a workbook that are not empty. Hidden ones go to `passed_over`."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(source.zipped_document())
        hidden = {sheet.name for sheet in workbook.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
        tables = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in workbook.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{source.name} is not a workbook, or is cut off ({error}).") from error
    # Under a name that ends in `.gz`, the sheet would be unpacked again.
    goes_by_file = len(tables) == 1 and PurePath(source.name).suffix.lower() not in COMPRESSIONS
    found = []
    for name, cells in tables.items():
        label = source.name if goes_by_file else f"{source.name}, sheet {name!r}"
        if cells and name in hidden:
            passed_over.add(label, "hidden")
        elif cells:
            rows = [list(map(_cell_text, row)) for row in cells]
            text = io.StringIO()
            csv.writer(text).writerows(rows)
            content = partial(io.BytesIO, text.getvalue().encode())
            found.append(Sheet(name, rows, replace(source, name=label, open_raw=content, pipe=None)))
    require(found, f"{source.name} is empty. {passed_over}".strip())
    return found


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
