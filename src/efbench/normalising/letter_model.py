"""Spelling words that the corpus lacks: which of their letters take an accent, a long s or a dotless i."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints, offsets_of
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.features.hashing import EMPTY, mix, slot_of
from efbench.features.tally import Tally
from efbench.normalising.letters import COMBINING, DOTTED_CAPITAL_I, LONG_S, accents_of, letters_of, lower, skeleton
from efbench.runtime.compiled import inner_kernel, kernel

CONTEXT = 4  # Letters.
SMOOTHING = 4.0
LEAST_CONTEXTS = 3  # A rarer context tells little, and most are rarer.
BEAM = 6
MOST_WORDS = 30_000
LONGEST_WORD = 50
LEAST_SHARE = 0.005  # Of the vocabulary. With fewer special letters than this, the corpus needs no model of them.
_EDGE = -2  # Before and after a word. A letter that the corpus lacks is -1.
_AS_CONTEXT = -3


@dataclass(frozen=True, eq=False)
class LetterModel:
    """An n-gram model of a corpus's distinct words in lower case, read from the end, with Dirichlet smoothing.

    Each context also says whether the word has had an accent yet, so it learns that a Greek word has just one.
    """

    alphabet: tuple[str, ...]
    counts: Tally

    @classmethod
    def learn(cls, vocabulary: Sequence[str]) -> LetterModel | None:
        """None for a corpus in which each letter has only one form."""
        lowered = dict.fromkeys(lower(word) for word in vocabulary[:MOST_WORDS] if len(word) <= LONGEST_WORD)
        if sum(not word.isascii() and skeleton(word) != word for word in lowered) <= LEAST_SHARE * len(lowered):
            return None
        words = [letters_of(word)[::-1] for word in lowered]
        alphabet = tuple(Counter(chain.from_iterable(words)))
        index = index_of(alphabet) | {"": _EDGE}
        symbols = look_up(chain.from_iterable([*word, ""] for word in words), index)
        contexts, events = _keys(symbols, _accented(alphabet))
        _, kinds, sizes = np.unique(contexts, return_inverse=True, return_counts=True)
        repeated = sizes[kinds] >= LEAST_CONTEXTS
        return cls(alphabet, Tally.count(np.append(contexts[repeated], events[repeated])))

    def respell(self, words: Sequence[str], with_accents: bool) -> list[str]:
        """The words in lower case, each letter in its likeliest form. Accents are added only `with_accents`."""
        spelt = [letters_of(word)[::-1] if len(word) <= LONGEST_WORD else [word] for word in words]
        letters = Labels.of(chain.from_iterable(spelt))
        forms = [self._forms_of(letter, with_accents) for letter in letters.names]
        options = np.fromiter(chain.from_iterable(forms), np.int64)
        first_options = offsets_of(np.fromiter(map(len, forms), np.int64))
        offsets = offsets_of(np.fromiter(map(len, spelt), np.int64))
        model = _Counts(self.counts.keys, self.counts.sums, self._accented)
        chosen = _search(letters.ids, offsets, options, first_options, model, _Beam.empty(), _Beam.empty())
        own = np.array(list(map(lower, letters.names)), object)[letters.ids]
        respelt = np.where(chosen < 0, own, np.array(self.alphabet, object)[chosen]).tolist()
        return ["".join(respelt[start:end][::-1]) for start, end in pairwise(offsets.tolist())]

    @cached_property
    def _accented(self) -> Bools:
        return _accented(self.alphabet)

    @cached_property
    def _by_base(self) -> dict[str, list[int]]:
        by_base: dict[str, list[int]] = {}
        for number, letter in enumerate(self.alphabet):
            by_base.setdefault(skeleton(letter), []).append(number)
        return by_base

    def _forms_of(self, letter: str, with_accents: bool) -> list[int]:
        """The letters of the corpus that may be meant. A capital stands for all whose capital it is."""
        accents = accents_of(letter)
        forms = []
        for number in self._by_base.get(skeleton(letter), ()):
            form = self.alphabet[number]
            is_same = letter in (form, form.upper()) or form == lower(letter) or (form, letter) == (LONG_S, "s")
            has_more = accents_of(form) != accents and not accents & ~accents_of(form)
            if is_same or (with_accents and has_more and not letter.startswith(DOTTED_CAPITAL_I)):
                forms.append(number)
        return forms or [-1]


def _accented(alphabet: Sequence[str]) -> Bools:
    """For each letter, and then for `_EDGE` and for one that the corpus lacks."""
    return np.array([*(accents_of(letter) & COMBINING != 0 for letter in alphabet), False, False])


@kernel
def _keys(symbols: Ints, accented: Bools) -> tuple[Ints, Ints]:
    """For each symbol and each length of its context: the key of that context, and that of the symbol in it."""
    contexts = np.empty((len(symbols), CONTEXT + 1), np.int64)
    events = np.empty_like(contexts)
    start = 0
    has_accent = False
    for place, symbol in enumerate(symbols):
        key = mix(EMPTY, has_accent)
        for length in range(CONTEXT + 1):
            contexts[place, length] = mix(key, _AS_CONTEXT)
            events[place, length] = mix(mix(key, _AS_CONTEXT), symbol)
            key = mix(key, symbols[place - 1 - length] if place - length > start else _EDGE)
        has_accent |= accented[symbol]
        if symbol == _EDGE:
            start = place + 1
            has_accent = False
    return contexts.ravel(), events.ravel()


@inner_kernel
def _probability(history: Ints, place: int, has_accent: bool, symbol: int, keys: Ints, counts: Floats) -> float:
    probability = 0.01
    key = mix(EMPTY, has_accent)
    for length in range(CONTEXT + 1):
        context = mix(key, _AS_CONTEXT)
        total = counts[slot_of(keys, context), 0]
        if not total:
            break
        probability = (counts[slot_of(keys, mix(context, symbol)), 0] + SMOOTHING * probability) / (total + SMOOTHING)
        key = mix(key, history[place - 1 - length] if place > length else _EDGE)
    return probability


class _Beam(NamedTuple):
    """Some spellings of a word's last letters: their symbols from the end on, their scores, and whether accented."""

    histories: Ints
    scores: Floats
    has_accent: Bools

    @classmethod
    def empty(cls) -> _Beam:
        return cls(np.zeros((BEAM, LONGEST_WORD + 1), np.int64), np.zeros(BEAM), np.zeros(BEAM, bool))


