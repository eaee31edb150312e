"""What Unicode says about a character: its plain form, its base letters and its accents. No language is named."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

# Accents may be left out without making another word of a word. The vowel signs of Indic scripts and Thai may not.
ACCENTS = (
    "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f"  # For any alphabet.
    "\u0483-\u0487"  # Cyrillic.
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew.
    "\u064b-\u065f\u0670\u0730-\u074a"  # Arabic and Syriac.
)
# What sets a letter apart from its base, as bits. The lower ones are for combining accents.
STROKE = 1 << 60  # As in đ, ø and ɓ, which Unicode does not decompose.
DOTLESS = 1 << 61
COMBINING = STROKE - 1

DOTLESS_I = "\u0131"
DOTTED_CAPITAL_I = "\u0130"
LONG_S = "ſ"

_LOWERED_CAPITAL_I = DOTTED_CAPITAL_I.lower()  # An i and a combining dot.
_ACCENT = re.compile(f"[{ACCENTS}]")
_LETTER_WITH_ACCENTS = re.compile(f".[{ACCENTS}]*", re.DOTALL)
_LOOK_ALIKES = {"\u2019": "'", "\u2018": "'", "\u02bc": "'", "\u00b4": "'", "\u2010": "-", "\u2011": "-"}
_SILENT = re.compile("[\u034f\u0640\ufe00-\ufe0f]")  # A joiner, the Arabic stretching stroke, and variation selectors.
_OTHER_MEANING = ("<super>", "<sub>", "<fraction>", "<circle>", "<square>")


class _Translation(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> str:
        self[code] = self._translate(chr(code))
        return self[code]


def plain(text: str) -> str:
    """The text without its typography: composed, and with no ſ, ligature, wide or invisible character or curly `'`."""
    if text.isascii() and text.isprintable():
        return text
    return composed(text.translate(_PLAIN))


def composed(text: str) -> str:
    """The text in Unicode's composed form, without the second dot that lowering İ leaves on an i."""
    return unicodedata.normalize("NFC", text).replace(_LOWERED_CAPITAL_I, "i")


def skeleton(text: str) -> str:
    """What all spellings of a word share: its plain form in lower case and without accents."""
    return text.lower() if text.isascii() and text.isprintable() else text.translate(_BASES)


def lower(text: str) -> str:
    """The text in lower case, with a plain i for İ."""
    return text.lower().replace(_LOWERED_CAPITAL_I, "i")


def letters_of(word: str) -> list[str]:
    """The word's characters, each with the combining accents that follow it."""
    return _LETTER_WITH_ACCENTS.findall(word)


@cache
def plain_character(character: str) -> str:
    """What stands for a character in `plain` text: nothing, if it is invisible."""
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    is_invisible = unicodedata.category(character) in ("Cf", "Cc") and not character.isspace()
    if is_invisible or _SILENT.match(character):
        return ""
    if unicodedata.decomposition(character).startswith(_OTHER_MEANING):
        return character
    compatible = unicodedata.normalize("NFKC", character)
    is_lone_accent = compatible.startswith(" ") and not character.isspace()
    return character if is_lone_accent else compatible.translate(str.maketrans(_LOOK_ALIKES))


@cache
def taken_apart(character: str) -> tuple[str, int]:
    """A character's base letters in lower case, and its accents as bits. A combining accent has no base."""
    if character == DOTTED_CAPITAL_I:
        return "i", 0
    bases = []
    accents = 0
    for part in plain_character(character):
        decomposed = unicodedata.normalize("NFD", part)
        if marks := _ACCENT.findall(decomposed):
            part = _ACCENT.sub("", decomposed)
            accents |= sum({1 << (ord(mark) - 0x300) % 60 for mark in marks})
        if part == DOTLESS_I:
            accents |= DOTLESS
        elif len(part) == 1 and (bare := _without_stroke(part)):
            part = bare
            accents |= STROKE
        bases.append(part.upper().casefold())
    return "".join(bases), accents


def accents_of(letter: str) -> int:
    """The accents of a letter and of the combining ones after it, as bits."""
    accents = 0
    for character in letter:
        accents |= taken_apart(character)[1]
    return accents


def _without_stroke(character: str) -> str | None:
    name, has_more, _ = unicodedata.name(character, "").partition(" WITH ")
    if not has_more or not name.startswith("LATIN"):
        return None
    try:
        return unicodedata.lookup(name)
    except KeyError:
        return None


_PLAIN = _Translation(plain_character)
_BASES = _Translation(lambda character: taken_apart(character)[0])
