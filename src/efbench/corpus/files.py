"""Reading a whole corpus: from files, or from a table or sentences in memory."""

from __future__ import annotations

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from efbench.corpus.block import Block, Columns
from efbench.corpus.corpus import Corpus, TaggedSentence
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import FEATS, LEMMA, NAMES, TAG, UPOS, XPOS, is_tag_layer, layer_of
from efbench.corpus.limits import LONGEST_WORD, MOST_TAGS
from efbench.corpus.metadata import Metadata
from efbench.corpus.text import Text
from efbench.corpus.untagged import UntaggedError
from efbench.errors import InputError, option, require
from efbench.formats.collection import CorpusFile, corpus_files, part_of
from efbench.formats.in_memory import EXPECTED, corpus_block, corpus_of_sentences, frame_block, is_data_frame
from efbench.formats.layers import columns_to_read, find_column, left_out, universal_column, values_of
from efbench.formats.numbered_labels import NumberedLabels
from efbench.formats.options import ColumnNames, LabelNames, ReadOptions, dataset_option
from efbench.formats.tags_alone import tags_alone
from efbench.runtime.garbage import collecting_seldom

if TYPE_CHECKING:
    from pandas import DataFrame

log = logging.getLogger(__name__)

CorpusLike: TypeAlias = (
    "str | PathLike[str] | Iterable[str | PathLike[str]] | Iterable[CorpusFile]"
    " | DataFrame | Corpus | Block | Iterable[TaggedSentence]"
)


def read_corpus(
    *corpus: CorpusLike,
    column: ColumnNames | None = None,
    word_column: str | int | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    labels: LabelNames | None = None,
    to_learn_from: bool = False,
) -> Corpus:
    """Read words and one layer of tags: from files, folders or archives, a pandas table, or (word, tag) sentences.

    Extensions give the format unless `format` does. Of UPOS and XPOS, the one that is not the gold is kept among
    the corpus's `layers` if every word has it. `to_learn_from` leaves out a folder's development and test files.
    """
    require(corpus, "Name the files to read.")
    options = ReadOptions(column, word_column, format, encoding, header, labels=labels)
    given: Any = corpus[0] if len(corpus) == 1 else corpus
    if isinstance(given, Corpus):
        return given
    block = read_annotated(given, options, others=(UPOS, XPOS), to_learn_from=to_learn_from)
    (gold,) = block.columns.tags
    layers = {name: labels for name, labels in block.layers.items() if name == gold or labels.present().all()}
    return replace(block, layers=layers).corpus(gold)


@collecting_seldom()
def read_annotated(
    corpus: CorpusLike,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    several: bool = False,
    others: Collection[str] = (),
    to_learn_from: bool = False,
) -> Block:
    """Read a corpus as one block, whose `columns.tags` name the layers that were chosen. Each file starts a document.

    The corpus is a path or several, a pandas table with a row per word, a `Corpus`, or sentences of (word, tag).
    Unless `options` name columns, the one layer of tags is read, or with `several` all tags, features and lemmas.
    `others` are further layers, which are read where the corpus has them. `to_learn_from` leaves out a folder's
    development and test files.
    """
    require(isinstance(options, ReadOptions), f"The options are a ReadOptions, not {options!r}.")
    require(several or len(options.columns) < 2, f"Name one column here, not {', '.join(options.columns)}.")
    reading = _Reading(options, several, others)
    parts = _parts(corpus, options, to_learn_from, warns_of_parts=not several)
    name = parts[0][0] + (f" and {len(parts) - 1:,} more" if len(parts) > 1 else "")
    pieces = [piece for _, blocks in parts for piece in reading.layered(blocks)]
    require(pieces, f"{name} is empty: it has no tagged words.")
    if not options.columns:
        pieces = _with_neutral_tags_placed(pieces)

    block = Block.join(pieces)
    if len(pieces) == 1:  # Joining would drop the groups of a `Corpus`.
        block = replace(block, text=pieces[0].text)
    chosen = list(dict.fromkeys(layer for piece in pieces for layer in piece.columns.tags))
    if not options.columns:
        chosen = _filled(block, chosen, several, name)
    for layer in chosen:
        _check_layer(block, layer, name, is_only_tag_layer=[*filter(is_tag_layer, chosen)] == [layer])
    reading.report(name)
    layers = {layer: block.layer(layer) for layer in (*chosen, *others) if block.layer(layer).names}
    return replace(block, layers=layers, columns=Columns("", tuple(chosen)))


