"""Cells as spreadsheets quote them, and workbooks."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from efbench.errors import InputError
from efbench.formats.cells import Dialect
from efbench.formats.sources import Source, check_expansion

DELIMITERS = ",;\t"
_FORMULA = re.compile(r"'*[-=+@]")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking a word or tag for a formula. Our reader removes it."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def quoted_dialect(delimiter: str) -> Dialect:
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
    return max(DELIMITERS, key=lambda delimiter: sum(delimiter in _QUOTED.sub("", line) for line in lines))


def is_quoted(lines: list[str]) -> bool:
    """Whether a spreadsheet wrote these tab-separated lines: every quotation mark is then part of its quoting."""
    cells = [cell for line in lines for cell in line.strip(" ").split("\t") if '"' in cell]
    if not cells or not all(map(_QUOTED.fullmatch, cells)):
        return False
    first = next(line.strip() for line in lines if line.strip())
    quotes_all = "\t" in first and first.count('"') >= 4
    return quotes_all or any(cell in ('""""', '","', '";"') for cell in cells)


def sheets(source: Source) -> Iterator[Source]:
    """Each sheet of a workbook that is not empty, as a CSV file."""
    from python_calamine import CalamineError, CalamineWorkbook

    content = io.BytesIO(source.read())
    try:
        if zipfile.is_zipfile(content):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
            check_expansion(source.name, unpacked, len(content.getvalue()))
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        tables = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in workbook.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{source.name} is not a workbook, or is cut off ({error}).") from error
    for name, rows in tables.items():
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell_text, row) for row in rows)
        if rows:
            label = source.name if len(tables) == 1 else f"{source.name}, sheet {name!r}"
            yield replace(source, name=label, open_raw=partial(io.BytesIO, text.getvalue().encode()), pipe=None)


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
