"""Small tables that are no corpora: as a spreadsheet saved them, or of two columns, such as tag maps."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from efbench.errors import InputError
from efbench.formats.passed_over import PassedOver
from efbench.formats.registry import FORMATS
from efbench.formats.sources import Source, single_source
from efbench.formats.spreadsheet import is_quoted, likeliest_delimiter, sheets, unguarded


def read_table(path: str | Path, encoding: str = "utf-8") -> dict[int, list[str]]:
    """The rows that are not empty, by their number as a spreadsheet shows it."""
    source = single_source(path)
    is_csv = source.extension == "csv"
    if source.extension in FORMATS["xlsx"].names:
        passed_over = PassedOver("sheet")
        source, *others = (sheet.source for sheet in sheets(source, passed_over))
        for other in others:
            passed_over.add(other.name, "after the first")
        passed_over.report("Only a workbook's first sheet is read here")
        encoding = "utf-8"
        is_csv = True
    lines = [line for _, line in source.lines(encoding)]
    if not (is_csv or (any(lines) and is_quoted(lines))):
        rows = [line.split("\t") for line in lines]
    else:
        try:
            rows = list(
                csv.reader(io.StringIO("\n".join(lines)), delimiter=likeliest_delimiter(lines) if is_csv else "\t")
            )
        except csv.Error as error:
            raise InputError(f"{source.name}: {error}. Is a quotation mark left open?") from error
        rows = [list(map(unguarded, row)) for row in rows]
    return {number: row for number, row in enumerate(rows, 1) if any(row)}


def read_pairs(files: Iterable[Source], expected: str) -> dict[str, str]:
    """Lines of two columns, parted by a tab or else by spaces. A key that is listed twice keeps its first value."""
    pairs: dict[str, str] = {}
    for source in files:
        for number, line in source.lines():
            cells = [cell.strip(" ") for cell in line.split("\t" if "\t" in line else " ") if cell.strip(" ")]
            if len(cells) not in (0, 2):
                raise source.error(number, f"expected {expected}, found {len(cells)} columns.")
            if cells:
                pairs.setdefault(*cells)
    return pairs
