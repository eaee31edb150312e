"""Changes of spelling that real texts show: headlines, chat, typing without accents, old print and copied web pages.

Each changes words alone, so that the gold tags still fit. None uses the normaliser's code, which they put to the test.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from efbench.corpus.text import Text

_ACCENT = re.compile("[\u0300-\u036f]")
_GREEK_ACCENT = re.compile("(?<=[\u0370-\u03ff])(\u0308?)[\u0300\u0301\u0313\u0314\u0342]+")
_STROKES = str.maketrans("đĐłŁøØ", "dDlLoO")
_LIGATURES = {"ffi": "\ufb03", "ffl": "\ufb04", "ff": "\ufb00", "fi": "\ufb01", "fl": "\ufb02"}
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}
_SOFT_HYPHEN = "\u00ad"
_DOTLESS_I = "\u0131"
_DOTTED_CAPITAL_I = "\u0130"


def _capitals(word: str) -> str:
    """Greek capitals drop their accents."""
    return _composed(_GREEK_ACCENT.sub(r"\1", _decomposed(word)).upper())


def _capitalised(word: str) -> str:
    return word[:1].title() + word[1:]


def _without_accents(word: str) -> str:
    return _composed(_ACCENT.sub("", _decomposed(word))).translate(_STROKES) or word


def _long_s(word: str) -> str:
    """Old print has it everywhere but at the end of a word."""
    return re.sub(r"s(?=[^\W\d_])", "ſ", word)


def _ligatures(word: str) -> str:
    return re.sub("|".join(_LIGATURES), lambda letters: _LIGATURES[letters[0]], word)


def _full_width(word: str) -> str:
    """Text from East Asian keyboards has it in numbers, punctuation and abbreviations."""
    return word if any(map(str.islower, word)) else word.translate(_FULL_WIDTH)


def _soft_hyphen(word: str) -> str:
    """In long words, where typesetting would allow a break."""
    return word[:3] + _SOFT_HYPHEN + word[3:] if len(word) > 6 and word.isalpha() else word


def _composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def _decomposed(word: str) -> str:
    return unicodedata.normalize("NFD", word)


CHANGES: dict[str, Callable[[str], str]] = {
    "capitals": _capitals,
    "capitalised": _capitalised,
    "lower_case": str.lower,
    "no_accents": _without_accents,
    "long_s": _long_s,
    "ligatures": _ligatures,
    "full_width": _full_width,
    "soft_hyphens": _soft_hyphen,
    "decomposed": _decomposed,
}
# In a text with a dotless i, as in Turkish, these letters must be changed first.
_WITH_TWO_LETTERS_I: dict[str, Callable[[str], str]] = {
    "capitals": lambda word: word.replace("i", _DOTTED_CAPITAL_I),
    "capitalised": lambda word: re.sub("^i", _DOTTED_CAPITAL_I, word),
    "lower_case": lambda word: word.replace("I", _DOTLESS_I).replace(_DOTTED_CAPITAL_I, "i"),
    "no_accents": lambda word: word.replace(_DOTLESS_I, "i"),
}


def respelt(text: Text, change: str) -> Text:
    """The text with one of the `CHANGES` in every word. If that alters no word, it is the same object."""
    words = text.words
    n_dotless, n_dotted = (int(words.satisfy(re.compile(letter).search).sum()) for letter in (_DOTLESS_I, "i"))
    if change in _WITH_TWO_LETTERS_I and 10 * n_dotless > n_dotted:  # A quoted Turkish name does not count.
        words = words.mapped(_WITH_TWO_LETTERS_I[change])
    words = words.mapped(CHANGES[change])
    return text if words is text.words else replace(text, words=words)
