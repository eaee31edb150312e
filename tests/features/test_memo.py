"""Remembering values by their keys, and numbering keys."""

import pickle

import numpy as np
import pytest

from efbench.corpus.labels import Labels
from efbench.features import hashing
from efbench.features.hashing import hash_rows, number_keys
from efbench.features.memo import Memo


def squares(memo, numbers, asked):
    def compute(places):
        asked.extend(numbers[places].tolist())
        return np.column_stack([numbers[places], numbers[places] ** 2])

    return memo.values(hash_rows(numbers), compute)


@pytest.mark.parametrize("most_slots", [1, 64, 1 << 20])
def test_a_memo_of_any_size_gives_the_computed_values(most_slots):
    memo = Memo(most_slots, np.int64, (2,))
    draw = np.random.default_rng(0)
    for size in (0, 5, 300, 20_000, 300):
        numbers = draw.integers(10_000, size=size)
        assert squares(memo, numbers, []).tolist() == [[number, number**2] for number in numbers.tolist()]


def test_a_memo_keeps_what_it_knew_when_it_grows_and_a_copy_starts_empty():
    memo = Memo(1 << 20, np.int64, (2,))
    squares(memo, np.arange(20), [])
    squares(memo, np.arange(100, 3000), [])
    asked = []
    squares(memo, np.arange(20), asked)
    assert len(asked) < 5  # A newer value may have taken a slot.
    asked = []
    squares(pickle.loads(pickle.dumps(memo)), np.arange(20), asked)
    assert len(asked) == 20


@pytest.mark.parametrize("size", [0, 1, 7, 5000])
def test_keys_are_numbered_as_labels_are_however_small_the_first_table(size, monkeypatch):
    monkeypatch.setattr(hashing, "_FIRST_SLOTS", 4)
    numbers = np.random.default_rng(size).integers(size + 1, size=size)
    examples, ids = number_keys(hash_rows(numbers))
    labels = Labels.of(map(str, numbers))
    assert ids.tolist() == labels.ids.tolist()
    assert examples.tolist() == np.unique(labels.ids, return_index=True)[1].tolist()