def read_predictions(
    corpus: CorpusLike,
    words: Text | Block,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    several: bool = False,
    others: Collection[str] = (),
) -> Block:
    """Read a tagger's output as `read_annotated` does, or a file of tags alone, with a tag for each of these `words`.

    Such a file has a tag a line, a sentence a line, or JSON lists. Its one layer is called `tag`.
    """
    text = words.text if isinstance(words, Block) else words
    if isinstance(corpus, str | PathLike) and (found := tags_alone(corpus, text, options)) is not None:
        if len(found) == text.n_tokens:
            block = words if isinstance(words, Block) else corpus_block(Corpus(text, found))
            files = Labels(np.zeros(text.n_sentences, np.int32), (str(corpus),))
            block = replace(block, layers={TAG: found}, columns=Columns("", (TAG,)), files=files, format="")
            return read_annotated(block, ReadOptions(labels=options.labels, quiet=options.quiet))
        try:
            return read_annotated(corpus, options, several=several, others=others)
        except InputError as error:
            counts = f"{len(found):,} for {text.n_tokens:,} words"
            raise InputError(f"{corpus} lacks the words of the gold. If it has tags alone, it has {counts}.") from error
    return read_annotated(corpus, options, several=several, others=others)


def layered_blocks(
    file: CorpusFile, options: ReadOptions, several: bool = False, others: Collection[str] = ()
) -> Iterator[Block]:
    """A file's blocks that have words, one at a time: without their bytes, and with layers instead of columns."""
    return _Reading(options, several, others).layered(file.blocks(options))


def _parts(
    given: Any, options: ReadOptions, to_learn_from: bool, warns_of_parts: bool
) -> list[tuple[str, Iterable[Block]]]:
    """The name and the blocks of each file, or of what is in memory."""
    if isinstance(given, Block):
        return [("The corpus", [given])]
    if is_data_frame(given):
        return [("The table", [frame_block(given, options)])]
    if not isinstance(given, Corpus):
        is_one = isinstance(given, str | PathLike | CorpusFile)
        is_several = isinstance(given, Iterable) and not isinstance(given, bytes | Mapping)
        require(is_one or is_several, f"{EXPECTED}, not {given!r:.60}.")
        items = [given] if is_one else list(given)
        if items and all(isinstance(item, str | PathLike) for item in items):
            items = corpus_files(items, options, to_learn_from, needs_tags=True)
            in_folders = {part_of(file.source) for file in items if file.source.relative}
            if warns_of_parts and not options.quiet and {"training", "test"} <= in_folders:
                log.warning("Reading training and test files as one corpus")
        if items and all(isinstance(item, CorpusFile) for item in items):
            return [(file.source.name, _later(file, options)) for file in items]
        given = corpus_of_sentences(items)
    gold = next((name for name in options.columns if name not in given.layers), TAG)
    return [("The corpus", [corpus_block(given, TAG if gold.isdecimal() else gold)])]


def _later(file: CorpusFile, options: ReadOptions) -> Iterator[Block]:
    """So that only one file is open at a time."""
    yield from file.blocks(options)