class _Counts(NamedTuple):
    keys: Ints
    counts: Floats
    accented: Bools


@kernel
def _search(
    letters: Ints, offsets: Ints, options: Ints, first_options: Ints, model: _Counts, old: _Beam, new: _Beam
) -> Ints:
    """A beam search for each word's likeliest symbols. Letter l may be any of `options` from `first_options[l]` on."""
    chosen = np.empty(len(letters), np.int64)
    for word in range(len(offsets) - 1):
        start = offsets[word]
        length = offsets[word + 1] - start
        _clear(old)
        old.scores[0] = 1
        for place in range(length + 1):
            _clear(new)
            if place < length:
                letter = letters[start + place]
                for option in range(first_options[letter], first_options[letter + 1]):
                    _extend(model, old, new, place, options[option])
            else:
                _extend(model, old, new, place, np.int64(_EDGE))  # type: ignore[arg-type]  # One type, one compilation.
            old, new = new, old
        best = _extreme(old.scores, 1)
        for place in range(length):
            chosen[start + place] = old.histories[best, place]
    return chosen


@inner_kernel
def _clear(beam: _Beam) -> None:
    for row in range(BEAM):
        beam.scores[row] = 0
        beam.has_accent[row] = False


@inner_kernel
def _extend(model: _Counts, old: _Beam, new: _Beam, place: int, symbol: int) -> None:
    """Offer the new beam each old spelling with this symbol. Scores are relative to the best, so as not to vanish."""
    highest = old.scores[_extreme(old.scores, 1)]
    for parent in range(BEAM):
        if old.scores[parent] == 0:
            continue
        history = old.histories[parent]
        probability = _probability(history, place, old.has_accent[parent], symbol, model.keys, model.counts)
        score = probability * old.scores[parent] / highest
        worst = _extreme(new.scores, -1)
        if score > new.scores[worst]:
            new.scores[worst] = score
            new.has_accent[worst] = old.has_accent[parent] | model.accented[symbol]
            for earlier in range(place):
                new.histories[worst, earlier] = history[earlier]
            new.histories[worst, place] = symbol


@inner_kernel
def _extreme(scores: Floats, sign: int) -> int:
    """The place of the first highest score, or with a sign of -1, of the first lowest."""
    extreme = 0
    for row in range(1, len(scores)):
        if sign * scores[row] > sign * scores[extreme]:
            extreme = row
    return extreme
