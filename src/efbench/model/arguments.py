"""Checking the words and values that users hand to a model, and turning them into its own types."""

from collections.abc import Iterable, Sequence, Sized
from typing import Any

import numpy as np

from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import InputError, require
from efbench.model.words import described

Sentences = Text | Iterable[Sequence[str]]
Values = Labels | Sequence[str | None]

_SENTENCES = "Expected sentences, each a list of words, as in [['We', 'left', '.']]"


def listed_sentences(sentences: Any) -> list[Sequence[str]]:
    """The sentences as a list, empty ones included."""
    if isinstance(sentences, Text):
        return list(sentences.sentences())
    require(not isinstance(sentences, str), f"{_SENTENCES}, not a string. For running text, use analyse.")
    require(isinstance(sentences, Iterable), f"{_SENTENCES}, not {described(sentences)}.")
    listed = list(sentences)
    for number, sentence in enumerate(listed):
        if isinstance(sentence, str | bytes) or not isinstance(sentence, Sized):
            raise InputError(f"{_SENTENCES}, but sentence {number} is {described(sentence)}.")
    return listed


def as_text(sentences: Any) -> Text:
    """A `Text` as it is, or one made of lists of words."""
    try:
        text = sentences if isinstance(sentences, Text) else Text.of(listed_sentences(sentences))
    except TypeError as error:
        raise InputError(f"{_SENTENCES}, but a word is not a string ({error}).") from error
    require(text.words.ids.min(initial=0) >= 0, "A word is None, and not a string.")
    if text is not sentences:
        for word in text.words.names:
            if not isinstance(word, str):
                raise InputError(f"A word is {described(word)}, and not a string.")
    return text


def as_values(values: Any, layer: str, n_words: int) -> Labels:
    """A layer's given values, one for each word. None and NaN leave a word to the model."""
    if not isinstance(values, Labels):
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        require(is_list, f"The given values of {layer} are a list with one for each word, not {described(values)}.")
        values = Labels.of(_value(value, layer) for value in values)
    require(len(values) == n_words, f"{layer} has {len(values)} given values for {n_words} words.")
    return values


def check_n_best(n_best: Any) -> None:
    """Refuse a number of best values that is no count."""
    require(isinstance(n_best, int | np.integer) and n_best >= 0, f"n_best is a whole number from 0, not {n_best!r}.")


def _value(value: Any, layer: str) -> str | None:
    if isinstance(value, str):
        return value
    is_missing = value is None or str(value) in ("nan", "<NA>")
    require(is_missing, f"A given value of {layer} is {described(value)}. Each is a string, or None for a blank.")
    return None
