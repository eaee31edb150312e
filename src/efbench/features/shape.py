"""What a word looks like."""

import unicodedata


def is_capitalised(word: str) -> bool:
    return word[:1].isupper()


def has_digit(word: str) -> bool:
    return any(map(str.isdecimal, word))


def is_punctuation(word: str) -> bool:
    return all(unicodedata.category(character)[0] == "P" for character in word)
