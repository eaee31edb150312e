"""Which of a file's columns hold the layers to read, and which are to get the layers that a model writes."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.errors import InputError, require
from efbench.formats import headings
from efbench.formats.cells import UNTAGGED
from efbench.formats.conllu import LAYERS, TAG_COLUMNS
from efbench.formats.layout import SAMPLE_ROWS, are_lemmas, describe
from efbench.formats.options import COLUMN_OPTION

UNIVERSAL_TAGS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
_TEI_ATTRIBUTES = {"upos": "pos", "feats": "msd"}

Tagsets = Mapping[str, Collection[str]]


def values_of(block: Block, layer: str, column: str) -> Labels:
    """A column as a layer. `_` is a missing value, but for the lemma of `_` and a tagged word's empty features."""
    values = block.layer(column)
    if layer == "lemma":
        meant = block.text.words.satisfy(UNTAGGED.__eq__)
    elif layer == "feats" and values.names:
        meant = np.logical_or.reduce([block.layer(name).present() for name in (*block.columns.tags, column)])
    else:
        return values
    return values.filled(UNTAGGED).where(values.present() | meant) if values.names and meant.any() else values


def columns_to_read(block: Block, asked: Sequence[str], several: bool = False) -> dict[str, str]:
    """Each layer's column. If none is asked for: those of CoNLL-U's layers, or the file's one tag column."""
    if asked:
        return dict(_asked_for(block, name, alone=len(asked) == 1) for name in asked)
    if block.format == "conllu" or (several and set(TAG_COLUMNS) <= set(block.layers)):
        return {name: name for name in LAYERS if name in block.layers} or {"upos": "upos"}
    tags = [name for name in block.columns.tags if block.layer(name).names] or block.columns.tags[:1]
    if len(tags) == 1:
        return {tags[0] if tags[0] in TAG_COLUMNS else headings.UNNAMED: tags[0]}
    require(len(block.layers) > 1, f"{block.place(0)}: there are words but no tags. Is --format right?")
    raise _question(block, "which column holds the tags?")


def _asked_for(block: Block, name: str, alone: bool) -> tuple[str, str]:
    column = find_column(block, name)
    tags = block.columns.tags
    # `--column upos` may be meant for the CoNLL-U files beside a file whose one tag column has a neutral name.
    is_neutral = len(tags) == 1 and tags[0] not in TAG_COLUMNS
    if not column and alone and is_neutral and (name in headings.TAGS or tags == (headings.UNNAMED,)):
        column = tags[0]
    if not column or column == block.columns.word:
        problem = f"column {name} holds the words." if column else f"there is no column {name!r}."
        raise _question(block, problem)
    return column if name.isdecimal() and column in LAYERS else name, column


def find_column(block: Block, name: str) -> str | None:
    """By its name, its number, or another usual name for its layer."""
    names = list(block.layers)
    if name.isdecimal():
        return names[int(name) - 1] if 0 < int(name) <= len(names) else None
    # `pos` and `tag` tell UPOS from XPOS only where both are there.
    others = [other for other in headings.LAYERS.get(name, ()) if other not in ("pos", "tag") or len(names) > 3]
    return next((other for other in (name, *others) if other in names), None)


def _question(block: Block, problem: str) -> InputError:
    columns = {name: _first_values(block.layers[name]) for name in block.layers if name}
    return InputError(f"{block.place(0)}: {problem} Choose with {COLUMN_OPTION}. {describe(columns)}")


def _first_values(labels: Labels) -> list[str | None]:
    return Labels(labels.ids[:SAMPLE_ROWS], labels.names).strings()


def universal_column(layer: str, tagset: Collection[str]) -> str | None:
    """Where a layer belongs in CoNLL-U, if its name or its tags leave no doubt. A few typos change nothing."""
    if layer in LAYERS:
        return layer
    tags = {tag.strip().upper() for tag in tagset}
    n_universal = len(tags & UNIVERSAL_TAGS)
    if 3 * n_universal >= 2 * len(tags):
        return "upos"
    return "xpos" if 3 * n_universal <= len(tags) and n_universal < 10 else None


def conllu_columns(tagsets: Tagsets, asked: str | None = None) -> dict[str, str]:
    """Each layer's column in a new CoNLL-U file. Of several layers, one that has none goes into MISC."""
    if asked:
        column = {"3": "lemma", "4": "upos", "5": "xpos", "6": "feats"}.get(asked, asked)
        require(column in LAYERS, f"In CoNLL-U, tags go to one of {', '.join(LAYERS)}, and not to {asked!r}.")
        return {next(iter(tagsets)): column}
    columns: dict[str, str] = {}
    for layer, tagset in tagsets.items():
        may_be_tags = not columns or layer in (*LAYERS, *headings.TAGS)
        universal = universal_column(layer, tagset) if may_be_tags else None
        require(universal or len(tagsets) > 1, "Some of the tags are UPOS, and some not. Give --column upos or xpos.")
        is_free = universal == layer or universal not in (*tagsets, *columns.values())
        columns[layer] = universal if universal and is_free else layer
    return columns


