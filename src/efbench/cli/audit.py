"""`efbench audit`."""

import logging
import sys
from pathlib import Path

import click

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import guarded
from efbench.cli.presets import find_preset
from efbench.cli.review_files import ReviewFiles, page_beside

log = logging.getLogger(__name__)


@click.command()
@o.corpora
@click.option(
    "--output", "-o", type=Path, metavar="OUT.tsv", help="Or .csv, for a spreadsheet. By default, standard output."
)
@o.page
@o.column
@click.option("--decisions", multiple=True, type=Path, metavar="FILE", help="Do not ask again what this table decides.")
@o.preset(default="fast")
@o.corpus_layout
@o.decisions_encoding
@o.folds(default=5)
@o.by_document
@o.seed
@o.jobs
@o.force
def audit(
    corpora: tuple[Path, ...],
    output: Path | None,
    report: Path | None,
    column: tuple[str, ...],
    decisions: tuple[Path, ...],
    preset: str,
    word_column: str | None,
    format: str | None,
    encoding: str,
    header: bool | None,
    decisions_encoding: str,
    folds: int,
    by_document: bool,
    seed: int,
    jobs: int,
    force: bool,
) -> None:
    """List the tags, features and lemmas that are probably wrong, with a page to review them."""
    from efbench.auditing.decisions import read_decisions
    from efbench.formats.options import ReadOptions
    from efbench.report.suspects import suspects_table
    from efbench.workflows.audit import Auditor, without_settled

    report = report or page_beside(output)
    guard = guarded("audit", [output, report], [*corpora, *decisions], force)
    files = ReviewFiles(output, report)
    decided = read_decisions(decisions, decisions_encoding)
    with working():
        auditor = Auditor(find_preset(preset, (), None), folds, seed, jobs, by_document)
        review = auditor.review_files(corpora, ReadOptions(o.joined(column), word_column, format, encoding, header))
        review = without_settled(review, decided)
    n_words = review.block.text.n_tokens
    log.info("%d suspects among %d words, in %s", len(review.doubts), n_words, ", ".join(review.columns))
    if not output:
        sys.stdout.buffer.write(suspects_table(review.suspects()).encode())
    files.write(review, guard, ", ".join(path.name for path in corpora), "decisions.tsv")
