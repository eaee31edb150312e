from collections import Counter
from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import accuracy, gold_table, table

from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.combiners.ensemble_forest.binary_trees import BinaryTrees, Rows
from efbench.combiners.ensemble_forest.level1 import level1_features
from efbench.combiners.ensemble_forest.multiway_tree import MultiwayTree
from efbench.combiners.ensemble_forest.validators import Validators
from efbench.combiners.examples import Examples
from efbench.corpus.labels import OUTSIDE, Labels
from efbench.corpus.text import Text
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect

# Where a says N, it is right 30 times in 30 if b agrees, 4 in 20 if b says V, and 5 in 10 if b says A.
WORKED = gold_table({"N N > N": 30, "N V > N": 4, "N V > V": 16, "N A > N": 5, "N A > A": 5})


def trust_in_a(forest, *rows):
    return forest.fit(WORKED).predict(table(*rows), 3).member_trust[:, 0].tolist()


def test_a_full_tree():
    assert trust_in_a(EnsembleForest(error="none"), "N N", "N V", "N A") == pytest.approx([1, 0.2, 0.5])


def test_a_stump_asks_the_most_informative_question():
    # "b is N" leaves 30 H(.3) = 26.4 bits, "b is V" leaves 36.2, and "b is A" 55.2.
    assert trust_in_a(EnsembleForest(error="none", max_depth=1), "N N", "N V", "N A") == pytest.approx([1, 0.3, 0.3])


def test_no_node_is_smaller_than_the_minimum():
    assert trust_in_a(EnsembleForest(11, error="none"), "N V", "N A") == pytest.approx([0.3, 0.3])
    assert trust_in_a(EnsembleForest(31, error="none"), "N N") == pytest.approx([39 / 60])


def test_the_most_trusted_tag_wins_and_the_rest_follow():
    prediction = EnsembleForest(error="none").fit(WORKED).predict(table("N V"), 3)
    assert prediction.n_best(0) == [("V", pytest.approx(0.8)), ("N", pytest.approx(0.2))]


def test_a_tag_without_a_tree_has_half_trust_and_no_answer_none():
    prediction = EnsembleForest(error="none").fit(WORKED).predict(table("NEW -", "V -", "- -"), 3)
    assert prediction.member_trust.tolist() == [[0.5, 0], [0.5, 0], [0, 0]]
    assert prediction.tags.strings() == ["NEW", "V", None]


def test_the_path_through_a_tree_is_explained():
    lines = EnsembleForest(error="none").fit(WORKED).explain(table("N A"))[0]
    assert lines[0] == "tree (a, N): b is not N > b is not V > right in 5 of 10 cases, expected error 0.000"


# Table 4.1. The thesis prints 0.26 and 0.01 in the second row, but its formulas give these.
@pytest.mark.parametrize(
    ("trust", "right", "cases", "error", "improved"),
    [(0.9, 9, 10, 0.18, 0), (0.9, 10, 10, 0.1, 0.1), (0.5, 50, 100, 0.5, 0), (1, 0, 10, 1, 1)],
)
def test_table_4_1(trust, right, cases, error, improved):
    def examples(hits, size):
        return Examples.of(np.zeros((size, 1), np.int32), (np.arange(size) >= hits).astype(int))

    validators = Validators.grow(0, examples(round(10 * trust), 10), 2, min_size=10, max_depth=None)
    measured = [
        validators.with_errors(examples(right, cases), name).errors.tolist()
        for name in ("avg_error", "avg_error_improved")
    ]
    assert measured == [pytest.approx([error, 1]), pytest.approx([improved, 1])]


def test_a_tenth_of_the_sentences_is_kept_for_the_error():
    examples = gold_table({"N > N": 200})
    assert "180 of 180" in EnsembleForest().fit(examples).explain(table("N"))[0][0]
    assert "200 of 200" in EnsembleForest(error="none").fit(examples).explain(table("N"))[0][0]


def test_equal_trust_goes_to_the_lower_error_then_the_earlier_system():
    errors = np.array([[0.3, 0.1, 0], [0.1, 0.1, 0]])
    elected = elect(np.array([[0, 1, 2]] * 2), np.array([[0.9, 0.9, 0.1]] * 2), ("A", "B", "C"), 0, errors)
    assert elected.tags.strings() == ["B", "A"]


