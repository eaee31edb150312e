"""Tokens of a kind that the corpus never showed, and web addresses. Rules give them their values, not the taggers."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import FEATS, LEMMA, layer_of
from efbench.corpus.sentence_ends import FULL_STOPS
from efbench.corpus.text import Text
from efbench.normalising.letters import plain
from efbench.normalising.replacing import replaced
from efbench.predictions.prediction import Prediction

# Each kind of token without letters: its universal tag, and the kinds whose examples may stand for it.
KINDS = {
    "full stop": ("PUNCT", ("full stop", "punctuation")),
    "opening mark": ("PUNCT", ("opening mark", "punctuation", "full stop")),
    "closing mark": ("PUNCT", ("closing mark", "punctuation", "full stop")),
    "dash": ("PUNCT", ("dash", "punctuation", "full stop")),
    "punctuation": ("PUNCT", ("punctuation", "full stop")),
    "emoji": ("SYM", ("emoji",)),
    "currency sign": ("SYM", ("currency sign",)),
    "symbol": ("SYM", ()),  # Each symbol has a use of its own.
    "number": ("NUM", ("number",)),
    "invisible character": (None, ()),
}
# Of Universal Dependencies, with the `CONJ` of its first version.
UNIVERSAL_TAGS = frozenset(
    ("ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT")
) | {"SCONJ", "SYM", "VERB", "X", "_"}
MOSTLY = 0.99  # A layer is universal despite a few slips.

_KIND_OF_CATEGORY = {"Ps": "opening mark", "Pi": "opening mark", "Pe": "closing mark", "Pf": "closing mark"}
_KIND_OF_CATEGORY |= {"Pd": "dash", "Sc": "currency sign"}
_SIGNS = frozenset("%‰‱§¶#&@")  # Punctuation to Unicode, but they stand for words.
_LETTER = re.compile("[a-zA-Z]")  # Rules out most words quickly.
_EMOJI = re.compile("[\u2600-\u27bf\u2b00-\u2bff\u20e3\U0001f000-\U0001faff]|^[:;=]-?[()]$")
_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*://|www\.|mailto:)\S+|[^\s@]*@\w\S*|#\w+|[\w-]+(?:\.[a-z][\w-]+)+/\S*", re.I
)


class Ruling(NamedTuple):
    """What the rules say about a text. The taggers get `text`, which lacks the tokens that are not `kept`.

    In each layer, the tokens at `places` have the `values`. `kinds` says what each of all tokens was taken for.
    """

    text: Text
    kept: Bools
    places: dict[str, Ints]
    values: dict[str, Labels]
    kinds: Labels

    def complete(self, layer: str, prediction: Prediction, given: Labels | None) -> Prediction:
        """The taggers' output for `text`, spread over all tokens. A rule is certain, but yields to a given value."""
        places = self.places[layer]
        values = self.values[layer] if given is None else given.take(places).otherwise(self.values[layer])
        spread = Labels(self._spread(prediction.tags.ids, places, NO_ANSWER), prediction.tags.names)
        tags = replaced(spread, places, values)
        if prediction.best_tags is None or prediction.best_scores is None:
            return Prediction(tags)
        best_tags = self._spread(prediction.best_tags, places, NO_ANSWER)
        best_scores = self._spread(prediction.best_scores, places, 0)
        best_tags[places, 0] = tags.ids[places]
        best_scores[places, 0] = values.present()
        return Prediction(tags, best_tags, best_scores)

    def _spread(self, rows: Ints, blanks: Ints, blank: int) -> Ints:
        left_out = (~self.kept).nonzero()[0]
        spread = np.insert(rows, left_out - np.arange(len(left_out)), blank, axis=0)
        spread[blanks] = blank
        return spread


