"""What `tag` writes in place of the annotation when it is asked to explain."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.model.explanation import Explanation
from efbench.model.pipeline import Pipeline

_SENTENCES_AT_ONCE = 100


def explanations(model: Pipeline, block: Block, given: Mapping[str, Labels], layers: Sequence[str]) -> Iterator[str]:
    """Why each word of the block gets its values, some sentences at a time."""
    text = block.text_to_tag
    for start in range(0, text.n_sentences, _SENTENCES_AT_ONCE):
        sentences = np.arange(start, min(start + _SENTENCES_AT_ONCE, text.n_sentences))
        own = {layer: labels.take(text.tokens_of(sentences)) for layer, labels in given.items()}
        yield _as_text(block.text.select(sentences), model.explain_layers(text.select(sentences), own, layers))


def _as_text(as_written: Text, by_layer: Mapping[str, list[Explanation]]) -> str:
    lines = []
    for sentence in as_written.by_sentence(list(enumerate(as_written.words.strings()))):
        for place, word in sentence:
            for layer, own in by_layer.items():
                label = f"{layer}: " if len(by_layer) > 1 else ""
                lines.append(f"{label}{replace(own[place], word=str(word))}\n")
        lines.append("\n")
    return "".join(lines)
