from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from efbench.evaluation.paired import SentenceErrors, permutation_p_value, pooled_differences


@given(st.lists(st.integers(-4, 4), max_size=9))
def test_the_p_value_is_the_share_of_all_swaps(differences):
    sums = [abs(np.dot(signs, differences)) for signs in product([1, -1], repeat=len(differences))]
    expected = np.mean(np.array(sums) >= abs(sum(differences)))
    assert permutation_p_value(np.array(differences, int)) == pytest.approx(expected)


@pytest.mark.parametrize(("wins", "losses"), [(560, 500), (5300, 5000), (900, 100)])
def test_with_one_error_per_sentence_it_is_the_sign_test(wins, losses):
    p = permutation_p_value(np.repeat([1, -1], [wins, losses]))
    assert p == pytest.approx(binomtest(wins, wins + losses).pvalue, abs=1e-9)


def test_a_sentence_that_is_tested_again_counts_once():
    def runs(*errors):
        return [
            SentenceErrors(np.array(keys), np.array(own)) for keys, own in zip([[7, 8], [8, 9]], errors, strict=True)
        ]

    assert pooled_differences(runs([1, 2], [1, 0]), runs([0, 0], [0, 3])).tolist() == [1, 3, -3]
