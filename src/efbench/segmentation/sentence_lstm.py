"""A second opinion on doubtful sentence ends, from an LSTM that reads many words around them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Floats, Ints, rank_in_group
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.segmentation.characters import UNSPACED
from efbench.segmentation.passages import Passage
from efbench.segmentation.units import SPACED, Units
from efbench.taggers.contract import TaggerModel

WEIGHT = 0.45  # Its share in the mean with the linear model.
SURE = 0.02  # It is not asked where the linear model's probability is this near to 0 or 1.
REACH = 20  # Tokens to read on each side of a doubtful gap.
TRAINING_WINDOW = 60  # It must not see where sentences end, so it reads this many tokens at a time.
LONGEST_WINDOW = 200
FEWEST_SENTENCES = 200
BEST_TAGS = 8
_END = "\n"  # Ends the tag of a sentence's last token.


@dataclass(frozen=True, eq=False)
class SentenceLstm:
    """A tagger whose tags are a token's part of speech, and whether a sentence ends with it."""

    tagger: TaggerModel

    @classmethod
    def fit(cls, passages: Sequence[Passage], tags: Labels, seed: int) -> SentenceLstm | None:
        """`tags` are those of the corpus's words. It is None for a corpus that is too small to teach it."""
        from efbench.taggers.neural.lstm import Lstm

        ends = np.concatenate([passage.ends for passage in passages])
        if ends.sum() < FEWEST_SENTENCES:
            return None
        words = Labels.join([_words(passage.tokens) for passage in passages])
        own_tags = tags.filled("_").take(np.concatenate([passage.words[:-1] for passage in passages]))
        text = Text(words, np.append(np.arange(0, len(words), TRAINING_WINDOW), len(words)))
        lstm = Lstm(hidden=64, dropout=0.35, trait_dropout=0.3)
        return cls(lstm.fit(Corpus(text, _marked(own_tags, ends, _END)), seed))

    def revise(self, tokens: Units, probabilities: Floats) -> None:
        """Replace the doubtful probabilities by their mean with the LSTM's."""
        is_doubtful = (probabilities > SURE) & (probabilities < 1 - SURE)
        if not is_doubtful.any():
            return
        read, offsets = _windows(is_doubtful, tokens.paragraphs)
        prediction = self.tagger.predict(Text(_words(tokens).take(read), offsets), BEST_TAGS)
        tags, scores = prediction.scored()
        is_end = np.array([name.endswith(_END) for name in prediction.tags.names])
        own = (scores * (is_end[tags] & (tags != NO_ANSWER))).sum(axis=1)
        probabilities[is_doubtful] += WEIGHT * (own[is_doubtful[read]] - probabilities[is_doubtful])


def _words(tokens: Units) -> Labels:
    """In a script without spaces between words, a space is a strong sign, so it is made part of the word."""
    names = Labels.of(tokens.types.folded.list())
    words = Labels(names.ids[tokens.forms.ids], names.names)
    return _marked(words, (tokens.gaps == SPACED) & (tokens.first == UNSPACED), " ")


def _marked(labels: Labels, chosen: Bools, mark: str) -> Labels:
    if not chosen.any():
        return labels
    names = (*labels.names, *(name + mark for name in labels.names))
    return Labels(labels.ids + np.int32(len(labels.names)) * chosen, names).take(np.arange(len(labels)))


def _windows(is_doubtful: Bools, paragraphs: Ints) -> tuple[Ints, Ints]:
    """The tokens within reach of a doubtful gap in their own paragraph, and the offsets of their runs."""
    gaps = np.flatnonzero(is_doubtful)
    starts = np.maximum(gaps + 1 - REACH, np.searchsorted(paragraphs, paragraphs[gaps]))
    ends = np.minimum(gaps + 1 + REACH, np.searchsorted(paragraphs, paragraphs[gaps], side="right"))
    size = len(paragraphs) + 1
    read = np.flatnonzero(np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size)))
    runs = np.cumsum((np.diff(read, prepend=-2) > 1) | (np.diff(paragraphs[read], prepend=-1) > 0))
    return read, np.append(np.flatnonzero(rank_in_group(runs) % LONGEST_WINDOW == 0), len(read))
