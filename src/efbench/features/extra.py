"""Extra features for learned combiners (Søgaard 2009, 3.2), by name.

- `word`, and `suffix`: its last three letters.
- `neighbours`: each system's tags for the words before and after.
- `classes:FILE`: the word's class in a file of lines `word TAB class`.
- `clusters:PATH`: its cluster, induced from the raw text at that path.
- `italian_clusters`, and `italian_fields`: MultiWordNet's semantic fields.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.errors import require
from efbench.features import italian
from efbench.features.clusters import cached_clusters
from efbench.features.word_classes import read_word_classes
from efbench.predictions.table import PredictionTable
from efbench.runtime.clock import clock
from efbench.runtime.digest import digest

SUFFIX_LENGTH = 3


class Feature(ABC):
    """An extra feature for learned combiners."""

    @abstractmethod
    def columns(self, table: PredictionTable) -> list[Labels]: ...

    def outside_state(self) -> str:
        return ""


@dataclass(frozen=True)
class Word(Feature):
    """The word itself."""

    def columns(self, table: PredictionTable) -> list[Labels]:
        return [table.text.words]


@dataclass(frozen=True)
class Suffix(Feature):
    """The word's last letters."""

    def columns(self, table: PredictionTable) -> list[Labels]:
        return [table.text.words.mapped(lambda word: word[-SUFFIX_LENGTH:])]


@dataclass(frozen=True)
class Neighbours(Feature):
    """Each system's tags for the words before and after."""

    def columns(self, table: PredictionTable) -> list[Labels]:
        columns = []
        for tags in table.labels().values():
            for distance in (-1, 1):
                columns.append(Labels(table.text.neighbours(tags.ids, distance, NO_ANSWER), tags.names))
        return columns


@dataclass(frozen=True, eq=False)
class WordClass(Feature):
    """A word that is not listed takes its lower-case form's class, or else has none."""

    classes: dict[str, str]

    def columns(self, table: PredictionTable) -> list[Labels]:
        return [table.text.words.mapped(lambda word: self.classes.get(word) or self.classes.get(word.lower()))]

    def outside_state(self) -> str:
        return digest(self.classes)


_PLAIN: dict[str, Callable[[], Feature]] = {
    "word": Word,
    "suffix": Suffix,
    "neighbours": Neighbours,
    "italian_clusters": lambda: WordClass(cached_clusters(italian.raw_text())),
    "italian_fields": lambda: WordClass(italian.semantic_fields()),
}
_WITH_PATH: dict[str, Callable[[str], dict[str, str]]] = {
    "classes": read_word_classes,
    "clusters": lambda path: cached_clusters([Path(path)]),
}


@clock.paused()
def parse_feature(name: str) -> Feature:
    """The feature that a config names."""
    kind, _, path = name.partition(":")
    if kind in _WITH_PATH and path:
        return WordClass(_WITH_PATH[kind](path))
    choices = ", ".join([*_PLAIN, *(f"{kind}:PATH" for kind in _WITH_PATH)])
    require(name in _PLAIN, f"There is no feature {name!r}. Choose from: {choices}.")
    return _PLAIN[name]()
