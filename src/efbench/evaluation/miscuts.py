"""Errors of tokenisation: where a system cuts the text into other tokens, words or sentences than the gold."""

from typing import Literal, NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.block import Block
from efbench.corpus.labels import NO_ANSWER
from efbench.evaluation.alignment import Placed, align, among, distinct

Kind = Literal["tokens", "words", "missed_break", "extra_break"]


class Miscut(NamedTuple):
    """One error of tokenisation, at the gold's words from `start` up to `end`.

    Its kind is `tokens` where these differ, and `words` where one token is split into other words. A sentence break
    that the system missed or added stands after the word. `gold` and `predicted` show the two ways to cut, with
    ` | ` between tokens, and the words of a multiword token in brackets.
    """

    kind: Kind
    start: int
    end: int
    gold: str
    predicted: str


def miscut_sentences(gold: Block, system: Block) -> list[Miscut]:
    """The sentence breaks that differ between two blocks with the same words."""
    ours, theirs = gold.text.offsets, system.text.offsets
    return _breaks(gold, ours[~among(ours, theirs)] - 1, theirs[~among(theirs, ours)] - 1)


def miscuts(gold: Placed, system: Placed) -> list[Miscut]:
    """All errors of tokenisation, in the order of the text."""
    ours, theirs = distinct(gold.sentence_bounds), distinct(system.sentence_bounds)
    missed, extra = ours[~among(ours, theirs)], theirs[~among(theirs, ours)]
    breaks = _breaks(gold.block, _word_before(gold, missed), _word_before(gold, extra))
    return sorted([*_miscut_tokens(gold, system), *breaks], key=lambda miscut: miscut.start)


def _word_before(placed: Placed, places: Ints) -> Ints:
    return placed.words.numbers[np.searchsorted(placed.words.starts, places) - 1]


def _breaks(gold: Block, missed: Ints, extra: Ints) -> list[Miscut]:
    words = gold.text.words
    found = []
    for word in missed.tolist():
        form = words.names[words.ids[word]]
        found.append(Miscut("missed_break", word, word + 1, f"{form} ¶", form))
    for word in extra.tolist():
        form = words.names[words.ids[word]]
        found.append(Miscut("extra_break", word, word + 1, form, f"{form} ¶"))
    return sorted(found, key=lambda miscut: miscut.start)


def _miscut_tokens(gold: Placed, system: Placed) -> list[Miscut]:
    """One for each stretch between two common token boundaries within which the two differ."""
    shared = distinct(gold.bounds)
    shared = shared[among(shared, system.bounds)]

    def stretches(places: Ints) -> Ints:
        return np.searchsorted(shared, places, side="right") - 1

    def unpaired(ours: Placed, theirs: Placed) -> Ints:
        return stretches(ours.words.starts[align(ours, theirs)[ours.words.numbers] == NO_ANSWER])

    unshared = np.concatenate([side.bounds[~among(side.bounds, shared)] for side in (gold, system)])
    other_tokens = set(stretches(unshared).tolist())
    other_words = {*unpaired(gold, system).tolist(), *unpaired(system, gold).tolist()}
    found = []
    for stretch in sorted(other_tokens | other_words):
        span = shared[stretch : stretch + 2]
        first, end = np.searchsorted(gold.words.starts, span)
        start, last = gold.words.numbers[[first, end - 1]].tolist()
        kind: Kind = "tokens" if stretch in other_tokens else "words"
        found.append(Miscut(kind, start, last + 1, _shown(gold, span), _shown(system, span)))
    return found


def _shown(placed: Placed, span: Ints) -> str:
    surface = placed.block.surface
    words = placed.block.text.words
    first = np.searchsorted(placed.bounds, span[0], side="right") - 1
    tokens = []
    for token in range(first, np.searchsorted(placed.bounds, span[1])):
        form = surface.forms.names[surface.forms.ids[token]]
        parts = [words.names[word] for word in words.ids[surface.offsets[token] : surface.offsets[token + 1]]]
        tokens.append(f"{form} [{' + '.join(parts)}]" if len(parts) > 1 else form)
    return " | ".join(tokens)
