"""Greedy rule learning with counts that are kept up to date (Ngai and Florian 2001).

A context is a rule without its replacement. A rule breaks the right tags in its context, and fixes the
wrong ones whose gold tag is its replacement. One hash table holds both kinds of count. Applying a rule
changes only the counts of the tokens near its matches.
"""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.features.hashing import FREE, doubled, mix, slot_of
from efbench.runtime.compiled import kernel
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
MOST_CONTEXTS = int((TEMPLATES[:, 0, 2] - TEMPLATES[:, 0, 1] + 1).sum())


class _Counts(NamedTuple):
    """Rules that ever fixed `min_score` tokens are candidates; `table[slot, CANDIDATE]` is 1 + their number."""

    keys: Ints
    table: Ints
    candidates: Ints
    fixes: Ints  # The candidates' counts again, side by side for a quick search.
    contexts: Ints
    used: Ints  # How many slots and how many candidates are taken.


def learn_rules(tape: Tape, places: Ints, gold_tags: Ints, max_rules: int, min_score: int, min_accuracy: float) -> Ints:
    gold = np.zeros_like(tape.layers[TAG])
    gold[places] = gold_tags
    n = 1 << 10
    per_candidate = np.zeros((n, RULE_WIDTH), np.int32), np.zeros(n, np.int32), np.zeros(n, np.int64)
    counts = _Counts(np.zeros(n, np.int64), np.zeros((n, 2), np.int32), *per_candidate, np.zeros(2, np.int64))

    def count(counts: _Counts, places: Ints, change: int) -> _Counts:
        while len(places):
            counts = _with_room(counts)
            places = places[_count(tape.layers, gold, counts, places, change, min_score) :]
        return counts

    counts = count(counts, places, +1)
    rules: list[Ints] = []
    scratch = np.empty(len(gold), np.int64)
    while len(rules) < max_rules and (best := _best_candidate(counts, min_score, min_accuracy)) >= 0:
        rules.append(rule := counts.candidates[best].copy())
        matches = scratch[: find_matches(tape, rule, scratch)]
        nearby = np.unique(matches[:, None] + np.arange(-REACH, REACH + 1))
        counts = count(counts, nearby, -1)
        tape.layers[TAG, matches] = rule[REPLACEMENT]
        counts = count(counts, nearby, +1)
    return np.array(rules, np.int32).reshape(-1, RULE_WIDTH)


def _with_room(counts: _Counts) -> _Counts:
    keys, table, candidates, fixes, contexts, used = counts
    if 10 * (used[0] + MOST_CONTEXTS) > 7 * len(keys):
        keys, table = doubled(keys, table)
    if used[1] + MOST_CONTEXTS > len(fixes):
        candidates, fixes, contexts = (np.concatenate([a, np.zeros_like(a)]) for a in (candidates, fixes, contexts))
    return _Counts(keys, table, candidates, fixes, contexts, used)


@kernel
def _fill_values(layers: Ints, place: int, template: int, offset: int, rule: Ints) -> bool:
    """Read a context off the tape, its first value at `offset`. False if there is none, or none that is new."""
    layer, first, _ = TEMPLATES[template, 0]
    rule[VALUES] = layers[layer, place + offset]
    valid = rule[VALUES] >= 0
    for earlier in range(first, offset):
        valid &= layers[layer, place + earlier] != rule[VALUES]
    for k in range(1, MAX_CONDITIONS):
        rule[VALUES + k] = layers[TEMPLATES[template, k, 0], place + TEMPLATES[template, k, 1]]
        valid &= rule[VALUES + k] >= 0
    return valid


@kernel
def _count(layers: Ints, gold: Ints, counts: _Counts, places: Ints, change: int, min_score: int) -> int:
    """Add `change` to all counts that these tokens are part of. Returns how many it had room for."""
    keys, table, candidates, fixes, contexts, used = counts
    rule = np.empty(RULE_WIDTH, np.int32)
    for done, place in enumerate(places):
        if 10 * (used[0] + MOST_CONTEXTS) > 7 * len(keys) or used[1] + MOST_CONTEXTS > len(fixes):
            return done
        rule[ORIGINAL], rule[REPLACEMENT] = layers[TAG, place], gold[place]
        if rule[ORIGINAL] < 0:
            continue
        wrong = rule[ORIGINAL] != rule[REPLACEMENT]
        for template in range(len(TEMPLATES)):
            rule[TEMPLATE] = template
            for offset in range(TEMPLATES[template, 0, 1], TEMPLATES[template, 0, 2] + 1):
                if not _fill_values(layers, place, template, offset, rule):
                    continue
                context = mix(template + 1, rule[ORIGINAL])
                for k in range(MAX_CONDITIONS):
                    context = mix(context, rule[VALUES + k])
                key = mix(context, rule[REPLACEMENT]) if wrong else context
                slot = slot_of(keys, key)
                if keys[slot] == FREE:
                    keys[slot] = key
                    used[0] += 1
                table[slot, COUNT] += change
                if wrong and not table[slot, CANDIDATE] and table[slot, COUNT] >= min_score:
                    for field in range(RULE_WIDTH):
                        candidates[used[1], field] = rule[field]
                    contexts[used[1]] = context
                    used[1] += 1
                    table[slot, CANDIDATE] = used[1]
                if table[slot, CANDIDATE]:
                    fixes[table[slot, CANDIDATE] - 1] = table[slot, COUNT]
    return len(places)


@kernel
def _sorts_before(rules: Ints, a: int, b: int) -> bool:
    for field in range(RULE_WIDTH):
        if rules[a, field] != rules[b, field]:
            return rules[a, field] < rules[b, field]
    return False


@kernel
def _best_candidate(counts: _Counts, min_score: int, min_accuracy: float) -> int:
    """The accurate enough rule that fixes most beyond what it breaks, or -1."""
    keys, table, candidates, fixes, contexts, used = counts
    best, best_score = -1, min_score
    for c in range(used[1]):
        if fixes[c] >= best_score:
            breaks = table[slot_of(keys, contexts[c]), COUNT]
            score = fixes[c] - breaks
            eligible = score >= best_score and fixes[c] / (fixes[c] + breaks) >= min_accuracy
            if eligible and (best < 0 or score > best_score or _sorts_before(candidates, c, best)):
                best, best_score = c, score
    return best
