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

log = logging.getLogger(__name__)


def audit(
    corpora: o.Corpora,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT.tsv", help="By default, standard output.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="The page to review; by default, beside the output.")
    ] = None,
    column: o.Column = None,
    preset: o.Preset = "best",
    word_column: o.WordColumn = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    folds: o.Folds = 5,
    by_document: o.ByDocument = False,
    seed: o.Seed = 0,
    jobs: o.Jobs = -1,
) -> None:
    """List the tokens whose gold tag is probably wrong, the most suspect first."""
    from efbench.corpus.files import read_treebank
    from efbench.formats.options import ReadOptions
    from efbench.report.suspects import suspects_page, suspects_table
    from efbench.runtime.atomic import write_atomically
    from efbench.workflows import audit as auditing

    report = report or (output and output.with_suffix(".html"))
    guard = guarded("audit", [output, report], corpora)
    with working():
        corpus = read_treebank(corpora, ReadOptions(o.joined(column), word_column, format, encoding))
        corpus = corpus.grouped_by_document() if by_document else corpus
        suspects = auditing.audit(corpus, find_preset(preset, None, None), folds=folds, seed=seed, jobs=jobs)
    about = (
        f"{len(suspects):,} suspects among {corpus.text.n_tokens:,} tokens{f', column {column[0]}' if column else ''}"
    )
    if output:
        write_atomically(output, suspects_table(suspects, for_spreadsheet=output.suffix.lower() == ".csv"))
    else:
        sys.stdout.buffer.write(suspects_table(suspects).encode())
    if report:
        write_atomically(report, suspects_page(", ".join(path.name for path in corpora), about, suspects))
    guard.remember(output)
    guard.remember(report)
    log.info("%s%s", about, "".join(f"\nWrote {path}" for path in (output, report) if path))
