"""What the trees get to know about a candidate tag: a row of numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.combiners.boosted_forest.candidates import Ballot
from efbench.corpus.labels import NO_ANSWER, OUTSIDE
from efbench.corpus.text import Text
from efbench.features.hashing import hash_rows
from efbench.features.traits import trait

EVIDENCE = ("scores", "lexicon", "context")
PRIOR_WEIGHT = 4.0

LEXICON_KEYS = ("word", "lower")
# Besides the candidate itself. `guess` is the members' best tag, and `rival` the best one that is not the candidate.
# No context names a word. The members' errors on a rare word in other folds come from its gold tag in this fold,
# and the trees would learn to read that leak.
CONTEXTS = (
    *("rival", "suffix3 rival", "shape style", "rival style"),
    *("guess-1", "guess+1", "guess-1 guess+1", "guess-2 guess-1", "guess+1 guess+2"),
    *("rival guess-1", "rival guess+1", "rival guess-1 guess+1"),
)

# What a named tally says about a key per row: how often it occurred, and the sum of its values.
Recall = Callable[[str, Ints], Floats]
_SCORES, _RECORD, _LEXICON, _CONTEXT = "the members' scores", "the members' record", "the lexicon", "the context"


class Kind(NamedTuple):
    """Where a column comes from, and whether a higher value speaks for the candidate."""

    source: str
    in_favour: bool = True


@dataclass(frozen=True, eq=False)
class Cases:
    """A row for each candidate of the tokens that need validating. `others` are further nominal features per token."""

    text: Text
    ballot: Ballot
    others: Ints
    shortlist: Ints
    means: Floats
    tokens: Ints
    ranks: Ints
    traits: dict[str, Ints]

    @cached_property
    def tags(self) -> Ints:
        return self.shortlist[self.tokens, self.ranks]

    @cached_property
    def mean(self) -> Floats:
        return self.means[self.tokens, self.ranks]

    def part(self, name: str) -> Ints:
        """A trait of each row's token or, as in `guess-1`, of a neighbour."""
        if name == "rival":
            return self.shortlist[self.tokens, (self.ranks == 0).astype(int)]
        name, distance = (name[:-2], int(name[-2:])) if name[-2] in "+-" else (name, 0)
        values = self.shortlist[:, 0] if name == "guess" else self.traits[name]
        return (self.text.neighbours(values, distance, OUTSIDE) if distance else values)[self.tokens]

    def keys(self, with_context: bool) -> Iterator[tuple[str, Ints]]:
        """The situations in which to recall how often such a candidate was right."""
        votes = self.ballot.votes[self.tokens]
        yield "votes", hash_rows(self.tags, *votes.T)
        yield "backers", hash_rows(*(votes == self.tags[:, None]).T)
        for number, column in enumerate([*votes.T, *self.others[self.tokens].T]):
            yield f"column {number}", hash_rows(self.tags, column)
        parts = cache(self.part)
        for context in CONTEXTS if with_context else CONTEXTS[:1]:
            yield context, hash_rows(self.tags, *map(parts, context.split()))


def word_traits(text: Text) -> dict[str, Ints]:
    return {name: trait(text, name) for name in ("word", "lower", "suffix3", "shape", "style")}


def describe(cases: Cases, evidence: Sequence[str], recall: Recall) -> tuple[Floats, list[Kind]]:
    """The rows, and for each column the kind of evidence that it is."""
    columns = [(Kind(_SCORES), column) for column in _from_members(cases)]
    columns.append((Kind(_SCORES, in_favour=False), (cases.shortlist[cases.tokens] != NO_ANSWER).sum(axis=1)))
    if "lexicon" in evidence:
        for name in LEXICON_KEYS:
            words = cases.part(name)
            total, own = recall(name, words)[:, 0], recall(f"{name} with tag", hash_rows(words, cases.tags))[:, 0]
            columns.append((Kind(_LEXICON, in_favour=False), total))
            columns += [(Kind(_LEXICON), column) for column in (own, (own + 0.1) / (total + 0.5))]
    if "context" in evidence:
        doubts = (cases.text.neighbours(1 - cases.means[:, 0], distance, -1) for distance in (-1, 1))
        columns += [(Kind(_CONTEXT, in_favour=False), doubt[cases.tokens]) for doubt in doubts]
    surprises = []
    for name, keys in cases.keys("context" in evidence):
        count, surprise = recall(f"surprise: {name}", keys).T
        surprises.append(surprise / (count + PRIOR_WEIGHT))
        columns.append((Kind(_CONTEXT if name in CONTEXTS[1:] else _RECORD), surprises[-1]))
    # The trees would need many splits to add these up, or to compare candidates with each other.
    corrected = cases.mean + 2 * np.mean(surprises, axis=0)
    columns += [(Kind(_RECORD), corrected - cases.mean)]
    columns += [(Kind(_SCORES), column) for column in (corrected, _lead(cases, corrected))]
    return np.array([column for _, column in columns], np.float32).T, [kind for kind, _ in columns]


def _from_members(cases: Cases) -> Iterator[Floats]:
    scores, chosen = cases.ballot.opinions(cases.tokens, cases.tags)
    yield from scores.T
    geometric = np.log(scores + 0.01).mean(axis=1)
    yield from (cases.mean, _lead(cases, cases.mean), geometric, _lead(cases, geometric))
    yield from (scores.min(axis=1), scores.max(axis=1), chosen.mean(axis=1))


def _lead(cases: Cases, values: Floats) -> Floats:
    """Each row's value less the highest among its token's other candidates."""
    token = np.cumsum(cases.ranks == 0) - 1
    table = np.full((len(values) and token[-1] + 1, cases.shortlist.shape[1]), -5.0, np.float32)
    table[token, cases.ranks] = values
    second, first = np.sort(table, axis=1)[token, -2:].T
    return values - np.where(table[token, cases.ranks] == first, second, first)
