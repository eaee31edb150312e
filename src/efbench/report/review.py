"""The page on which a reviewer decides about doubtful values. Its behaviour is in templates/review.js."""

import unicodedata
from collections.abc import Hashable
from itertools import islice
from typing import Any

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.auditing.clues import RELATION
from efbench.auditing.doubts import Doubt
from efbench.auditing.precedents import Likeness, Usage, Usages, likenesses
from efbench.auditing.review import CONTEXT, Review, context_of, name_at, sentence_around
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.report.page import render_page
from efbench.report.suspects import HEADER
from efbench.runtime.digest import digest

MOST_ON_PAGE = 30_000
MOST_USAGES = 5
EXAMPLE_CONTEXT = 5  # Words on each side.
_DIRECTIONS = {"L": -1, "R": 1, "AL": 1}


def review_page(review: Review, title: str, table_name: str = "decisions.tsv") -> str:
    """One file that needs no server and no network. `table_name` is what it calls its export."""
    block = review.block
    doubts = review.doubts[:MOST_ON_PAGE]
    doubted = np.array([doubt.word for doubt in doubts], int)
    sentences = np.unique(block.text.sentence_of_token()[doubted])
    words = block.text.tokens_of(sentences)
    precedents = _Precedents(review)
    cases = [
        {
            "word": place,
            "column": doubt.column,
            "suggested": doubt.suggested,
            "confidence": doubt.confidence,
            "trust": [[value, round(trust, 3)] for value, trust in doubt.trust.items()],
            "precedents": precedents.numbers_for(doubt),
        }
        for doubt, place in zip(doubts, np.searchsorted(words, doubted).tolist(), strict=True)
    ]
    data = {
        "corpus": _checksum(review),
        "header": HEADER,
        "context": CONTEXT,
        "exampleContext": EXAMPLE_CONTEXT,
        "tableName": table_name,
        "preAnnotated": review.pre_annotated,
        "columns": review.columns,
        "sentences": _sentences(block, sentences),
        "words": _packed(block.text.words.take(words)),
        "lines": block.lines[words].tolist(),
        "roles": _packed(block.layer(RELATION).take(words)),
        "layers": [_packed(block.layers[column], words) for column in review.columns],
        "cases": cases,
        "precedents": precedents.tables,
    }
    return render_page("review.html", title=title, data=data, left_out=len(review.doubts) - len(doubts))


def _checksum(review: Review) -> str:
    """What the browser keeps the decisions under."""
    block = review.block
    layers = {name: labels.checksum() for name, labels in block.layers.items()}
    return digest([block.text.checksum, block.files.checksum(), layers])


def _packed(labels: Labels, places: Ints | None = None) -> dict[str, Any]:
    return {"names": labels.names, "ids": (labels.ids if places is None else labels.ids[places]).tolist()}


def _sentences(block: Block, sentences: Ints) -> dict[str, Any]:
    return {
        "numbers": (sentences + 1).tolist(),
        "offsets": offsets_of(block.text.lengths[sentences]).tolist(),
        "files": _packed(block.files, sentences),
        "ids": [name_at(block.sentence_ids, sentence) for sentence in sentences],
        "rightToLeft": _runs_right_to_left(block.text)[sentences].astype(int).tolist(),
    }


def _runs_right_to_left(text: Text) -> Bools:
    """For each sentence, whether most of its letters do. A browser would go by the first letter alone."""

    def balance(word: str) -> int:
        return sum(_DIRECTIONS.get(unicodedata.bidirectional(letter), 0) for letter in word)

    balances = np.array([balance(word) for word in text.words.names], int)
    return np.add.reduceat(balances[text.words.ids], text.offsets[:-1]) > 0


class _Precedents:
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
