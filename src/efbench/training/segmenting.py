"""Training the segmenter, with a related corpus if that cuts its text as the gold does."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.letters import Letters
from efbench.corpus.surface import Segmenter, Surface
from efbench.corpus.text import Text
from efbench.segmentation.learned import train_segmenter
from efbench.segmentation.passages import natural_spacing, tells_spacing

_HELD_OUT_SHARE = 1 / 3


def learn_segmenter(
    gold: Block, tags: Labels, related: Block | None, raw: Sequence[str], quick: bool, seed: int
) -> Segmenter:
    """A segmenter of the gold's conventions. The `raw` passages show it further abbreviations."""
    if related is None or not _helps(related, gold, seed):
        return train_segmenter(gold.text, gold.surface, quick, seed, tags, raw)
    their_tags = related.layer(related.columns.tags[0])
    text, surface = _joined(gold, related)
    return train_segmenter(text, surface, quick, seed, Labels.join([tags, their_tags]), raw)


def running_text(block: Block, seed: int) -> str:
    """The block's tokens as one string, with its own spacing or else the usual one."""
    surface = block.surface
    spaced = natural_spacing(surface.forms, surface.spaced(), surface.sentence_offsets(block.text), seed)
    return "".join(
        f"{form} " if space else f"{form}" for form, space in zip(surface.forms.strings(), spaced, strict=True)
    )


def _helps(related: Block, gold: Block, seed: int) -> bool:
    """Whether the last third of the gold is cut better after learning from the related corpus too."""
    n_learned = round(gold.text.n_sentences * (1 - _HELD_OUT_SHARE))
    is_spaced_alike = tells_spacing(gold.surface.spaced()) == tells_spacing(related.surface.spaced())
    if not is_spaced_alike or n_learned == gold.text.n_sentences:
        return False
    learned, held_out = map(gold.select, np.split(np.arange(gold.text.n_sentences), [n_learned]))
    raw = running_text(held_out, seed)
    alone = train_segmenter(learned.text, learned.surface, True, seed)
    together = train_segmenter(*_joined(learned, related), True, seed)
    return _errors(together.segment(raw).text, held_out.text) < _errors(alone.segment(raw).text, held_out.text)


def _joined(gold: Block, related: Block) -> tuple[Text, Surface]:
    return Text.join([gold.text, related.text]), Surface.join([gold.surface, related.surface])


def _errors(cut: Text, gold: Text) -> int:
    """How many of the gold's words and sentences are missing."""
    words = Counter(gold.words.counts()) - Counter(cut.words.counts())
    sentences = Counter(Letters.of(gold).sentences()) - Counter(Letters.of(cut).sentences())
    return words.total() + sentences.total()
