"""Text with its gold tags."""

from __future__ import annotations

import hashlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text

TaggedSentence = Sequence[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class Corpus:
    text: Text
    gold: Labels

    @classmethod
    def of(cls, sentences: Iterable[TaggedSentence]) -> Corpus:
        """Build a corpus from sentences of (word, tag) pairs, holding one sentence at a time."""
        vocabulary: dict[str, int] = {}
        tagset: dict[str, int] = {}
        words, tags, offsets = array("i"), array("i"), array("q", [0])
        for sentence in sentences:
            for word, tag in sentence:
                words.append(vocabulary.setdefault(word, len(vocabulary)))
                tags.append(tagset.setdefault(tag, len(tagset)))
            if len(words) > offsets[-1]:
                offsets.append(len(words))
        text = Text(Labels(np.array(words, np.int32), tuple(vocabulary)), np.array(offsets, np.int64))
        return cls(text, Labels(np.array(tags, np.int32), tuple(tagset)))

    @property
    def inputs(self) -> Text:
        """What a model trained on such data predicts from."""
        return self.text

    def sentences(self) -> list[list[tuple[str, str]]]:
        pairs = zip(self.text.words.strings(), self.gold.strings(), strict=True)
        return self.text.by_sentence(cast(list[tuple[str, str]], list(pairs)))

    def select(self, sentences: Ints) -> Corpus:
        return Corpus(self.text.select(sentences), self.gold.take(self.text.tokens_of(sentences)))

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256((self.text.checksum + self.gold.checksum()).encode()).hexdigest()
