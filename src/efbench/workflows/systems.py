"""Other taggers' files: their names, their layers, and whether their words are the same."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from efbench.corpus.block import Block, Columns
from efbench.corpus.files import read_annotated
from efbench.corpus.labels import Labels
from efbench.corpus.tagmap import TagMap
from efbench.errors import require
from efbench.formats.conllu import LAYERS
from efbench.formats.headings import UNNAMED
from efbench.formats.options import ReadOptions
from efbench.formats.sources import uncompressed

log = logging.getLogger(__name__)

Systems = Mapping[str, str | Path] | Sequence[str | Path]

NOT_TAGS = ("feats", "lemma")


def name_systems(systems: Systems | str | Path) -> dict[str, str | Path]:
    """`NAME=PATH` names a system. Others go by their file's name, or by what differs in namesakes' paths."""
    if isinstance(systems, Mapping):
        return dict(systems)
    listed = list(systems) if isinstance(systems, list | tuple) else [systems]
    require(listed, "There are no prediction files.")
    require(all(isinstance(path, str | PathLike) for path in listed), "Each system is the path of its file or folder.")
    pairs = [_name_and_path(str(path)) for path in listed]
    every_parts = [(*Path(path).absolute().parent.parts, uncompressed(path).stem) for _, path in pairs]
    named: dict[str, str | Path] = {}
    for (given, path), parts in zip(pairs, every_parts, strict=True):
        name = given or _what_differs(parts, every_parts) or parts[-1]
        if name in named:
            name = f"{name} ({Path(path).name})"
        while name in named:
            name += "'"
        named[name] = path
    return named


def _name_and_path(argument: str) -> tuple[str | None, str]:
    found = None if Path(argument).exists() else re.fullmatch(r"([^=/\\]+)=(.+)", argument)
    return (found[1], found[2]) if found else (None, argument)


def _what_differs(parts: tuple[str, ...], every_parts: list[tuple[str, ...]]) -> str:
    """The folders that some namesake does not have at the same depth, from either end."""
    namesakes = [other for other in every_parts if other[-1] == parts[-1]]
    differing = []
    for depth, folder in enumerate(parts[:-1]):
        counterparts = (other[depth : depth + 1] + other[depth - len(parts) :][:1] for other in namesakes)
        if not all(folder in counterpart for counterpart in counterparts):
            differing.append(folder)
    return "/".join(differing)


def read_layers(path: str | Path, options: ReadOptions) -> Block:
    """The layers asked for, or all that the files fill; beside them those that the CoNLL 2018 scores need."""
    block = read_annotated([path], options, several=True, others=LAYERS)
    return replace(block, layers={name: labels.normalised() for name, labels in block.layers.items()})


def named_like(system: Block, reference: Block, name: str) -> Block:
    """Tags in a column without a name belong with the layer that has the most of them."""
    own = [layer for layer in system.columns.tags if layer not in NOT_TAGS]
    theirs = [layer for layer in reference.columns.tags if layer not in NOT_TAGS]
    if UNNAMED not in (*own, *theirs) or own == theirs or not (own and theirs):
        return system

    def overlap(pair: tuple[str, str]) -> float:
        return float(system.layers[pair[0]].satisfy(set(reference.layers[pair[1]].names).__contains__).sum())

    old, new = max(((ours, other) for ours in own for other in theirs), key=overlap)
    if len(own) + len(theirs) > 2:
        log.info("Taking the tags of %s as %s", name, old if new == UNNAMED else new)
    layers = {new if layer == old else layer: labels for layer, labels in system.layers.items()}
    tags = tuple(new if layer == old else layer for layer in system.columns.tags)
    return replace(system, layers=layers, columns=Columns("", tags))


def renamed(system: Block, tag_map: TagMap) -> Block:
    if not tag_map.targets:
        return system
    layers = {name: labels if name == "lemma" else tag_map.apply(labels) for name, labels in system.layers.items()}
    return replace(system, layers=layers)


def have_same_words(first: Block, second: Block) -> bool:
    ours = first.text.words.normalised()
    return np.array_equal(ours.ids, second.text.words.normalised().ids_in(ours.names))


def warn_of_blanks(system: Block, layer: str) -> None:
    blanks = np.flatnonzero(~system.layer(layer).present())
    if len(blanks):
        place = system.place(blanks[0])
        log.warning("%s: this word and %d more have no tag, which counts as no answer", place, len(blanks) - 1)


def compared_as(labels: Labels, layer: str) -> Labels:
    """Features are the same in any order."""
    return (
        labels.mapped(lambda feats: "|".join(sorted(feats.split("|"), key=str.lower))) if layer == "feats" else labels
    )
