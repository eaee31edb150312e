"""The files of a review: the corpus's own, and the table and page that `audit`, `select` and `agree` write."""

import logging
from collections.abc import Sequence
from pathlib import Path

from efbench.auditing.review import Review
from efbench.errors import require
from efbench.fetching.ud_languages import name_after_prefix
from efbench.formats.collection import CorpusFile, corpus_files
from efbench.formats.options import ReadOptions
from efbench.formats.registry import BY_EXTENSION
from efbench.output.overwriting import Guard, PathName, as_path

log = logging.getLogger(__name__)


def files_to_review(paths: Sequence[PathName], options: ReadOptions) -> list[CorpusFile]:
    """The corpus files at these paths. A treebank that is named as `ud:NAME` stands for its training part."""
    names_treebank = any(name_after_prefix(path) is not None for path in paths)
    return corpus_files([str(path) for path in paths], options, to_learn_from=names_treebank, needs_tags=True)


class ReviewFiles:
    """Where a review's table and page go. Unless the page is named, it lies beside the file `beside`, or the table."""

    def __init__(self, table: PathName | None, page: PathName | None = None, beside: PathName | None = None) -> None:
        self.table = None if table is None else as_path(table)
        extension = self.table.suffix.lower().removeprefix(".") if self.table else ""
        is_table = BY_EXTENSION.get(extension, "tsv") in ("tsv", "csv")
        require(is_table, f"The table cannot be written as {self.table}: name a .tsv or .csv file.")
        self.page = _page_beside(self.table if beside is None else as_path(beside)) if page is None else as_path(page)

    def check(self, guard: Guard) -> None:
        """Refuse, before any work, the files that may not be written."""
        guard.check(self.table, page=self.page)

    def write(self, review: Review, guard: Guard, title: str, export_name: str = "decisions.tsv") -> None:
        """Write both. `export_name` is what the page calls the table of decisions that it exports."""
        from efbench.report.review import review_page
        from efbench.report.suspects import suspects_table

        if self.table:
            guard.write(self.table, suspects_table(review, for_spreadsheet=self.table.suffix.lower() == ".csv"))
            log.info("Wrote %s", self.table)
        if self.page:
            guard.write(self.page, review_page(review, title, export_name, self.page.parent))
            log.info("Wrote %s, to review in a browser", self.page)


def _page_beside(output: Path | None) -> Path | None:
    """None beside a device or a pipe."""
    return output.with_suffix(".html") if output and (output.is_file() or not output.exists()) else None
