"""Writing the Markdown pages of a folder of results, without ever replacing a page of the user's."""

import logging
from collections.abc import Iterable
from pathlib import Path

from efbench.runtime.atomic import write_atomically

log = logging.getLogger(__name__)

README = "README.md"
_MARK = "<!-- Written by efbench report. Edits will be lost. -->"
# Version 0.2 wrote its page of claims without the mark.
_OUR_BEGINNINGS = (_MARK.encode(), b"# Does the thesis hold?\n\n`efbench report` writes this page")


def is_ours(page: Path) -> bool:
    """Whether `efbench report` wrote this page."""
    return page.is_file() and page.read_bytes().startswith(_OUR_BEGINNINGS)


def write_markdown(page: Path, blocks: Iterable[str]) -> Path | None:
    """Write the blocks that are not empty. None if the user's own page stands there."""
    if page.exists() and not is_ours(page):
        log.warning("%s was not written by efbench, and stays as it is.", page)
        return None
    write_atomically(page, "\n\n".join([_MARK, *filter(None, blocks)]) + "\n")
    return page
