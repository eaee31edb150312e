"""Changing the format of a corpus, with all its layers and metadata."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import FEATS, LEMMA, TAG, UPOS, XPOS
from efbench.corpus.surface import Segmented, Segmenter
from efbench.display import html_table
from efbench.errors import InputError, option, require
from efbench.formats.collection import CorpusFile, corpus_files
from efbench.formats.conllu import STANDARD_COLUMNS
from efbench.formats.conllu_metadata import other_items
from efbench.formats.fresh import LAYERS
from efbench.formats.layers import all_layers
from efbench.formats.options import ReadOptions
from efbench.formats.registry import BY_EXTENSION, FORMATS
from efbench.formats.target_columns import conllu_columns
from efbench.formats.tei.selection import TAGGED
from efbench.output.annotation import Annotated, Annotation
from efbench.output.destination import WRITABLE, Output
from efbench.output.overwriting import Guard, PathName, standard_input
from efbench.output.targets import Targets
from efbench.output.writing import check_destination, write_annotated
from efbench.workflows.inputs import input_paths, reading_progress

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Converted:
    """The result of `convert`: the files that it wrote, their size and layers, and what their format could not hold.

    `cwb_commands` index vertical text for the Corpus Workbench.
    """

    outputs: tuple[Path, ...]
    n_words: int
    n_sentences: int
    layers: tuple[str, ...]
    left_out: tuple[str, ...]
    cwb_commands: str | None

    def __str__(self) -> str:
        layers = f", with {', '.join(self.layers)}" if self.layers else ""
        return f"Converted {self.n_words:,} words in {self.n_sentences:,} sentences{layers}"

    def __repr__(self) -> str:
        return f"<{self}>"

    def _repr_html_(self) -> str:
        rows = {
            "Words": f"{self.n_words:,}",
            "Sentences": f"{self.n_sentences:,}",
            "Layers": ", ".join(self.layers),
            "Files written": f"{len(self.outputs):,}",
            "Left out": ", ".join(self.left_out) or "nothing",
        }
        return html_table("Converted", rows.items())


def convert(
    paths: PathName | Iterable[PathName],
    output: PathName | None = None,
    *,
    format: str | None = None,
    output_format: str | None = None,
    column: str | int | Sequence[str | int] | None = None,
    word_column: str | int | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    tei_parts: str | None = None,
    tei_choice: str | None = None,
    force: bool = False,
) -> Converted:
    """Write corpus files of any size in another format, as `efbench convert` does.

    Args:
        paths: Files, folders or archives. `-` is standard input.
        output: A file, or a folder for a file per input if it exists or ends in a slash. None is standard output.
        format: The format of the inputs, where it is not to be detected.
        output_format: The format of the output, where its extension does not give it.
        column: The layers to carry over, if not all of them.
        word_column: The column of the words, by name or by number from 1.
        encoding: The encoding of the inputs.
        header: Whether a table's first row names its columns.
        tei_parts: What to read in TEI besides the text itself.
        tei_choice: Which sides of a TEI `<choice>` to read.
        force: Replace files that efbench did not write.
    """
    inputs = input_paths(paths)
    target = _with_format(Output.of(output, output_format))
    options = ReadOptions(
        column, word_column, format, encoding, header, _Rules(), tei_parts=tei_parts or TAGGED, tei_choice=tei_choice
    )
    guard = Guard("convert", inputs or [standard_input()], bool(force))
    files = corpus_files(inputs, options)
    check_destination(target, files, guard)

    targets = _OwnLayers(",".join(options.columns) or None)
    written = write_annotated(targets.annotated(files, options, target), files, target, targets, guard, encoding)
    left_out = (*targets.dropped, *written.left_out)
    if targets.dropped:
        log.warning("Left out, since this format holds one layer: %s", ", ".join(targets.dropped))
    layers = tuple(layer for layer in targets.layers if layer not in targets.dropped)
    result = Converted(written.paths, targets.n_words, targets.n_sentences, layers, left_out, written.cwb_commands)
    log.info("%s", result)
    return result


def _with_format(output: Output) -> Output:
    """The extension alone gives the format: `.xml` is TEI, also for another kind of XML."""
    if output.format:
        return output
    is_named = output.extension not in ("", "txt")
    require(is_named or not output.path, f"Which format is {output.path} to have? Give {option('output_format')}.")
    format = output.extension if is_named else "conllu"
    return replace(output, format=format) if BY_EXTENSION.get(format) in WRITABLE else output


class _Rules(Segmenter):
    """Cuts running text by rules, since there is no model, and says so once."""

    uncut_forms: frozenset[str] = frozenset()

    @cached_property
    def _segmenter(self) -> Segmenter:
        from efbench.segmentation.untrained import UntrainedSegmenter

        log.info("Cutting running text into words by general rules; `tag` cuts it as a model's corpus does")
        return UntrainedSegmenter(())

    def segment(self, raw: str, by_line: bool = False) -> Segmented:
        return self._segmenter.segment(raw, by_line)


class _OwnLayers(Targets):
    """The targets of a conversion: whatever layers each file has. They are counted on their way."""

    is_conversion = True

    def __init__(self, asked: str | None) -> None:
        super().__init__({}, asked)
        self.n_words = 0
        self.n_sentences = 0
        self.layers: dict[str, None] = {}
        self.dropped: dict[str, None] = {}
        self._conllu_columns: dict[str, str] = {}

    def annotated(self, files: Sequence[CorpusFile], options: ReadOptions, output: Output) -> Iterator[Annotated]:
        n_bytes = 0
        with reading_progress("Converting", files, output) as advance:
            for file in files:
                self._conllu_columns = {}
                columns: dict[str, str] = {}
                try:
                    for block in file.blocks(options):
                        yield Annotated(file, block, self._annotation(block, options, columns))
                        advance(self.n_words, n_bytes + file.source.bytes_read)
                except InputError as error:
                    yield Annotated(file, error)
                n_bytes += file.source.size

    def _annotation(self, block: Block, options: ReadOptions, layer_in: dict[str, str]) -> Annotation:
        """`layer_in` has each column's layer, which stays the same throughout a file."""
        if not block.text.n_tokens:
            return Annotation({})
        self.n_words += block.text.n_tokens
        self.n_sentences += block.text.n_sentences
        for layer, column in all_layers(block, options.columns).items():
            if layer not in layer_in.values():
                layer_in.setdefault(column, layer)
        values = {layer: _values(block, column) for column, layer in layer_in.items()}
        values = {layer: labels for layer, labels in values.items() if labels.present().any()}
        self.layers |= dict.fromkeys(values)
        return Annotation(values)

    def in_place(self, block: Block) -> dict[str, str]:
        """A file in its own format is copied."""
        return {}

    def afresh(self, format: str, annotation: Annotation) -> dict[str, str]:
        columns = {layer: layer for layer in annotation.values}
        writer = FORMATS[format].write
        if writer and LAYERS not in writer.holds:
            first, *others = self.layers or [TAG]
            self.dropped |= dict.fromkeys(others)
            return {first: first}
        if format != "conllu":
            return columns
        # Tags without a name go to UPOS or XPOS, by what they are in the file's first block.
        if TAG in columns and not self._conllu_columns:
            tagsets = {
                layer: annotation.values[layer].names for layer in (TAG, UPOS, XPOS, FEATS, LEMMA) if layer in columns
            }
            self._conllu_columns = conllu_columns(tagsets)
        columns |= {layer: f"column_{layer}" for layer in columns if layer in STANDARD_COLUMNS[:2]}
        return columns | self._conllu_columns


def _values(block: Block, column: str) -> Labels:
    labels = block.layer(column)
    return labels.mapped(other_items) if block.format == "conllu" and column == "misc" else labels
