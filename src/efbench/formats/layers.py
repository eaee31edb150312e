"""Which of a file's columns hold the layers to read, and which are to get the layers that a model writes."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol, runtime_checkable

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
    is_tag_layer,
    layer_of,
    layers_among,
)
from efbench.errors import InputError, option, require
from efbench.formats import headings
from efbench.formats.cells import UNTAGGED
from efbench.formats.column_values import are_chunk_tags, are_features, are_lemmas, describe
from efbench.formats.conllu import LAYERS, STANDARD_COLUMNS
from efbench.formats.layout import SAMPLE_ROWS
from efbench.formats.options import dataset_option
from efbench.formats.scores import KINDS
from efbench.formats.table_metadata import document_attribute

UNIVERSAL_TAGS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
_NO_LEMMA = "<unknown>"  # TreeTagger's.

Tagsets = Mapping[str, Collection[str]]


@runtime_checkable
class NamesNewColumns(Protocol):
    """The bytes of a format that has its own names for the columns that it lacks."""

    def new_column(self, layer: str, taken: Collection[str]) -> str | None:
        """The column for this layer, beside those `taken` by others; None if the format has no place for it."""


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
    rivals = [column for column in block.columns.tags if _is_filled(block, column)]
    if not (tags or several) and len(rivals) == 1:  # Such as TEI's `msd`, where that is all that the words have.
        return {TAG: rivals[0]}
    must_be_one = TAG in tags or not (several or block.format == "conllu")
    if (len(rivals) > 1 and must_be_one) or not (tags or (several and found and not left_out(block, found))):
        require(len(block.layers) > 1, f"{block.place(0)}: there are words but no tags. Is {option('format')} right?")
        raise _question(block, "which column holds the tags?")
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
        filled = layers_among(name for name in names if layer_of(name) in NAMES and _is_filled(block, name))
        found = {layer: column for layer, column in found.items() if column not in filled.values()} | filled
    if not any(_is_filled(block, found[layer]) for layer in PARTS_OF_SPEECH if layer in found):
        others = [name for name in block.columns.tags if name not in found.values()]
        likely = [name for name in others if _is_filled(block, name)]
        if len(likely) == 1 or (others and not likely and found.keys().isdisjoint(PARTS_OF_SPEECH)):
            found[TAG] = (likely or others)[0]
    if block.format != "conllu":
        known = {*found.values(), *headings.KNOWN, *headings.SPELLINGS, *headings.OTHERS}
        for column in _annotation(block):
            if column not in known and (layer := _layer_by_values(block, column)):
                found.setdefault(layer, column)
    return {layer: found[layer] for layer in NAMES if layer in found}


def _layer_by_values(block: Block, column: str) -> str | None:
    values = _first_values(block.layer(column))
    if are_features(values):
        return FEATS
    return LEMMA if are_lemmas(values, _first_values(block.text.words)) else None


def left_out(block: Block, columns: Mapping[str, str]) -> list[str]:
    """The other columns that hold annotation. CoNLL-U's trees are not among them, since nobody expects them to be."""
    usual = {*columns.values(), *(STANDARD_COLUMNS if block.format == "conllu" else ())}
    others = (name for name in _annotation(block) if name not in usual and not name.endswith(tuple(KINDS)))
    return [name for name in others if _is_filled(block, name)]


def _annotation(block: Block) -> list[str]:
    """The columns that tell neither the words nor their places or documents."""
    others = (name for name in block.layers if name and name != block.columns.word)
    return [name for name in others if name not in headings.STRUCTURE and not document_attribute(name)]


def _asked_for(block: Block, asked: Sequence[str], found: Mapping[str, str]) -> dict[str, str]:
    columns = {name: _column_named(block, name, found) for name in asked}
    if len(set(columns.values())) < len(columns):
        raise _question(block, f"{','.join(asked)} names one column twice.")
    by_column = {column: layer for layer, column in found.items()}
    taken = set(map(layer_of, columns.values()))
    layers: dict[str, str] = {}
    for name, column in columns.items():
        layer = by_column.get(column)
        if not layer and column not in headings.KNOWN and _layer_by_values(block, column) == LEMMA:
            layer = None if LEMMA in taken else LEMMA
        if layer not in (FEATS, LEMMA) or layer in layers:
            layer = column if name.isdecimal() else name
        layers[layer] = column
    return layers


