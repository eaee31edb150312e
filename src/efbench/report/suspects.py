"""Suspects as a table, with an empty column for the reviewer's decisions."""

import csv
import io
from collections.abc import Sequence
from dataclasses import fields, replace

from efbench.auditing.review import DECIMALS, Suspect
from efbench.formats.spreadsheet import spreadsheet_text

FIELDS = [field.name for field in fields(Suspect)]
HEADER = [*FIELDS, "decision"]


def suspects_table(suspects: Sequence[Suspect], for_spreadsheet: bool = False) -> str:
    """Plain TSV without quoting, or CSV."""
    if not for_spreadsheet:
        spaced = (
            replace(suspect, before=_spaced(suspect.before), after=_spaced(suspect.after)) for suspect in suspects
        )
        return "".join("\t".join(row) + "\n" for row in [HEADER, *map(_cells, spaced)])
    rows = [HEADER, *map(_cells, suspects)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_text, row) for row in rows)
    table = text.getvalue()
    return table if table.isascii() else f"\ufeff{table}"  # Without the mark, Excel assumes the local code page.


def _spaced(context: str) -> str:
    """A spreadsheet would take it for a formula, or for a quotation that swallows the rows up to its end."""
    return f" {context}" if context.startswith(tuple('"=+-@')) else context


def _cells(suspect: Suspect) -> list[str]:
    cells = {**vars(suspect), "confidence": f"{suspect.confidence:.{DECIMALS}f}", "decision": ""}
    return [str(cells[name]) for name in HEADER]
