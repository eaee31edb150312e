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
from efbench.errors import require

log = logging.getLogger(__name__)

Page = Annotated[
    Path | None,
    typer.Option("--report", metavar="FILE.html", help="The page to review; by default, beside -o."),
]


def audit(
    corpora: o.Corpora,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT.tsv", help="Or .csv. By default, standard output."),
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
    folds: o.Folds = 5,
    by_document: o.ByDocument = False,
    seed: o.Seed = 0,
    jobs: o.Jobs = -1,
    force: o.Force = False,
) -> None:
    """List the tags, features and lemmas that are probably wrong, with a page to review them."""
    from efbench.auditing.decisions import read_decisions
    from efbench.formats.options import ReadOptions
    from efbench.report.review import review_page
    from efbench.report.suspects import suspects_table
    from efbench.runtime.atomic import write_atomically
    from efbench.workflows.audit import Auditor, without_settled

    report = report or page_beside(output)
    guard = guarded("audit", [output, report], [*corpora, *(decisions or [])], force)
    extension = output.suffix.lower() if output else ""
    require(
        extension in (".tsv", ".csv", ".txt", ""),
        f"The suspects cannot be written as {output}: name a .tsv or .csv file.",
    )
    decided = read_decisions(decisions or [])
    with working():
        auditor = Auditor(find_preset(preset, None, None), folds, seed, jobs, by_document)
        review = auditor.review_files(corpora, ReadOptions(o.joined(column), word_column, format, encoding, header))
        review = without_settled(review, decided)
    table = suspects_table(review.suspects(), for_spreadsheet=extension == ".csv")
    if output:
        write_atomically(output, table)
    else:
        sys.stdout.buffer.write(table.encode())
    if report:
        write_atomically(report, review_page(review, ", ".join(path.name for path in corpora)))
    log.info(
        "%d suspects among %d words, in %s", len(review.doubts), review.block.text.n_tokens, ", ".join(review.columns)
    )
    for path in filter(None, (output, report)):
        guard.remember(path)
        log.info("Wrote %s", path)


def page_beside(output: Path | None) -> Path | None:
    """None beside a device or a pipe."""
    return output.with_suffix(".html") if output and (output.is_file() or not output.exists()) else None
