"""Scoring the tags that a token may take under a linear model."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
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
