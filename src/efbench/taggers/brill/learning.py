"""Greedy rule learning with counts that are kept up to date (Ngai and Florian 2001).

A context is a rule without its replacement. A rule breaks the right tags in its context, and fixes the
wrong ones whose gold tag is its replacement. One hash table holds both kinds of count. Applying a rule
changes only the counts of the tokens near its matches.
"""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.features.hashing import FREE, doubled, first_slot, mix, slot_of
from efbench.runtime.compiled import inner_kernel, kernel, prefetch
from efbench.taggers.brill.rules import (
    MAX_CONDITIONS,
    ORIGINAL,
    REACH,
    REPLACEMENT,
    RULE_WIDTH,
    TAG,
    TEMPLATE,
    TEMPLATES,
    VALUES,
    Tape,
    find_matches,
)

COUNT, CANDIDATE = range(2)
SLOTS, CANDIDATES = range(2)
MOST_CONTEXTS = int((TEMPLATES[:, 0, 2] - TEMPLATES[:, 0, 1] + 1).sum())
FULLEST = 0.7


class _Candidates(NamedTuple):
    """The rules that ever fixed `min_score` tokens, with their counts again, side by side for a quick search.

    Rules with one context break the same tags: rule r breaks `breaks[owners[r]]`.
    """

    rules: Ints
    fixes: Ints
    breaks: Ints
    owners: Ints


class _Counts(NamedTuple):
    """`table[slot, CANDIDATE]` is 1 + the number of a rule's candidate, or of a context's owner, if it has one."""

    keys: Ints
    table: Ints
    candidates: _Candidates
    used: Ints  # How many slots and how many candidates are taken.
    min_score: int


class _Sightings(NamedTuple):
    """The rules that would give one token its gold tag, their contexts, and the keys under which that token counts."""

    rules: Ints
    contexts: Ints
    keys: Ints


def learn_rules(tape: Tape, places: Ints, gold_tags: Ints, max_rules: int, min_score: int, min_accuracy: float) -> Ints:
    """The transformation rules that mend the most errors, in the order in which they apply."""
    gold = np.zeros_like(tape.layers[TAG])
    gold[places] = gold_tags
    counts = _recount(_no_counts(len(places), min_score), tape, gold, places, +1)
    rules: list[Ints] = []
    scratch = np.empty(len(gold), np.int64)
    while len(rules) < max_rules:
        best = _best_candidate(counts.candidates, counts.used[CANDIDATES], min_score, min_accuracy)
        if best < 0:
            break
        rule = counts.candidates.rules[best].copy()
        rules.append(rule)
        matches = scratch[: find_matches(tape, rule, scratch)]
        nearby = np.unique(matches[:, None] + np.arange(-REACH, REACH + 1))
        counts = _recount(counts, tape, gold, nearby, -1)
        tape.layers[TAG, matches] = rule[REPLACEMENT]
        counts = _recount(counts, tape, gold, nearby, +1)
    return np.array(rules, np.int32).reshape(-1, RULE_WIDTH)


def _no_counts(n_tokens: int, min_score: int) -> _Counts:
    n_slots = 1 << (8 * n_tokens).bit_length()  # Seldom too few, for real text.
    n = 1 << 10
    candidates = _Candidates(np.zeros((n, RULE_WIDTH), np.int32), *np.zeros((3, n), np.int32))
    table = np.zeros((n_slots, 2), np.int32)
    return _Counts(np.zeros(n_slots, np.int64), table, candidates, np.zeros(2, np.int64), min_score)


def _recount(counts: _Counts, tape: Tape, gold: Ints, places: Ints, change: int) -> _Counts:
    """Add `change` to all counts that these tokens are part of."""
    while True:
        places = places[_count(tape.layers, gold, counts, places, change) :]
        if not len(places):
            return counts
        if _slots_are_full(counts):
            keys, table = doubled(counts.keys, counts.table)
            counts = counts._replace(keys=keys, table=table)
        else:
            longer = [np.concatenate([array, np.zeros_like(array)]) for array in counts.candidates]
            counts = counts._replace(candidates=_Candidates(*longer))


@kernel
def _slots_are_full(counts: _Counts) -> bool:
    return counts.used[SLOTS] + 2 * MOST_CONTEXTS > FULLEST * len(counts.keys)


