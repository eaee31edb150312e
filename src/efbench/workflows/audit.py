"""Listing the values of a corpus that are probably wrong."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from efbench.auditing.annotation_features import HEAD, RELATION
from efbench.auditing.auditor import Auditor
from efbench.auditing.review import Review
from efbench.auditing.tagsets import TagsetFiles, read_tagsets, tagset_files
from efbench.corpus.files import CorpusLike, read_annotated
from efbench.correcting.decisions import Decision, Tables, read_decisions, tables_in
from efbench.correcting.plan import settled_cells
from efbench.formats.conllu import LAYERS
from efbench.formats.options import ColumnNames, ReadOptions
from efbench.model.presets import Preset
from efbench.output.overwriting import Guard, PathName
from efbench.training.options import TrainingOptions
from efbench.training.pool import Pool
from efbench.workflows.presets import find_preset
from efbench.workflows.review_files import ReviewFiles, files_to_review

log = logging.getLogger(__name__)


def audit(
    corpus: CorpusLike,
    preset: str | Preset = "fast",
    *,
    output: PathName | None = None,
    report: PathName | None = None,
    column: ColumnNames | None = None,
    decisions: Tables = (),
    tagset: TagsetFiles = (),
    word_column: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    decisions_encoding: str = "utf-8",
    folds: int = 5,
    by_document: bool = False,
    seed: int = 0,
    jobs: int = 1,
    force: bool = False,
) -> Review:
    """Find the tags, features and lemmas that are probably wrong, as `efbench audit` does.

    The result is a sequence of suspects, the most suspect first: each value to which models that have not seen its
    sentence prefer another.

    Args:
        corpus: One or more files, folders or `ud:NAME`s; a pandas table with a row per word; a `Corpus`; or
            sentences of (word, tag). Only files can be corrected afterwards.
        preset: The tagger that helps to judge the tags.
        output: A `.tsv` or `.csv` file for the table of suspects.
        report: An `.html` file for the review page. By default, it lies beside `output`.
        column: The layers to audit, by name or number. By default, all that the corpus fills.
        decisions: Tables of earlier decisions. What they have settled is not asked again.
        tagset: Files that list the values for the page to offer, each as `FILE` or `LAYER=FILE`.
        word_column: The column of the words, by name or number.
        format: The format of the corpus's files, if their names and content do not tell it.
        encoding: The encoding of the corpus.
        header: Whether a table's first row names its columns.
        decisions_encoding: The encoding of the tables of decisions.
        folds: The number of folds of the cross-validation.
        by_document: Keep even very large documents whole in the folds.
        seed: The seed of all random choices.
        jobs: The number of cores to use, or -1 for all.
        force: Replace outputs that efbench did not write, or that were changed since.
    """
    given = list(corpus) if isinstance(corpus, list | tuple) else [corpus]
    paths = [path for path in given if isinstance(path, str | PathLike)]
    also_read = [*tables_in(decisions), *(path for _, path in tagset_files(tagset))]
    guard = Guard("audit", paths, force, also_read)
    outputs = ReviewFiles(output, report)
    outputs.check(guard)
    auditor = Auditor(find_preset(preset), TrainingOptions(folds, seed, Pool(jobs), by_document))
    decided = read_decisions(decisions, decisions_encoding)

    options = ReadOptions(column, word_column, format, encoding, header)
    files = files_to_review(paths, options) if given and len(paths) == len(given) else []
    block = read_annotated(files or corpus, options, several=True, others=(*LAYERS, HEAD, RELATION))
    tagsets = read_tagsets(tagset, [name for name in block.layers if name not in (HEAD, RELATION)])
    review = _without_settled(auditor.review(block), decided)
    review = replace(review, tagsets=tagsets, formats={file.source.name: file.format for file in files})
    log.info("%s", review.summary())
    outputs.write(review, guard, ", ".join(Path(path).absolute().name for path in paths) or "A corpus")
    return review


def _without_settled(review: Review, decisions: Sequence[Decision]) -> Review:
    if not decisions:
        return review
    settled = settled_cells(review.block, decisions)
    doubts = [doubt for doubt in review.doubts if (doubt.word, doubt.column) not in settled]
    log.info("Leaving out %d suspects that were decided before", len(review.doubts) - len(doubts))
    return replace(review, doubts=doubts)
