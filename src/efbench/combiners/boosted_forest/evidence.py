"""What the trees get to know about a candidate tag: a row of numbers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.combiners.boosted_forest.candidates import MOST_CANDIDATES, Ballot
from efbench.combiners.boosted_forest.suggestions import suggestion_keys
from efbench.combiners.learned import FeatureSpace
from efbench.corpus.labels import NO_ANSWER, OUTSIDE
from efbench.corpus.text import Text
from efbench.features.hashing import hash_onto, hash_rows
from efbench.features.word_features import token_feature
from efbench.predictions.table import PredictionTable
from efbench.runtime.compiled import kernel

EVIDENCE = ("scores", "lexicon", "context")
PRIOR_WEIGHT = 4.0
NO_RIVAL = -5.0  # Below any value that a candidate can have.
FAMILIAR = 3  # A word seen this often, with a single candidate, needs no trees.
ROWS_AT_ONCE = 16_384

LEXICON_KEYS = ("word", "lower")
# Besides the candidate itself. `guess` is the members' best tag, and `rival` the best one that is not the candidate.
# No context names a word. The members' errors on a rare word in other folds come from its gold tag in this fold,
# and the trees would learn to read that leak.
CONTEXTS = (
    *("rival", "suffix3 rival", "shape style", "rival style"),
    *("guess-1", "guess+1", "guess-1 guess+1", "guess-2 guess-1", "guess+1 guess+2"),
    *("rival guess-1", "rival guess+1", "rival guess-1 guess+1"),
)

_SCORES = "the members' scores"
_RECORD = "the members' record"
_LEXICON = "the lexicon"
_CONTEXT = "the context"
_SURPRISE = "surprise: "


class Kind(NamedTuple):
    """Where a column comes from, and whether a higher value speaks for the candidate."""

    source: str
    in_favour: bool = True


class Poll(NamedTuple):
    """Per token: the members' output, as indices into `tagset`; further nominal features; and the word's features."""

    text: Text
    tagset: tuple[str, ...]
    ballot: Ballot
    others: Ints
    features: dict[str, Ints]

    @classmethod
    def of(cls, table: PredictionTable, space: FeatureSpace, evidence: Sequence[str]) -> Poll:
        encoded, tagset = space.encode(table)
        columns = [column.renumbered(tagset) for column in table.columns.values()]
        ballot = Ballot.of(columns, with_scores="scores" in evidence)
        features = {name: token_feature(table.text, name) for name in ("word", "lower", "suffix3", "shape", "style")}
        return cls(table.text, tagset, ballot, encoded[:, space.n_votes :], features)

    def suggestion_keys(self) -> list[Ints]:
        return suggestion_keys(self.ballot.votes, self.features["word"], self.others)


@dataclass(frozen=True, eq=False)
class Cases:
    """Each token's `shortlist` with its mean scores, and a row for each candidate that needs validating."""

    poll: Poll
    shortlist: Ints
    means: Floats
    tokens: Ints
    ranks: Ints

    @classmethod
    def of(cls, poll: Poll, suggested: list[Ints], word_counts: Floats | int, wanted: Bools | bool = True) -> Cases:
        """Only `wanted` tokens get rows."""
        shortlist, means = poll.ballot.shortlist(np.column_stack(suggested), len(poll.tagset))
        doubtful = (shortlist[:, 1] != NO_ANSWER) | (word_counts < FAMILIAR)
        tokens, ranks = np.nonzero((shortlist != NO_ANSWER) & (doubtful & wanted)[:, None])
        return cls(poll, shortlist, means, tokens, ranks)

    def in_parts(self) -> Iterator[Cases]:
        """So few rows at a time that their columns stay in the processor's cache. A token's rows stay together."""
        starts = self.tokens.searchsorted(self.tokens[::ROWS_AT_ONCE]).tolist()
        for start, end in pairwise([*starts, len(self.tokens)]):
            yield Cases(self.poll, self.shortlist, self.means, self.tokens[start:end], self.ranks[start:end])

    @cached_property
    def tags(self) -> Ints:
        return self.shortlist[self.tokens, self.ranks]

    @cached_property
    def mean(self) -> Floats:
        return self.means[self.tokens, self.ranks]

    @cached_property
    def opinions(self) -> tuple[Floats, Bools]:
        """Rows by members: each one's score for the candidate, and whether it chose it."""
        return self.poll.ballot.opinions(self.tokens, self.tags)

    @cached_property
    def _bounds(self) -> tuple[Ints, Ints]:
        """Where each row's sentence starts and ends."""
        offsets = self.poll.text.offsets
        following = offsets.searchsorted(self.tokens, "right")
        return offsets[following - 1], offsets[following]

    def near(self, values: Floats, distance: int, outside: int) -> Floats:
        """For each row, the value of the best candidate of a token this far from its own."""
        start, end = self._bounds
        places = self.tokens + distance
        inside = places >= start if distance < 0 else places < end
        return np.where(inside, values.take(places * MOST_CANDIDATES, mode="clip"), outside)

    def part(self, name: str) -> Ints:
        """A feature of each row's token or, as in `guess-1`, the best tag of a neighbour."""
        if name == "rival":
            return self.shortlist[self.tokens, (self.ranks == 0).astype(int)]
        if name.startswith("guess"):
            return self.near(self.shortlist, int(name.removeprefix("guess")), OUTSIDE)
        return self.poll.features[name][self.tokens]

    def lexicon_keys(self) -> dict[str, Ints]:
        return lexicon_keys({name: self.part(name) for name in LEXICON_KEYS}, self.tags)

    def situation_keys(self, evidence: Sequence[str]) -> dict[str, Ints]:
        """The situations in which to recall how much more often than expected such a candidate was right."""
        votes = self.poll.ballot.votes[self.tokens]
        tag = hash_rows(self.tags)
        keys = {"votes": hash_onto(tag, *votes.T), "backers": hash_rows(*(votes == self.tags[:, None]).T)}
        for number, column in enumerate([*votes.T, *self.poll.others[self.tokens].T]):
            keys[f"column {number}"] = hash_onto(tag, column)
        parts = cache(self.part)
        for context in CONTEXTS if "context" in evidence else CONTEXTS[:1]:
            keys[context] = hash_onto(tag, *map(parts, context.split()))
        return {_SURPRISE + name: values for name, values in keys.items()}


