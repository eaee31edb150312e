"""The shared kernels against brute force."""

from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

from efbench.features.hashing import hash_rows
from efbench.runtime.compiled import kernel
from efbench.taggers.kernels import lattice, ranking, trigram_lattice, weights
from efbench.taggers.kernels.ranking import best_tag as uncompiled_best_tag
from efbench.taggers.kernels.ranking import empty_ranking

add_scores = kernel(weights.add_scores)
best_tag = kernel(uncompiled_best_tag)
offer_softmax = kernel(ranking.offer_softmax)


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("seed", range(5))
def test_lattices_agree_with_enumeration(order, seed):
    random, n = np.random.default_rng(seed), 4
    emissions = random.random((9, n)) * (random.random((9, n)) < 0.6) + np.eye(n)[random.integers(n, size=9)]
    grid, ranking = lattice.lattice_of(np.array([0, 1, 6, 9]), np.arange(9), csr_array(emissions)), empty_ranking(9, n)
    if order == 1:
        table = random.random((n + 1, n))
        found = lattice.viterbi(grid, table)
        lattice.rank_candidates(grid, table, ranking)
    else:
        context, table = random.integers(7, size=(n + 1, n + 1)).astype(np.int32), random.random((7, n + 1))
        found = trigram_lattice.viterbi(grid, trigram_lattice.Trigrams(context, table), 0.0)
        trigram_lattice.rank_candidates(grid, trigram_lattice.Trigrams(context, table), ranking)
    for start, end in [(0, 1), (1, 6), (6, 9)]:
        paths = np.array(list(product(range(n), repeat=end - start)))
        padded = np.pad(paths, [(0, 0), (2, 1)], constant_values=n)
        steps = (
            table[padded[:, 1:-2], paths]
            if order == 1
            else table[context[padded[:, :-2], padded[:, 1:-1]], padded[:, 2:]]
        )
        weight = emissions[np.arange(start, end), paths].prod(axis=1) * steps.prod(axis=1)
        assert found[start:end].tolist() == paths[weight.argmax()].tolist()
        for i in range(start, end):
            marginals = np.bincount(paths[:, i - start], weight, n) / weight.sum()
            assert ranking[1][i] == pytest.approx(np.sort(marginals)[::-1], abs=1e-6)
            assert ranking[0][i, 0] == marginals.argmax()


@pytest.mark.parametrize("n_tags", [3, 200])
def test_sparse_weights_average_like_dense_ones(n_tags):
    random, keys = np.random.default_rng(0), hash_rows(np.arange(3000))
    sparse, dense, total = weights.empty_weights(n_tags), np.zeros((3000, n_tags)), np.zeros((20, n_tags))
    for step in range(1, 1001):
        features, tag = (
            np.append(random.choice(20, 3, replace=False), random.integers(20, 3000, 4)),
            random.integers(n_tags),
        )
        total += dense[:20]
        np.add.at(dense, (features, tag), 1.0)
        sparse = weights.with_room(sparse, len(features))
        weights.update(sparse, keys[features], int(tag), 1.0, step)
    all_tags = np.arange(n_tags, dtype=np.int32)
    scores = np.zeros(n_tags, np.float32)
    found = np.empty((len(keys), 2), np.int32)
    add_scores(sparse, keys, found, all_tags, scores)
    assert scores == pytest.approx(dense.sum(axis=0))
    scores[:] = 0
    add_scores(sparse, keys, found, all_tags[1:2], scores)
    assert scores[1] == pytest.approx(dense[:, 1].sum())
    scores[:] = 0
    add_scores(weights.averaged(sparse, 1000, decimals=6), keys[:20], found, all_tags, scores)
    assert scores == pytest.approx(total.sum(axis=0) / 1000, abs=1e-3)


@pytest.mark.parametrize("seed", range(20))
def test_the_best_tag_is_the_lowest_with_the_highest_score(seed):
    random = np.random.default_rng(seed)
    scores = (random.integers(-9, seed - 7, size=70) / 4).astype(np.float32)
    allowed = np.sort(random.choice(70, 2 + 3 * seed, replace=False)).astype(np.int32)
    best = allowed[scores[allowed].argmax()]
    rest = allowed[allowed != best]
    assert (best_tag(scores, allowed, -1), best_tag(scores, allowed, best)) == (best, rest[scores[rest].argmax()])


@pytest.mark.parametrize(("n_allowed", "n_best"), [(1, 3), (2, 3), (40, 1), (40, 6), (300, 6)])
def test_the_quick_ranking_is_the_top_of_a_softmax(n_allowed, n_best):
    random = np.random.default_rng(n_allowed)
    scores = random.normal(0, 4, 300).astype(np.float32)
    allowed = np.sort(random.permutation(300)[:n_allowed]).astype(np.int32)
    in_order = allowed[np.argsort(-scores[allowed])]
    gaps = (scores[in_order].astype(float) - scores[in_order[0]]) / 2
    odds = np.exp(gaps[gaps > -ranking.NEGLIGIBLE])
    expected = odds[:n_best] / odds.sum()

    found = empty_ranking(1, n_best)
    offer_softmax(found, 0, scores, allowed, int(in_order[0]), 2.0)
    assert found.tags[0, : len(expected)].tolist() == in_order[: len(expected)].tolist()
    assert found.scores[0].tolist() == pytest.approx([*expected, 0, 0][:n_best])
