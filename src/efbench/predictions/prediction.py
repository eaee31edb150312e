"""One system's output on a text."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels, merge_names


@dataclass(frozen=True, eq=False)
class Prediction:
    """A tag per token and, where asked for and the method has any, scores for each token's best tags.

    `best_tags[i]` (indices into `tags.names`) and `best_scores[i]` (between 0 and 1) are in order of
    falling score, padded with `NO_ANSWER` and 0. A tagger that decodes whole sentences may choose a tag
    other than the first. `member_trust[i, m]` is how far a combiner trusted its m-th input on token i.
    """

    tags: Labels
    best_tags: Ints | None = None
    best_scores: Floats | None = None
    member_trust: Floats | None = None

    def n_best(self, token: int) -> list[tuple[str, float]]:
        if self.best_tags is None or self.best_scores is None:
            return []
        pairs = zip(self.best_tags[token], self.best_scores[token], strict=True)
        return [(self.tags.names[tag], float(score)) for tag, score in pairs if tag != NO_ANSWER]

    def best_tags_in(self, names: Sequence[str]) -> Ints | None:
        return None if self.best_tags is None else Labels(self.best_tags, self.tags.names).ids_in(names)

    def take(self, tokens: Ints) -> Prediction:
        extras = (None if array is None else array[tokens] for array in self._extras)
        return Prediction(Labels(self.tags.ids[tokens], self.tags.names), *extras)  # type: ignore[arg-type]

    @classmethod
    def join(cls, pieces: Sequence[Prediction]) -> Prediction:
        """The outputs of one kind of system on several texts, end to end."""
        names = merge_names(*(piece.tags.names for piece in pieces))
        tags = Labels(np.concatenate([piece.tags.ids_in(names) for piece in pieces]), names)
        extras = zip(*((p.best_tags_in(names), p.best_scores, p.member_trust) for p in pieces), strict=True)
        return cls(tags, *(None if arrays[0] is None else np.concatenate(arrays) for arrays in extras))

    @property
    def _extras(self) -> tuple[Ints | Floats | None, ...]:
        return self.best_tags, self.best_scores, self.member_trust

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256(self.tags.checksum().encode())
        for array in self._extras:
            digest.update(b"-" if array is None else array.tobytes())
        return digest.hexdigest()