@kernel
def _count(layers: Ints, gold: Ints, counts: _Counts, places: Ints, change: int) -> int:
    """Returns how many of the places it had room for."""
    seen = _Sightings(
        np.empty((MOST_CONTEXTS, RULE_WIDTH), np.int32),
        np.empty(MOST_CONTEXTS, np.int64),
        np.empty(MOST_CONTEXTS, np.int64),
    )
    for done, place in enumerate(places):
        if _slots_are_full(counts) or counts.used[CANDIDATES] + MOST_CONTEXTS > len(counts.candidates.rules):
            return done
        if layers[TAG, place] < 0:
            continue
        n = _look_around(layers, place, gold[place], seen)
        # Waiting for memory takes longer than the counting, so all slots are asked for at once.
        for k in range(n):
            prefetch(counts.keys, first_slot(counts.keys, seen.keys[k]))
            prefetch(counts.table, 2 * first_slot(counts.keys, seen.keys[k]))
        for k in range(n):
            if layers[TAG, place] == gold[place]:
                _count_break(counts, seen.keys[k], change)
            else:
                _count_fix(counts, seen, k, change)
    return len(places)


@inner_kernel
def _look_around(layers: Ints, place: int, gold: int, seen: _Sightings) -> int:
    """Fill in a token's sightings, and return their number."""
    tag = layers[TAG, place]
    n = 0
    for template in range(len(TEMPLATES)):
        start_of_context = mix(template + 1, tag)
        for offset in range(TEMPLATES[template, 0, 1], TEMPLATES[template, 0, 2] + 1):
            rule = seen.rules[n]
            if _fill_values(layers, place, template, offset, rule):
                rule[TEMPLATE] = template
                rule[ORIGINAL] = tag
                rule[REPLACEMENT] = gold
                context = start_of_context
                for k in range(MAX_CONDITIONS):
                    context = mix(context, rule[VALUES + k])
                seen.contexts[n] = context
                seen.keys[n] = context if tag == gold else mix(context, gold)
                n += 1
    return n


@inner_kernel
def _fill_values(layers: Ints, place: int, template: int, offset: int, rule: Ints) -> bool:
    """Read a context off the tape, its first value at `offset`. False if there is none, or none that is new."""
    layer = TEMPLATES[template, 0, 0]
    rule[VALUES] = layers[layer, place + offset]
    valid = rule[VALUES] >= 0
    for earlier in range(TEMPLATES[template, 0, 1], offset):
        valid &= layers[layer, place + earlier] != rule[VALUES]
    for k in range(1, MAX_CONDITIONS):
        rule[VALUES + k] = layers[TEMPLATES[template, k, 0], place + TEMPLATES[template, k, 1]]
        valid &= rule[VALUES + k] >= 0
    return valid


@inner_kernel
def _entered(counts: _Counts, key: int) -> int:
    """The key's slot, which it gets if it has none."""
    slot = slot_of(counts.keys, key)
    counts.used[SLOTS] += counts.keys[slot] == FREE
    counts.keys[slot] = key
    return slot


@inner_kernel
def _count_break(counts: _Counts, context: int, change: int) -> None:
    entry = counts.table[_entered(counts, context)]
    entry[COUNT] += change
    if entry[CANDIDATE]:
        counts.candidates.breaks[entry[CANDIDATE] - 1] = entry[COUNT]


@inner_kernel
def _count_fix(counts: _Counts, seen: _Sightings, k: int, change: int) -> None:
    entry = counts.table[_entered(counts, seen.keys[k])]
    entry[COUNT] += change
    if not entry[CANDIDATE] and entry[COUNT] >= counts.min_score:
        entry[CANDIDATE] = 1 + _add_candidate(counts, seen.rules[k], seen.contexts[k])
    if entry[CANDIDATE]:
        counts.candidates.fixes[entry[CANDIDATE] - 1] = entry[COUNT]


@inner_kernel
def _add_candidate(counts: _Counts, rule: Ints, context: int) -> int:
    number = counts.used[CANDIDATES]
    counts.used[CANDIDATES] += 1
    for field in range(RULE_WIDTH):
        counts.candidates.rules[number, field] = rule[field]
    entry = counts.table[_entered(counts, context)]
    if not entry[CANDIDATE]:
        entry[CANDIDATE] = 1 + number
        counts.candidates.breaks[number] = entry[COUNT]
    counts.candidates.owners[number] = entry[CANDIDATE] - 1
    return number


@inner_kernel
def _sorts_before(rules: Ints, a: int, b: int) -> bool:
    for field in range(RULE_WIDTH):
        if rules[a, field] != rules[b, field]:
            return rules[a, field] < rules[b, field]
    return False


@kernel
def _best_candidate(candidates: _Candidates, n: int, min_score: int, min_accuracy: float) -> int:
    """The accurate enough rule that fixes most beyond what it breaks, or -1."""
    best = -1
    best_score = min_score
    for rule in range(n):
        fixes = candidates.fixes[rule]
        breaks = candidates.breaks[np.uint32(candidates.owners[rule])]
        score = fixes - breaks
        if score < best_score or fixes / (fixes + breaks) < min_accuracy:
            continue
        if best < 0 or score > best_score or _sorts_before(candidates.rules, rule, best):
            best = rule
            best_score = score
    return best
