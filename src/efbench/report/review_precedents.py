"""For the review page: how the corpus treats each doubted word, and the phrase around it, elsewhere."""

from collections.abc import Hashable
from itertools import islice
from typing import Any

import numpy as np

from efbench.arrays import Bools
from efbench.auditing.annotation_features import RELATION
from efbench.auditing.doubts import Doubt
from efbench.auditing.precedents import Likeness, Usage, Usages, likenesses
from efbench.auditing.review import Review, context_of, name_at, sentence_around

MOST_USAGES = 5
EXAMPLE_CONTEXT = 5  # Words on each side.


class PrecedentTables:
    """Tables of how the corpus treats a word or phrase. Doubts about the same one share its table."""

    def __init__(self, review: Review) -> None:
        self.tables: list[dict[str, Any]] = []
        self._numbers: dict[Hashable, int] = {}
        self._block = review.block
        self._words = [str(word) for word in review.block.text.words.strings()]
        self._of_word: dict[str, list[Usages]] = {}
        self._of_phrase: dict[str, list[Usages]] = {}
        self._trusted: dict[str, Bools] = {}
        of_word, of_phrase = likenesses(review.block)
        for column in review.columns:
            layer = review.block.layers[column]
            trusted = self._trusted[column] = np.ones(len(layer), bool)
            trusted[[doubt.word for doubt in review.doubts if doubt.column == column]] = False
            self._of_word[column] = [Usages(likeness, layer, trusted) for likeness in of_word]
            self._of_phrase[column] = [Usages(likeness, layer, trusted) for likeness in of_phrase]

    def numbers_for(self, doubt: Doubt) -> list[int]:
        """The tables of the word, of the word in its role, and of its longest phrase, if they occur elsewhere."""

        def recurs(usages: Usages) -> bool:
            return sum(usage.n_words for usage in usages.like(doubt.word)) > 1

        phrases = (usages for usages in self._of_phrase[doubt.column] if self._fits(usages.likeness, doubt.word))
        found = [*filter(recurs, self._of_word[doubt.column]), *islice(filter(recurs, phrases), 1)]
        # One that counts the same words as a wider one would only repeat it.
        distinct = {tuple(usages.like(doubt.word)): usages for usages in reversed(found)}
        return [self._number(usages, doubt) for usages in found if usages in distinct.values()]

    def _number(self, usages: Usages, doubt: Doubt) -> int:
        key = (usages, usages.likeness.kinds[doubt.word])
        if key not in self._numbers:
            self._numbers[key] = len(self.tables)
            self.tables.append(self._table(usages, doubt))
        return self._numbers[key]

    def _table(self, usages: Usages, doubt: Doubt) -> dict[str, Any]:
        likeness = usages.likeness
        return {
            "phrase": " ".join(self._words[doubt.word - likeness.left : doubt.word + likeness.right + 1]).lower(),
            "role": name_at(self._block.layer(RELATION), doubt.word) if likeness.by_role else "",
            "usages": [self._row(usage, doubt.column) for usage in usages.like(doubt.word)[:MOST_USAGES]],
        }

    def _row(self, usage: Usage, column: str) -> list[Any]:
        """An example that is itself in doubt needs another, for when it is the case at hand."""
        examples = [usage.example] if self._trusted[column][usage.example] else [usage.example, usage.last]
        return [self._block.layers[column].names[usage.value], usage.n_words, *map(self._in_context, examples)]

    def _in_context(self, word: int) -> list[str]:
        before, after = context_of(self._block.text, word, EXAMPLE_CONTEXT)
        return [before, self._words[word], after]

    def _fits(self, likeness: Likeness, word: int) -> bool:
        start, end = sentence_around(self._block.text, word)
        return start <= word - likeness.left and word + likeness.right < end
