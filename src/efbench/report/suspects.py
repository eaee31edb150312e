"""Suspects as a table, with an empty column for the reviewer's decisions."""

import csv
import io
from collections.abc import Sequence
from dataclasses import fields

from efbench.auditing.review import DECIMALS, Suspect
from efbench.formats.spreadsheet import spreadsheet_text

FIELDS = [field.name for field in fields(Suspect)]
HEADER = [*FIELDS, "decision"]


def suspects_table(suspects: Sequence[Suspect], for_spreadsheet: bool = False) -> str:
    """Plain TSV without quoting, or CSV."""
    rows = [HEADER, *map(_cells, suspects)]
    if not for_spreadsheet:
        return "".join("\t".join(row) + "\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_text, row) for row in rows)
    return text.getvalue()


def _cells(suspect: Suspect) -> list[str]:
    cells = {**vars(suspect), "confidence": f"{suspect.confidence:.{DECIMALS}f}", "decision": ""}
    return [str(cells[name]) for name in HEADER]
