"""First-order chains over a few candidate tags per token: the best path, and each candidate's probability.

Weights multiply along a path. `transitions[a, b]` weighs tag b after tag a; its last row weighs the first
tag of a sentence. Weights are rescaled at each token, so sentences of any length are safe.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.features.sparse import Packed
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.taggers.kernels.ranking import Ranking, offer

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Lattice(NamedTuple):
    """Token i may take `tags[starts[r]:starts[r + 1]]`, with those `weights`, where r = `rows[i]`.

    Tokens of one word usually share a row.
    """

    offsets: Ints
    rows: Ints
    starts: Ints
    tags: Ints
    weights: Floats


class Expected(NamedTuple):
    """How often each of a lattice's candidates is expected, and each transition, unless that matrix is empty."""

    candidates: Floats
    transitions: Floats


class _Trellis(NamedTuple):
    """One sentence's candidates as nodes, after node 0 for its start. Token t's begin at `layers[t + 1]`."""

    tags: Ints
    forward: Floats
    backward: Floats
    layers: Ints
    scales: Floats


def lattice_of(offsets: Ints, rows: Ints, candidates: csr_array | Packed) -> Lattice:
    """A lattice from a sparse matrix of rows by tags, in the types that the kernels are compiled for."""
    return Lattice(
        offsets,
        rows.astype(np.int32, copy=False),
        candidates.indptr.astype(np.int32, copy=False),
        candidates.indices.astype(np.int32, copy=False),
        candidates.data,
    )


@inner_kernel
def n_candidates(lattice: Lattice, token: int) -> int:
    """How many tags a token may take."""
    return lattice.starts[lattice.rows[token] + 1] - lattice.starts[lattice.rows[token]]


@inner_kernel
def _most_nodes(lattice: Lattice) -> int:
    """The largest number of candidates in any one sentence, and one for its start."""
    most = 0
    for sentence in range(len(lattice.offsets) - 1):
        nodes = 0
        for token in range(lattice.offsets[sentence], lattice.offsets[sentence + 1]):
            nodes += n_candidates(lattice, token)
        most = max(most, nodes)
    return most + 1


@kernel
def viterbi(lattice: Lattice, transitions: Floats) -> Ints:
    """The tags on each sentence's best path. Ties go to the earlier candidate."""
    offsets, rows, starts, tags, weights = lattice
    size = _most_nodes(lattice)
    node_tag = np.empty(size, np.int32)
    node_tag[0] = len(transitions) - 1
    came_from = np.zeros(size, np.int64)
    best = np.ones(size)
    path = np.empty(len(rows), np.int32)
    for sentence in range(len(offsets) - 1):
        layer_before = winner = 0
        layer = 1
        for token in range(offsets[sentence], offsets[sentence + 1]):
            scale = best[winner]
            node = winner = layer
            for candidate in range(starts[rows[token]], starts[rows[token] + 1]):
                top = -1.0
                for previous in range(layer_before, layer):
                    weight = best[previous] * transitions[node_tag[previous], tags[candidate]]
                    if weight > top:
                        top = weight
                        came_from[node] = previous
                node_tag[node] = tags[candidate]
                best[node] = top * weights[candidate] / scale
                if best[node] > best[winner]:
                    winner = node
                node += 1
            layer_before = layer
            layer = node
        for token in range(offsets[sentence + 1] - 1, offsets[sentence] - 1, -1):
            path[token] = node_tag[winner]
            winner = came_from[winner]
    return path


@kernel
def forward_backward(lattice: Lattice, transitions: Floats, expected: Expected, ranking: Ranking) -> float:
    """Add up how often each candidate and transition is expected, and rank each token's candidates.

    Returns the log of the summed weight of all paths.
    """
    size = _most_nodes(lattice)
    trellis = _Trellis(
        tags=np.empty(size, np.uint32),
        forward=np.ones(size),
        backward=np.empty(size),
        layers=np.zeros(size + 1, np.uint32),
        scales=np.empty(size),
    )
    trellis.tags[0] = len(transitions) - 1
    trellis.layers[1] = 1
    log_total = 0.0
    for sentence in range(len(lattice.offsets) - 1):
        start = lattice.offsets[sentence]
        length = lattice.offsets[sentence + 1] - start
        for place in range(length):
            _step_forward(lattice, transitions, trellis, start + place, place)
            log_total += np.log(trellis.scales[place])
        trellis.backward[: trellis.layers[length]] = 0.0
        trellis.backward[trellis.layers[length] : trellis.layers[length + 1]] = 1.0
        for place in range(length - 1, -1, -1):
            _count_candidates(lattice, trellis, start + place, place, expected, ranking)
            _step_back(lattice, transitions, trellis, start + place, place, expected)
    return log_total


@inner_kernel
def _step_forward(lattice: Lattice, transitions: Floats, trellis: _Trellis, token: int, place: int) -> None:
    tags, forward, _, layers, scales = trellis
    row = lattice.rows[token]
    node = np.int64(layers[place + 1])
    total = 0.0
    for candidate in range(lattice.starts[row], lattice.starts[row + 1]):
        tag = tags[node] = np.uint32(lattice.tags[candidate])
        incoming = 0.0
        for previous in range(np.uint64(layers[place]), np.uint64(layers[place + 1])):
            incoming += forward[previous] * transitions[tags[previous], tag]
        forward[node] = incoming * lattice.weights[candidate]
        total += forward[node]
        node += 1
    layers[place + 2] = node
    scales[place] = total
    for own in range(layers[place + 1], layers[place + 2]):
        forward[own] /= total


@inner_kernel
def _count_candidates(
    lattice: Lattice, trellis: _Trellis, token: int, place: int, expected: Expected, ranking: Ranking
) -> None:
    first_candidate = lattice.starts[lattice.rows[token]]
    for k in range(n_candidates(lattice, token)):
        node = trellis.layers[place + 1] + k
        probability = trellis.forward[node] * trellis.backward[node]
        expected.candidates[first_candidate + k] += probability
        offer(ranking, token, lattice.tags[first_candidate + k], probability)


@inner_kernel
def _step_back(
    lattice: Lattice, transitions: Floats, trellis: _Trellis, token: int, place: int, expected: Expected
) -> None:
    tags, forward, backward, layers, scales = trellis
    first_candidate = lattice.starts[lattice.rows[token]]
    for k in range(n_candidates(lattice, token)):
        node = layers[place + 1] + k
        tag = tags[node]
        onward = lattice.weights[first_candidate + k] * backward[node] / scales[place]
        for previous in range(np.uint64(layers[place]), np.uint64(layers[place + 1])):
            edge = transitions[tags[previous], tag] * onward
            backward[previous] += edge
            if len(expected.transitions):
                expected.transitions[tags[previous], tag] += forward[previous] * edge


def rank_candidates(lattice: Lattice, transitions: Floats, ranking: Ranking) -> None:
    """Fill a ranking, if it has any room, with each token's most probable candidates."""
    if ranking.tags.size:
        expected = Expected(np.zeros_like(lattice.weights), np.zeros((0, 0), transitions.dtype))
        forward_backward(lattice, transitions, expected, ranking)
