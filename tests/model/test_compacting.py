"""Rounding and pruning the weights of a finished model."""

import numpy as np
import pytest
from support import FIXTURES

import efbench
from efbench.features.hashing import hash_rows, slots_of
from efbench.model.compacting import Precision, compacted
from efbench.taggers.kernels.weights import averaged, empty_weights, update


def test_weights_are_rounded_and_faint_features_go():
    weights = empty_weights(n_tags=20)
    keys = hash_rows(np.arange(3))
    updates = [(0, 7, 4.2), (0, 2, -0.3), (1, 5, 1.2), (2, 1, -2.1), (2, 4, 1.9), (2, 9, 0.9)]
    for feature, tag, amount in updates:
        update(weights, keys[feature : feature + 1], tag, amount, 0)
    step = np.sqrt(np.mean([amount**2 for *_, amount in updates])) / 2
    small = compacted(averaged(weights, 1, decimals=3), Precision(steps=2, least_steps=2))

    def row(feature):
        start, size = small.rows[slots_of(small.keys, keys)[feature]]
        entries = zip(small.tags[start : start + size], small.values[start : start + size], strict=True)
        return {tag: round(value / step, 3) for tag, value in entries if value}

    assert [row(feature) for feature in range(3)] == [{7: 4}, {}, {1: -2, 4: 2, 9: 1}]


@pytest.mark.parametrize("preset", ["fast", "best"])
def test_a_compacted_model_is_smaller_and_says_nearly_the_same(sample, tmp_path, preset):
    exact = efbench.load(FIXTURES / f"format1-{preset}.model")
    exact.save(tmp_path / "exact")
    exact.compacted().save(tmp_path / "small")
    assert (tmp_path / "small").stat().st_size < 0.9 * (tmp_path / "exact").stat().st_size
    text = sample[1].text
    before = exact.predict(text, 1)
    after = efbench.load(tmp_path / "small").predict(text, 1)
    is_clear = before.confidence() > 0.7
    assert is_clear.mean() > 0.5
    assert after.tags.where(is_clear).strings() == before.tags.where(is_clear).strings()
