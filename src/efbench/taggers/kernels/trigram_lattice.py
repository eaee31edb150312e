"""Second-order chains over a few candidate tags per token.

A node is a pair of tags. Those that share their last tag lie side by side, as a group.
"""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.taggers.kernels.lattice import Lattice, n_candidates
from efbench.taggers.kernels.ranking import Ranking, offer


class Trigrams(NamedTuple):
    """`weights[context[a, b], c]` weighs tag c after a and b.

    The last tag number stands for what lies outside the sentence, on either side.
    """

    context: Ints
    weights: Floats


class _Nodes(NamedTuple):
    """Each node's last tag, the context of its pair, and the weight of the paths to it. Node 0 is the start."""

    tags: Ints
    contexts: Ints
    forward: Floats


class _Trellis(NamedTuple):
    """Token t's nodes start at `layers[t + 1]`: for each of its candidates, a group of `group_sizes[t + 1]`."""

    nodes: _Nodes
    backward: Floats
    layers: Ints
    group_sizes: Ints
    scales: Floats


@kernel
def _empty_nodes(lattice: Lattice, trigrams: Trigrams) -> _Nodes:
    """With room for the pairs of neighbouring candidates in any one sentence."""
    most = 0
    for sentence in range(len(lattice.offsets) - 1):
        n_nodes = 0
        n_before = 1
        for token in range(lattice.offsets[sentence], lattice.offsets[sentence + 1]):
            n_nodes += n_before * n_candidates(lattice, token)
            n_before = n_candidates(lattice, token)
        most = max(most, n_nodes)
    nodes = _Nodes(np.empty(most + 1, np.uint32), np.empty(most + 1, np.uint32), np.ones(most + 1))
    outside = len(trigrams.context) - 1
    nodes.tags[0] = outside
    nodes.contexts[0] = trigrams.context[outside, outside]
    return nodes


@kernel
def viterbi(lattice: Lattice, trigrams: Trigrams, beam: float) -> Ints:
    """The tags on each sentence's best path, dropping paths that weigh less than `beam` times the best."""
    offsets, rows, starts, tags, weights = lattice
    nodes = _empty_nodes(lattice, trigrams)
    came_from = np.zeros(len(nodes.tags), np.int64)
    outside = len(trigrams.context) - 1
    path = np.empty(len(rows), np.int32)
    for sentence in range(len(offsets) - 1):
        layer_before = 0
        layer = 1
        scale = 1.0
        for token in range(offsets[sentence], offsets[sentence + 1]):
            node = layer
            highest = 0.0
            for candidate in range(starts[rows[token]], starts[rows[token] + 1]):
                tag = tags[candidate]
                group = layer_before
                while group < layer:
                    group_end = _end_of_group(nodes, group, layer)
                    came_from[node], weight = _best_before(nodes, trigrams, group, group_end, tag)
                    weight *= weights[candidate] / scale
                    if weight > beam * highest:
                        nodes.tags[node] = tag
                        nodes.contexts[node] = trigrams.context[nodes.tags[group], tag]
                        nodes.forward[node] = weight
                        highest = max(highest, weight)
                        node += 1
                    group = group_end
            layer_before = layer
            layer = node
            scale = highest
        winner, _ = _best_before(nodes, trigrams, layer_before, layer, outside)
        for token in range(offsets[sentence + 1] - 1, offsets[sentence] - 1, -1):
            path[token] = nodes.tags[winner]
            winner = came_from[winner]
    return path


@inner_kernel
def _end_of_group(nodes: _Nodes, first: int, limit: int) -> int:
    end = first + 1
    while end < limit and nodes.tags[end] == nodes.tags[first]:
        end += 1
    return end


@inner_kernel
def _best_before(nodes: _Nodes, trigrams: Trigrams, first: int, end: int, tag: int) -> tuple[int, float]:
    """The node in this range from which the tag is best reached, and with what weight."""
    best = first
    top = 0.0
    for node in range(first, end):
        weight = nodes.forward[node] * trigrams.weights[nodes.contexts[node], tag]
        if weight > top:
            best = node
            top = weight
    return best, top


