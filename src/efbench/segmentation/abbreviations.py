"""Abbreviations that the corpus lacks, told by their spelling, by the word after them, and by raw text.

For a short unknown word before a stop, three pieces of evidence add up to the log-odds of an abbreviation.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER, index_of
from efbench.normalising.letters import skeleton
from efbench.segmentation.characters import DIGIT, FULL_STOP, LOWER, UPPER, is_letter
from efbench.segmentation.pieces import pieces_of
from efbench.segmentation.units import BREAK, NO_GAP, Units
from efbench.segmentation.word_cases import CAPITAL, FIRST, SMALL, WordCases

# The log-odds by the number of letters, from 1. A longer word is never taken for an abbreviation.
ODDS_BY_LENGTH = (2.0, 0.5, -1.3, -2.2, -3.0, -4.0)
ODDS_FROM_RAW_TEXT = 3.0
# What follows an abbreviation: a capital, a small letter, a digit.
SUCCESSORS = (0.3, 0.35, 0.25)
CUT_OFF_HERE = 0.3  # The probability that an abbreviation ends after any one of its letters.
NAMES_AT_A_START = 0.15  # The share of sentences that start with a name, and of non-names after an abbreviation.
FEWEST_IN_RAW_TEXT = 2
SHARE_WITH_STOP = 0.8
_INNER_PUNCTUATION = tuple(map(ord, ",;:"))


class Candidates(NamedTuple):
    """The stops after short unknown words, and those words in lower case."""

    stops: Ints
    words: list[str]


@dataclass(frozen=True, eq=False)
class AbbreviationModel:
    """`pairs` numbers the pairs of letters in the corpus's words, and `endings` says how often each ends its word.

    `beginnings` are the first few letters of its longer words. `learned` are the abbreviations of some raw text.
    """

    cases: WordCases
    pairs: dict[str, int]
    endings: Floats
    beginnings: dict[str, int]
    learned: dict[str, int]

    @classmethod
    def of(cls, cases: WordCases, raw: Iterable[str] = ()) -> AbbreviationModel:
        words = [word for word in cases.rows if len(word) > 1]
        anywhere = Counter(word[start : start + 2] for word in words for start in range(len(word) - 1))
        at_end = Counter(word[-2:] for word in words)
        endings = np.array([(at_end[pair] + 0.1) / (count + 1) for pair, count in anywhere.items()], np.float32)
        lengths = range(3, len(ODDS_BY_LENGTH) + 1)
        beginnings = (word[:length] for word in words for length in lengths if len(word) > length + 1)
        model = cls(cases, index_of(anywhere), endings, index_of(dict.fromkeys(beginnings)), {})
        return replace(model, learned=index_of(model._found_in(raw)))

    def stops(self, pieces: Units) -> Ints:
        """The pieces that are the stops of new abbreviations, after which the sentence goes on."""
        stops, words = self._candidates(pieces)
        if not words:
            return stops
        priors = [ODDS_FROM_RAW_TEXT if word in self.learned else self._odds_by_spelling(word) for word in words]
        return stops[np.array(priors) + self._odds_by_successor(pieces, stops + 1) > 0]

    def _candidates(self, pieces: Units) -> Candidates:
        symbols = pieces.first
        stops = np.flatnonzero((symbols[1:] == FULL_STOP) & (pieces.gaps[:-1] == NO_GAP) & (pieces.gaps[1:] != BREAK))
        if not len(stops):
            return Candidates(stops, [])
        stops += 1
        ids = pieces.forms.ids[stops - 1]
        types = pieces.types
        lengths = types.folded.lengths[ids]
        is_acronym = (types.last[ids] == UPPER) & (lengths > 1)
        stands_free = (pieces.gaps[stops] != NO_GAP) | (symbols[stops + 1] == DIGIT) | (symbols[stops + 1] == ord(","))
        stops = stops[is_letter(types.first[ids]) & (lengths <= len(ODDS_BY_LENGTH)) & ~is_acronym & stands_free]
        words = [skeleton(pieces.forms.names[number]) for number in pieces.forms.ids[stops - 1].tolist()]
        is_new = [0 < len(word) <= len(ODDS_BY_LENGTH) and word not in self.cases.rows for word in words]
        return Candidates(stops[is_new], [word for word, new in zip(words, is_new, strict=True) if new])

    def _odds_by_spelling(self, word: str) -> float:
        """An ending that no word has tells most if the word is the beginning of another: a name may be foreign."""
        pair = self.pairs.get(word[-2:])
        as_ending = self.endings[pair] if pair is not None else CUT_OFF_HERE / 3
        most = 3.5 if word in self.beginnings else 1.0
        return ODDS_BY_LENGTH[len(word) - 1] + float(np.clip(np.log(CUT_OFF_HERE / as_ending), -1.5, most))

    def _odds_by_successor(self, pieces: Units, successors: Ints) -> Floats:
        """How much likelier each of these pieces is after an abbreviation than at the start of a sentence."""
        symbols = pieces.first[successors]
        rows = self.cases.rows_of([pieces.forms.names[number] for number in pieces.forms.ids[successors].tolist()])
        capital, small, digit = np.log(np.divide(SUCCESSORS, self.cases.openings))
        if self.cases.starts_with_capitals:
            counts = self.cases.counts[rows]
            names = np.where(rows == NO_ANSWER, 0.7, (counts[:, CAPITAL] + 0.2) / (counts.sum(axis=1) + 1))
            share = NAMES_AT_A_START
            capital += np.log(names * (1 - share) / share + (1 - names) * share / (1 - share))
        else:
            capital = small = self._odds_within_sentences(rows)
        kinds = [symbols == UPPER, symbols == LOWER, symbols == DIGIT, np.isin(symbols, _INNER_PUNCTUATION)]
        return np.select(kinds, [capital, small, digit, ODDS_FROM_RAW_TEXT], -1.0)

    def _odds_within_sentences(self, rows: Ints) -> Floats:
        """Without capitals, all that a word tells is how seldom it starts a sentence."""
        counts = self.cases.counts
        usual = counts[:, FIRST].sum() / counts.sum()
        own = (counts[rows, FIRST] + 5 * usual) / (counts[rows][:, [SMALL, CAPITAL, FIRST]].sum(axis=1) + 5)
        return np.log(usual / own).clip(-2, 1)

    def _found_in(self, raw: Iterable[str]) -> list[str]:
        """The unknown words that nearly always have a stop, and whose successors on the whole start no sentence."""
        counts: Counter[str] = Counter()
        with_stop: Counter[str] = Counter()
        odds: dict[str, float] = {}
        for pieces in filter(len, map(pieces_of, raw)):
            for word, count in pieces.forms.counts().items():
                if len(word) <= len(ODDS_BY_LENGTH):
                    counts[skeleton(word)] += count
            stops, words = self._candidates(pieces)
            with_stop.update(words)
            for word, evidence in zip(words, self._odds_by_successor(pieces, stops + 1).tolist(), strict=True):
                odds[word] = odds.get(word, 0) + evidence
        # That a word is never seen without a stop is evidence too, which grows with each occurrence.
        return [
            word
            for word, count in with_stop.items()
            if count >= max(FEWEST_IN_RAW_TEXT, SHARE_WITH_STOP * counts[word])
            and self._odds_by_spelling(word) + odds[word] + np.log(count) > 0
        ]
