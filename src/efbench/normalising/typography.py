"""Characters as the corpus writes them: its quotes, its dashes, its long s or lack of one, and the accents it has."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.normalising.letter_model import LetterModel
from efbench.normalising.letters import ACCENTS, LONG_S, composed, letters_of, plain, plain_character
from efbench.normalising.punctuation import ALIKE, DOUBLE_QUOTES, facing_quotes, first_known
from efbench.normalising.replacing import replaced

HABIT = 0.005  # A corpus uses a special character on purpose if this share of its distinct words has it.

_ACCENT = re.compile(f"[{ACCENTS}]")


@dataclass(frozen=True, eq=False)
class Typography:
    """Respells a word whatever its sentence, by the characters that the corpus has.

    `usual` are the plain characters of the corpus, and `habits` the special ones that it uses on purpose, such as ſ.
    `preferred` has the corpus's commonest spelling for a plain one, where they differ.
    """

    usual: str
    habits: str
    preferred: dict[str, str]

    @classmethod
    def learn(cls, words: Labels) -> Typography:
        """From the words of a corpus."""
        characters = Counter("".join(words.names))
        usual = {character for character in characters if plain_character(character) == character}
        habits = {character for character, count in characters.items() if count > max(HABIT * len(words.names), 1)}
        commonest: dict[str, str] = {}
        for word, _ in Counter(words.counts()).most_common():
            commonest.setdefault(plain(word), word)
        known = set(words.names)
        for group in ALIKE:
            if stand_in := first_known(group, known):
                commonest |= {word: stand_in for word in group if word not in known}
        preferred = {
            key: word
            for key, word in commonest.items()
            if key and key != word and (key not in known or _has_letters(key))
        }
        return cls("".join(sorted(usual)), "".join(sorted(habits - usual)), preferred)

    def apply(self, text: Text, known: Container[str], letters: LetterModel | None, listed: Container[str]) -> Text:
        """The text in the corpus's typography. `known` are the corpus's words. Others stay if they are `listed`."""
        words = text.words.normalised()
        special = self._special_words.intersection(words.names)
        unusual = [*special, *self._with_unusual_characters(words.names)]
        respelt = {word: self._respell(word, known) for word in unusual}
        if letters and LONG_S in self.habits:
            respelt |= _with_long_s({word: respelt.get(word, word) for word in words.names}, known, letters)
        respelt = {word: own for word, own in respelt.items() if own != word and (word in known or word not in listed)}
        if respelt:
            places = words.satisfy(respelt.__contains__).nonzero()[0]
            words = replaced(words, places, words.take(places).mapped(respelt.get))
        if any(quote not in known for quote in DOUBLE_QUOTES if quote in special or quote in respelt.values()):
            words = _with_known_quotes(words, text.offsets, known)
        return Text(words, text.offsets)

    def _with_unusual_characters(self, words: Sequence[str]) -> Iterable[str]:
        unusual = set(self._unusual_character.findall("".join(words)))
        return filterfalse(unusual.isdisjoint, words) if unusual else ()

    @cached_property
    def _special_words(self) -> set[str]:
        return {*self.preferred, *DOUBLE_QUOTES}

    @cached_property
    def _unusual_character(self) -> re.Pattern[str]:
        return re.compile(f"[^{re.escape(self.usual + ' ')}]")

    @cached_property
    def _accents(self) -> set[str]:
        return set(_ACCENT.findall(unicodedata.normalize("NFD", self.usual)))

    def _respell(self, word: str, known: Container[str]) -> str:
        key = plain(word)
        if word in known and word != key:
            return word
        if key in self.preferred or key in known:
            return self.preferred.get(key, key)
        word = composed("".join(map(self._respell_character, word))) or word
        bare = composed(_ACCENT.sub(self._if_usual, unicodedata.normalize("NFD", word)))
        # A name keeps its foreign accents, since they belong in its lemma.
        return bare if bare and (bare in known or bare.lower() in known or not word[0].isupper()) else word

    def _respell_character(self, character: str) -> str:
        if character in self.usual or character in self.habits:
            return character
        if character.isdecimal() and str(int(character)) in self.usual:
            return str(int(character))
        return plain_character(character)

    def _if_usual(self, accent: re.Match[str]) -> str:
        return accent[0] if accent[0] in self._accents else ""


def _has_letters(word: str) -> bool:
    return any(map(str.isalpha, word))


def _with_long_s(spellings: dict[str, str], known: Container[str], letters: LetterModel) -> dict[str, str]:
    """For the unknown words that have only the round s."""
    round_s = {word: own for word, own in spellings.items() if "s" in own and LONG_S not in own and own not in known}
    respelt = {}
    for (word, own), lower in zip(round_s.items(), letters.respell(list(round_s.values()), False), strict=True):
        pairs = zip(letters_of(own), letters_of(lower), strict=False)
        respelt[word] = "".join(new if old == "s" else old for old, new in pairs)
    return respelt


def _with_known_quotes(words: Labels, offsets: Ints, known: Container[str]) -> Labels:
    """A double quote that the corpus lacks opens or closes by turns, but closes at the end of a sentence."""
    facing = facing_quotes(known)
    if not facing:
        return words
    numbers = {quote: words.names.index(quote) for quote in set(DOUBLE_QUOTES).intersection(words.names)}
    places = np.flatnonzero(np.isin(words.ids, list(numbers.values()), kind="table"))
    sentences = offsets.searchsorted(places, side="right")
    ranks = np.arange(len(places)) - sentences.searchsorted(sentences)
    closes = (ranks % 2 == 1) | (places == offsets[sentences] - 1)
    is_unknown = np.isin(words.ids[places], [number for quote, number in numbers.items() if quote not in known])
    return replaced(words, places[is_unknown], Labels(closes[is_unknown].astype(np.int32), facing))