def _column_named(block: Block, name: str, found: Mapping[str, str]) -> str:
    """`upos` may be meant for the CoNLL-U files beside a file whose one column of tags has a neutral name."""
    column = find_column(block, name)
    if not column:
        filled = [layer for layer in found if _is_filled(block, found[layer])]
        column = found.get(find_layer(name, filled) or find_layer(name, found) or "")
    if not column or column == block.columns.word:
        raise _question(block, f"column {name} holds the words." if column else f"there is no column {name!r}.")
    return column


def find_column(block: Block, name: str) -> str | None:
    """A column by its name, its number, or another name for its layer."""
    names = list(block.layers)
    if name.isdecimal():
        return names[int(name) - 1] if 0 < int(name) <= len(names) else None
    return name if name in names else layers_among(names).get(layer_of(name))


def _is_filled(block: Block, column: str) -> bool:
    return bool(block.layer(column).names)


def _question(block: Block, problem: str) -> InputError:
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


def conllu_columns(tagsets: Tagsets, asked: str | None = None) -> dict[str, str]:
    """Each layer's column in a new CoNLL-U file. Of several layers, one that has none goes into MISC."""
    if asked and layer_of(asked) != TAG:
        column = {"3": LEMMA, "4": UPOS, "5": XPOS, "6": FEATS}.get(asked, layer_of(asked))
        require(column in LAYERS, f"In CoNLL-U, tags go to one of {', '.join(LAYERS)}, and not to {asked!r}.")
        return {next(iter(tagsets)): column}
    identities = _identities(tagsets)
    advice = f"Give {option('column', UPOS)} or {option('column', XPOS)}."
    require(list(identities.values()) != [TAG], f"Some of the tags are UPOS, and some not. {advice}")
    return {layer: identity if identity in LAYERS else layer for layer, identity in identities.items()}


def _identities(tagsets: Tagsets) -> dict[str, str]:
    """Which layer each of a model's is. The first layer of tags is a part of speech, and its tags say which."""
    identities = {layer: layer_of(layer) for layer in tagsets}
    first = next((layer for layer in tagsets if is_tag_layer(layer)), None)
    has_part_of_speech = any(identity in PARTS_OF_SPEECH for identity in identities.values())
    for layer, identity in identities.items():
        if identity == TAG or (layer == first and not has_part_of_speech):
            universal = universal_column(layer, tagsets[layer])
            if not universal and len(tagsets) > 1:
                universal = XPOS
            identities[layer] = universal if universal and universal not in identities.values() else TAG
    return identities


def columns_to_write(block: Block, tagsets: Tagsets, asked: str | None = None) -> dict[str, str]:
    """Each layer's column in the block's own file: the one that is `asked` for, the one of its name, or a new one.

    A column that has no name goes by its values instead. `asked` is for a single layer. A format with fixed
    columns may have no place for some of several layers.
    """
    if asked and (column := _asked_to_write(block, asked)):
        return {next(iter(tagsets)): column}
    identities = {next(iter(tagsets)): layer_of(asked)} if asked else _identities(tagsets)
    free = [name for name in block.layers if name != block.columns.word]
    named = layers_among(free)
    neutral = [name for name in free if layer_of(name) == TAG]
    columns: dict[str, str] = {}

    def take(layer: str, column: str | None) -> None:
        is_free = column in free and column not in columns.values()
        if column and is_free and layer not in columns and _may_take(block, asked or layer, tagsets[layer], column):
            columns[layer] = column

    for layer, identity in identities.items():
        # Numbers and `tag` are what layers are called for want of a name.
        take(layer, None if layer.isdecimal() or layer == TAG else layer)
        if layer_of(layer) == TAG and identity in named and not _is_filled(block, named[identity]):
            take(layer, _holding_such_values(block, identity, tagsets[layer], neutral))
        take(layer, named.get(identity))
    for layer, identity in identities.items():
        take(layer, _holding_such_values(block, identity, tagsets[layer], neutral))
    parts_of_speech = [layer for layer, identity in identities.items() if identity in PARTS_OF_SPEECH]
    if parts_of_speech and not columns.keys() & parts_of_speech:
        take(parts_of_speech[0], _for_any_tags(block, named))
    for layer, identity in identities.items():
        if layer not in columns and (column := _new_column(block, asked or layer, identity, columns, len(tagsets))):
            columns[layer] = column
    if not columns:
        raise _question(block, "which column is to get the tags?")
    return {layer: columns[layer] for layer in tagsets if layer in columns}


