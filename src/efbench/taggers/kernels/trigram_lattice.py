"""Second-order chains over a few candidate tags per token.

`transitions[context[a, b], c]` weighs tag c after a and b. The last tag number stands for what lies
outside the sentence, on either side.
"""

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.runtime.compiled import kernel
from efbench.taggers.kernels.lattice import Lattice
from efbench.taggers.kernels.ranking import offer


@kernel
def _most_nodes(lattice: Lattice) -> int:
    """The largest number of pairs of neighbouring candidates in any one sentence."""
    offsets, rows, starts, _, _ = lattice
    most = 0
    for s in range(len(offsets) - 1):
        nodes, before = 0, 1
        for i in range(offsets[s], offsets[s + 1]):
            here = starts[rows[i] + 1] - starts[rows[i]]
            nodes, before = nodes + before * here, here
        most = max(most, nodes)
    return most


@kernel
def viterbi(lattice: Lattice, context: Ints, transitions: Floats, beam: float) -> Ints:
    """The tags on each sentence's best path, dropping paths that weigh less than `beam` times the best.

    A node is a pair of tags. Those that share their last tag lie side by side, and compete for its successors.
    """
    offsets, rows, starts, tags, weights = lattice
    outside, size = len(context) - 1, _most_nodes(lattice) + 1
    node_tag, node_context = np.empty(size, np.int32), np.empty(size, np.int32)
    back, best = np.zeros(size, np.int64), np.ones(size)
    node_tag[0], node_context[0] = outside, context[outside, outside]
    path = np.empty(len(rows), np.int32)
    for s in range(len(offsets) - 1):
        before, first, scale = 0, 1, 1.0
        for i in range(offsets[s], offsets[s + 1]):
            node, highest = first, 0.0
            for c in range(starts[rows[i]], starts[rows[i] + 1]):
                previous = before
                while previous < first:
                    last_tag, top = node_tag[previous], 0.0
                    while previous < first and node_tag[previous] == last_tag:
                        weight = best[previous] * transitions[node_context[previous], tags[c]]
                        if weight > top:
                            top, back[node] = weight, previous
                        previous += 1
                    top *= weights[c] / scale
                    if top > beam * highest:
                        node_tag[node], node_context[node], best[node] = tags[c], context[last_tag, tags[c]], top
                        node, highest = node + 1, max(highest, top)
            before, first, scale = first, node, highest
        winner, top = before, 0.0
        for node in range(before, first):
            weight = best[node] * transitions[node_context[node], outside]
            if weight > top:
                winner, top = node, weight
        for i in range(offsets[s + 1] - 1, offsets[s] - 1, -1):
            path[i], winner = node_tag[winner], back[winner]
    return path


@kernel
def rank_candidates(lattice: Lattice, context: Ints, transitions: Floats, best_tags: Ints, best_scores: Floats) -> None:
    """Fill a ranking with each token's most probable candidates, by the forward-backward algorithm."""
    offsets, rows, starts, tags, weights = lattice
    outside, size = len(context) - 1, _most_nodes(lattice) + 1
    node_tag, node_context = np.empty(size, np.int32), np.empty(size, np.int32)
    node_tag[0], node_context[0] = outside, context[outside, outside]
    forward, backward = np.ones(size), np.empty(size)
    # Token t's nodes start at layer[t + 1]: for each of its width[t + 1] candidates, one per candidate before.
    layer, width, scale = np.zeros(size + 1, np.int64), np.ones(size + 1, np.int64), np.empty(size)
    layer[1] = 1
    for s in range(len(offsets) - 1):
        length = offsets[s + 1] - offsets[s]
        for t in range(length):
            row, node, total = rows[offsets[s] + t], layer[t + 1], 0.0
            group = (layer[t + 1] - layer[t]) // width[t]
            for c in range(starts[row], starts[row + 1]):
                for first in range(layer[t], layer[t + 1], group):
                    incoming = 0.0
                    for previous in range(first, first + group):
                        incoming += forward[previous] * transitions[node_context[previous], tags[c]]
                    node_tag[node], node_context[node] = tags[c], context[node_tag[first], tags[c]]
                    forward[node] = incoming * weights[c]
                    node, total = node + 1, total + forward[node]
            layer[t + 2], width[t + 1], scale[t] = node, starts[row + 1] - starts[row], total
            for node in range(layer[t + 1], layer[t + 2]):
                forward[node] /= total
                backward[node] = 0.0
        total = 0.0
        for node in range(layer[length], layer[length + 1]):
            backward[node] = transitions[node_context[node], outside]
            total += forward[node] * backward[node]
        for t in range(length - 1, -1, -1):
            row, node = rows[offsets[s] + t], layer[t + 1]
            group = (layer[t + 1] - layer[t]) // width[t]
            for c in range(starts[row], starts[row + 1]):
                probability = 0.0
                for first in range(layer[t], layer[t + 1], group):
                    probability += forward[node] * backward[node] / total
                    onward = weights[c] * backward[node] / scale[t]
                    for previous in range(first, first + group):
                        backward[previous] += transitions[node_context[previous], tags[c]] * onward
                    node += 1
                offer(best_tags, best_scores, offsets[s] + t, tags[c], probability)
