"""Which of a file's columns hold which layers."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import (
    FEATS,
    LEMMA,
    NAMES,
    PARTS_OF_SPEECH,
    TAG,
    UPOS,
    XPOS,
    find_layer,
    layer_of,
    layers_among,
)
from efbench.corpus.metadata import END, START
from efbench.corpus.untagged import UntaggedError
from efbench.errors import InputError, option
from efbench.formats import headings
from efbench.formats.cells import UNTAGGED
from efbench.formats.column_values import are_features, are_lemmas, describe
from efbench.formats.conllu import LAYERS, STANDARD_COLUMNS
from efbench.formats.layout import SAMPLE_ROWS
from efbench.formats.options import dataset_option
from efbench.formats.scores import KINDS
from efbench.formats.table_metadata import are_offsets, document_attribute

UNIVERSAL_TAGS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
_NO_LEMMA = "<unknown>"  # TreeTagger's.


def values_of(block: Block, layer: str, column: str) -> Labels:
    """A column as a layer. `_` is a missing value, but for the lemma of `_` and a tagged word's empty features."""
    values = block.layer(column)
    if layer_of(layer) == LEMMA:
        if _NO_LEMMA in values.names:
            values = values.mapped(lambda lemma: None if lemma == _NO_LEMMA else lemma)
        meant = block.text.words.satisfy(UNTAGGED.__eq__)
    elif layer_of(layer) == FEATS and values.names:
        meant = np.logical_or.reduce([block.layer(name).present() for name in (*block.columns.tags, column)])
    else:
        return values
    return values.filled(UNTAGGED).where(values.present() | meant) if values.names and meant.any() else values


def columns_to_read(block: Block, asked: Sequence[str], several: bool = False) -> dict[str, str]:
    """Each layer's column. If none is asked for: the tags, or with `several` the features and lemmas as well.

    Features and lemmas go by the names `feats` and `lemma`, whatever their columns are called.
    """
    found = recognised_layers(block)
    if asked:
        return _asked_for(block, asked, found)
    tags = {layer: column for layer, column in found.items() if layer in PARTS_OF_SPEECH}
    rivals = [column for column in block.columns.tags if is_filled(block, column)]
    if not (tags or several) and len(rivals) == 1:  # Such as TEI's `msd`, where that is all that the words have.
        return {TAG: rivals[0]}
    must_be_one = TAG in tags or not (several or block.format == "conllu")
    if (len(rivals) > 1 and must_be_one) or not (tags or (several and found and not left_out(block, found))):
        if not (rivals or left_out(block, {})):
            raise UntaggedError(f"{block.place(0)}: there are words but no tags. Is {option('format')} right?")
        raise question_of_columns(block, "which column holds the tags?")
    return found if several else tags


def all_layers(block: Block, asked: Sequence[str] = ()) -> dict[str, str]:
    """The columns of all the annotation that a block has, or of that asked for. It is empty for bare words."""
    found = recognised_layers(block)
    if asked:
        return _asked_for(block, asked, found)
    found = {layer: column for layer, column in found.items() if column in block.layers}
    others = [name for name in _annotation(block) if name not in found.values() and name not in headings.METADATA]
    return found | {f"column_{name}" if name.isdecimal() or name in found else name: name for name in others}


def recognised_layers(block: Block) -> dict[str, str]:
    """The columns of tags, features and lemmas: by their names, and where those say nothing by their values."""
    names = [name for name in block.layers if name != block.columns.word]
    found = layers_among(names)
    if block.format != "conllu":
        # An empty column says nothing of its neighbour: beside empty UPOS, `pos` may hold any tags.
        filled = layers_among(name for name in names if layer_of(name) in NAMES and is_filled(block, name))
        found = {layer: column for layer, column in found.items() if column not in filled.values()} | filled
    if not any(is_filled(block, found[layer]) for layer in PARTS_OF_SPEECH if layer in found):
        others = [name for name in block.columns.tags if name not in found.values()]
        likely = [name for name in others if is_filled(block, name)]
        if len(likely) == 1 or (others and not likely and found.keys().isdisjoint(PARTS_OF_SPEECH)):
            found[TAG] = (likely or others)[0]
    if block.format != "conllu":
        known = {*found.values(), *headings.KNOWN, *headings.SPELLINGS, *headings.OTHERS}
        for column in _annotation(block):
            if column not in known and (layer := layer_by_values(block, column)):
                found.setdefault(layer, column)
    return {layer: found[layer] for layer in NAMES if layer in found}


