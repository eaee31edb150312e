"""How likely it is that a word was written in another case than the corpus would use, or without its accents.

A writer does such things to a stretch of text, so the other words of the sentence tell. Each kind of change is a hidden
Markov chain with two states, on and off, and a word's probability is that of `on`, given all words but itself.
"""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.text import Text
from efbench.features.hashing import slot_of
from efbench.normalising.shapes import (
    ACCENTED,
    ACCENTED_CAPITAL,
    CAPITALISED,
    CASELESS,
    LONE_CAPITAL,
    LOST,
    LOST_ON_CAPITALS,
    LOWER,
    SAME_ACCENTS,
    UPPER,
    Shapes,
    compare_accents,
)
from efbench.normalising.variants import NEW_WORD, VariantTable
from efbench.runtime.compiled import inner_kernel, kernel

IN_CAPITALS, EACH_CAPITALISED, IN_LOWER_CASE, UNACCENTED, UNACCENTED_CAPITALS = range(5)
N_CHANGES = 5
# For each change: the probability that it holds at a sentence's start, that it starts at a later word, that it ends.
CHAINS = np.array(
    [
        [0.05, 0.01, 0.1],
        [0.001, 1e-6, 0.01],
        [0.03, 1e-9, 1e-6],
        [0.1, 1e-9, 1e-6],
        [0.01, 1e-9, 1e-6],
    ]
)
EXCEPTION = 0.01  # How often a word escapes the change around it.
SHORT_EXCEPTION = 0.3  # Titles often leave short words in lower case.
LONGEST_SHORT_WORD = 3
STRONGEST_EVIDENCE = 1e3
LEAST_ODDS = 0.02  # Below these odds for another spelling, a word is left alone without a look at its context.


class Suspicion(NamedTuple):
    """The `tokens` that may be spelt otherwise, and for each the probabilities of the changes that it may have met.

    `accent_odds` are those of the word alone, and `is_first` tells whether no word with case precedes it.
    """

    tokens: Ints
    of_case: Floats
    of_accents: Floats
    of_accents_on_capitals: Floats
    accent_odds: Floats
    is_first: Bools


class _Evidence(NamedTuple):
    """For each distinct word: how much likelier each change would make it, and the odds for its other spellings.

    A word `is_settled` if no sentence can make it doubtful.
    """

    ratios: Floats
    case_odds: Floats
    accent_odds: Floats
    capital_accent_odds: Floats
    is_new: Bools
    is_settled: Bools


def suspect(table: VariantTable, shapes: Shapes, text: Text, chains: Floats, first_lower: float) -> Suspicion:
    """The doubtful words of a text. `first_lower` is the share of the corpus's sentences that start in lower case."""
    n_distinct = len(shapes.keys)
    evidence = _Evidence(np.ones((n_distinct, N_CHANGES)), *np.zeros((3, n_distinct)), *np.zeros((2, n_distinct), bool))
    size = text.n_tokens
    found = Suspicion(*(np.empty(size, kind) for kind in (np.int64, float, float, float, float, bool)))
    room = np.empty((2, text.lengths.max(initial=0) + 1, N_CHANGES))
    n_found = _suspect(table, evidence, shapes, text.words.ids, text.offsets, chains, first_lower, room, found)
    return Suspicion(*(column[:n_found] for column in found))


