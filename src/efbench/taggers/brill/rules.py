"""Rule templates, and finding where a rule applies.

A rule is a row of integers: its template, the tag it changes, the tag it changes it to, and a value for
each of the template's conditions. A condition holds if the value occurs anywhere in its range.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.corpus.text import Text
from efbench.runtime.compiled import kernel

TAG, WORD, UNUSED = range(3)
TEMPLATE, ORIGINAL, REPLACEMENT, VALUES = range(4)
MAX_CONDITIONS = 3
RULE_WIDTH = VALUES + MAX_CONDITIONS
REACH = 3

# The 24 templates of Brill 1995 in NLTK's order. A condition is (layer, first offset, last offset).
_TEMPLATES = [
    *([(TAG, *span)] for span in [(-1, -1), (1, 1), (-2, -2), (2, 2), (-2, -1), (1, 2), (-3, -1), (1, 3)]),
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
    layers[TAG, places], layers[WORD, places], layers[UNUSED] = tags, words, 0
    starts = offsets_of(np.bincount(words + 1, minlength=n_words + 1))[1:]
    return Tape(layers, starts, places[np.argsort(words, kind="stable")]), places


@kernel
def _holds(layers: Ints, rule: Ints, place: int) -> bool:
    for k in range(MAX_CONDITIONS):
        layer, first, last = TEMPLATES[rule[TEMPLATE], k]
        found = False
        for offset in range(first, last + 1):
            found |= layers[layer, place + offset] == rule[VALUES + k]
        if not found:
            return False
    return True


@kernel
def find_matches(tape: Tape, rule: Ints, matches: Ints) -> int:
    """Write the places where the rule applies into `matches`, in order, and return their number."""
    layers, word_starts, word_places = tape
    tags, original, n = layers[TAG], rule[ORIGINAL], 0
    layer, first, last = TEMPLATES[rule[TEMPLATE], 0]
    if layer == WORD:
        for entry in range(word_starts[rule[VALUES]], word_starts[rule[VALUES] + 1]):
            for place in range(word_places[entry] - last, word_places[entry] - first + 1):
                if tags[place] == original and (n == 0 or place > matches[n - 1]) and _holds(layers, rule, place):
                    matches[n], n = place, n + 1
    else:
        for place in range(len(tags)):
            if tags[place] == original and _holds(layers, rule, place):
                matches[n], n = place, n + 1
    return n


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
