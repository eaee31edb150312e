"""One system's output on a text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up, merge_names
from efbench.runtime.digest import digest

_TAG_ARRAYS = ("best_tags", "member_tags")
_SCORE_ARRAYS = ("best_scores", "member_trust")


@dataclass(frozen=True, eq=False)
class Prediction:
    """A tag per token and, where asked for and the method has any, scores for each token's best tags.

    `best_tags[i]` (indices into `tags.names`) and `best_scores[i]` (between 0 and 1) are in order of
    falling score, padded with `NO_ANSWER` and 0. A tagger that decodes whole sentences may choose a tag
    other than the first. An ensemble can add what its members said, and how far it trusted each.
    `facts` are what a model has to say about its training, as plain records that are stored with the counts.
    """

    tags: Labels
    best_tags: Ints | None = None
    best_scores: Floats | None = None
    member_tags: Ints | None = None
    member_trust: Floats | None = None
    facts: Sequence[Mapping[str, Any]] = ()

    def n_best(self, token: int) -> list[tuple[str, float]]:
        tags, scores = self.scored()
        pairs = zip(tags[token], scores[token], strict=True)
        return [(self.tags.names[tag], float(score)) for tag, score in pairs if tag != NO_ANSWER]

    def scored(self) -> tuple[Ints, Floats]:
        """The best tags and their scores. A bare tag has score 1."""
        if self.best_tags is None or self.best_scores is None:
            tags = self.tags.ids[:, None]
            return tags, (tags != NO_ANSWER).astype(np.float32)
        return self.best_tags, self.best_scores

    def confidence(self) -> Floats:
        """The score of each token's own tag."""
        tags, scores = self.scored()
        return (scores * (tags == self.tags.ids[:, None])).sum(axis=1)

    def arrays(self) -> dict[str, Any]:
        """The optional fields that are filled."""
        fields = {name: getattr(self, name) for name in (*_TAG_ARRAYS, *_SCORE_ARRAYS)}
        return {name: array for name, array in fields.items() if array is not None}

    def renumbered(self, names: tuple[str, ...]) -> Prediction:
        """The same output with its tags as indices into other names, which must include them all."""
        if names[: len(self.tags.names)] == self.tags.names:
            return replace(self, tags=Labels(self.tags.ids, names))
        numbers = look_up([*self.tags.names, None], index_of(names))
        arrays = {name: numbers[array] for name, array in self.arrays().items() if name in _TAG_ARRAYS}
        return replace(self, tags=Labels(numbers[self.tags.ids], names), **arrays)

    def take(self, tokens: Ints) -> Prediction:
        arrays = {name: array[tokens] for name, array in self.arrays().items()}
        return replace(self, tags=Labels(self.tags.ids[tokens], self.tags.names), **arrays)

    @classmethod
    def join(cls, pieces: Sequence[Prediction]) -> Prediction:
        """The outputs of one kind of system on several texts, end to end."""
        names = merge_names(*(piece.tags.names for piece in pieces))
        pieces = [piece.renumbered(names) for piece in pieces]
        arrays: dict[str, Any] = {}
        for name in pieces[0].arrays():
            arrays[name] = np.concatenate([getattr(piece, name) for piece in pieces])
        return cls(Labels(np.concatenate([piece.tags.ids for piece in pieces]), names), **arrays)

    @cached_property
    def checksum(self) -> str:
        arrays = self.arrays()
        return digest([self.tags.checksum(), list(arrays)], *(array.tobytes() for array in arrays.values()))