def _may_take(block: Block, layer: str, tagset: Collection[str], column: str) -> bool:
    """A layer with a name of its own, such as `ner`, takes another name's column only where the format has no other."""
    if layer_of(layer) in NAMES or layer.isdecimal() or column == layer or column.isdecimal():
        return True
    if not block.columns.fixed:
        return False
    return block.columns.tags == (TAG,) or not _is_filled(block, column) or _share(block, column, tagset) > 0.5


def _share(block: Block, column: str, tagset: Collection[str]) -> float:
    """How many of a column's values are in the tagset."""
    values = block.layers[column]
    return values.satisfy(set(tagset).__contains__).sum() / max(values.present().sum(), 1)


def _asked_to_write(block: Block, name: str) -> str | None:
    """None for the name of a layer that the file has no column of, which is then placed as if it were the model's."""
    column = find_column(block, name)
    if block.columns.tags == (TAG,) and block.columns.fixed and not column:
        return TAG
    if not column and layer_of(name) in NAMES:
        return None
    is_next = name.isdecimal() and int(name) == len(block.layers) + 1
    if not column and (block.columns.fixed or not (is_next or name.isidentifier())):
        raise _question(block, f"there is no column {name!r}.")
    if column == block.columns.word or (block.format == "conllu" and column in ("id", "head", "deprel", "deps")):
        raise _question(block, f"column {name} cannot take tags.")
    if not column and isinstance(block.original, NamesNewColumns):
        return block.original.new_column(name, ())
    return column or name


def _holding_such_values(block: Block, identity: str, tagset: Collection[str], neutral: list[str]) -> str | None:
    """The column in which most values are of this layer, among those without a name or with a `neutral` one."""
    nameless = [name for name in block.layers if name.isdecimal() and name != block.columns.word]
    if identity == LEMMA:
        return next((name for name in nameless if _layer_by_values(block, name) == LEMMA), None)
    candidates = [*neutral, *nameless] if identity in PARTS_OF_SPEECH else nameless
    shares = {name: _share(block, name, tagset) for name in candidates}
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] > 0.5 else None


def _for_any_tags(block: Block, named: Mapping[str, str]) -> str | None:
    """The column for the part of speech in whatever tagset, if the file has no other for that.

    It is called `pos` or `tag`, or is blank, or stands where TreeTagger has its tags.
    """
    if parts_of_speech := [layer for layer in PARTS_OF_SPEECH if layer in named]:
        return named[TAG] if parts_of_speech == [TAG] else None
    nameless = [name for name in block.columns.tags if name.isdecimal()]
    if not nameless or not _is_filled(block, nameless[0]):
        return next(iter(nameless), None)
    is_treetagger = block.format == "vertical" and len(block.layers) == 3
    return nameless[0] if is_treetagger and not are_chunk_tags(block.layers[nameless[0]].names) else None


def _new_column(block: Block, layer: str, identity: str, columns: Mapping[str, str], n_layers: int) -> str | None:
    """None if the format has no place for one, or if a column without a name may have been meant."""
    if isinstance(block.original, NamesNewColumns):
        column = block.original.new_column(identity, list(columns.values()))
        is_in_use = column and _is_filled(block, column) and layer_of(layer) not in NAMES
        return block.original.new_column(layer, list(columns.values())) if is_in_use else column
    nameless = (name for name in block.layers if name.isdecimal() and name != block.columns.word)
    if block.columns.fixed or (n_layers == 1 and any(not _layer_by_values(block, name) for name in nameless)):
        return None
    name = identity if layer.isdecimal() else layer
    if name == TAG and layers_among(block.layers).keys() & {UPOS, XPOS}:
        name = identity
    return f"column_{name}" if name.isdecimal() or name in block.layers else name
