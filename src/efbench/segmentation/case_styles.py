"""Finding the stretches of a text whose capitals say nothing: headings, shouting, and text in lower case."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.segmentation.characters import APOSTROPHE, DIGIT, FULL_STOP, HYPHEN, LOWER, UPPER
from efbench.segmentation.units import BREAK, NO_GAP

# What becomes of a piece: it stays, gets the corpus's usual case, or gets that with a capital.
KEEP_CASE, USUAL_CASE, CAPITALISE = range(3)
# How a word is written. A single capital counts as `CAPITALISED`.
CASELESS, SMALL, CAPITALISED, CAPITALS = range(4)
_ORDINARY, _HEADING, _SHOUTING = range(3)

# Costs are in nats.
CHANGE_OF_STYLE = 9.0
CHANGE_AT_A_STOP = 2.0
CAPITALS_IN_ORDINARY_TEXT = 1.5
SHORT_WORD_IN_HEADING = 1.2  # A word such as `of` may keep its small letter there.
LONGEST_SHORT_WORD = 3
WORDS_WITHOUT_CAPITAL = 40  # With no capital this far around, a word is taken to be in lower-case text.
_NEVER = 1e6


class Types(NamedTuple):
    """For each distinct piece: how it is written, its length, its first symbol, and whether it may end a sentence.

    `capital_shares` are the probabilities of a capital within a sentence, whose odds are `chaining` times as high
    after another capital.
    """

    shapes: Ints
    lengths: Ints
    symbols: Ints
    is_stop: Bools
    is_abbreviation: Bools
    capital_shares: Floats
    chaining: float


class _Paragraph(NamedTuple):
    """Room for each word of a paragraph: its first piece, whether a sentence may start there, and its style.

    `totals` are the costs of the cheapest paths to each style, and `origins` each word's styles before those.
    """

    words: Ints
    after_stop: Bools
    is_styled: Bools
    origins: Ints
    totals: Floats


def case_actions(ids: Ints, gaps: Ints, types: Types, starts_with_capitals: bool) -> Ints:
    """What is to become of each piece's case. A paragraph's answer depends on nothing outside it."""
    size = len(ids)
    after_stop, is_styled = np.empty((2, size), bool)
    room = _Paragraph(np.empty(size, np.int64), after_stop, is_styled, np.empty((size, 3), np.int8), np.empty(3))
    actions = np.zeros(size, np.int8)
    _fill_actions(ids, gaps, types, CAPITALISE if starts_with_capitals else USUAL_CASE, room, actions)
    return actions


@kernel
def _fill_actions(ids: Ints, gaps: Ints, types: Types, at_start: int, paragraph: _Paragraph, actions: Ints) -> None:
    words, after_stop, is_styled, _, _ = paragraph
    first = 0
    for last in range(len(ids)):
        if gaps[last] != BREAK:
            continue
        n_words = _find_words(ids, gaps, types, first, last + 1, words, after_stop)
        _mark_styles(ids, n_words, types, paragraph)
        _mark_lower_case(ids, words[:n_words], types, is_styled)
        for number in range(n_words):
            if is_styled[number]:
                for piece in range(words[number], words[number + 1] if number + 1 < n_words else last + 1):
                    actions[piece] = USUAL_CASE
                if after_stop[number]:
                    actions[words[number]] = at_start
        first = last + 1


@inner_kernel
def _find_words(ids: Ints, gaps: Ints, types: Types, start: int, end: int, words: Ints, after_stop: Bools) -> int:
    """Fill in the pieces that start a word with case, and whether a sentence may start there. Returns their number."""
    n_words = 0
    may_start = True
    is_within_word = False
    for piece in range(start, end):
        own = ids[piece]
        symbol = types.symbols[own]
        if types.shapes[own] != CASELESS and not is_within_word:
            words[n_words] = piece
            after_stop[n_words] = may_start
            n_words += 1
        if symbol in (UPPER, LOWER, DIGIT):
            may_start = False
        elif types.is_stop[own] and piece > start:
            before = ids[piece - 1]
            is_inner = types.is_abbreviation[before] or types.symbols[before] == FULL_STOP
            is_glued = gaps[piece] == NO_GAP and types.symbols[ids[piece + 1]] in (UPPER, LOWER, DIGIT)
            may_start = not (is_glued or (symbol == FULL_STOP and is_inner))
        goes_on = symbol in (UPPER, LOWER) or (is_within_word and symbol in (APOSTROPHE, HYPHEN, FULL_STOP))
        is_within_word = goes_on and gaps[piece] == NO_GAP
    return n_words


@inner_kernel
def _mark_styles(ids: Ints, n_words: int, types: Types, paragraph: _Paragraph) -> None:
    """Mark the words outside ordinary text, on the cheapest path through the three styles."""
    words, after_stop, is_styled, origins, totals = paragraph
    for style in range(3):
        totals[style] = 0 if style == _ORDINARY else CHANGE_AT_A_STOP
    cheapest = _ORDINARY
    after_capital = False
    for number in range(n_words):
        word = ids[words[number]]
        changed = totals[cheapest] + (CHANGE_AT_A_STOP if after_stop[number] else CHANGE_OF_STYLE)
        for style in range(3):
            origins[number, style] = style if totals[style] <= changed else cheapest
            totals[style] = min(totals[style], changed) + _cost(style, word, after_stop[number], after_capital, types)
        cheapest = _ORDINARY
        for style in range(1, 3):
            cheapest = style if totals[style] < totals[cheapest] else cheapest
        after_capital = types.shapes[word] != SMALL
    for number in range(n_words - 1, -1, -1):
        is_styled[number] = cheapest != _ORDINARY
        cheapest = origins[number, cheapest]


@inner_kernel
def _cost(style: int, word: int, after_stop: bool, after_capital: bool, types: Types) -> float:
    shape = types.shapes[word]
    if style == _SHOUTING:
        return 0.0 if shape == CAPITALS or (shape == CAPITALISED and types.lengths[word] == 1) else _NEVER
    if style == _HEADING:
        if shape == SMALL:
            return SHORT_WORD_IN_HEADING if types.lengths[word] <= LONGEST_SHORT_WORD else _NEVER
        return CAPITALS_IN_ORDINARY_TEXT if shape == CAPITALS else 0.0
    if shape == SMALL:
        return 0.0
    share = types.capital_shares[word]
    odds_against = (1 - share) / share / (types.chaining if after_capital else 1)
    cost = 0.0 if after_stop else np.log1p(odds_against)
    return cost + CAPITALS_IN_ORDINARY_TEXT if shape == CAPITALS else cost


@inner_kernel
def _mark_lower_case(ids: Ints, words: Ints, types: Types, is_styled: Bools) -> None:
    """Mark the runs of small words that are long, or fill their paragraph."""
    start = 0
    for end in range(len(words) + 1):
        if end < len(words) and types.shapes[ids[words[end]]] == SMALL:
            continue
        first = start + WORDS_WITHOUT_CAPITAL if start else 0
        last = end - WORDS_WITHOUT_CAPITAL if end < len(words) else end
        for number in range(first, last):
            is_styled[number] = True
        start = end + 1
