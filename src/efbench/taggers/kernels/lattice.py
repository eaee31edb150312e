"""First-order chains over a few candidate tags per token: the best path, and each candidate's probability.

Weights multiply along a path. `transitions[a, b]` weighs tag b after tag a; its last row weighs the first
tag of a sentence. Weights are rescaled at each token, so sentences of any length are safe.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.runtime.compiled import kernel
from efbench.taggers.kernels.ranking import offer


class Lattice(NamedTuple):
    """Token i may take `tags[starts[r]:starts[r + 1]]`, with those `weights`, where r = `rows[i]`.

    Tokens of one word usually share a row.
    """

    offsets: Ints
    rows: Ints
    starts: Ints
    tags: Ints
    weights: Floats


def lattice_of(offsets: Ints, rows: Ints, candidates: csr_array) -> Lattice:
    """A lattice from a sparse matrix of rows by tags, in the types that the kernels are compiled for."""
    starts, tags = (array.astype(np.int32, copy=False) for array in (candidates.indptr, candidates.indices))
    return Lattice(offsets, rows.astype(np.int32, copy=False), starts, tags, candidates.data)


@kernel
def _most_nodes(lattice: Lattice) -> int:
    """The largest number of candidates in any one sentence."""
    offsets, rows, starts, _, _ = lattice
    most = 0
    for s in range(len(offsets) - 1):
        nodes = 0
        for i in range(offsets[s], offsets[s + 1]):
            nodes += starts[rows[i] + 1] - starts[rows[i]]
        most = max(most, nodes)
    return most


@kernel
def viterbi(lattice: Lattice, transitions: Floats) -> Ints:
    """The tags on each sentence's best path. Ties go to the earlier candidate."""
    offsets, rows, starts, tags, weights = lattice
    size = _most_nodes(lattice) + 1
    node_tag, back, best = np.empty(size, np.int32), np.zeros(size, np.int64), np.ones(size)
    node_tag[0] = len(transitions) - 1
    path = np.empty(len(rows), np.int32)
    for s in range(len(offsets) - 1):
        before, first, winner = 0, 1, 0
        for i in range(offsets[s], offsets[s + 1]):
            node, scale, winner = first, best[winner], first
            for c in range(starts[rows[i]], starts[rows[i] + 1]):
                top = -1.0
                for previous in range(before, first):
                    weight = best[previous] * transitions[node_tag[previous], tags[c]]
                    if weight > top:
                        top, back[node] = weight, previous
                node_tag[node], best[node] = tags[c], top * weights[c] / scale
                if best[node] > best[winner]:
                    winner = node
                node += 1
            before, first = first, node
        for i in range(offsets[s + 1] - 1, offsets[s] - 1, -1):
            path[i], winner = node_tag[winner], back[winner]
    return path


@kernel
def forward_backward(
    lattice: Lattice,
    transitions: Floats,
    expected_candidates: Floats,
    expected_transitions: Floats,
    best_tags: Ints,
    best_scores: Floats,
) -> float:
    """Add up how often each candidate and transition is expected, and rank each token's candidates.

    Returns the log of the summed weight of all paths.
    """
    offsets, rows, starts, tags, weights = lattice
    size = _most_nodes(lattice) + 1
    node_tag, forward, backward = np.empty(size, np.int32), np.ones(size), np.empty(size)
    node_tag[0] = len(transitions) - 1
    layer, scale = np.zeros(size + 1, np.int64), np.empty(size)
    layer[1] = 1
    log_total = 0.0
    for s in range(len(offsets) - 1):
        length = offsets[s + 1] - offsets[s]
        for t in range(length):
            row, node, total = rows[offsets[s] + t], layer[t + 1], 0.0
            for c in range(starts[row], starts[row + 1]):
                incoming = 0.0
                for previous in range(layer[t], layer[t + 1]):
                    incoming += forward[previous] * transitions[node_tag[previous], tags[c]]
                node_tag[node], forward[node] = tags[c], incoming * weights[c]
                total += forward[node]
                node += 1
            layer[t + 2], scale[t] = node, total
            for node in range(layer[t + 1], layer[t + 2]):
                forward[node] /= total
                backward[node] = 1.0 if t == length - 1 else 0.0
            log_total += np.log(total)
        for t in range(length - 1, -1, -1):
            row = rows[offsets[s] + t]
            for c in range(starts[row], starts[row + 1]):
                node = layer[t + 1] + c - starts[row]
                expected_candidates[c] += forward[node] * backward[node]
                if best_tags.shape[1]:
                    offer(best_tags, best_scores, offsets[s] + t, tags[c], forward[node] * backward[node])
                onward = weights[c] * backward[node] / scale[t]
                for previous in range(layer[t], layer[t + 1]):
                    edge = transitions[node_tag[previous], tags[c]] * onward
                    backward[previous] += edge
                    if len(expected_transitions):
                        expected_transitions[node_tag[previous], tags[c]] += forward[previous] * edge
    return log_total


def rank_candidates(lattice: Lattice, transitions: Floats, best_tags: Ints, best_scores: Floats) -> None:
    """Fill a ranking with each token's most probable candidates."""
    expected = np.zeros_like(lattice.weights), np.zeros((0, 0), transitions.dtype)
    forward_backward(lattice, transitions, *expected, best_tags, best_scores)
