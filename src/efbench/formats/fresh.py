"""What a writer is given when a block is written afresh, and not into its own bytes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.formats.edits import placed


@dataclass(frozen=True, eq=False)
class Fresh:
    """`documents` are to be marked, and are None if the file has just one. `written` sentences came before."""

    block: Block
    values: Mapping[str, Labels]
    scores: Mapping[str, Labels]
    documents: Labels | None = None
    written: int = 0
    within_document: bool = False

    @property
    def columns(self) -> dict[str, Labels]:
        return {**self.values, **self.scores}

    def numbers(self) -> Labels:
        """Each sentence's number in the file."""
        n_sentences = self.block.text.n_sentences
        numbers = range(self.written + 1, self.written + n_sentences + 1)
        return Labels(np.arange(n_sentences), tuple(map(str, numbers)))

    def before_sentences(self, labels: Labels) -> Labels:
        """A label per sentence, put at its first word."""
        text = self.block.text
        return placed(labels, text.offsets[:-1], text.n_tokens)

    def for_each_word(self, labels: Labels) -> Labels:
        return Labels(np.repeat(labels.ids, self.block.text.lengths), labels.names)

    def endings(self, of_word: str, of_sentence: str) -> Labels:
        is_last = np.zeros(self.block.text.n_tokens, np.int32)
        is_last[self.block.text.offsets[1:] - 1] = 1
        return Labels(is_last, (of_word, of_sentence))
