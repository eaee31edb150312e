"""Suspects as a table, with an empty column for the reviewer's decisions."""

import csv
import io
from collections.abc import Iterable, Sequence

from efbench.auditing.review import DECIMALS, FIELDS, Review
from efbench.formats.spreadsheet import spreadsheet_text

HEADER = [*FIELDS, "decision"]
_CONTEXTS = ("before", "after")


def suspects_table(review: Review, for_spreadsheet: bool = False) -> str:
    """A row per suspect. In a table of disputes, each annotator's value follows the decision."""
    voters = list(dict.fromkeys(voter for doubt in review.doubts for voter in doubt.votes))
    rows = []
    for suspect, doubt in zip(review, review.doubts, strict=True):
        cells = {**vars(suspect), "confidence": f"{suspect.confidence:.{DECIMALS}f}", "decision": ""}
        rows.append([*(str(cells[name]) for name in HEADER), *(doubt.votes.get(voter, "") for voter in voters)])
    return table_text([*HEADER, *(f"by {voter}" for voter in voters)], rows, for_spreadsheet)


def table_text(header: Sequence[str], rows: Iterable[Sequence[str]], for_spreadsheet: bool = False) -> str:
    """A table of words in their contexts: as TSV without quoting, or as CSV in which no cell is a formula."""
    if not for_spreadsheet:
        is_context = [name in _CONTEXTS for name in header]
        spaced = (map(_spaced, row, is_context) for row in rows)
        return "".join("\t".join(row) + "\n" for row in [header, *spaced])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_text, row) for row in [header, *rows])
    table = text.getvalue()
    return table if table.isascii() else f"\ufeff{table}"  # Without the mark, Excel assumes the local code page.


def _spaced(cell: str, is_context: bool) -> str:
    """A spreadsheet would take a context for a formula, or for a quotation that swallows the rows up to its end."""
    return f" {cell}" if is_context and cell.startswith(tuple('"=+-@')) else cell
