"""Scoring the tags that a token may take under a linear model."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, lengths_of
from efbench.corpus.labels import NO_ANSWER
from efbench.features.sparse import Packed
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.taggers.kernels.ranking import Probabilities, empty_probabilities
from efbench.taggers.kernels.templates import Tape, Tokens, extract
from efbench.taggers.kernels.weights import Weights, add_scores

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Candidates(NamedTuple):
    """Token i may take `tags[starts[r]:starts[r + 1]]`, where r = `rows[i]`. With just one, it is not scored."""

    rows: Ints
    starts: Ints
    tags: Ints


class Scratch(NamedTuple):
    """Room for one token's features and their rows of weights, and for its tags' scores and probabilities."""

    features: Ints
    found: Ints
    scores: Floats
    probabilities: Probabilities


def candidates_of(rows: Ints, allowed: csr_array | Packed) -> Candidates:
    """The candidates of tokens that each have one of these rows of allowed tags."""
    return Candidates(
        rows.astype(np.int32, copy=False),
        allowed.indptr.astype(np.int32, copy=False),
        allowed.indices.astype(np.int32, copy=False),
    )


def all_tags(n_tokens: int, n_tags: int) -> Candidates:
    """Each token may take any tag."""
    return Candidates(np.zeros(n_tokens, np.int32), np.array([0, n_tags], np.int32), np.arange(n_tags, dtype=np.int32))


def shortlisted(candidates: Candidates, n_tags: int, cases: Ints, shortlists_of: Callable[[Ints], Ints]) -> Candidates:
    """Each token that may take all tags gets the shortlist of its case, such as its word, instead.

    `shortlists_of` gives a row of tags, padded with `NO_ANSWER`, for each of some distinct cases.
    """
    is_open = (lengths_of(candidates.starts) == n_tags)[candidates.rows]
    is_needed = np.zeros(cases.max(initial=0) + 1, bool)
    is_needed[cases[is_open]] = True
    tags = shortlists_of(is_needed.nonzero()[0])
    is_tag = tags != NO_ANSWER
    row_of_case = len(candidates.starts) - 2 + is_needed.cumsum(dtype=np.int32)
    starts = len(candidates.tags) + is_tag.sum(axis=1).cumsum()
    return Candidates(
        np.where(is_open, row_of_case[cases], candidates.rows),
        np.concatenate([candidates.starts, starts], dtype=np.int32),
        np.concatenate([candidates.tags, tags[is_tag]], dtype=np.int32),
    )


def scratch_for(tokens: Tokens, n_tags: int) -> Scratch:
    """Room for scoring one of these tokens at a time."""
    features = np.empty(len(tokens.tape.sizes), np.int64)
    found = np.empty((len(features), 2), np.int32)
    return Scratch(features, found, np.zeros(n_tags, np.float32), empty_probabilities(n_tags))


@kernel
def allowed_tags(candidates: Candidates, token: int) -> Ints:
    """The tags that a token may take."""
    row = candidates.rows[token]
    return candidates.tags[candidates.starts[row] : candidates.starts[row + 1]]


@inner_kernel
def has_choice(candidates: Candidates, token: int) -> bool:
    """Whether a token may take more than one tag."""
    row = candidates.rows[token]
    return candidates.starts[row + 1] - candidates.starts[row] > 1


@inner_kernel
def score_token(tape: Tape, place: int, allowed: Ints, weights: Weights, scratch: Scratch) -> None:
    """Write the features of the token at this place on the tape, and the scores of its allowed tags."""
    extract(tape, place, 0, scratch.features)
    scratch.scores[:] = 0
    add_scores(weights, scratch.features, scratch.found, allowed, scratch.scores)