def test_the_changer_multiplies_its_two_trees():
    # All are wrong 8 times in 10, and then X is right 6 times in 8.
    examples = gold_table({"N V > X": 12, "N V > Y": 4, "N V > N": 4, "V V > V": 50})
    assert EnsembleForest(error="none").fit(examples).predict(table("N V"), 2).n_best(0) == [
        ("X", pytest.approx(0.6)),
        ("N", pytest.approx(0.2)),
    ]


def test_the_changer_never_suggests_a_tag_that_was_proposed():
    model = EnsembleForest(error="none").fit(gold_table({"N N > X": 12, "N N > Y": 4}))
    assert dict(model.predict(table("X N"), 3).n_best(0)) == pytest.approx({"X": 0.5, "Y": 0.25, "N": 0})


def test_the_changer_s_second_tree_splits_by_value():
    features, classes = np.array([[0, 0], [0, 1], [1, 2], [1, 1]]), np.array([0, 1, 2, 1])
    tree = MultiwayTree.grow(features, classes, np.ones(4, int), 3)
    assert [level.asked.tolist() for level in tree.levels] == [[1], [-1, -1, -1]]
    assert [rows.tolist() for _, rows, _ in tree.walk(np.array([[0, 9], [5, 2]]))] == [[0, 1], [1]]


def test_positional_features_add_the_majority_and_the_neighbours():
    text, votes = Text.of([["a", "b"], ["c"]]), np.array([[1, 2, 2], [3, 3, 4], [5, 6, 7]], np.int32)
    assert level1_features(text, votes, 3, 0).tolist() == votes.tolist()
    assert level1_features(text, votes, 3, 1)[1].tolist() == [3, 3, 4, 3, 1, 2, 2, 2, *[OUTSIDE] * 4]


def test_with_positions_it_mends_a_single_tagger():
    text = Text.of([["w", "w"]] * 100)
    rows, gold = (
        PredictionTable(text, {"a": Prediction(Labels.of(["TO", "N", "D", "N"] * 50))}),
        Labels.of(["TO", "V", "D", "N"] * 50),
    )
    assert [accuracy(EnsembleForest(positions=n).fit(GoldTable(rows, gold)).predict(rows), gold) for n in (0, 1)] == [
        0.75,
        1,
    ]


def naive_share(rows, query, min_size, depth):
    def bits(part):
        return -sum(n * log2(n / len(part)) for n in Counter(label for _, label in part).values())

    questions = []
    for feature, value in sorted({(f, v) for features, _ in rows for f, v in enumerate(features)}):
        yes, no = ([row for row in rows if (row[0][feature] == value) == answer] for answer in (True, False))
        if min(len(yes), len(no)) >= min_size:
            questions.append((round(bits(yes) + bits(no), 6), yes if query[feature] == value else no))
    if not (questions and bits(rows) and depth):
        return sum(label for _, label in rows) / len(rows)
    return naive_share(min(questions, key=lambda question: question[0])[1], query, min_size, depth - 1)


@given(
    st.lists(
        st.tuples(st.tuples(*[st.integers(-2, 2)] * 3), st.booleans(), st.integers(1, 4)), min_size=1, max_size=30
    ),
    st.integers(1, 5),
    st.sampled_from([1, 2, None]),
)
def test_trees_equal_a_naive_implementation(rows, min_size, max_depth):
    features, labels, counts = (np.array(column, np.int32) for column in zip(*rows, strict=True))
    roots = np.zeros(len(rows), np.int32)
    trees = BinaryTrees.grow(Rows(features, counts, counts * labels), roots, 1, min_size, max_depth)
    repeated = [(values, label) for values, label, count in rows for _ in range(count)]
    queries = np.ascontiguousarray(features[:, ::-1])
    assert trees.shares(queries, roots) == pytest.approx(
        [naive_share(repeated, q, min_size, max_depth or 99) for q in queries]
    )


def test_equal_sentences_are_held_out_together():
    text = Text.of([[f"w{n}"] for n in range(50)] * 3)
    first, second, third = EnsembleForest()._error_detection_tokens(text, seed=0).reshape(3, 50).tolist()
    assert first == second == third
    assert sum(first) == 5
