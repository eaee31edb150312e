"""Sentences and labels as compact JSON, for pages that show words in their context.

The page reads them with templates/parts/text.js.
"""

import unicodedata
from typing import Any

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text

_DIRECTIONS = {"L": -1, "R": 1, "AL": 1}


def packed(labels: Labels, places: Ints | None = None) -> dict[str, Any]:
    """All the labels' names, and the number of the name at each place. -1 stands for no label."""
    return {"names": labels.names, "ids": (labels.ids if places is None else labels.ids[places]).tolist()}


def packed_text(block: Block, sentences: Ints) -> dict[str, Any]:
    """Some sentences with their words and places. Word w of the page is `block.text.tokens_of(sentences)[w]`."""
    text = block.text.select(sentences)
    return {
        "words": packed(text.words),
        "lineSteps": np.diff(block.lines[block.text.tokens_of(sentences)], prepend=0).tolist(),
        "offsets": offsets_of(text.lengths).tolist(),
        "numbers": (sentences + 1).tolist(),
        "files": packed(block.files, sentences),
        "ids": [name or "" for name in block.sentence_ids.take(sentences).strings()],
        "rightToLeft": _runs_right_to_left(text).astype(int).tolist(),
    }


def _runs_right_to_left(text: Text) -> Bools:
    """For each sentence, whether most of its letters do. A browser would go by the first letter alone."""

    def balance(word: str) -> int:
        return sum(_DIRECTIONS.get(unicodedata.bidirectional(letter), 0) for letter in word)

    balances = np.array([balance(word) for word in text.words.names], int)
    return np.bincount(text.sentence_of_token(), balances[text.words.ids], text.n_sentences) > 0
