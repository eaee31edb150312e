"""Emoji, hashtags and invisible characters, which few corpora show and every segmenter should cut alike."""

import re
from dataclasses import replace

import numpy as np
import regex

from efbench.arrays import Bools, Ints, rank_in_group
from efbench.segmentation.characters import MARK, symbols_of
from efbench.segmentation.pieces import pieces_of
from efbench.segmentation.units import Units

_FIRST_SYMBOL = 0x2190  # Below it, only ©, ® and ™ are pictographs.
_FIRST_INDICATOR, _LAST_INDICATOR = 0x1F1E6, 0x1F1FF
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]")
_HANDLE = regex.compile(r"(?<![\w&/#@.])[#@](?=\w*\p{L})\w+")
_INVISIBLE = regex.compile(r"\p{Cf}+")


def visible_pieces(text: str, by_line: bool) -> Units:
    """The text's pieces. Each flag is one, and invisible characters between spaces are none."""
    pieces = pieces_of(text, by_line, _symbols_with_flags)
    # Only a piece without a visible character has no first symbol once it is folded.
    suspects = np.flatnonzero(pieces.first <= MARK)
    invisible = [n for n in suspects.tolist() if _INVISIBLE.fullmatch(text, pieces.starts[n], pieces.ends[n])]
    if not invisible:
        return pieces
    kept = np.delete(np.arange(len(pieces)), invisible)
    gaps = np.maximum.reduceat(pieces.gaps, kept) if len(kept) else pieces.gaps[kept]
    return replace(pieces, starts=pieces.starts[kept], ends=pieces.ends[kept], gaps=gaps)


def _symbols_with_flags(codes: Ints) -> Ints:
    """A flag is spelt as two letters. Here the first becomes a sign, and the second a mark on it."""
    symbols = symbols_of(codes)
    if codes.max(initial=0) >= _FIRST_INDICATOR:
        letters = np.flatnonzero((codes >= _FIRST_INDICATOR) & (codes <= _LAST_INDICATOR))
        is_second = rank_in_group(letters - np.arange(len(letters))) % 2 == 1
        symbols[letters] = np.where(is_second, MARK, codes[letters])
    return symbols


def set_emoji_apart(pieces: Units, cuts: Bools) -> None:
    """Each emoji is a token of its own."""
    signs = np.flatnonzero(pieces.codes[pieces.starts] >= _FIRST_SYMBOL)
    if len(signs):
        codes = pieces.codes[pieces.starts[signs]]
        pictographs = [code for code in np.unique(codes).tolist() if _EMOJI.match(chr(code))]
        emoji = signs[np.isin(codes, pictographs)]
        cuts[emoji] = cuts[emoji - 1] = True


def handles_in(text: str) -> list[tuple[int, int]]:
    """Where hashtags and names such as `@efbench` stand."""
    signs = sorted(sign.start() for character in "#@" for sign in re.finditer(character, text))  # Quicker than a set.
    found = (_HANDLE.match(text, sign) for sign in signs)
    return [handle.span() for handle in found if handle]
