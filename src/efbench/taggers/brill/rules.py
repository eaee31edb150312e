"""Rule templates, and finding where a rule applies.

A rule is a row of integers: its template, the tag it changes, the tag it changes it to, and a value for
each of the template's conditions. A condition holds if the value occurs anywhere in its range.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.corpus.text import Text
from efbench.runtime.compiled import inner_kernel, kernel

TAG, WORD, UNUSED = range(3)
TEMPLATE, ORIGINAL, REPLACEMENT, VALUES = range(4)
MAX_CONDITIONS = 3
RULE_WIDTH = VALUES + MAX_CONDITIONS
REACH = 3
_PLACES_AT_ONCE = 128

_TAG_RANGES = [(-1, -1), (1, 1), (-2, -2), (2, 2), (-2, -1), (1, 2), (-3, -1), (1, 3)]
# The 24 templates of Brill 1995 in NLTK's order. A condition is (layer, first offset, last offset).
_TEMPLATES = [
    *([(TAG, *span)] for span in _TAG_RANGES),
    *([(TAG, a, a), (TAG, b, b)] for a, b in [(-1, 1), (-2, -1), (1, 2)]),
    *([(WORD, a, a)] for a in [-1, 1, -2, 2]),
    *([(WORD, *span)] for span in [(-2, -1), (1, 2), (-1, 0), (0, 1), (0, 0)]),
    *([(WORD, a, a), (TAG, a, a)] for a in [-1, 1]),
    *([(WORD, 0, 0), (WORD, a, a), (TAG, a, a)] for a in [-1, 1]),
]
TEMPLATES = np.array([t + [(UNUSED, 0, 0)] * (MAX_CONDITIONS - len(t)) for t in _TEMPLATES], np.int64)


class Tape(NamedTuple):
    """A text's current tags and its words, with `REACH` blanks (-1) around each sentence.

    The blanks spare the kernels all checks for the ends of sentences.
    """

    layers: Ints
    word_starts: Ints
    word_places: Ints  # Word w stands at `word_places[word_starts[w]:word_starts[w + 1]]`.


def lay_out(text: Text, words: Ints, n_words: int, tags: Ints) -> tuple[Tape, Ints]:
    """The tape, and each token's place on it. Unknown words are -1."""
    places = np.arange(text.n_tokens) + REACH * (text.sentence_of_token() + 1)
    layers = np.full((3, text.n_tokens + REACH * (text.n_sentences + 1)), -1, np.int32)
    layers[TAG, places] = tags
    layers[WORD, places] = words
    layers[UNUSED] = 0
    starts = offsets_of(np.bincount(words + 1, minlength=n_words + 1))[1:]
    return Tape(layers, starts, places[np.argsort(words, kind="stable")]), places


@inner_kernel
def _holds(layers: Ints, rule: Ints, place: int) -> bool:
    if layers[TAG, place] != rule[ORIGINAL]:
        return False
    for k in range(MAX_CONDITIONS):
        condition = TEMPLATES[rule[TEMPLATE], k]
        found = False
        for offset in range(condition[1], condition[2] + 1):
            found |= layers[condition[0], place + offset] == rule[VALUES + k]
        if not found:
            return False
    return True


@kernel
def find_matches(tape: Tape, rule: Ints, matches: Ints) -> int:
    """Write the places where the rule applies into `matches`, in order, and return their number."""
    if TEMPLATES[rule[TEMPLATE], 0, 0] == WORD:
        return _matches_near_word(tape, rule, matches)
    return _matches_anywhere(tape.layers, rule, matches)


@inner_kernel
def _matches_near_word(tape: Tape, rule: Ints, matches: Ints) -> int:
    _, first, last = TEMPLATES[rule[TEMPLATE], 0]
    word = rule[VALUES]
    n = 0
    for entry in range(tape.word_starts[word], tape.word_starts[word + 1]):
        for place in range(tape.word_places[entry] - last, tape.word_places[entry] - first + 1):
            if (n == 0 or place > matches[n - 1]) and _holds(tape.layers, rule, place):
                matches[n] = place
                n += 1
    return n


@inner_kernel
def _matches_anywhere(layers: Ints, rule: Ints, matches: Ints) -> int:
    n = 0
    for start in range(REACH, layers.shape[1] - REACH, _PLACES_AT_ONCE):
        end = min(start + _PLACES_AT_ONCE, layers.shape[1] - REACH)
        if _may_match(layers[TAG], rule, start, end):
            for place in range(start, end):
                if _holds(layers, rule, place):
                    matches[n] = place
                    n += 1
    return n


@inner_kernel
def _may_match(tags: Ints, rule: Ints, start: int, end: int) -> bool:
    """Whether a rule's first condition, on tags, holds anywhere here. This compiles to vector instructions."""
    _, first, last = TEMPLATES[rule[TEMPLATE], 0]
    here = tags[start:end]
    found = False
    for offset in range(first, last + 1):
        there = tags[start + offset : end + offset]
        for place in range(len(here)):
            found |= (here[place] == rule[ORIGINAL]) & (there[place] == rule[VALUES])
    return found


@kernel
def apply_rules(tape: Tape, rules: Ints) -> None:
    """Each rule finds all its places before it changes any."""
    matches = np.empty(tape.layers.shape[1], np.int64)
    for r in range(len(rules)):
        for m in range(find_matches(tape, rules[r], matches)):
            tape.layers[TAG, matches[m]] = rules[r, REPLACEMENT]


def describe(rule: Ints, words: Sequence[str], tags: Sequence[str]) -> str:
    """For example `TO -> IN if tag[1] is AT`."""
    conditions = []
    for (layer, first, last), value in zip(_TEMPLATES[rule[TEMPLATE]], rule[VALUES:], strict=False):
        where = f"[{first}] is" if first == last else f"[{first}..{last}] has"
        conditions.append(f"tag{where} {tags[value]}" if layer == TAG else f"word{where} {words[value]!r}")
    return f"{tags[rule[ORIGINAL]]} -> {tags[rule[REPLACEMENT]]} if {' and '.join(conditions)}"
