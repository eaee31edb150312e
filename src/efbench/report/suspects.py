"""An audit's suspects, as a table and as a page to review."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, fields
from typing import Any

from efbench.formats.spreadsheet import spreadsheet_text
from efbench.report.page import render_page
from efbench.workflows.audit import Suspect

MOST_ON_PAGE = 2000


def suspects_table(suspects: Sequence[Suspect], for_spreadsheet: bool = False) -> str:
    """Plain TSV without quoting, or CSV."""
    rows: list[Sequence[Any]] = [[field.name for field in fields(Suspect)], *map(astuple, suspects)]
    if not for_spreadsheet:
        return "".join("\t".join(map(str, row)) + "\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([spreadsheet_text(str(cell)) for cell in row] for row in rows)
    return text.getvalue()


def suspects_page(title: str, about: str, suspects: Sequence[Suspect]) -> str:
    changes = Counter((suspect.gold, suspect.suggested) for suspect in suspects[:MOST_ON_PAGE]).most_common(15)
    return render_page(
        "audit.html", title=title, about=about, suspects=suspects[:MOST_ON_PAGE], total=len(suspects), changes=changes
    )
