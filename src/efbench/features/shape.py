"""What a word looks like."""

import unicodedata
from itertools import groupby


def is_capitalised(word: str) -> bool:
    return word[:1].isupper()


def has_digit(word: str) -> bool:
    return any(map(str.isdecimal, word))


def is_punctuation(word: str) -> bool:
    return all(unicodedata.category(character)[0] == "P" for character in word)


def _character_class(character: str) -> str:
    return "d" if character.isdigit() else "X" if character.isupper() else "x" if character.isalpha() else character


def shape(word: str) -> str:
    """`McCoy-2` has the shape `XxXx-d`."""
    if word.isalpha() and word[1:].islower():
        return "Xx" if word[0].isupper() else "x"
    return "".join(kind for kind, _ in groupby(map(_character_class, word)))
