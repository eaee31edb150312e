"""The few `<w>` and `<pc>` that TEI with running text may have already."""

from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Segmented
from efbench.formats.edits import placed
from efbench.formats.tei.attributes import WordElements
from efbench.formats.tei.running_text import RunningText, given_word


@dataclass(frozen=True, eq=False)
class GivenWords:
    """The `tokens` that stand in `<w>` or `<pc>` already. Each is one of the `words`, among `n_words` in all."""

    tokens: Ints
    words: Ints
    n_words: int
    elements: WordElements

    @classmethod
    def of(cls, running: RunningText, segmented: Segmented) -> "GivenWords":
        """Among the tokens of a running text."""
        events = running.events_at(segmented.starts)
        in_whole_text = np.flatnonzero(running.is_whole[events]).tolist()
        found = {token: element for token in in_whole_text if (element := given_word(running.events[events[token]]))}
        tokens = np.array(list(found), np.int64)
        elements = WordElements.of(list(found.values()), [element.attributes for element in found.values()], ())
        return cls(tokens, segmented.surface.offsets[tokens], segmented.text.n_tokens, elements)

    def with_layers(self, block: Block) -> Block:
        """The block, with the values that these words have."""
        layers = {name: placed(read(), self.words, self.n_words) for name, read in self.elements.layers().items()}
        if not layers:
            return block
        columns = Columns("", self.elements.columns(layers).tags)
        return replace(block, layers={"": block.text.words, **layers}, columns=columns)

    def ids(self) -> Labels | None:
        """For each word of the block, its id if it has one."""
        ids = self.elements.ids()
        return None if ids is None else placed(ids, self.words, self.n_words)
