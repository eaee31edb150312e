"""Writing a reviewer's decisions back into a corpus."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import Any

from efbench.auditing.tagsets import TagsetFiles, read_tagsets, tagset_files
from efbench.corpus.block import Block
from efbench.corpus.layer_names import find_layer, is_tag_layer, layer_of
from efbench.correcting.changes import Corrections
from efbench.correcting.decisions import Decision, Tables, read_decisions, tables_in
from efbench.correcting.files import OpenFile
from efbench.correcting.plan import Plan
from efbench.errors import option, require
from efbench.formats.collection import CorpusFile
from efbench.formats.options import ReadOptions
from efbench.formats.registry import BY_EXTENSION, FORMATS
from efbench.formats.sources import extension_of
from efbench.output.destination import Output
from efbench.output.overwriting import Guard, PathName
from efbench.output.stream import opened
from efbench.output.writing import check_destination
from efbench.workflows.review_files import files_to_review

log = logging.getLogger(__name__)

_XML = ("tei", "tcf", "treebank", "folia", "flex")  # It names its own encoding, and its bytes are final.


def correct(
    corpus: PathName | Sequence[PathName],
    decisions: Tables,
    output: PathName,
    *,
    tagset: TagsetFiles = (),
    allow_any_value: bool = False,
    word_column: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    decisions_encoding: str = "utf-8",
    force: bool = False,
) -> Corrections:
    """Copy a corpus's files with a review's decisions written into them, as `efbench correct` does.

    Nothing else in the files changes. If any decision does not fit the corpus, nothing is written.

    Args:
        corpus: One or more files or folders.
        decisions: One or more tables of suspects whose column `decision` is filled in: the review page's export, a
            spreadsheet, or a data frame.
        output: A file, or a folder for a file per input.
        tagset: Files that list a layer's values, each as `FILE` or `LAYER=FILE`. Other values are then refused.
        allow_any_value: Also write values that look like slips: illegal UPOS tags or features, and values that differ
            from a known one only in case or spaces.
        word_column: The column of the words, by name or number.
        format: The format of the corpus's files, if their names and content do not tell it.
        encoding: The encoding of the corpus.
        header: Whether a table's first row names its columns.
        decisions_encoding: The encoding of the tables of decisions.
        force: Replace outputs that efbench did not write, or that were changed since.
    """
    paths: list[Any] = list(corpus) if isinstance(corpus, list | tuple) else [corpus]
    are_paths = paths and all(isinstance(path, str | PathLike) for path in paths)
    require(are_paths, f"Expected the paths of the files to correct, not {corpus!r:.60}.")
    tables = tables_in(decisions)
    require(tables, f"Name a table of decisions with {option('decisions')}.")
    require(isinstance(output, str | PathLike) and str(output) not in ("", "-"), "Name an output file or folder.")
    decided = read_decisions(tables, decisions_encoding)
    if not decided:
        log.warning("No row has a decision. Fill in the column `decision`, or export the table from the review page")

    options = ReadOptions(_layers_in(decided) or None, word_column, format, encoding, header)
    files = files_to_review(paths, options)
    target = Output.of(output)
    # The tables count as inputs, since an output that was made from other tables holds other corrections.
    guard = Guard("correct", [*paths, *tables], force, also_read=[path for _, path in tagset_files(tagset)])
    destinations = _destinations(files, target, guard)

    contents = [OpenFile.read(file, options) for file in files]
    decided = _with_one_name_per_layer(decided, contents)
    blocks = [block for own in contents for block in own.layered(_layers_in(decided))]
    require(blocks, f"{files[0].source.name} is empty: it has no words.")
    plan = Plan(Block.join(blocks), decided, {file.source.name: file.format for file in files})
    undecided = [layer for own in contents for layer in own.layers if not find_layer(layer, _layers_in(decided))]
    plan.check_values(read_tagsets(tagset, [*_layers_in(decided), *dict.fromkeys(undecided)]), allow_any_value)

    # All files are made and checked before any is written, since a format may have no way to hold a value.
    starts = accumulate((own.n_words for own in contents), initial=0)
    corrected = [own.corrected(plan, start) for own, start in zip(contents, starts, strict=False)]
    guards = [Guard("correct", [file.source.name, *tables], force) if target.is_folder else guard for file in files]
    for path, own_guard in zip(destinations, guards, strict=True):
        own_guard.check(path)
    for file, data, path, own_guard in zip(files, corrected, destinations, guards, strict=True):
        with opened(path, own_guard) as sink:
            sink.write(data, "utf-8" if file.format in _XML else encoding)
    corrections = plan.corrections()
    log.info("Decisions: %s", corrections.summary())
    return corrections


def _layers_in(decisions: Sequence[Decision]) -> list[str]:
    names = (decision.suspect.column for decision in decisions if decision.is_about_layer)
    return list(dict.fromkeys(name if is_tag_layer(name) else layer_of(name) for name in names))


def _with_one_name_per_layer(decisions: Sequence[Decision], files: Sequence[OpenFile]) -> list[Decision]:
    """Tables may call one column by several names, such as `pos` and `tag`."""
    first_names: dict[tuple[str | None, ...], str] = {}
    names = {}
    for name in dict.fromkeys(decision.suspect.column for decision in decisions if decision.is_about_layer):
        columns = tuple(file.column_of(name) for file in files)
        require(any(columns), f"The corpus has no column {name!r} to correct.")
        names[name] = first_names.setdefault(columns, name if is_tag_layer(name) else layer_of(name))
    suspects = (decision.suspect for decision in decisions)
    renamed = (replace(suspect, column=names.get(suspect.column, suspect.column)) for suspect in suspects)
    return [decision._replace(suspect=suspect) for decision, suspect in zip(decisions, renamed, strict=True)]


def _destinations(files: Sequence[CorpusFile], output: Output, guard: Guard) -> list[Path]:
    """Each file stays a file of its own, in its own format."""
    assert output.path
    for file in files:
        require(file.format != "xlsx", f"{file.source.name} is a workbook, which we cannot write. Save it as CSV.")
    if output.is_folder:
        check_destination(output, files, guard)
        return [output.path_for(file) for file in files]
    require(len(files) == 1, f"There are {len(files):,} files to correct. Name a folder as the output: FOLDER/")
    (file,) = files
    guard.check_place(output.path)
    extension = extension_of(output.path)
    require(
        extension in (file.source.extension, "txt", "") or BY_EXTENSION.get(extension) == file.format,
        f"{file.source.name} is {FORMATS[file.format].description}, and stays so. It cannot become .{extension}.",
    )
    return [output.path]
