"""Features of words and sentences, as a hash per token."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.hashing import EMPTY, hash_strings, mix
from efbench.features.shape import has_digit, is_capitalised
from efbench.features.spelling import LONG_AND_CAPITALISED, SHORT, spelling_features
from efbench.runtime.compiled import kernel


def _nltk_form(word: str) -> str:
    if "-" in word and word[0] != "-":
        return "!HYPHEN"
    if word[:1].isdigit():
        return "!YEAR" if len(word) == 4 and word.isdigit() else "!DIGITS"
    return word.lower()


# Besides `SPELLING_FEATURES`: what only the papers' taggers want.
_OTHER_FEATURES: dict[str, Callable[[str], str]] = {
    "length": lambda word: str(min(len(word), 12)),
    "capital": lambda word: str(is_capitalised(word)),
    "digit": lambda word: str(has_digit(word)),
    "hyphen": lambda word: str("-" in word),
    # As NLTK's perceptron has them.
    "initial": lambda word: word[:1],
    "cased_suffix3": lambda word: word[-3:],
    "form": _nltk_form,
    "form_suffix3": lambda word: _nltk_form(word)[-3:],
}

# The members of an ensemble ask for the same features of the same text.
_known: WeakKeyDictionary[Labels, dict[str, Ints]] = WeakKeyDictionary()
_known_of_sentences: WeakKeyDictionary[Text, dict[str, Ints]] = WeakKeyDictionary()


def spelling(words: Labels) -> dict[str, Ints]:
    """At least the `SPELLING_FEATURES`, with a value per distinct word."""
    known = _known.get(words)
    if known is None:
        known = _known[words] = spelling_features(words.names)
    return known


def word_feature(words: Labels, name: str) -> Ints:
    """A value per distinct word."""
    known = spelling(words)
    if name not in known:
        known[name] = hash_strings(map(_OTHER_FEATURES[name], words.names))
    return known[name]


def _ending(text: Text) -> Ints:
    """A sentence's last character if it is punctuation."""
    last_words = text.words.ids[text.offsets[1:] - 1]
    return word_feature(text.words, "closing_mark")[last_words]


def _style(text: Text) -> Ints:
    return _hash_styles(text.offsets, text.words.ids, word_feature(text.words, "heading_case"), _ending(text))


@kernel
def _hash_styles(offsets: Ints, words: Ints, cases: Ints, endings: Ints) -> Ints:
    """What makes headlines and titles stand out: the share of capitals in quarters, the ending and the rough length."""
    styles = np.empty(len(endings), np.int64)
    for sentence in range(len(styles)):
        start = offsets[sentence]
        end = offsets[sentence + 1]
        n_long = n_capitalised = 0
        for token in range(start, end):
            n_long += cases[words[token]] != SHORT
            n_capitalised += cases[words[token]] == LONG_AND_CAPITALISED
        quarters = 4 * n_capitalised // max(n_long, 1)
        magnitude = int(np.log2(min(end - start, 16)))
        styles[sentence] = mix(mix(mix(EMPTY, quarters), endings[sentence]), magnitude)
    return styles


SENTENCE_FEATURES: dict[str, Callable[[Text], Ints]] = {"ending": _ending, "style": _style}


def token_feature(text: Text, name: str) -> Ints:
    """A feature of words or of sentences, as a hash per token."""
    if name not in SENTENCE_FEATURES:
        return word_feature(text.words, name).take(text.words.ids)
    known = _known_of_sentences.setdefault(text, {})
    if name not in known:
        known[name] = SENTENCE_FEATURES[name](text)
    return known[name].repeat(text.lengths)
