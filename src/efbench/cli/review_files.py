"""The table and the page that `audit` and `select` write for a reviewer."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from efbench.errors import require
from efbench.runtime.atomic import write_atomically

if TYPE_CHECKING:
    from efbench.auditing.review import Review
    from efbench.output.overwriting import Guard

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReviewFiles:
    table: Path | None
    page: Path | None

    def __post_init__(self) -> None:
        from efbench.formats.registry import BY_EXTENSION

        extension = self.table.suffix.lower().removeprefix(".") if self.table else ""
        is_table = BY_EXTENSION.get(extension, "tsv") in ("tsv", "csv")
        require(is_table, f"The table cannot be written as {self.table}: name a .tsv or .csv file.")

    def write(self, review: Review, guard: Guard, title: str, export_name: str) -> None:
        from efbench.report.review import review_page
        from efbench.report.suspects import suspects_table

        if self.table:
            for_spreadsheet = self.table.suffix.lower() == ".csv"
            write_atomically(self.table, suspects_table(review.suspects(), for_spreadsheet))
        if self.page:
            write_atomically(self.page, review_page(review, title, export_name))
        for path in filter(None, (self.table, self.page)):
            guard.remember(path)
            log.info("Wrote %s", path)


def page_beside(output: Path | None) -> Path | None:
    """None beside a device or a pipe."""
    return output.with_suffix(".html") if output and (output.is_file() or not output.exists()) else None
