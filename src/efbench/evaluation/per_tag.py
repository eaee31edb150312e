"""Counts per tag, and the commonest confusions."""

import numpy as np

from efbench.arrays import distinct_rows
from efbench.corpus.labels import NO_ANSWER
from efbench.evaluation.scored import Record, Scored

TOP_CONFUSIONS = 20


def per_tag(scored: Scored) -> list[Record]:
    """For each system and tag: how often the gold has it, the system gives it, and both do."""
    n_tags = len(scored.tagset)
    in_gold = np.bincount(scored.gold, minlength=n_tags).tolist()
    records = []
    for system, tags, right in zip(scored.systems, scored.votes.T, scored.right.T, strict=True):
        predicted = np.bincount(tags[tags != NO_ANSWER], minlength=n_tags).tolist()
        correct = np.bincount(tags[right], minlength=n_tags).tolist()
        records += [
            {"system": system, "tag": tag, "gold": gold, "predicted": n, "correct": hits}
            for tag, gold, n, hits in zip(scored.tagset, in_gold, predicted, correct, strict=True)
            if gold or n
        ]
    return records


def confusions(scored: Scored) -> list[Record]:
    """Each system's commonest errors. No answer is a prediction of None."""
    names = [*scored.tagset, None]
    records = []
    for system, tags, right in zip(scored.systems, scored.votes.T, scored.right.T, strict=True):
        pairs = np.column_stack([scored.gold, tags])[~right]
        first, inverse = distinct_rows(pairs)
        counts = np.bincount(inverse)
        for k in np.argsort(-counts, kind="stable")[:TOP_CONFUSIONS]:
            gold, predicted = pairs[first[k]]
            records.append(
                {"system": system, "gold": names[gold], "predicted": names[predicted], "tokens": int(counts[k])}
            )
    return records
