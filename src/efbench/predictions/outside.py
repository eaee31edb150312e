"""Other taggers' files as a prediction table, aligned word by word."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

import numpy as np

from efbench.corpus.corpus import Corpus
from efbench.corpus.files import read_files, with_column
from efbench.corpus.labels import Labels
from efbench.corpus.sentence_ends import cut_long_text
from efbench.corpus.tagmap import TagMap
from efbench.corpus.text import Text
from efbench.errors import InputError, require
from efbench.formats.options import UNTAGGED, ReadOptions
from efbench.formats.sources import Source
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable

log = logging.getLogger(__name__)

Systems = Mapping[str, str | Path] | Sequence[str | Path]


@dataclass(frozen=True, eq=False)
class Aligned:
    """`reference` is the gold or, without one, the first system: the table has its sentences."""

    table: PredictionTable
    reference: Corpus
    path: str | Path
    options: ReadOptions

    @property
    def with_gold(self) -> GoldTable:
        return GoldTable(self.table, self.reference.gold)


def name_systems(systems: Systems) -> dict[str, str | Path]:
    """`NAME=PATH` names a system. Others go by their file's name, or by what differs in namesakes' paths."""
    if isinstance(systems, Mapping):
        return dict(systems)
    given = [None if Path(path).exists() else re.fullmatch(r"([^=/\\]+)=(.+)", str(path)) for path in systems]
    paths = [named[2] if named else path for named, path in zip(given, systems, strict=True)]
    parts = [(*Path(path).absolute().parent.parts, PurePath(str(path).removesuffix(".gz")).stem) for path in paths]
    names: dict[str, str | Path] = {}
    for named, path, own in zip(given, paths, parts, strict=True):
        namesakes = [other for other in parts if other[-1] == own[-1]]
        differing = [
            part
            for k, part in enumerate(own[:-1])
            if not all(part in (o[k : k + 1] + o[k - len(own) :][:1]) for o in namesakes)
        ]
        name = stem = named[1] if named else "/".join(differing) or own[-1]
        while name in names:
            name = f"{stem} ({Path(path).name})" if name == stem else f"{name}'"
        names[name] = path
    return names


def align(systems: Systems, gold: str | Path | None, options: ReadOptions, tag_map: TagMap | None = None) -> Aligned:
    """Sentence breaks may differ, but words may not. `tag_map` renames the systems' tags."""
    paths = name_systems(systems)
    require(paths, "There are no prediction files.")
    options = with_column([gold] if gold else list(paths.values()), options)
    lenient = replace(options, allow_untagged=True)
    first = gold or next(iter(paths.values()))
    reference = read_files([first], options if gold else lenient)
    columns = {}
    for name, path in paths.items():
        corpus = read_files([path], with_column([path], lenient))
        _check_words((first, reference.text), (path, corpus.text), lenient)
        tags = answers(corpus, path, lenient)
        columns[name] = Prediction(tag_map.apply(tags) if tag_map else tags)
    return Aligned(PredictionTable(cut_long_text(reference.text), columns), reference, first, options)


def answers(corpus: Corpus, path: str | Path, options: ReadOptions) -> Labels:
    """A system's tags, where a word without one counts as no answer."""
    names = tuple(name for name in corpus.gold.names if name != UNTAGGED)
    tags = Labels(corpus.gold.ids_in(names), names)
    if len(untagged := np.flatnonzero(tags.ids < 0)):
        place = _place(path, int(untagged[0]), options)
        require(names, f"{place}: no word has a tag{f' in column {options.column}' if options.column else ''}.")
        log.warning("%s: this word and %d more have no tag, which counts as no answer", place, len(untagged) - 1)
    return tags


def _check_words(first: tuple[str | Path, Text], second: tuple[str | Path, Text], options: ReadOptions) -> None:
    ours, theirs = first[1].words.ids, second[1].words.ids_in(first[1].words.names)
    shared = min(len(ours), len(theirs))
    differences = np.flatnonzero(ours[:shared] != theirs[:shared])
    if len(differences) or len(ours) != len(theirs):
        token = int(differences[0]) if len(differences) else shared
        sides = (
            f"{_place(path, token, options)} has {text.words.names[text.words.ids[token]]!r}"
            if token < text.n_tokens
            else f"{_place(path, token - 1, options)} has the last word"
            for path, text in (first, second)
        )
        raise InputError(f"The files differ at word {token + 1:,}: {', but '.join(sides)}.")


@dataclass(frozen=True)
class _Watching(ReadOptions):
    seen: Callable[[Source, int], None] = field(default=lambda source, line: None)

    def token(self, source: Source, line: int, word: str | None, tag: str | None) -> tuple[str, str]:
        self.seen(source, line)
        return super().token(source, line, word, tag)


def _place(path: str | Path, token: int, options: ReadOptions) -> str:
    """A token's file and line. Reading again on the rare error spares every corpus its line numbers."""
    places: list[tuple[str, int]] = []
    read_files(
        [path],
        _Watching(**vars(with_column([path], options)), seen=lambda source, line: places.append((source.name, line))),
    )
    return "{}, line {}".format(*places[token])
