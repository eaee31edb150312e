"""The pieces that tokens are made of: runs of letters, runs of digits, and single other characters.

In scripts without spaces, each letter is a piece. Combining marks and invisible characters stay with what they
follow, so a text has the same pieces in every normal form. All but white space is in some piece.
"""

from collections.abc import Callable

import numpy as np

from efbench.arrays import Ints
from efbench.features.hashing import code_points
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.segmentation.characters import (
    APOSTROPHE,
    DIGIT,
    LOWER,
    MARK,
    NEWLINE,
    SPACE,
    UNSPACED,
    UPPER,
    symbols_of,
)
from efbench.segmentation.units import BREAK, NO_GAP, SPACED, Units

LONGEST_PIECE = 1000
_JOINER = 0x200D  # Makes one emoji of two.
_RETURN, _LINE_FEED, _PARAGRAPH_SEPARATOR = 0x0D, 0x0A, 0x2029
_N, _T, _LOWER_CASE = ord("n"), ord("t"), 0x20


def pieces_of(text: str, by_line: bool = False, symbols_of: Callable[[Ints], Ints] = symbols_of) -> Units:
    """A blank line is a break; with `by_line`, so is the end of any line."""
    codes = code_points(text)
    return Units(text, codes, *_scan(codes, symbols_of(codes), 1 if by_line else 2))


@kernel
def _scan(codes: Ints, symbols: Ints, newlines_in_break: int) -> tuple[Ints, Ints, Ints]:
    starts = np.empty(len(codes), np.int64)
    ends = np.empty(len(codes), np.int64)
    gaps = np.empty(len(codes), np.int8)
    n_pieces = 0
    place = _end_of_space(codes, symbols, 0)[0]
    while place < len(codes):
        end = _end_of_piece(codes, symbols, place)
        starts[n_pieces] = place
        ends[n_pieces] = end
        place, newlines = _end_of_space(codes, symbols, end)
        if newlines >= newlines_in_break or place == len(codes):
            gaps[n_pieces] = BREAK
        else:
            gaps[n_pieces] = SPACED if place > end else NO_GAP
        n_pieces += 1
    return starts[:n_pieces].copy(), ends[:n_pieces].copy(), gaps[:n_pieces].copy()


@inner_kernel
def _end_of_space(codes: Ints, symbols: Ints, place: int) -> tuple[int, int]:
    """Also returns the number of lines that end on the way."""
    newlines = 0
    while place < len(codes) and symbols[place] <= NEWLINE:
        completes_return = codes[place] == _LINE_FEED and place > 0 and codes[place - 1] == _RETURN
        if symbols[place] != SPACE and not completes_return:
            newlines += 2 if codes[place] == _PARAGRAPH_SEPARATOR else 1
        place += 1
    return place, newlines


@inner_kernel
def _end_of_piece(codes: Ints, symbols: Ints, start: int) -> int:
    limit = min(len(codes), start + LONGEST_PIECE)
    kind = MARK
    for place in range(start, limit):
        symbol = LOWER if symbols[place] == UPPER else symbols[place]
        if symbol <= NEWLINE:
            return place
        if kind == MARK:
            kind = symbol
        elif symbol == kind and kind in (LOWER, DIGIT):
            if _starts_negation(codes, symbols, place):
                return place
        elif symbol != MARK and not (codes[place - 1] == _JOINER and min(kind, symbol) > UNSPACED):
            return place
    return limit


@inner_kernel
def _starts_negation(codes: Ints, symbols: Ints, place: int) -> bool:
    """English `n't`, which treebanks cut off in the middle of a run of letters."""
    if place + 2 >= len(codes) or symbols[place + 1] != APOSTROPHE:
        return False
    ends_word = place + 3 == len(codes) or symbols[place + 3] not in (UPPER, LOWER)
    return ends_word and codes[place] | _LOWER_CASE == _N and codes[place + 2] | _LOWER_CASE == _T
