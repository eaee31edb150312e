"""Where tokens end: a tag on each piece."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools
from efbench.features.hashing import hash_rows
from efbench.segmentation.characters import FULL_STOP, is_punctuation
from efbench.segmentation.classifier import Classifier, Examples, Settings
from efbench.segmentation.conventions import Conventions
from efbench.segmentation.known_words import KnownWords
from efbench.segmentation.passages import Passage, without_each
from efbench.segmentation.questions import Question
from efbench.segmentation.token_rules import cut_tokens, keep_addresses
from efbench.segmentation.units import BREAK, Units, following

QUICK_TEMPLATES = (
    *("place", "place lower", "place lower+1", "lower lower+1", "lower-1 lower gap", "lower+1 lower+2 gap"),
    *("lower-1 lower lower+1", "lower lower+1 lower+2", "place shape-1 gap-1", "place shape+2 gap+1"),
    *("place odds", "ending starting crossing", "place length known", "place length+1 known+1"),
    *("sign-1 sign sign+1", "sign lower", "sign lower+1", "tag-1 tag-2 sign"),
)
TEMPLATES = (
    *QUICK_TEMPLATES,
    *("lower-1 gap-1 gap", "lower+2 gap gap+1", "lower-2 lower-1", "lower+2 lower+3"),
    *("lower-2 lower-1 lower", "lower+1 lower+2 lower+3", "place suffix2", "place suffix2+1"),
    *("place shape-1 shape-2", "place shape+2 shape+3", "place lower-1", "place lower+2"),
    *("ending lower", "starting lower+1", "crossing odds", "ending crossing", "starting crossing"),
    *("left sign", "right sign", "left right", "across"),
    *("tag-1 sign", "tag-1 lower", "tag-1 lower+1", "tag-1 place", "tag-1 starting crossing"),
)
QUICK = Settings(QUICK_TEMPLATES, tolerance=0.002, epochs=8, rate=0.1)
THOROUGH = Settings(TEMPLATES, tolerance=0.0005, epochs=10, rate=0.05)


@dataclass(frozen=True, eq=False)
class TokenModel:
    """From left to right, with features of the known words around each gap and of the rules' answer."""

    lexicon: KnownWords
    conventions: Conventions
    classifier: Classifier

    @classmethod
    def fit(cls, passages: Sequence[Passage], spacing_is_told: bool, settings: Settings, seed: int) -> TokenModel:
        counts = [Counter(passage.tokens.forms.counts()) for passage in passages]
        total = sum(counts, Counter[str]())
        conventions = Conventions.of(total)
        examples = [
            Examples(_ask(passage.pieces, _lexicon(others), conventions), passage.cuts, _sure(passage, spacing_is_told))
            for passage, others in zip(passages, without_each(counts), strict=True)
        ]
        return cls(_lexicon(total), conventions, Classifier.fit(examples, settings, seed))

    def cuts(self, pieces: Units) -> Bools:
        return self.classifier.answers(_ask(pieces, self.lexicon, self.conventions))


def _lexicon(counts: Counter[str]) -> KnownWords:
    return KnownWords.of_pieces(list(counts), np.fromiter(counts.values(), float))


def _ask(pieces: Units, lexicon: KnownWords, conventions: Conventions) -> Question:
    """A `place` is the kinds of the two pieces, the gap between them, and what the rules make of it."""
    matches = lexicon.find_in(pieces)
    rule = cut_tokens(pieces, matches, conventions)
    kinds = pieces.feature("kind")
    places = hash_rows(kinds, following(kinds), 2 * pieces.gaps + rule)
    return Question(pieces, places, rule, {"place": places, **lexicon.evidence(matches, len(pieces))})


def _sure(passage: Passage, spacing_is_told: bool) -> Bools:
    """Addresses teach nothing. Nor do hyphens, apostrophes and the like, if nobody knows how they were spaced."""
    pieces = passage.pieces
    sure = pieces.gaps != BREAK
    outside = np.ones(len(pieces), bool)
    keep_addresses(pieces, outside)
    if not spacing_is_told:
        unsure = is_punctuation(pieces.first) & (pieces.first != FULL_STOP)
        sure &= ~unsure & ~following(unsure)
    return sure & outside