def lexicon_keys(features: Mapping[str, Ints], tags: Ints) -> dict[str, Ints]:
    """Words, alone and with these tags."""
    words = {name: features[name] for name in LEXICON_KEYS}
    return words | {f"{name} with tag": hash_rows(keys, tags) for name, keys in words.items()}


def describe(cases: Cases, evidence: Sequence[str], recalled: Mapping[str, Floats]) -> tuple[Floats, list[Kind]]:
    """The rows, and for each column the kind of evidence that it is.

    `recalled` has what the tallies say about the cases' keys: how often each occurred, and the sum of its values.
    """
    columns = [(Kind(_SCORES), column) for column in _from_members(cases)]
    n_candidates = (cases.shortlist[cases.tokens] != NO_ANSWER).sum(axis=1)
    columns.append((Kind(_SCORES, in_favour=False), n_candidates))
    if "lexicon" in evidence:
        for name in LEXICON_KEYS:
            total = recalled[name][:, 0]
            own = recalled[f"{name} with tag"][:, 0]
            columns.append((Kind(_LEXICON, in_favour=False), total))
            columns += [(Kind(_LEXICON), column) for column in (own, (own + 0.1) / (total + 0.5))]
    if "context" in evidence:
        for distance in (-1, 1):  # The neighbours' doubt, which is -1 outside the sentence.
            columns.append((Kind(_CONTEXT, in_favour=False), 1 - cases.near(cases.means, distance, outside=2)))
    surprises = []
    for name, sums in recalled.items():
        if name.startswith(_SURPRISE):
            surprises.append(sums[:, 1] / (sums[:, 0] + PRIOR_WEIGHT))
            source = _CONTEXT if name.removeprefix(_SURPRISE) in CONTEXTS[1:] else _RECORD
            columns.append((Kind(source), surprises[-1]))
    # The trees would need many splits to add these up, or to compare candidates with each other.
    corrected = cases.mean + 2 * np.mean(surprises, axis=0)
    columns += [(Kind(_RECORD), corrected - cases.mean)]
    columns += [(Kind(_SCORES), column) for column in (corrected, _lead(cases, corrected))]
    return np.array([column for _, column in columns], np.float32).T, [kind for kind, _ in columns]


def _from_members(cases: Cases) -> Iterator[Floats]:
    scores, chosen = cases.opinions
    yield from scores.T
    geometric = np.log(scores + 0.01).mean(axis=1)
    yield from (cases.mean, _lead(cases, cases.mean), geometric, _lead(cases, geometric))
    yield from (scores.min(axis=1), scores.max(axis=1), chosen.mean(axis=1))


def _lead(cases: Cases, values: Floats) -> Floats:
    """Each row's value less the highest among its token's other candidates."""
    return values - _highest_rival(cases.tokens, values)


@kernel
def _highest_rival(tokens: Ints, values: Floats) -> Floats:
    highest = np.full(len(values), NO_RIVAL, np.float32)
    for row in range(len(values)):
        for other in range(max(row - MOST_CANDIDATES + 1, 0), min(row + MOST_CANDIDATES, len(values))):
            if other != row and tokens[other] == tokens[row]:
                highest[row] = max(highest[row], values[other])
    return highest