def layer_by_values(block: Block, column: str) -> str | None:
    """Features or lemmas, if that is what a column's first values look like."""
    values = _first_values(block.layer(column))
    if are_features(values):
        return FEATS
    return LEMMA if are_lemmas(values, _first_values(block.text.words)) else None


def left_out(block: Block, columns: Mapping[str, str]) -> list[str]:
    """The other columns that hold annotation. CoNLL-U's trees are not among them, since nobody expects them to be."""
    usual = {*columns.values(), *(STANDARD_COLUMNS if block.format == "conllu" else ())}
    others = (name for name in _annotation(block) if name not in usual and not name.endswith(tuple(KINDS)))
    return [name for name in others if is_filled(block, name)]


def _annotation(block: Block) -> list[str]:
    """The columns that tell neither the words nor their places or documents."""
    others = (name for name in block.layers if name and name != block.columns.word)
    places = headings.STRUCTURE if are_offsets(block.layers) else headings.STRUCTURE - {START, END}
    return [name for name in others if name not in places and not document_attribute(name)]


def _asked_for(block: Block, asked: Sequence[str], found: Mapping[str, str]) -> dict[str, str]:
    columns = {name: _column_named(block, name, found) for name in asked}
    if len(set(columns.values())) < len(columns):
        raise question_of_columns(block, f"{','.join(asked)} names one column twice.")
    by_column = {column: layer for layer, column in found.items()}
    taken = set(map(layer_of, columns.values()))
    layers: dict[str, str] = {}
    for name, column in columns.items():
        layer = by_column.get(column)
        if not layer and column not in headings.KNOWN and layer_by_values(block, column) == LEMMA:
            layer = None if LEMMA in taken else LEMMA
        if layer not in (FEATS, LEMMA) or layer in layers:
            layer = column if name.isdecimal() else name
        layers[layer] = column
    return layers


def _column_named(block: Block, name: str, found: Mapping[str, str]) -> str:
    """`upos` may be meant for the CoNLL-U files beside a file whose one column of tags has a neutral name."""
    column = find_column(block, name)
    if not column:
        filled = [layer for layer in found if is_filled(block, found[layer])]
        column = found.get(find_layer(name, filled) or find_layer(name, found) or "")
    if not column or column == block.columns.word:
        raise question_of_columns(
            block, f"column {name} holds the words." if column else f"there is no column {name!r}."
        )
    return column


def find_column(block: Block, name: str) -> str | None:
    """A column by its name, its number, or another name for its layer."""
    names = list(block.layers)
    if name.isdecimal():
        return names[int(name) - 1] if 0 < int(name) <= len(names) else None
    return name if name in names else layers_among(names).get(layer_of(name))


def is_filled(block: Block, column: str) -> bool:
    """Whether any word has a value in this column."""
    return bool(block.layer(column).names)


def question_of_columns(block: Block, problem: str) -> InputError:
    """An error that shows the columns' first values, and asks the user to choose."""
    columns = {name: _first_values(block.layers[name]) for name in block.layers if name}
    return InputError(f"{block.place(0)}: {problem} Choose with {dataset_option('column')}. {describe(columns)}")


def _first_values(labels: Labels) -> list[str | None]:
    return Labels(labels.ids[:SAMPLE_ROWS], labels.names).strings()


def universal_column(layer: str, tagset: Collection[str]) -> str | None:
    """Where a layer belongs in CoNLL-U, if its name or its tags leave no doubt. A few typos change nothing."""
    if layer_of(layer) in LAYERS:
        return layer_of(layer)
    tags = {tag.strip().upper() for tag in tagset}
    n_universal = len(tags & UNIVERSAL_TAGS)
    if 3 * n_universal >= 2 * len(tags):
        return UPOS
    return XPOS if 3 * n_universal <= len(tags) and n_universal < 10 else None
