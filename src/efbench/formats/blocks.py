"""What every reader does last: check its words, and make a block of them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels
from efbench.corpus.limits import LONGEST_WORD
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.formats.sources import Source


class LazyLayers(Mapping[str, Labels]):
    """A block's layers, each of which is read only if someone asks for it."""

    def __init__(self, readers: Mapping[str, Callable[[], Labels]]) -> None:
        self._readers = readers
        self._read: dict[str, Labels] = {}

    def __getitem__(self, name: str) -> Labels:
        if name not in self._read:
            self._read[name] = self._readers[name]()
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._readers

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


def make_block(
    source: Source, text: Text, lines: Ints, layers: Mapping[str, Labels], columns: Columns, **known: Any
) -> Block:
    """A block of a file's words, once they are checked. `known` are its further fields."""
    if "" in text.words.names:
        raise source.error(lines[text.words.satisfy("".__eq__).argmax()], "the word is empty.")
    check_lengths(source, text.words, lines, "word")
    unknown: dict[str, Any] = {
        "surface": Surface.of_words(text.words),
        "sentence_ids": Labels.missing(text.n_sentences),
        "documents": Labels.missing(text.n_sentences),
    }
    files = Labels(np.zeros(text.n_sentences, np.int32), (source.name,))
    return Block(text=text, layers=layers, lines=lines, files=files, columns=columns, **(unknown | known))


def check_lengths(source: Source, labels: Labels, lines: Ints, what: str) -> None:
    """Refuse a word or value that is longer than the limit."""
    if max(map(len, labels.names), default=0) > LONGEST_WORD:
        first = labels.satisfy(lambda name: len(name) > LONGEST_WORD).argmax()
        raise source.error(lines[first], f"the {what} is longer than {LONGEST_WORD:,} characters.")
