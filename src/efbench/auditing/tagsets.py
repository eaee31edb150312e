"""Tagset files: the values that a reviewer may choose from, each with its description."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from efbench.corpus.layer_names import FEATS, UPOS, find_layer, is_tag_layer, layer_of
from efbench.errors import InputError, require
from efbench.formats.layers import UNIVERSAL_TAGS
from efbench.formats.tables import read_table

TagsetFiles: TypeAlias = str | PathLike[str] | Sequence[str | PathLike[str]] | None


def tagset_files(given: TagsetFiles) -> list[tuple[str, Path]]:
    """Each `FILE` or `LAYER=FILE` as its layer, which may be empty, and its path."""
    names = [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
    files = []
    for name in names:
        require(isinstance(name, str | PathLike), f"A tagset is the path of a file, not a {type(name).__name__}.")
        layer, _, path = str(name).partition("=")
        files.append((layer, Path(path)) if path and not Path(str(name)).exists() else ("", Path(str(name))))
    return files


def read_tagsets(given: TagsetFiles, layers: Collection[str]) -> dict[str, dict[str, str]]:
    """The values of each layer that has a tagset file. A line has a value, perhaps with a tab and its description.

    Unless its layer is named, a file of `Name=Value` lines is for the features, one of UPOS tags for UPOS, and any
    other for the other layer of tags.
    """
    tagsets: dict[str, dict[str, str]] = {}
    for name, path in tagset_files(given):
        rows = [[cell.strip() for cell in row] for row in read_table(path).values()]
        values = {value: " ".join(description).strip() for value, *description in rows if value}
        require(values, f"{path} lists no values.")
        layer = find_layer(name, layers) if name else _layer_for(values, layers)
        if layer is None:
            raise InputError(
                f"The tagset {path} is for none of the layers {', '.join(layers)}. Name it as LAYER={path}."
            )
        tagsets.setdefault(layer, {}).update(values)
    return tagsets


def _layer_for(values: Collection[str], layers: Collection[str]) -> str | None:
    if all("=" in value[1:] for value in values):
        return find_layer(FEATS, layers)
    if UNIVERSAL_TAGS.issuperset(values):
        return find_layer(UPOS, layers)
    return next((layer for layer in layers if is_tag_layer(layer) and layer_of(layer) != UPOS), None)
