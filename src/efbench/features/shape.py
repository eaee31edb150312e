"""What a word looks like."""

import unicodedata


def is_capitalised(word: str) -> bool:
    """Whether the word starts with a capital."""
    return word[:1].isupper()


def has_digit(word: str) -> bool:
    """Whether any character of the word is a digit."""
    return any(map(str.isdecimal, word))


def is_punctuation(word: str) -> bool:
    """Whether all characters of the word are punctuation."""
    return all(unicodedata.category(character)[0] == "P" for character in word)
