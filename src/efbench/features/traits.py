"""Traits of words and sentences, as a hash per token."""

import re
from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.text import Text
from efbench.features.hashing import hash_rows, hash_strings
from efbench.features.shape import has_digit, is_capitalised, shape

_DIGIT = re.compile(r"\d")


def _nltk_form(word: str) -> str:
    if "-" in word and word[0] != "-":
        return "!HYPHEN"
    if word[:1].isdigit():
        return "!YEAR" if len(word) == 4 and word.isdigit() else "!DIGITS"
    return word.lower()


def _suffix(length: int) -> Callable[[str], str]:
    return lambda word: word[-length:].lower()


def _prefix(length: int) -> Callable[[str], str]:
    return lambda word: word[:length].lower()


WORD_TRAITS: dict[str, Callable[[str], str]] = {
    "word": str,
    "lower": lambda word: word.lower() if word.isalpha() else _DIGIT.sub("0", word.lower()),
    "shape": shape,
    "length": lambda word: str(min(len(word), 12)),
    "capital": lambda word: str(is_capitalised(word)),
    "digit": lambda word: str(has_digit(word)),
    "hyphen": lambda word: str("-" in word),
    "last_part": lambda word: word.replace(" ", "-").rpartition("-")[2].lower(),
    **{f"suffix{length}": _suffix(length) for length in range(1, 6)},
    **{f"prefix{length}": _prefix(length) for length in range(1, 5)},
    # As NLTK's perceptron has them.
    "initial": lambda word: word[:1],
    "cased_suffix3": lambda word: word[-3:],
    "form": _nltk_form,
    "form_suffix3": lambda word: _nltk_form(word)[-3:],
}


def _capitals(text: Text) -> Ints:
    """How many of a sentence's longer words are capitalised, in quarters: headlines and titles stand out."""
    counted = np.array([(len(word) > 3, len(word) > 3 and is_capitalised(word)) for word in text.words.names], np.int64)
    sums = np.add.reduceat(counted[text.words.ids], text.offsets[:-1])
    return 4 * sums[:, 1] // sums[:, 0].clip(min=1)


def _ending(text: Text) -> Ints:
    """A sentence's last word if it is punctuation."""
    last_words = (text.words.names[word] for word in text.words.ids[text.offsets[1:] - 1].tolist())
    return hash_strings("" if word[-1:].isalnum() else word[-1:] for word in last_words)


SENTENCE_TRAITS: dict[str, Callable[[Text], Ints]] = {
    "ending": _ending,
    "style": lambda text: hash_rows(_capitals(text), _ending(text), np.log2(text.lengths).clip(max=4).astype(int)),
}


# The members of an ensemble ask for the same traits of the same text.
_known: WeakKeyDictionary[Text, dict[str, Ints]] = WeakKeyDictionary()


def trait(text: Text, name: str) -> Ints:
    if not text.n_tokens:
        return np.zeros(0, np.int64)
    known, of_words = _known.setdefault(text, {}), WORD_TRAITS.get(name)
    if name not in known:
        known[name] = hash_strings(map(of_words, text.words.names)) if of_words else SENTENCE_TRAITS[name](text)
    return known[name][text.words.ids] if of_words else np.repeat(known[name], text.lengths)