def columns_to_write(block: Block, tagsets: Tagsets, asked: str | None = None) -> dict[str, str]:
    """Each layer's column in the block's own file. It is a new one if the file has none that fits.

    `asked` is for a single layer. A format with fixed columns may have no place for some of several layers.
    """
    if asked:
        return {next(iter(tagsets)): _asked_to_write(block, asked)}
    columns: dict[str, str] = {}
    for choose in (_by_name, _by_values, _by_custom, _new_column):
        for layer in [layer for layer in tagsets if layer not in columns]:
            free = [name for name in block.layers if name != block.columns.word and name not in columns.values()]
            if column := choose(block, layer, tagsets, free):
                columns[layer] = column
    if not columns:
        raise _question(block, "which column is to get the tags?")
    return {layer: columns[layer] for layer in tagsets if layer in columns}


def _asked_to_write(block: Block, name: str) -> str:
    column = find_column(block, name)
    if block.columns.tags == (headings.UNNAMED,) and block.columns.fixed:
        return headings.UNNAMED
    is_next = name.isdecimal() and int(name) == len(block.layers) + 1
    if not column and not block.columns.fixed and (is_next or name.isidentifier()):
        return _asked_for(block, name, alone=True)[1] if _takes_any_tags(block, name) else name
    column = column or _asked_for(block, name, alone=True)[1]
    if column == block.columns.word or (block.format == "conllu" and column in ("id", "head", "deprel", "deps")):
        raise _question(block, f"column {name} cannot take tags.")
    return column


def _takes_any_tags(block: Block, name: str) -> bool:
    tags = block.columns.tags
    return name in TAG_COLUMNS and len(tags) == 1 and tags[0] not in TAG_COLUMNS


def _by_name(block: Block, layer: str, tagsets: Tagsets, free: list[str]) -> str | None:
    """Numbers and `tag` mean too little to go by."""
    return layer if layer in free and not layer.isdecimal() and layer != headings.UNNAMED else None


def _by_values(block: Block, layer: str, tagsets: Tagsets, free: list[str]) -> str | None:
    """The tag column that holds such tags already; for lemmas, the column that looks like the words."""
    if layer == "lemma":
        words = _first_values(block.text.words)
        nameless = (name for name in free if name.isdecimal())
        return next((name for name in nameless if are_lemmas(_first_values(block.layers[name]), words)), None)
    likely = (*block.columns.tags, layer, "2")
    shares = {}
    for name in free:
        if (name in likely or len(tagsets) > 1) and not (layer in LAYERS and name in LAYERS):
            values = block.layers[name]
            shares[name] = values.satisfy(tagsets[layer].__contains__).sum() / max(values.present().sum(), 1)
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] > 0.5 else None


def _by_custom(block: Block, layer: str, tagsets: Tagsets, free: list[str]) -> str | None:
    """The column that the format, or the header, has for such a layer."""
    universal = universal_column(layer, tagsets[layer])
    is_tags = layer not in ("feats", "lemma")
    is_main = is_tags and layer == next(iter(tagsets))
    if (is_main or layer in LAYERS) and (column := find_column(block, universal or "")) in free:
        return column
    usual = [name for name in block.columns.tags if name in free and name not in TAG_COLUMNS]
    return usual[0] if is_main and len(block.columns.tags) == len(usual) == 1 else None


def _new_column(block: Block, layer: str, tagsets: Tagsets, free: list[str]) -> str | None:
    """None where one of the columns that are there may have been meant."""
    is_nameless = any(name.isdecimal() for name in free)
    if block.columns.fixed or (len(tagsets) == 1 and (is_nameless or len(block.columns.tags) > 1)):
        return None
    if block.format == "tei":
        is_main = layer == next(iter(tagsets)) and layer not in ("feats", "lemma")
        name = "pos" if is_main else _TEI_ATTRIBUTES.get(layer, layer)
        is_taken = name in block.layers and name not in free
        return name if name.isidentifier() and not is_taken else f"layer{layer}" if layer.isdecimal() else layer
    return (
        headings.UNNAMED
        if layer.isdecimal() and len(tagsets) == 1
        else f"column_{layer}"
        if layer in block.layers
        else layer
    )
