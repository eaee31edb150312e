"""Choosing the case and the accents of each word that may be spelt otherwise."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.features.hashing import slot_of
from efbench.normalising.context import MOST_TAGS, Expectations
from efbench.normalising.shapes import (
    CAPITALISED,
    CASELESS,
    LOST,
    LOST_ON_CAPITALS,
    LOWER,
    SAME_ACCENTS,
    UPPER,
    Shapes,
    compare_accents,
)
from efbench.normalising.suspicion import Suspicion
from efbench.normalising.variants import NEW_WORD, VariantTable
from efbench.runtime.compiled import inner_kernel, kernel

# How far the context counts, beside a word's own counts. Its tagger gives many tags no probability at all.
CONTEXT_FOR_ACCENTS = 0.98
CONTEXT_FOR_CASE = 0.9

# What a word's letters are taken from, in place of the number of a known word.
OWN_LETTERS, OWN_LETTERS_WITH_ACCENTS = -1, -2
AT_START = CASELESS + 1  # The case of a word in lower case that gets a capital as the first of its sentence.
_NO_LINE = -1


class Choices(NamedTuple):
    """The `tokens` that are spelt otherwise, each with the source of its letters and its case.

    `doubts` has, for every suspected token, the probability that it is another known word than the chosen one.
    """

    tokens: Ints
    sources: Ints
    cases: Ints
    doubts: Floats


class _Word(NamedTuple):
    """A doubtful word: its row among those, its number in the text, and the lines of its variants."""

    row: int
    number: int
    first: int
    end: int


def choose(
    table: VariantTable,
    shapes: Shapes,
    words: Ints,
    suspicion: Suspicion,
    expected: Expectations,
    capitalises_first: bool,
) -> Choices:
    """The spelling with the highest probability in its context, times that of the change which it presumes.

    A tie goes to the corpus's more frequent word, and to the lower case.
    """
    doubts = np.zeros(len(suspicion.tokens), np.float32)
    tokens, sources, cases = _choose(table, shapes, words, suspicion, expected, capitalises_first, doubts)
    return Choices(tokens, sources, cases, doubts)


@kernel
def _choose(
    table: VariantTable,
    shapes: Shapes,
    words: Ints,
    suspicion: Suspicion,
    expected: Expectations,
    capitalises_first: bool,
    doubts: Floats,
) -> Ints:
    choices = np.empty((3, len(suspicion.tokens)), np.int64)
    by_tag = np.empty(MOST_TAGS + 1)
    weights = np.empty(len(table.words))
    n_changed = 0
    for row, token in enumerate(suspicion.tokens):
        slot = slot_of(table.keys, shapes.keys[words[token]])
        word = _Word(row, int(words[token]), table.firsts[slot], table.ends[slot])
        own_case = shapes.cases[word.number]
        is_recased = suspicion.of_case[row] > 0.5

        line = _choose_accents(table, shapes, word, suspicion, expected, by_tag, weights)
        if line == _NO_LINE:
            lost = suspicion.of_accents_on_capitals[row] if own_case == UPPER else suspicion.of_accents[row]
            # A word in capitals among others may be an acronym, whose ending tells nothing.
            odds = 0 if own_case == UPPER else suspicion.accent_odds[row]
            gains_accents = lost * (1 + odds) > 1 - lost
        else:
            gains_accents = compare_accents(shapes, word.number, table.shapes, table.words[line]) != SAME_ACCENTS
            doubts[row] = _share_of_rivals(weights, word, line)

        case = own_case
        if is_recased or (line != _NO_LINE and suspicion.of_case[row] > 0):
            case = _choose_case(table, word, line, own_case, suspicion.of_case[row], expected)
        if case == LOWER and capitalises_first and suspicion.is_first[row] and (is_recased or own_case != LOWER):
            case = AT_START
        # `Mccoy` may become `McCoy`, which counts as the same case.
        if case == own_case and not gains_accents and not (is_recased and case != LOWER):
            continue

        choices[0, n_changed] = token
        if line == _NO_LINE:
            choices[1, n_changed] = OWN_LETTERS_WITH_ACCENTS if gains_accents else OWN_LETTERS
        else:
            choices[1, n_changed] = _known_word(table, word, line, CAPITALISED if case == AT_START else case)
        choices[2, n_changed] = case
        n_changed += 1
    return choices[:, :n_changed]


@inner_kernel
def _choose_accents(
    table: VariantTable,
    shapes: Shapes,
    word: _Word,
    suspicion: Suspicion,
    expected: Expectations,
    by_tag: Floats,
    weights: Floats,
) -> int:
    """A line of the variant whose accents the word should have, or none if it is likelier a new word.

    `by_tag` and `weights` are room to work in.
    """
    total = 0.0
    for line in range(word.first, word.end):
        by_tag[table.tags[line]] = weights[line] = 0
    for line in range(word.first, word.end):
        by_tag[table.tags[line]] += table.counts[line]
        total += table.counts[line]

    best = _NO_LINE
    is_known = False
    for line in range(word.first, word.end):
        difference = compare_accents(shapes, word.number, table.shapes, table.words[line])
        is_known |= difference == SAME_ACCENTS
        tag = table.tags[line]
        in_context = _summed(expected.tags, expected.probabilities, word.row, tag) * total / by_tag[tag]
        weight = table.counts[line] * (CONTEXT_FOR_ACCENTS * in_context + 1 - CONTEXT_FOR_ACCENTS)
        # The lines of one form add up at its first.
        head = word.first
        while table.forms[head] != table.forms[line]:
            head += 1
        weights[head] += weight * _probability_of(difference, suspicion, word.row)
        if best == _NO_LINE or weights[head] > weights[best]:
            best = head

    as_new_word = NEW_WORD * table.new_unaccented
    if shapes.cases[word.number] == UPPER:
        as_new_word *= table.new_cases[UPPER]
    return best if is_known or (best != _NO_LINE and weights[best] >= as_new_word) else _NO_LINE


@inner_kernel
def _share_of_rivals(weights: Floats, word: _Word, chosen: int) -> float:
    total = 0.0
    for line in range(word.first, word.end):
        total += weights[line]
    return 1 - weights[chosen] / total if total > 0 else 0.0


@inner_kernel
def _probability_of(difference: int, suspicion: Suspicion, row: int) -> float:
    if difference == LOST_ON_CAPITALS:
        return float(suspicion.of_accents_on_capitals[row])
    if difference == LOST:
        return float(suspicion.of_accents[row])
    return 1.0 if difference == SAME_ACCENTS else 0.0


@inner_kernel
def _choose_case(
    table: VariantTable, word: _Word, chosen: int, own_case: int, changed: float, expected: Expectations
) -> int:
    total = _count(table, word, chosen, LOWER) + _count(table, word, chosen, CAPITALISED)
    total += _count(table, word, chosen, UPPER)
    best = own_case
    highest = 0.0
    # Nothing tells an unknown acronym from a name, and the taggers make the same of both.
    for case in range(UPPER if chosen == _NO_LINE and own_case != UPPER else CASELESS):
        probability = CONTEXT_FOR_CASE * _summed(expected.cases, expected.probabilities, word.row, case)
        probability += (1 - CONTEXT_FOR_CASE) * _count(table, word, chosen, case) / total
        probability *= 1 if case == own_case else changed
        if probability > highest:
            best = case
            highest = probability
    return best


@inner_kernel
def _count(table: VariantTable, word: _Word, chosen: int, case: int) -> float:
    """How often the corpus has the chosen line's form in this case, and a little more."""
    count = NEW_WORD * table.new_cases[case]
    for line in range(word.first, word.end):
        if chosen != _NO_LINE and table.forms[line] == table.forms[chosen] and table.cases[line] == case:
            count += table.counts[line]
    return float(count)


@inner_kernel
def _known_word(table: VariantTable, word: _Word, chosen: int, case: int) -> int:
    """The corpus's commonest word with the chosen line's form, in this case if it has one."""
    for line in range(word.first, word.end):
        if table.forms[line] == table.forms[chosen] and table.shapes.cases[table.words[line]] == case:
            return int(table.words[line])
    return int(table.words[chosen])


@inner_kernel
def _summed(values: Ints, probabilities: Floats, row: int, value: int) -> float:
    total = 0.0
    for rank in range(values.shape[1]):
        total += probabilities[row, rank] * (values[row, rank] == value)
    return total
