"""The parts of the boosted forest."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from support import accuracy, gold_table, table

from efbench.combiners.boosted_forest import BoostedForest, evidence
from efbench.combiners.boosted_forest.plain_cases import PlainCases
from efbench.combiners.boosted_forest.trees import BoostedTrees
from efbench.combiners.score_rules import ScoreRule
from efbench.features.hashing import hash_rows
from efbench.features.tally import out_of_fold


def test_our_copy_of_the_boosted_trees_predicts_like_scikit_learn(monkeypatch):
    learners, fit = [], HistGradientBoostingClassifier.fit
    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", lambda self, *data: learners.append(fit(self, *data)))
    rows = np.random.default_rng(0).normal(size=(3000, 5)).astype(np.float32)
    trees = BoostedTrees.grow(rows, rows[:, 0] * rows[:, 1] + rows[:, 2] > 0, np.arange(5) == 2, 30, 0.2, seed=0)
    probabilities = trees.probabilities(rows)
    assert probabilities == pytest.approx(learners[0].predict_proba(rows)[:, 1])
    moves = trees.contributions(rows)
    assert np.ptp(np.log(probabilities / (1 - probabilities)) - moves.sum(axis=1)) < 1e-6
    assert np.abs(moves).mean(axis=0).argmax() == 2


def test_with_few_rows_more_support_never_lowers_a_probability():
    random = np.random.default_rng(0)
    rows = random.random((500, 1), np.float32)
    trees = BoostedTrees.grow(rows, random.random(500) < rows[:, 0], np.array([True]), 100, 0.3, seed=0)
    assert (np.diff(trees.probabilities(np.sort(rows, axis=0))) >= 0).all()


def test_plain_cases_are_trusted_as_far_as_like_ones_were_right():
    plain = PlainCases.count(np.repeat([0.98, 1.0], 499), np.arange(998) >= 99)
    # Overall 900 in 1,000, which weighs as 100 cases in each bin.
    assert plain.confidence_at(np.array([0.97, 0.995, 1.0])) == pytest.approx([490 / 599, 0.9, 589 / 599])


def test_tallies_leave_out_the_own_fold():
    keys, folds = hash_rows(np.array([7, 7, 7, 8])), np.array([0, 0, 1, 2])
    assert out_of_fold(keys, np.array([1.0, 2, 4, 8]), folds, keys, folds).tolist() == [[1, 4], [1, 4], [2, 3], [0, 0]]


@pytest.mark.parametrize("n_sentences", [1, 5, 20])
def test_with_little_data_the_boosted_forest_is_no_worse_than_the_vote(sample_stack, n_sentences):
    stack, gold = sample_stack
    few = stack.examples.select(np.arange(n_sentences))
    forest, vote = (combiner.fit(few).predict(stack.test) for combiner in (BoostedForest(), ScoreRule("sum")))
    assert accuracy(forest, gold) > accuracy(vote, gold) - 0.005


def test_what_the_members_say_of_blank_words_is_not_learned_from(sample_stack):
    stack, gold = sample_stack
    annotated = np.arange(stack.examples.text.n_tokens) % 3 == 0
    model = BoostedForest().fit(replace(stack.examples, gold=stack.examples.gold.where(annotated)))
    assert model.tallies["word"].sums[:, 0].sum() == annotated.sum()
    vote = ScoreRule("sum").fit(stack.examples)
    assert accuracy(model.predict(stack.test), gold) > accuracy(vote.predict(stack.test), gold) - 0.01


def test_tags_depend_neither_on_asking_for_trust_nor_on_how_many_rows_go_at_once(sample_stack, monkeypatch):
    stack, _ = sample_stack
    model = BoostedForest().fit(stack.examples)
    whole = model.predict(stack.test, n_best=3)
    assert model.predict(stack.test).tags.strings() == whole.tags.strings()
    monkeypatch.setattr(evidence, "ROWS_AT_ONCE", 7)
    np.testing.assert_array_equal(model.predict(stack.test, n_best=3).best_scores, whole.best_scores)


def test_with_little_data_one_good_member_is_not_outvoted_by_poor_ones():
    # The good one errs once, and the two others agree on 20 errors.
    examples = gold_table({"A A A > A": 10, "B B B > B": 9, "A B B > A": 19, "A C C > B": 1})
    model = BoostedForest().fit(examples)
    share = (11 / 30) ** 6
    assert model.weighted_mean.weights == pytest.approx(np.array([1, share, share]) / (1 + 2 * share))
    assert model.predict(table("C D D")).tags.strings() == ["C"]
    assert replace(model, weighted_mean=None).predict(table("C D D")).tags.strings() == ["D"]


def test_the_trees_count_by_how_much_they_gain():
    hopeless = BoostedForest().fit(gold_table({"A A > A": 900, "A A > B": 300}))
    assert hopeless.weight_of_trees == pytest.approx(0.5 * 300**2 / (300**2 + 120**2))
    misspelt = BoostedForest().fit(gold_table({"PAV PAV > PROAV": 900, "N N > N": 900}))
    prediction = misspelt.predict(table("PAV PAV"), n_best=1)
    assert prediction.tags.strings() == ["PROAV"]
    assert prediction.confidence()[0] > 0.95
