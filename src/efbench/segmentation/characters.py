"""What a segmenter sees of a character: a symbol. Punctuation is its own code point, and all else is a class."""

import sys
import unicodedata

import numpy as np
import regex

from efbench.arrays import Bools, Ints
from efbench.runtime.compiled import kernel

# `UNSPACED` is a letter of a script without spaces between words. Other letters without case are `LOWER`.
SPACE, NEWLINE, MARK, UPPER, LOWER, DIGIT, UNSPACED = range(7)
APOSTROPHE, FULL_STOP, HYPHEN = ord("'"), ord("."), ord("-")

_PLAIN = {"\u2019": "'", "\u2018": "'", "\u02bc": "'", "\u2010": "-", "\u2011": "-", "\u037e": ";"}
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cc}--\n]", regex.V1)
_CLASSES = {
    MARK: regex.compile(r"[\p{M}\p{Cf}\p{Cc}\p{Emoji_Modifier}]"),
    DIGIT: regex.compile(r"\p{Nd}"),
    UNSPACED: regex.compile(r"[\p{L}&&[\p{Line_Break=SA}\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Yi}]]", regex.V1),
    UPPER: regex.compile(r"[\p{Lu}\p{Lt}]"),
    LOWER: regex.compile(r"[\p{L}\p{Co}\p{Word_Break=ALetter}\p{Regional_Indicator}]"),
}
# Each symbol plus 1, filled in as characters turn up. Untouched pages take no memory.
_SYMBOLS = np.zeros(sys.maxunicode + 1, np.int32)


def symbols_of(codes: Ints) -> Ints:
    """Each code point's symbol."""
    symbols = np.empty(len(codes), np.int32)
    if not _look_up(codes, _SYMBOLS, symbols):
        new = np.unique(codes[symbols < 0])
        _SYMBOLS[new] = [_symbol(chr(code)) + 1 for code in new.tolist()]
        _look_up(codes, _SYMBOLS, symbols)
    return symbols


@kernel
def _look_up(codes: Ints, table: Ints, symbols: Ints) -> bool:
    """Whether the table had them all."""
    lowest = 0
    for place in range(len(codes)):
        symbols[place] = table[np.uint32(codes[place])] - 1
        lowest = min(lowest, symbols[place])
    return lowest == 0


def _symbol(character: str) -> int:
    if character.isspace():
        return NEWLINE if character.splitlines() == [""] else SPACE
    character = _PLAIN.get(character) or unicodedata.normalize("NFD", character)[0]
    return next((symbol for symbol, members in _CLASSES.items() if members.match(character)), ord(character))


def is_letter(symbols: Ints) -> Bools:
    """Of a script with spaces."""
    return (symbols == UPPER) | (symbols == LOWER)


def is_punctuation(symbols: Ints) -> Bools:
    """Signs such as `$` and emoji count too."""
    return symbols > UNSPACED


def fold(text: str) -> str:
    """The form on which decisions are made: composed, with one apostrophe, one hyphen and nothing invisible."""
    if text.isascii() and text.isprintable():
        return text
    for variant, plain in _PLAIN.items():
        text = text.replace(variant, plain)
    if not text.replace("\n", "").isprintable():
        text = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", text)