@dataclass
class _Reading:
    """Turns columns into layers, and notes what the user should hear of that."""

    options: ReadOptions
    several: bool
    others: Collection[str]
    _left_out: dict[str, None] = field(default_factory=dict)
    _by_values: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._labels = None if self.options.labels is None else NumberedLabels.of(self.options.labels)

    def layered(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """The blocks of one file. Its sheets, or the parts of a long file, may differ in their columns."""
        chosen: dict[str, str] = {}
        names = None
        for block in blocks:
            if not block.text.n_tokens:
                continue
            if names is None:
                chosen = self._choose(block)
                block = replace(block, documents=block.documents.filled("").where(_with_first(block.documents)))
            elif names != list(block.layers):
                with suppress(InputError):
                    chosen = chosen | self._choose(block)
            names = list(block.layers)
            further = {layer: column for layer in self.others if (column := find_column(block, layer))}
            columns = {layer: column for layer, column in further.items() if column not in chosen.values()} | chosen
            layers = {layer: self._values(block, layer, column, layer in chosen) for layer, column in columns.items()}
            yield replace(block, layers=layers, columns=Columns("", tuple(chosen)), original=None, metadata=Metadata())

    def _choose(self, block: Block) -> dict[str, str]:
        asked = self.options.columns
        if not (asked or block.format or block.columns.word):  # It has been read before.
            tags = block.columns.tags or tuple(block.layers)
            return {layer: layer for layer in (tags if self.several else tags[:1])}
        chosen = columns_to_read(block, asked, self.several)
        if self.several and not asked:
            self._left_out |= dict.fromkeys(name for name in left_out(block, chosen) if name not in self.others)
        self._by_values |= {
            chosen[layer]: layer for layer in (FEATS, LEMMA) if layer_of(chosen.get(layer, layer)) != layer
        }
        return chosen

    def _values(self, block: Block, layer: str, column: str, is_chosen: bool) -> Labels:
        values = values_of(block, layer, column)
        if max(map(len, values.names), default=0) > LONGEST_WORD:
            place = block.place(int(values.satisfy(lambda value: len(value) > LONGEST_WORD).argmax()))
            raise InputError(f"{place}: the tag is longer than {LONGEST_WORD:,} characters.")
        if self._labels and is_chosen and is_tag_layer(layer):
            return self._labels.named(values, layer if column.isdecimal() else column, block.files.names[0])
        return values

    def report(self, name: str) -> None:
        if self.options.quiet:
            return
        for column, layer in self._by_values.items():
            log.info("Reading column %s as %s", column, "lemmas" if layer == LEMMA else "features")
        if self._left_out:
            columns = f"column{'s' * (len(self._left_out) > 1)} {', '.join(self._left_out)}"
            log.warning(
                "%s: leaving out the %s. To choose the columns yourself, give %s", name, columns, option("column")
            )


def _with_first(documents: Labels) -> np.ndarray:
    return documents.present() | (np.arange(len(documents)) == 0)


def _with_neutral_tags_placed(pieces: list[Block]) -> list[Block]:
    """Where some files say that their tags are UPOS or XPOS, those called `pos` or `tag` join the ones like them."""

    def has(piece: Block, layer: str) -> bool:
        return layer in piece.columns.tags and bool(piece.layers[layer].names)

    neutral = [piece for piece in pieces if has(piece, TAG) and not (has(piece, UPOS) or has(piece, XPOS))]
    tagsets = {
        layer: {tag for piece in pieces if has(piece, layer) for tag in piece.layers[layer].names}
        for layer in (UPOS, XPOS)
    }
    if not (neutral and any(tagsets.values())):
        return pieces
    tags = Labels.join([piece.layers[TAG] for piece in neutral])
    shares = {layer: tags.satisfy(tagset.__contains__).sum() for layer, tagset in tagsets.items() if tagset}
    layer = max(shares, key=shares.__getitem__)
    is_same_kind = universal_column(TAG, tags.names) == universal_column(TAG, tagsets[layer])
    require(
        2 * shares[layer] > tags.present().sum() or is_same_kind,
        f"{neutral[0].files.names[0]} has tags such as {', '.join(tags.names[:3])}, unlike those of the other files."
        f" To learn from a corpus with another tagset, give it as {option('also')}.",
    )

    def placed(piece: Block) -> Block:
        chosen = tuple(layer if name == TAG else name for name in piece.columns.tags)
        return replace(piece, layers={**piece.layers, layer: piece.layers[TAG]}, columns=Columns("", chosen))

    renamed = {piece: placed(piece) for piece in neutral}
    return [renamed.get(piece, piece) for piece in pieces]


def _filled(block: Block, offered: Sequence[str], several: bool, name: str) -> list[str]:
    """Those of the layers that have values, in the usual order."""
    ordered = dict.fromkeys([*(layer for layer in NAMES if layer in offered), *offered])
    chosen = [layer for layer in (ordered if set(offered) <= set(NAMES) else offered) if block.layers[layer].names]
    if not chosen:
        raise UntaggedError(f"{block.place(0)}: no word has a tag.")
    advice = f"Choose upos or xpos with {dataset_option('column')}."
    require(several or len(chosen) == 1, f"{name} has both UPOS and XPOS tags. {advice}")
    return chosen


def _check_layer(block: Block, layer: str, name: str, is_only_tag_layer: bool) -> None:
    n_words = len(block.text.words.names)
    n_tags = len(block.layers[layer].names)
    if not n_tags:
        raise InputError(f"{name}: no word has a tag in column {layer}.")
    if is_only_tag_layer:
        hint = f"Are the word and tag columns swapped? Name them with {option('word_column')} and {option('column')}."
        require(n_tags <= MOST_TAGS, f"{name} has {n_tags:,} tags, past the limit of {MOST_TAGS:,}. {hint}")
        require(
            n_tags <= max(50, 2 * n_words), f"{name} has {n_tags:,} tags but only {n_words:,} distinct words. {hint}"
        )
