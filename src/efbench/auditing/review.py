"""Doubtful values in their corpus: what the table and the page to review are made from."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from efbench.auditing.doubts import Doubt
from efbench.corpus.block import Block
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text

CONTEXT = 8  # Words on each side.
DECIMALS = 6


@dataclass(frozen=True)
class Suspect:
    """`sentence` and `token` count from 1. `confidence` ranks the suspects, between 0 and 1."""

    sentence: int
    token: int
    word: str
    gold: str
    suggested: str
    confidence: float
    before: str
    after: str
    file: str = ""
    line: int = 0
    sent_id: str = ""
    column: str = ""


@dataclass(frozen=True, eq=False)
class Review:
    """`columns` are the layers under review. If `pre_annotated`, their values are a model's."""

    block: Block
    columns: tuple[str, ...]
    doubts: list[Doubt]
    pre_annotated: bool = False

    def suspects(self) -> list[Suspect]:
        block = self.block
        sentence_of_word = block.text.sentence_of_token()
        suspects = []
        for doubt in self.doubts:
            word = doubt.word
            sentence = int(sentence_of_word[word])
            before, after = context_of(block.text, word)
            suspect = Suspect(
                sentence=sentence + 1,
                token=word - int(block.text.offsets[sentence]) + 1,
                word=name_at(block.text.words, word),
                gold=name_at(block.layers[doubt.column], word),
                suggested=doubt.suggested,
                confidence=round(doubt.confidence, DECIMALS),
                before=before,
                after=after,
                file=name_at(block.files, sentence),
                line=int(block.lines[word]),
                sent_id=name_at(block.sentence_ids, sentence),
                column=doubt.column,
            )
            suspects.append(suspect)
        return suspects


def context_of(text: Text, word: int, reach: int = CONTEXT) -> tuple[str, str]:
    """The words before and after, within the sentence."""
    start, end = sentence_around(text, word)
    before = text.words.ids[max(start, word - reach) : word].tolist()
    after = text.words.ids[word + 1 : min(end, word + 1 + reach)].tolist()
    spelling = text.words.names.__getitem__
    return " ".join(map(spelling, before)), " ".join(map(spelling, after))


def sentence_around(text: Text, word: int) -> list[int]:
    """Where the word's sentence starts and ends."""
    following = text.offsets.searchsorted(word, side="right")
    return text.offsets[following - 1 : following + 1].tolist()


def name_at(labels: Labels, place: int) -> str:
    """Empty where there is no label."""
    return "" if labels.ids[place] == NO_ANSWER else labels.names[labels.ids[place]]


def ranked(doubts: Iterable[Doubt]) -> list[Doubt]:
    """The most suspect first. Equal confidences are parted in the last decimal, so that any sort keeps the order."""
    ordered = sorted(doubts, key=lambda doubt: (-doubt.confidence, doubt.word))
    units = np.round(np.array([doubt.confidence for doubt in ordered]) * 10**DECIMALS)
    places = np.arange(len(ordered))
    falling = (np.minimum.accumulate(units + places) - places).clip(min=0) / 10**DECIMALS
    return [doubt._replace(confidence=confidence) for doubt, confidence in zip(ordered, falling.tolist(), strict=True)]