@dataclass(frozen=True, eq=False)
class UnseenTokens:
    """Rules for tokens without letters that have a character which the corpus's own such tokens never had.

    Such a token gets the `values` of the corpus's commonest token of its kind, which also stands in for it as its
    neighbours' context. If the corpus has none, it gets its universal tag where the tagset is universal and else no
    tag, and its neighbours are tagged as if it were not there. Like an address, it is its own lemma.
    """

    characters: str
    stand_ins: dict[str, str]
    values: dict[str, dict[str, str | None]]
    layers: tuple[str, ...]

    @classmethod
    def learn(cls, words: Labels, layers: Mapping[str, Labels]) -> UnseenTokens:
        """From a corpus's words and their values in each layer."""
        words = words.normalised()
        kinds = words.mapped(_kind_of)
        tag_layers = {name: labels for name, labels in layers.items() if name != LEMMA}
        universal = [name for name, labels in tag_layers.items() if _is_universal(labels)]
        stand_ins = {}
        values = {}
        for kind, (tag, like) in KINDS.items():
            is_suitable = np.ones(len(words), bool)
            for name in universal:
                is_suitable &= tag_layers[name].satisfy({tag}.__contains__)
            examples = (kinds.satisfy({other}.__contains__) & is_suitable for other in like)
            stand_in = next(filter(None, (_commonest(words, own) for own in examples)), None)
            if stand_in:
                stand_ins[kind] = stand_in
                is_example = words.satisfy(stand_in.__eq__) & is_suitable
                values[kind] = {name: _commonest(labels, is_example) for name, labels in tag_layers.items()}
            else:
                values[kind] = {
                    name: _by_default(tag, name, own, name in universal) for name, own in tag_layers.items()
                }
        characters = {character for word in words.names if _kind_of(word) for character in word}
        return cls("".join(sorted(characters)), stand_ins, values, tuple(layers))

    def rule(self, written: Text, respelt: Text, known: Container[str]) -> Ruling | None:
        """For a text as it is written and as the normaliser respelt it. None if no rule applies."""
        names = respelt.words.names
        unusual = list(filterfalse(str.isalpha, names))
        new = (word for word in filterfalse(_LETTER.search, unusual) if not self._characters.issuperset(word))
        kind_of = {word: kind for word in new if word not in known and (kind := _kind_of(word))}
        if LEMMA in self.layers:
            kind_of |= {word: "address" for word in filter(_ADDRESS.fullmatch, unusual) if word not in known}
        if not kind_of:
            return None
        own_kinds = Labels.of(map(kind_of.get, names))
        kinds = Labels(own_kinds.ids.take(respelt.words.ids), own_kinds.names)
        ruled = np.flatnonzero(kinds.present())
        tagged = np.flatnonzero(kinds.satisfy(KINDS.__contains__))
        unseen = kinds.take(tagged)

        places = {layer: ruled if layer == LEMMA else tagged for layer in self.layers}
        values = {
            layer: written.words.take(ruled).mapped(_lemma_of) if layer == LEMMA else self._values(unseen, layer)
            for layer in self.layers
        }
        stand_ins = unseen.mapped(self.stand_ins.get)
        has_stand_in = stand_ins.present()
        if has_stand_in.any():
            words = replaced(respelt.words, tagged[has_stand_in], stand_ins.take(np.flatnonzero(has_stand_in)))
            respelt = Text(words, respelt.offsets)
        kept = np.ones(len(kinds), bool)
        kept[tagged[~has_stand_in]] = False
        return Ruling(respelt if kept.all() else respelt.only(kept), kept, places, values, kinds)

    @cached_property
    def _characters(self) -> frozenset[str]:
        return frozenset(self.characters)

    def _values(self, kinds: Labels, layer: str) -> Labels:
        return kinds.mapped(lambda kind: self.values[kind][layer])


def _kind_of(word: str) -> str | None:
    """None for a word with letters, or with characters that Unicode gives no meaning."""
    if any(map(str.isalpha, word)):
        return None
    if _EMOJI.search(word):
        return "emoji"
    visible = plain(word).strip()
    if not visible:
        return "invisible character"
    categories = [unicodedata.category(character) for character in visible]
    if any(category[0] == "N" for category in categories):
        return "number"
    if any(category[0] not in "PSM" for category in categories) or categories[0][0] == "M":
        return None
    if visible[0] in FULL_STOPS or visible[0] == "‽":
        return "full stop"
    is_symbol = categories[0][0] == "S" or visible[0] in _SIGNS
    return _KIND_OF_CATEGORY.get(categories[0], "symbol" if is_symbol else "punctuation")


def _lemma_of(token: str) -> str:
    """An address loses its typography, but an emoji needs its invisible joiners."""
    return token if _kind_of(token) else plain(token)


def _is_universal(tags: Labels) -> bool:
    is_tagged = tags.satisfy("_".__ne__)
    return bool((tags.satisfy(UNIVERSAL_TAGS.__contains__) & is_tagged).sum() > MOSTLY * is_tagged.sum())


def _commonest(labels: Labels, among: Bools) -> str | None:
    counts = Counter(labels.take(np.flatnonzero(among)).counts())
    return counts.most_common(1)[0][0] if counts else None


def _by_default(tag: str | None, layer: str, labels: Labels, is_universal: bool) -> str | None:
    """A tagset that is not universal may still have the tag, as the Penn Treebank's has SYM."""
    if layer_of(layer) == FEATS:
        return "_" if "_" in labels.names else None
    return tag if is_universal or tag in labels.names else None
