"""The segmenter for a model that has none of its own."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from efbench.arrays import Bools
from efbench.segmentation.conventions import Conventions, Spelling
from efbench.segmentation.known_words import KnownWords
from efbench.segmentation.sentence_rules import end_sentences
from efbench.segmentation.stages import StagedSegmenter
from efbench.segmentation.token_rules import cut_tokens
from efbench.segmentation.units import Units


@dataclass(frozen=True, eq=False, repr=False)
class UntrainedSegmenter(StagedSegmenter):
    """Rules for any script, which follow a tagger's vocabulary on abbreviations, apostrophes and hyphens.

    The longest known word wins, also across spaces and in scripts without them. Every token is one word.
    """

    vocabulary: Collection[str]
    reads_layout: bool = False

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.vocabulary)

    @cached_property
    def _conventions(self) -> Conventions:
        return Conventions.of(self.vocabulary)

    @cached_property
    def _lexicon(self) -> KnownWords:
        return KnownWords.of_pieces(list(self.vocabulary), np.ones(len(self.vocabulary)))

    def cut_tokens(self, pieces: Units) -> Bools:
        return cut_tokens(pieces, self._lexicon.find_in(pieces), self._conventions)

    def end_sentences(self, tokens: Units) -> Bools:
        return end_sentences(tokens, self._conventions)
