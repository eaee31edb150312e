"""Doubtful values in their corpus: what the table and the page to review are made from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, overload

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.display import html_table

if TYPE_CHECKING:
    import pandas as pd

    from efbench.auditing.doubts import Doubt

CONTEXT = 8  # Words on each side.
DECIMALS = 6
_ROWS_DISPLAYED = 10


@dataclass(frozen=True)
class Suspect:
    """A value that may be wrong, as a row of the table to review.

    `sentence` and `token` count from 1. `gold` is the corpus's value in the layer `column`, and `suggested` the
    models'. `confidence` ranks the suspects, between 0 and 1.
    """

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


FIELDS = [entry.name for entry in fields(Suspect)]


class Surroundings(NamedTuple):
    """What stood around a selected sentence in its source, in case the cut between them was wrong.

    `before` and `after` are the neighbouring sentences as `correcting.tokens` writes them, if the batch lacks them.
    """

    follows_previous: bool = False
    before: str = ""
    after: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Review(Sequence[Suspect]):
    """The values that `audit`, `select` or `agree` asks about, as a sequence of `Suspect`s.

    `columns` are the layers under review. `tagsets` has further values to offer for them, each with its description.
    `formats` has each file's format, and `surroundings` an entry for each sentence of a batch.
    """

    block: Block
    columns: tuple[str, ...]
    doubts: list[Doubt]
    purpose: Literal["audit", "batch", "disputes"] = "audit"
    tagsets: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    formats: Mapping[str, str] = field(default_factory=dict)
    surroundings: Sequence[Surroundings] = ()

    def __len__(self) -> int:
        return len(self.doubts)

    def __iter__(self) -> Iterator[Suspect]:
        return map(self._suspect, self.doubts)

    @overload
    def __getitem__(self, place: int) -> Suspect: ...

    @overload
    def __getitem__(self, place: slice) -> list[Suspect]: ...

    def __getitem__(self, place: int | slice) -> Suspect | list[Suspect]:
        if isinstance(place, slice):
            return list(map(self._suspect, self.doubts[place]))
        return self._suspect(self.doubts[place])

    def __repr__(self) -> str:
        return f"<Review: {self.summary()}>"

    def _repr_html_(self) -> str:
        header = ("column", "before", "word", "after", "gold", "suggested", "confidence")
        rows = ([getattr(suspect, name) for name in header] for suspect in self[:_ROWS_DISPLAYED])
        return html_table(self.summary(), rows, header)

    def summary(self) -> str:
        """How many values there are to review, in one line."""
        return f"{len(self):,} values to review among {self.block.text.n_tokens:,} words, in {', '.join(self.columns)}"

    def to_frame(self) -> pd.DataFrame:
        """A row per suspect. With its column `decision` filled in, `correct` takes it."""
        import pandas as pd

        return pd.DataFrame(list(map(vars, self)), columns=FIELDS).assign(decision="")

    @cached_property
    def _sentence_of_word(self) -> np.ndarray:
        return self.block.text.sentence_of_token()

    def _suspect(self, doubt: Doubt) -> Suspect:
        block = self.block
        word = doubt.word
        sentence = int(self._sentence_of_word[word])
        before, after = context_of(block.text, word)
        return Suspect(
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
    """The label at this place, or an empty string where there is none."""
    return "" if labels.ids[place] == NO_ANSWER else labels.names[labels.ids[place]]


def ranked(doubts: Iterable[Doubt]) -> list[Doubt]:
    """The doubts, the most suspect first. Ties are parted in the last decimal, so that any sort keeps the order."""
    ordered = sorted(doubts, key=lambda doubt: (-doubt.confidence, doubt.word))
    units = np.round(np.array([doubt.confidence for doubt in ordered]) * 10**DECIMALS)
    places = np.arange(len(ordered))
    falling = (np.minimum.accumulate(units + places) - places).clip(min=0) / 10**DECIMALS
    return [doubt._replace(confidence=confidence) for doubt, confidence in zip(ordered, falling.tolist(), strict=True)]
