"""A small table with a header, however a spreadsheet saved it."""

import csv
import io
from pathlib import Path

from efbench.errors import InputError
from efbench.formats.registry import FORMATS
from efbench.formats.sources import sources
from efbench.formats.spreadsheet import is_quoted, likeliest_delimiter, sheets, unguarded


def read_table(path: str | Path, encoding: str = "utf-8") -> dict[int, list[str]]:
    """The rows that are not empty, by their number as a spreadsheet shows it."""
    source, *others = sources(path)
    if others:
        raise InputError(f"{path} holds several files. Name the table itself.")
    is_csv = source.extension == "csv"
    if source.extension in FORMATS["xlsx"].names:
        source = next(sheets(source), source)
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