@kernel
def _suspect(
    table: VariantTable,
    evidence: _Evidence,
    shapes: Shapes,
    words: Ints,
    offsets: Ints,
    chains: Floats,
    first_lower: float,
    room: Floats,
    found: Suspicion,
) -> int:
    """Write the doubtful words, and return their number. `room` has two rows for each word of a sentence, and more."""
    for word in range(len(shapes.keys)):
        _weigh(table, shapes, word, evidence)
        most_of_case = 0.0 if shapes.cases[word] == CASELESS else 1.0
        evidence.is_settled[word] = not _is_doubtful(evidence, shapes, word, False, most_of_case, 1.0, 1.0)

    ratios = room[0]
    odds = room[1]
    carried = room[0, -1]
    n_found = 0
    for sentence in range(len(offsets) - 1):
        own = words[offsets[sentence] : offsets[sentence + 1]]
        first = _lay_out(evidence.ratios, shapes, own, first_lower, ratios)
        _follow_chains(ratios, len(own), chains, odds, carried)
        if first >= 0:  # Its case is chosen as within a sentence, so that its place at the start still counts.
            odds[first, IN_LOWER_CASE] *= ratios[first, IN_LOWER_CASE]
        for place, word in enumerate(own):
            if evidence.is_settled[word] and place != first:
                continue
            of_case = _probability(_odds_of_case(shapes, word, place == first, odds, place))
            of_accents = _probability(odds[place, UNACCENTED])
            on_capitals = max(_probability(odds[place, UNACCENTED_CAPITALS]), of_accents)
            if _is_doubtful(evidence, shapes, word, place == first, of_case, of_accents, on_capitals):
                found.tokens[n_found] = offsets[sentence] + place
                found.of_case[n_found] = of_case
                found.of_accents[n_found] = of_accents
                found.of_accents_on_capitals[n_found] = on_capitals
                found.accent_odds[n_found] = evidence.accent_odds[word]
                found.is_first[n_found] = place == first
                n_found += 1
    return n_found


@inner_kernel
def _weigh(table: VariantTable, shapes: Shapes, word: int, evidence: _Evidence) -> None:
    """Fill in a word's evidence, from the counts of the corpus's words that it may stand for."""
    case = shapes.cases[word]
    flags = shapes.flags[word]
    same = lost_on_capitals = lost = in_this_case = 0.0
    slot = slot_of(table.keys, shapes.keys[word])
    for line in range(table.firsts[slot], table.ends[slot]):
        difference = compare_accents(shapes, word, table.shapes, table.words[line])
        count = table.counts[line] * (difference <= LOST)
        same += count * (difference == SAME_ACCENTS)
        lost_on_capitals += count * (difference == LOST_ON_CAPITALS)
        lost += count * (difference == LOST)
        in_this_case += count * (table.cases[line] == case)
    total = same + lost_on_capitals + lost

    as_written = same + NEW_WORD * table.new_unaccented
    if total:
        accent_odds = (lost_on_capitals + lost) / as_written
        capital_accent_odds = lost_on_capitals / as_written
    else:
        ending = slot_of(table.ending_keys, shapes.endings[word])
        unaccented = (table.by_ending[ending, 1] + table.new_unaccented) / (table.by_ending[ending, 0] + 1)
        accent_odds = 0 if flags & ACCENTED else 1 / unaccented - 1
        capital_accent_odds = accent_odds if case == UPPER else 0
    evidence.is_new[word] = not total
    evidence.accent_odds[word] = accent_odds
    evidence.capital_accent_odds[word] = capital_accent_odds
    evidence.ratios[word, UNACCENTED] = _ratio(accent_odds, flags & ACCENTED)
    evidence.ratios[word, UNACCENTED_CAPITALS] = _ratio(capital_accent_odds, flags & ACCENTED_CAPITAL)
    if case == CASELESS:
        return

    case_odds = (total + NEW_WORD) / (in_this_case + NEW_WORD * table.new_cases[case]) - 1
    evidence.case_odds[word] = case_odds
    ratio = _ratio(case_odds, False)
    evidence.ratios[word, IN_CAPITALS] = ratio if case == UPPER or flags & LONE_CAPITAL else EXCEPTION
    evidence.ratios[word, IN_LOWER_CASE] = ratio if case == LOWER else EXCEPTION
    if case == CAPITALISED:
        evidence.ratios[word, EACH_CAPITALISED] = ratio
    elif case == LOWER:
        is_short = shapes.starts[word + 1] - shapes.starts[word] <= LONGEST_SHORT_WORD
        evidence.ratios[word, EACH_CAPITALISED] = SHORT_EXCEPTION if is_short else EXCEPTION


