"""A related corpus's tags as the gold would have them, so that taggers can learn from both corpora at once."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, distinct_rows, find_rows
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.features.sparse import count_pairs, top_entries
from efbench.knowledge.related import SAME_TAGSET_FROM, share_in

SIMILAR_TAGSET_FROM = 0.5
MISSED_FROM = 5  # The gold lacks a tag by its guidelines, and not by chance, if it should have had so many.
FEWEST_MEETINGS = 2
LEAST_MAJORITY = 2 / 3
# Tags seen once estimate how many words of new text have an unseen one (Good 1953). Below this share, none is added.
OPEN_FROM = 0.002


class Tagged(NamedTuple):
    """Words, and their layers of tags by name."""

    words: Labels
    layers: Mapping[str, Labels]


def translated(related: Tagged, gold: Tagged) -> dict[str, Labels] | None:
    """The related corpus's values in the gold's layers. None if its tagset is another, or too few can be told.

    A joint tag that the gold has too stays. One that the gold avoids becomes the tag that the same words have there.
    One that the gold is merely too small to have is added. The remaining words get no tag.
    """
    first = next(iter(gold.layers))
    if first not in related.layers or share_in(gold.layers[first], related.layers[first]) < SAME_TAGSET_FROM:
        return None
    n_gold, n_related = len(gold.words), len(related.words)
    nothing = Labels.missing(n_related)
    layers = {name: Labels.join([own, related.layers.get(name, nothing)]) for name, own in gold.layers.items()}
    examples, tags = distinct_rows(np.column_stack([labels.ids for labels in layers.values()]))
    values = {name: Labels(labels.ids[examples], labels.names) for name, labels in layers.items()}
    in_gold, in_related = (np.bincount(own, minlength=len(examples)) for own in (tags[:n_gold], tags[n_gold:]))

    expected = in_related * n_gold / n_related
    may_be_added = _is_open(in_gold, gold, related) & ~_has_missed_part(values, in_gold, expected)
    targets = _counterparts(Labels.join([gold.words, related.words]).ids, tags, n_gold, values[first].ids)
    stays = (in_gold > 0) | (may_be_added & ((expected < MISSED_FROM) | (targets == NO_ANSWER)))
    targets = np.where(stays, np.arange(len(examples)), targets)[tags[n_gold:]]

    result = {name: Labels(own.ids[targets], own.names).where(targets != NO_ANSWER) for name, own in values.items()}
    kept_share = result[first].present().sum() / related.layers[first].present().sum()
    return result if kept_share >= SAME_TAGSET_FROM else None


def _is_open(in_gold: Ints, gold: Tagged, related: Tagged) -> bool:
    """Whether the gold lacks tags that new text will need, and the related corpus can give them in all layers."""
    are_similar = all(
        name in related.layers and share_in(own, related.layers[name]) >= SIMILAR_TAGSET_FROM
        for name, own in gold.layers.items()
    )
    return are_similar and bool(np.sum(in_gold == 1) >= OPEN_FROM * in_gold.sum())


def _has_missed_part(values: Mapping[str, Labels], in_gold: Ints, expected: np.ndarray) -> Bools:
    """For each joint tag, whether it has a value or a feature that the gold lacks beyond chance."""
    rows = zip(*(labels.strings() for labels in values.values()), strict=True)
    parts = [{(layer, part) for layer, value in enumerate(row) for part in (value or "").split("|")} for row in rows]
    attested = set().union(*(own for own, count in zip(parts, in_gold, strict=True) if count))
    missed: Counter[tuple[int, str]] = Counter()
    for own, count in zip(parts, expected.tolist(), strict=True):
        missed.update(dict.fromkeys(own - attested, count))
    return np.array([any(missed[part] >= MISSED_FROM for part in own) for own in parts])


def _counterparts(words: Ints, tags: Ints, n_gold: int, coarse: Ints) -> Ints:
    """For each tag, the one that its words mostly have in the gold instead, or `NO_ANSWER`.

    The gold's tokens come first. Only tags with the same `coarse` value stand for each other.
    """
    n_tags = len(coarse)
    _, kinds = distinct_rows(np.column_stack([words, coarse[tags]]))
    usual = top_entries(count_pairs(kinds[n_gold:], tags[n_gold:], (kinds.max() + 1, n_tags)), 1)[0][:, 0]
    theirs, ours = usual[kinds[:n_gold]], tags[:n_gold]
    pairs = np.column_stack([words, tags])
    # Where the related corpus has the word with the gold's tag too, the word is just ambiguous.
    differs = (theirs != NO_ANSWER) & (find_rows(pairs[:n_gold], pairs[n_gold:]) < 0)
    meetings = count_pairs(theirs[differs], ours[differs], (n_tags, n_tags))
    best, counts = (column[:, 0] for column in top_entries(meetings, 1))
    is_clear = (counts >= FEWEST_MEETINGS) & (counts >= LEAST_MAJORITY * meetings.sum(axis=1))
    return np.where(is_clear, best, NO_ANSWER)
