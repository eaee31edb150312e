"""The report and the table of errors that `evaluate` and `combine` write."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from pathlib import Path

from efbench.errors import require
from efbench.evaluation.comparison import Comparison
from efbench.formats.registry import BY_EXTENSION
from efbench.output.overwriting import Guard, PathName, as_path

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ComparisonFiles:
    """Where a comparison's report and its table of errors go. Either may be None."""

    report: Path | None
    errors: Path | None
    guard: Guard

    @classmethod
    def checked(
        cls, report: PathName | None, errors: PathName | None, guard: Guard, model: PathName | None = None
    ) -> ComparisonFiles:
        """Refuse, before any work, what cannot or may not be written. `model` is a further output."""
        files = cls(None if report is None else as_path(report), None if errors is None else as_path(errors), guard)
        if files.errors:
            extension = files.errors.suffix.lower().removeprefix(".")
            is_table = extension in ("", "txt") or BY_EXTENSION.get(extension) in ("tsv", "csv")
            require(is_table, f"The table of errors cannot be written as .{extension}. Name a .tsv or .csv file.")
        if files.report:
            from efbench.report.comparison import is_page

            if is_page(files.report):
                guard.check(files.errors, page=files.report, model=model)
                return files
        guard.check(files.errors, files.report, model=model)
        return files

    def write(self, comparison: Comparison) -> None:
        """Write those that were asked for."""
        if self.report:
            from efbench.report.comparison import report_writer

            self.guard.write(self.report, report_writer(self.report)(comparison))
            log.info("Wrote %s", self.report)
        if self.errors:
            from efbench.report.suspects import table_text

            columns = comparison.analysis.errors()
            rows = (["" if cell is None else str(cell) for cell in row] for row in zip(*columns.values(), strict=True))
            self.guard.write(self.errors, table_text(list(columns), rows, self.errors.suffix.lower() == ".csv"))
            log.info("Wrote %s", self.errors)
