"""How a corpus cuts and spells its tokens, as far as its vocabulary shows."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex

from efbench.arrays import Bools
from efbench.corpus.labels import Labels
from efbench.normalising.punctuation import ALIKE, DOUBLE_QUOTES, facing_quotes, first_known
from efbench.normalising.replacing import replaced
from efbench.segmentation.characters import fold

HYPHENATED_SHARE = 0.008  # Of the vocabulary. Corpora that cut at hyphens still keep a few, as in `e-mail`.
CAPITALISED_SHARE = 0.02  # Scripts without case have a few foreign names.
ENOUGH = 5  # Fewer words of a pattern may be slips.


class Conventions(NamedTuple):
    """How a corpus treats hyphens, stops and apostrophes, which the rules then follow."""

    has_capitals: bool
    keeps_hyphens: bool  # well-known
    keeps_last_hyphen: bool  # pre- and post-war
    keeps_abbreviations: bool  # vol.
    keeps_initials: bool  # J.
    keeps_ordinals: bool  # 3.
    cuts_negation: bool  # did n't
    cuts_before_apostrophe: bool  # we 've
    cuts_after_apostrophe: bool  # l' uomo

    @classmethod
    def of(cls, vocabulary: Iterable[str]) -> Conventions:
        words = list(vocabulary)
        unusual = fold("\n".join(word for word in words if not word.isalpha()))

        def count(pattern: str) -> int:
            return len(regex.findall(f"^(?:{pattern})$", unusual, regex.MULTILINE | regex.IGNORECASE))

        letters = r"[\p{L}\p{M}]+"
        negations = count("n't")
        inner = count(f"{letters}'{letters}") - negations
        leading = count(f"'{letters}") + negations
        trailing = count(f"{letters}'")
        hyphenated = count(f"{letters}(?:-{letters})+")
        capitalised = [word for word in words if word[:1].isupper()]
        return cls(
            has_capitals=len(capitalised) >= CAPITALISED_SHARE * len(words),
            keeps_hyphens=not count("-") or hyphenated >= HYPHENATED_SHARE * len(words),
            keeps_last_hyphen=count(f"{letters}-") >= ENOUGH,
            keeps_abbreviations=count(rf"(?:{letters}\.)+") >= ENOUGH,
            keeps_initials=count(r"\p{L}\.") > 0 or sum(len(word) == 1 for word in capitalised) < 2 * ENOUGH,
            keeps_ordinals=count(r"\d+\.") >= ENOUGH,
            cuts_negation=negations > 0,
            cuts_before_apostrophe=leading > max(inner, trailing),
            cuts_after_apostrophe=trailing > inner and trailing >= leading,
        )


class Spelling:
    """How a tagger should see a word: as its corpus spells it, whatever the typography of the text."""

    def __init__(self, vocabulary: Collection[str]) -> None:
        self._vocabulary = vocabulary

    @cached_property
    def _folded(self) -> dict[str, str]:
        words = [word for word in self._vocabulary if "\n" not in word]
        return dict(zip(words, fold("\n".join(words)).split("\n"), strict=False))

    @cached_property
    def _variants(self) -> dict[str, str]:
        """Folded forms that the vocabulary has in another spelling only."""
        variants = {plain: word for word, plain in self._folded.items()}
        for group in ALIKE:
            if stand_in := first_known(group, self._vocabulary):
                variants |= dict.fromkeys(group, stand_in)
        return {plain: word for plain, word in variants.items() if plain not in self._vocabulary}

    @cached_property
    def known(self) -> frozenset[str]:
        """The vocabulary, folded and in lower case."""
        return frozenset(map(str.lower, self._folded.values()))

    def seen(self, words: Labels, opening: Bools) -> Labels | None:
        """The words in the corpus's typography, for a model without a normaliser. None if all stay as they are."""
        folded = fold("\n".join([*words.names, ""])).split("\n")[:-1]
        spellings = {
            word: self._spell(word, plain)
            for word, plain in zip(words.names, folded, strict=True)
            if word != plain or plain in self._variants
        }
        respelt = words.mapped(lambda word: spellings.get(word, word)) if spellings else words
        return self.with_facing_quotes(respelt, opening) or (None if respelt is words else respelt)

    def with_facing_quotes(self, words: Labels, opening: Bools) -> Labels | None:
        """Double quotes that the corpus lacks become its own that face the same way, which only the spacing tells.

        `opening` tells for each word whether it clings to the next only. It is None if all words stay as they are.
        """
        if not self._facing_quotes or not (unknown := self._unknown_quotes.intersection(words.names)):
            return None
        places = np.flatnonzero(np.isin(words.ids, list(map(words.names.index, unknown)), kind="table"))
        return replaced(words, places, Labels(opening[places].astype(np.int32), self._facing_quotes))

    @cached_property
    def _unknown_quotes(self) -> set[str]:
        return {quote for quote in DOUBLE_QUOTES if quote not in self._vocabulary}

    @cached_property
    def _facing_quotes(self) -> tuple[str, ...]:
        return facing_quotes(self._vocabulary)[::-1]

    def _spell(self, word: str, folded: str) -> str:
        return word if word in self._vocabulary else self._variants.get(folded, folded or word)
