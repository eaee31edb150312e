"""Which of a file's columns get the layers that a model writes."""

from collections.abc import Collection, Mapping
from typing import Protocol, runtime_checkable

from efbench.corpus.block import Block
from efbench.corpus.layer_names import (
    FEATS,
    LEMMA,
    NAMES,
    PARTS_OF_SPEECH,
    TAG,
    UPOS,
    XPOS,
    is_tag_layer,
    layer_of,
    layers_among,
)
from efbench.errors import option, require
from efbench.formats.column_values import are_chunk_tags
from efbench.formats.conllu import LAYERS
from efbench.formats.layers import find_column, is_filled, layer_by_values, question_of_columns, universal_column

Tagsets = Mapping[str, Collection[str]]


@runtime_checkable
class NamesNewColumns(Protocol):
    """The bytes of a format that has its own names for the columns that it lacks."""

    def new_column(self, layer: str, taken: Collection[str]) -> str | None:
        """The column for this layer, beside those `taken` by others; None if the format has no place for it."""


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
        if layer_of(layer) == TAG and identity in named and not is_filled(block, named[identity]):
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
        raise question_of_columns(block, "which column is to get the tags?")
    return {layer: columns[layer] for layer in tagsets if layer in columns}


def _may_take(block: Block, layer: str, tagset: Collection[str], column: str) -> bool:
    """A layer with a name of its own, such as `ner`, takes another name's column only where the format has no other."""
    if layer_of(layer) in NAMES or layer.isdecimal() or column == layer or column.isdecimal():
        return True
    if not block.columns.fixed:
        return False
    return block.columns.tags == (TAG,) or not is_filled(block, column) or _share(block, column, tagset) > 0.5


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
        raise question_of_columns(block, f"there is no column {name!r}.")
    if column == block.columns.word or (block.format == "conllu" and column in ("id", "head", "deprel", "deps")):
        raise question_of_columns(block, f"column {name} cannot take tags.")
    if not column and isinstance(block.original, NamesNewColumns):
        return block.original.new_column(name, ())
    return column or name


def _holding_such_values(block: Block, identity: str, tagset: Collection[str], neutral: list[str]) -> str | None:
    """The column in which most values are of this layer, among those without a name or with a `neutral` one."""
    nameless = [name for name in block.layers if name.isdecimal() and name != block.columns.word]
    if identity == LEMMA:
        return next((name for name in nameless if layer_by_values(block, name) == LEMMA), None)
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
    if not nameless or not is_filled(block, nameless[0]):
        return next(iter(nameless), None)
    is_treetagger = block.format == "vertical" and len(block.layers) == 3
    return nameless[0] if is_treetagger and not are_chunk_tags(block.layers[nameless[0]].names) else None


def _new_column(block: Block, layer: str, identity: str, columns: Mapping[str, str], n_layers: int) -> str | None:
    """None if the format has no place for one, or if a column without a name may have been meant."""
    if isinstance(block.original, NamesNewColumns):
        column = block.original.new_column(identity, list(columns.values()))
        is_in_use = column and is_filled(block, column) and layer_of(layer) not in NAMES
        return block.original.new_column(layer, list(columns.values())) if is_in_use else column
    nameless = (name for name in block.layers if name.isdecimal() and name != block.columns.word)
    if block.columns.fixed or (n_layers == 1 and any(not layer_by_values(block, name) for name in nameless)):
        return None
    name = identity if layer.isdecimal() else layer
    if name == TAG and layers_among(block.layers).keys() & {UPOS, XPOS}:
        name = identity
    return f"column_{name}" if name.isdecimal() or name in block.layers else name
