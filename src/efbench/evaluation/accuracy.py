"""Accuracy on tokens and sentences: overall, by sentence length, after mapping, and with several taggings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from efbench.arrays import Bools
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.tagmap import TagMap
from efbench.evaluation.scored import Record, Scored

LENGTH_BUCKETS = 10


def accuracy(scored: Scored, known: Bools | None = None) -> list[Record]:
    """Each system's accuracy on words and on sentences. No answer is wrong, and an accuracy over no words is None."""
    by_knowledge = {} if known is None else {"known_accuracy": known, "unknown_accuracy": ~known}
    return scored.per_system(
        tokens=len(scored.gold),
        correct=scored.right.sum(axis=0),
        accuracy=scored.right.mean(axis=0),
        sentence_accuracy=scored.perfect_sentences.mean(axis=0),
        **{name: scored.right[rows].mean(axis=0) if rows.any() else None for name, rows in by_knowledge.items()},
    )


def by_sentence_length(scored: Scored) -> list[Record]:
    """Each system's counts in ten buckets of equally many sentences, from the shortest to the longest."""
    lengths = scored.text.lengths
    buckets = np.array_split(np.argsort(lengths, kind="stable"), min(LENGTH_BUCKETS, len(lengths)))
    perfect = scored.perfect_sentences
    records = []
    for number, rows in enumerate(buckets):
        records += scored.per_system(
            bucket=number,
            sentences=len(rows),
            tokens=lengths[rows].sum(),
            perfect=perfect[rows].sum(axis=0),
            correct=scored.right_per_sentence[rows].sum(axis=0),
        )
    return records


def mapped(scored: Scored, tag_map: TagMap) -> Scored:
    """The same table with the gold's and the systems' tags mapped."""
    gold = tag_map.apply(Labels(scored.gold, scored.tagset))
    votes = tag_map.apply(Labels(scored.votes, scored.tagset))
    return replace(scored, votes=votes.ids, gold=gold.ids, tagset=gold.names)


def unmapped_tags(scored: Scored, tag_map: TagMap) -> list[Record]:
    """Tags without an entry, and how often the gold and all systems together use them."""
    in_gold = tag_map.unmapped(Labels(scored.gold, scored.tagset))
    in_systems = tag_map.unmapped(Labels(scored.votes.ravel(), scored.tagset))
    return [{"tag": t, "gold": in_gold.get(t, 0), "predicted": in_systems.get(t, 0)} for t in in_gold | in_systems]


def against_taggings(scored: Scored, taggings: Sequence[Labels]) -> list[Record]:
    """Counts against several correct taggings (Steding 2017, 2.2).

    `true` is the minimum number of correct tags, and `maximum` that against the closest tagging.
    """
    tagset = merge_names(scored.tagset, *(tagging.names for tagging in taggings))
    hits = np.stack([scored.votes == tagging.ids_in(tagset)[:, None] for tagging in taggings])
    closest = np.add.reduceat(hits, scored.text.offsets[:-1], axis=1, dtype=np.int64).max(axis=0)
    correct_sentences = closest == scored.text.lengths[:, None]
    true = (hits.all(axis=0) | correct_sentences[scored.text.sentence_of_token()]).sum(axis=0)
    false = (~hits.any(axis=0)).sum(axis=0)
    return scored.per_system(
        true=true,
        false=false,
        unclear=len(scored.gold) - true - false,
        maximum=closest.sum(axis=0),
        correct_sentences=correct_sentences.sum(axis=0),
    )