@inner_kernel
def _is_doubtful(
    evidence: _Evidence,
    shapes: Shapes,
    word: int,
    is_first: bool,
    of_case: float,
    of_accents: float,
    on_capitals: float,
) -> bool:
    """Whether a word may come out in another spelling. Ordinary text must have few such words, for speed."""
    other_accents = max(of_accents * evidence.accent_odds[word], on_capitals * evidence.capital_accent_odds[word])
    if evidence.is_new[word]:
        return bool(max(of_case, other_accents) > 0.5 or (of_accents > 0.5 and evidence.accent_odds[word] > 0))
    if of_case > 0.5 and (is_first or shapes.cases[word] != LOWER):
        return True
    return bool(max(of_case * evidence.case_odds[word], other_accents) > LEAST_ODDS)


@inner_kernel
def _ratio(odds: float, is_exception: int) -> float:
    return min(1 + odds, STRONGEST_EVIDENCE) * (EXCEPTION if is_exception else 1)


@inner_kernel
def _probability(odds: float) -> float:
    return odds / (1 + odds)


@inner_kernel
def _odds_of_case(shapes: Shapes, word: int, is_first: bool, odds: Floats, place: int) -> float:
    """The odds of the change that would have given the word its case."""
    case = shapes.cases[word]
    if case == CASELESS:
        return 0.0
    if case != CAPITALISED:
        return float(odds[place, IN_LOWER_CASE if case == LOWER else IN_CAPITALS])
    # Nobody shouts a single letter, and a first word has its capital anyway, so these only follow their neighbours.
    own = odds[place, EACH_CAPITALISED]
    if shapes.flags[word] & LONE_CAPITAL and odds[place, IN_CAPITALS] > 1:
        own += odds[place, IN_CAPITALS]
    return 0.0 if is_first and own < 1 else float(own)


@inner_kernel
def _lay_out(by_word: Floats, shapes: Shapes, words: Ints, first_lower: float, ratios: Floats) -> int:
    """Fill in a sentence's ratios. Returns the place of its first word with case, whose capital says little."""
    first = -1
    for place, word in enumerate(words):
        for change in range(N_CHANGES):
            ratios[place, change] = by_word[word, change]
        if first >= 0 or shapes.cases[word] == CASELESS:
            continue
        first = place
        if shapes.cases[word] == LOWER:
            ratios[place, IN_LOWER_CASE] = 1 / first_lower
        elif shapes.cases[word] == CAPITALISED:
            ratios[place, EACH_CAPITALISED] = 1
            ratios[place, IN_CAPITALS] = min(ratios[place, IN_CAPITALS], 1)
    return first


@inner_kernel
def _follow_chains(ratios: Floats, n_words: int, chains: Floats, odds: Floats, carried: Floats) -> None:
    """The forward-backward algorithm, in odds, leaving out each word's own evidence."""
    for change in range(N_CHANGES):
        carried[change] = chains[change, 0] / (1 - chains[change, 0])
    for place in range(n_words):
        for change in range(N_CHANGES):
            odds[place, change] = carried[change]
            on = carried[change] * ratios[place, change]
            starting = chains[change, 1]
            ending = chains[change, 2]
            carried[change] = (on * (1 - ending) + starting) / (on * ending + 1 - starting)
    for change in range(N_CHANGES):
        carried[change] = 1
    for place in range(n_words - 1, -1, -1):
        for change in range(N_CHANGES):
            odds[place, change] *= carried[change]
            on = carried[change] * ratios[place, change]
            starting = chains[change, 1]
            ending = chains[change, 2]
            carried[change] = (on * (1 - ending) + ending) / (on * starting + 1 - starting)
