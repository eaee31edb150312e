"""`efbench audit`."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import guarded
from efbench.cli.presets import find_preset
from efbench.cli.review_files import DecisionsEncoding, Page, ReviewFiles, page_beside

log = logging.getLogger(__name__)


def audit(
    corpora: o.Corpora,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="OUT.tsv", help="Or .csv, for a spreadsheet. By default, standard output."
        ),
    ] = None,
    report: Page = None,
    column: o.Column = None,
    decisions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Do not ask again what this table decides."),
    ] = None,
    preset: o.Preset = "fast",
    word_column: o.WordColumn = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    header: o.Header = None,
    decisions_encoding: DecisionsEncoding = "utf-8",
    folds: o.Folds = 5,
    by_document: o.ByDocument = False,
    seed: o.Seed = 0,
    jobs: o.Jobs = -1,
    force: o.Force = False,
) -> None:
    """List the tags, features and lemmas that are probably wrong, with a page to review them."""
    from efbench.auditing.decisions import read_decisions
    from efbench.formats.options import ReadOptions
    from efbench.report.suspects import suspects_table
    from efbench.workflows.audit import Auditor, without_settled

    report = report or page_beside(output)
    guard = guarded("audit", [output, report], [*corpora, *(decisions or [])], force)
    files = ReviewFiles(output, report)
    decided = read_decisions(decisions or [], decisions_encoding)
    with working():
        auditor = Auditor(find_preset(preset, None, None), folds, seed, jobs, by_document)
        review = auditor.review_files(corpora, ReadOptions(o.joined(column), word_column, format, encoding, header))
        review = without_settled(review, decided)
    n_words = review.block.text.n_tokens
    log.info("%d suspects among %d words, in %s", len(review.doubts), n_words, ", ".join(review.columns))
    if not output:
        sys.stdout.buffer.write(suspects_table(review.suspects()).encode())
    files.write(review, guard, ", ".join(path.name for path in corpora), "decisions.tsv")
