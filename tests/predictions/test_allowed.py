"""Keeping predictions and candidates to allowed tags."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from efbench.corpus.labels import Labels
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction

ALLOWED = Allowed(np.array([-1, 0, 1, 2, 3, 4]), [(), ("A",), ("C", "B"), ("NEW",), ("D", "E")])


def test_a_tag_that_is_ruled_out_yields_to_the_best_allowed_one():
    tags = Labels(np.zeros(6, np.int32), tuple("ABCDE"))
    ranking = np.tile([0, 1, 2], (6, 1)), np.tile([0.5, 0.25, 0.125], (6, 1))
    prediction = ALLOWED.enforce(Prediction(tags, *ranking), n_best=2, or_first=True)
    assert prediction.tags.strings() == ["A", "A", "A", "B", "NEW", "D"]
    assert [dict(prediction.n_best(token)) for token in range(6)] == [
        {"A": 0.5, "B": 0.25},
        {"A": 0.5, "B": 0.25},
        {"A": 1},
        {"B": 0.25, "C": 0.125},
        {"NEW": 1},
        {"D": 0},
    ]


def test_a_model_without_an_allowed_tag_gives_no_answer_unless_one_is_given():
    prediction = ALLOWED.enforce(Prediction(Labels.of("XXXXXX")), 2)
    assert prediction.tags.strings() == ["X", "X", "A", None, "NEW", None]


@pytest.mark.parametrize(("most", "last"), [(1, [0, 0, 0, 1, 0]), (5, [0, 0, 0, 1, 1])])
def test_options_are_narrowed_or_else_replaced(most, last):
    own = [2, 3, 0, 0, 0]
    rows, options = ALLOWED.narrow(np.zeros(6, int), csr_array([own], dtype=float), "ABCDE", most)
    assert options[rows].toarray().tolist() == [own, own, [2, 0, 0, 0, 0], [0, 3, 0, 0, 0], own, last]
    assert options.data.all()
