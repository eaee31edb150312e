"""Annotating raw or tokenised files of any size."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from efbench.corpus.block import Block
from efbench.display import html_table
from efbench.errors import InputError, require
from efbench.formats.collection import CorpusFile, corpus_files
from efbench.formats.options import ReadOptions
from efbench.formats.raw import RunningText, blocks_of
from efbench.model.estimate import Estimate
from efbench.model.pipeline import Pipeline
from efbench.output.annotation import Annotated, Scores
from efbench.output.destination import Output
from efbench.output.overwriting import Guard, PathName, standard_input
from efbench.output.resuming import recipes_of, share_of, unfinished
from efbench.output.stream import opened
from efbench.output.targets import targets_of
from efbench.output.writing import UnwrittenFilesError, check_destination, write_annotated
from efbench.runtime.compiling_ahead import compiling_ahead
from efbench.runtime.processes import number_of
from efbench.workflows.inputs import input_paths, reading_progress
from efbench.workflows.load import ModelName
from efbench.workflows.tagging.batches import Annotator, Read, Result, annotate_parts, read_parts
from efbench.workflows.tagging.estimates import Estimates
from efbench.workflows.tagging.explaining import explanations
from efbench.workflows.tagging.model_source import ModelSource

log = logging.getLogger(__name__)

_MOST_FILES_NAMED = 10


@dataclass(frozen=True, repr=False)
class Tagged:
    """The result of `tag`: the files that it wrote, and the accuracy that the model expects in them.

    `estimate` is for all the words of this call, and is None if there were none. `estimates` has one for each input
    file, and `standing_out` names the files that are clearly worse than the rest. `cwb_commands` index vertical text
    for the Corpus Workbench.
    """

    outputs: tuple[Path, ...]
    estimate: Estimate | None = None
    estimates: Mapping[str, Estimate] = field(default_factory=dict)
    standing_out: tuple[str, ...] = ()
    cwb_commands: str | None = None

    @property
    def n_words(self) -> int:
        """The number of words that this call annotated."""
        return round(self.estimate.n_words) if self.estimate else 0

    def __repr__(self) -> str:
        expected = f" {self.estimate}" if self.estimate else ""
        return f"<Tagged {self.n_words:,} words of {len(self.estimates):,} file(s).{expected}>"

    def _repr_html_(self) -> str:
        layers = list(self.estimate.accuracy) if self.estimate else []
        shown = list(dict.fromkeys([*self.standing_out, *self.estimates]))[:_MOST_FILES_NAMED]
        estimates = {name: self.estimates[name] for name in shown}
        if self.estimate and len(self.estimates) > 1:
            estimates[f"All {len(self.estimates):,} files"] = self.estimate
        rows = [
            [name, f"{own.n_words:,.0f}", *(f"{share:.1%}" for share in (*own.accuracy.values(), own.unknown_share))]
            for name, own in estimates.items()
        ]
        return html_table("Expected accuracy", rows, ["File", "Words", *layers, "Unknown words"])


def tag(
    model: ModelName | Pipeline,
    paths: PathName | Iterable[PathName],
    output: PathName | None = None,
    *,
    format: str | None = None,
    output_format: str | None = None,
    column: str | int | Sequence[str | int] | None = None,
    keep: bool = False,
    lexicon: PathName | None = None,
    word_column: str | int | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    tei_parts: str | None = None,
    tei_choice: str | None = None,
    trust: bool = False,
    n_best: int = 0,
    offsets: bool = False,
    explain: bool = False,
    jobs: int = -1,
    shard: str = "1/1",
    force: bool = False,
) -> Tagged:
    """Annotate raw or tokenised files of any size, as `efbench tag` does.

    Args:
        model: A model, its file, or a treebank's name such as `ud:Italian`.
        paths: Files, folders or archives. `-` is standard input.
        output: A file, or a folder for a file per input if it exists or ends in a slash. None is standard output.
        format: The format of the inputs, where it is not to be detected.
        output_format: The format of the output, where its extension does not give it.
        column: Where a model's one layer goes, or which of its several layers to write.
        keep: Fill only the blanks, with the other values as context.
        lexicon: A word list that the model also consults.
        word_column: The column of the words, by name or by number from 1.
        encoding: The encoding of the inputs.
        header: Whether a table's first row names its columns.
        tei_parts: What to annotate in TEI besides the text itself.
        tei_choice: Which sides of a TEI `<choice>` to read.
        trust: Add the confidence in each value.
        n_best: Add each word's best values, up to so many.
        offsets: Add where each token starts and ends in the running text, in characters.
        explain: Write why each word gets its values, in place of the annotation.
        jobs: The number of cores to use; -1 is all.
        shard: `K/N` does only the K-th of N shares of the files, for an output folder.
        force: Replace files that efbench did not write, and do finished files again.
    """
    inputs = input_paths(paths)
    target = Output.of(output, output_format)
    options = ReadOptions(column, word_column, format, encoding, header, tei_parts=tei_parts, tei_choice=tei_choice)
    scores = Scores(bool(trust), n_best)
    if jobs != -1:
        number_of(jobs)
    with compiling_ahead("train fast", jobs):  # A treebank's model is trained on its first use.
        source = ModelSource.of(model, lexicon)
    guard = Guard("tag", inputs or [standard_input()], bool(force), also_read=[source.model, lexicon])
    if target.path:
        guard.check_place(target.path, target.is_folder)

    pipeline = source.load()
    targets = replace(targets_of(pipeline, options), offsets=bool(offsets))
    annotator = Annotator(pipeline, tuple(targets.tagsets), scores, bool(keep), bool(offsets))
    reading = replace(options, segmenter=pipeline)
    all_files = corpus_files(inputs, reading)
    files = share_of(all_files, shard, target)
    kept = targets if keep else None
    estimates = Estimates(pipeline, annotator.layers, len(files))
    if explain:
        _explain(annotator, read_parts(files, reading, kept), target, guard, estimates)
        return _reported((target.path,) if target.path else (), estimates)

    check_destination(target, all_files, guard)
    settings = (source.version, targets.model, options, target.format, scores, keep, offsets)
    recipes = recipes_of(files, settings) if target.is_folder else {}
    to_do = unfinished(recipes, target, guard) if target.is_folder else files
    results = annotate_parts(annotator, read_parts(to_do, reading, kept), to_do, jobs, source.reloading(pipeline))
    try:
        annotated = _counted(results, to_do, target, estimates)
        with compiling_ahead("tag best" if pipeline.ensemble.combiner else "tag fast", jobs):
            written = write_annotated(annotated, files, target, targets, guard, encoding, recipes)
    except UnwrittenFilesError:
        _reported((), estimates)
        raise
    return replace(_reported(written.paths, estimates), cwb_commands=written.cwb_commands)


def _counted(
    results: Iterable[tuple[Read, Result]], files: Sequence[CorpusFile], output: Output, estimates: Estimates
) -> Iterator[Annotated]:
    """The annotated blocks, each of which is added to the estimates and the progress."""
    n_words = 0
    with reading_progress("Tagging", files, output) as advance:
        for part, result in results:
            block = result.block or part.content
            assert not isinstance(block, RunningText)
            if isinstance(block, Block) and block.text.n_tokens:
                estimates.add(part.file.source.name, block.text_to_tag, result.estimate)
                n_words += block.text.n_tokens
            advance(n_words, part.bytes_read)
            yield Annotated(part.file, block, result.annotation)


def _explain(annotator: Annotator, parts: Iterable[Read], output: Output, guard: Guard, estimates: Estimates) -> None:
    require(not output.is_folder, "Explanations go to one file, not to a folder.")
    with opened(output.path, guard) as sink:
        for file, content, given, _ in parts:
            block = blocks_of([content], annotator.model)[0] if isinstance(content, RunningText) else content
            if isinstance(block, InputError):
                raise block
            for text in explanations(annotator.model, block, given, annotator.layers):
                sink.write(text.encode())
            if block.text.n_tokens:
                estimates.add(file.source.name, block.text_to_tag, None)


def _reported(outputs: tuple[Path, ...], estimates: Estimates) -> Tagged:
    """The result, whose estimate is the last thing that the user is told."""
    result = Tagged(outputs, estimates.total(), estimates.by_file(), tuple(estimates.standing_out()))
    if result.standing_out:
        lines = [f"\n  {name}: {_figures(result.estimates[name])}" for name in result.standing_out[:_MOST_FILES_NAMED]]
        if n_more := len(result.standing_out) - len(lines):
            lines.append(f"\n  and {n_more:,} more")
        log.warning("These files stand out, and may be in another language or spelling:%s", "".join(lines))
    if result.estimate:
        log.info("%s", result.estimate)
    return result


def _figures(estimate: Estimate) -> str:
    expected = [f"{layer} {share:.1%}" for layer, share in estimate.accuracy.items()]
    return ", ".join([*expected[:1], f"{estimate.unknown_share:.1%} unknown words"])