def rank_candidates(lattice: Lattice, trigrams: Trigrams, ranking: Ranking) -> None:
    """Fill a ranking, if it has any room, with each token's most probable candidates."""
    if ranking.tags.size:
        _forward_backward(lattice, trigrams, ranking)


@kernel
def _forward_backward(lattice: Lattice, trigrams: Trigrams, ranking: Ranking) -> None:
    nodes = _empty_nodes(lattice, trigrams)
    size = len(nodes.tags)
    trellis = _Trellis(nodes, np.empty(size), np.zeros(size + 1, np.int64), np.ones(size + 1, np.int64), np.empty(size))
    trellis.layers[1] = 1
    outside = len(trigrams.context) - 1
    for sentence in range(len(lattice.offsets) - 1):
        start = lattice.offsets[sentence]
        length = lattice.offsets[sentence + 1] - start
        for place in range(length):
            _step_forward(lattice, trigrams, trellis, start + place, place)
        total = 0.0
        for node in range(trellis.layers[length], trellis.layers[length + 1]):
            trellis.backward[node] = trigrams.weights[nodes.contexts[node], outside]
            total += nodes.forward[node] * trellis.backward[node]
        for place in range(length - 1, -1, -1):
            _rank_token(lattice, trellis, start + place, place, total, ranking)
            _step_back(lattice, trigrams, trellis, start + place, place)


@inner_kernel
def _step_forward(lattice: Lattice, trigrams: Trigrams, trellis: _Trellis, token: int, place: int) -> None:
    nodes, backward, layers, group_sizes, scales = trellis
    row = lattice.rows[token]
    node = layers[place + 1]
    total = 0.0
    for candidate in range(lattice.starts[row], lattice.starts[row + 1]):
        tag = lattice.tags[candidate]
        for group in range(layers[place], layers[place + 1], group_sizes[place]):
            incoming = 0.0
            for previous in range(group, group + group_sizes[place]):
                incoming += nodes.forward[previous] * trigrams.weights[nodes.contexts[previous], tag]
            nodes.tags[node] = tag
            nodes.contexts[node] = trigrams.context[nodes.tags[group], tag]
            nodes.forward[node] = incoming * lattice.weights[candidate]
            total += nodes.forward[node]
            node += 1
    layers[place + 2] = node
    group_sizes[place + 1] = n_candidates(lattice, token - 1) if place else 1
    scales[place] = total
    for node in range(layers[place + 1], layers[place + 2]):
        nodes.forward[node] /= total
        backward[node] = 0.0


@inner_kernel
def _rank_token(lattice: Lattice, trellis: _Trellis, token: int, place: int, total: float, ranking: Ranking) -> None:
    size = trellis.group_sizes[place + 1]
    for k in range(n_candidates(lattice, token)):
        group = trellis.layers[place + 1] + k * size
        probability = 0.0
        for node in range(group, group + size):
            probability += trellis.nodes.forward[node] * trellis.backward[node] / total
        offer(ranking, token, trellis.nodes.tags[group], probability)


@inner_kernel
def _step_back(lattice: Lattice, trigrams: Trigrams, trellis: _Trellis, token: int, place: int) -> None:
    nodes, backward, layers, group_sizes, scales = trellis
    row = lattice.rows[token]
    node = layers[place + 1]
    for candidate in range(lattice.starts[row], lattice.starts[row + 1]):
        tag = lattice.tags[candidate]
        for group in range(layers[place], layers[place + 1], group_sizes[place]):
            onward = lattice.weights[candidate] * backward[node] / scales[place]
            for previous in range(group, group + group_sizes[place]):
                backward[previous] += trigrams.weights[nodes.contexts[previous], tag] * onward
            node += 1
