from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier
from support import accuracy, gold_table, table

from efbench.combiners.contract import Combiner
from efbench.combiners.majvote import MajVote
from efbench.combiners.sogaard.bayes import Bayes
from efbench.combiners.sogaard.cotraining import CoTraining
from efbench.combiners.sogaard.iterated import Iterated
from efbench.combiners.sogaard.knn import Knn
from efbench.combiners.sogaard.mixture import Mixture
from efbench.combiners.sogaard.redecoding import Redecoded
from efbench.combiners.sogaard.reranking import Reranked, sentence_labellings
from efbench.combiners.sogaard.selection import Selected
from efbench.combiners.sogaard.tree import Tree, _one_hot
from efbench.combiners.sogaard.unknown_words import ByKnowledge
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable


def ranking(combiner, examples, row):
    return dict(combiner.fit(examples).predict(table(row), 5).n_best(0))


def test_bayes_uses_m_estimates():
    # P(A) = 0.4; with k = 5, N gets 0.6 (4 + 2) / 11 and V gets 0.4 (0 + 2) / 9. The unseen Z is ignored.
    n, v = 0.6 * 6 / 11, 0.4 * 2 / 9
    examples = gold_table({"A x > N": 4, "B x > N": 2, "B x > V": 4})
    assert ranking(Bayes(5), examples, "A Z") == pytest.approx({"N": n / (n + v), "V": v / (n + v)})


def test_knn_takes_in_all_that_are_as_near_as_the_kth():
    examples = gold_table({"A B > P": 1, "A x > Q": 5, "x B > Q": 3, "x x > R": 50})
    assert ranking(Knn(1), examples, "A B") == {"P": 1}
    assert ranking(Knn(2), examples, "A B") == pytest.approx({"Q": 2 / 3, "P": 1 / 3})


def test_knn_chooses_a_larger_k_for_noisy_tags():
    random = np.random.default_rng(0)
    rows = [f"A{n % 2} B{n // 4} C{n // 4} > {'NV'[(n + (random.random() < 0.2)) % 2]}" for n in range(800)]
    assert Knn().fit(gold_table(dict.fromkeys(rows, 1))).model.k > 1
    assert Knn().fit(gold_table({"A > N": 9, "B > V": 9})).model.k == 1


def test_the_tree_predicts_like_scikit_learn(sample_stack, monkeypatch):
    learners, fit = [], DecisionTreeClassifier.fit
    monkeypatch.setattr(DecisionTreeClassifier, "fit", lambda self, *data: learners.append(self) or fit(self, *data))
    stack, _ = sample_stack
    model = Tree(features=("suffix",)).fit(stack.examples)
    features, _ = model.space.encode(stack.test)
    assert model.model.best(features).tolist() == learners[0].predict(_one_hot(features, model.model.widths)).tolist()


@pytest.mark.parametrize("classifier", [Tree(), Knn(), Bayes(), Mixture((Bayes(), Knn()))], ids=repr)
def test_an_end_classifier_can_give_a_tag_that_no_input_gave(classifier):
    assert next(iter(ranking(classifier, gold_table({"N V > X": 20, "N N > N": 20}), "N V"))) == "X"


def test_a_mixture_weighs_its_members_by_accuracy():
    exclusive_or = gold_table({"A A > N": 100, "B B > N": 100, "A B > V": 100, "B A > V": 100})
    assert Mixture((Bayes(), Knn())).fit(exclusive_or).model.weights == pytest.approx([1 / 3, 2 / 3], abs=0.1)


def test_a_later_round_learns_from_cross_validated_predictions():
    seen = []

    @dataclass(frozen=True)
    class Watched(Combiner):
        def _fit(self, examples, seed):
            seen.append(examples)
            return Knn(1).fit(examples)

    # Each row is unique, so the first round is always right on its own data, and no better than chance elsewhere.
    Iterated(Watched()).fit(gold_table({f"id{n} > {'NV'[n % 2]}": 1 for n in range(100)}))
    assert accuracy(seen[-1].inputs.columns["round (0)"], seen[-1].gold) < 0.7


def test_selection_goes_by_cross_validation():
    examples = gold_table({"N N V > V": 20, "N N N > N": 20})
    facts = Selected({"vote": MajVote(), "knn": Knn()}).fit(examples).predict(examples.inputs).facts
    assert [(fact["candidate"], fact["accuracy"], fact["chosen"]) for fact in facts] == [
        ("vote", 0.5, False),
        ("knn", 1, True),
    ]


def test_unknown_words_get_a_model_of_their_own():
    examples = gold_table({"N > N": 30, "N > NAME": 10})
    inputs = replace(examples.inputs, known=np.arange(40) < 30)
    assert accuracy(ByKnowledge(Knn(), Knn()).fit(GoldTable(inputs, examples.gold)).predict(inputs), examples.gold) == 1


@pytest.mark.parametrize("method", [Redecoded, Reranked])
def test_the_sentence_settles_a_close_call(method):
    rows = PredictionTable(
        Text.of([["w", "w"]] * 100), {"a": Prediction(Labels.of(["TO", "?"] * 45 + ["D", "?"] * 55))}
    )
    gold = Labels.of(["TO", "V"] * 45 + ["D", "N"] * 55)
    examples = GoldTable(rows, gold)
    assert accuracy(Knn().fit(examples).predict(rows), gold) == 0.775
    assert accuracy(method(Knn()).fit(examples).predict(rows), gold) == 1


def test_tau_decides_which_words_vary():
    weights = np.array([[0.6, 0.4], [0.9, 0.1], [0.5, 0.45]])
    prediction = Prediction(Labels(np.zeros(3, int), ("A", "B")), np.array([[0, 1]] * 3), weights)
    ((labellings, scores),) = sentence_labellings(Text.of([["w"] * 3]), prediction, tau=0.5, most=9)
    assert labellings.tolist() == [[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1]]
    assert np.exp(scores) == pytest.approx([1, 0.9, 2 / 3, 0.6])


@pytest.mark.parametrize(("only_disputed", "gained"), [(True, [3, 0, 0]), (False, [10, 7, 7])])
def test_two_classifiers_teach_the_third(only_disputed, gained):
    # Bayes, smoothed this heavily, says N everywhere; the others know that B means V.
    examples = replace(gold_table({"A > N": 30, "B > V": 4}), unlabelled=table(*"AAAAAAABBB"))
    members = {"bayes": Bayes(1000), "tree": Tree(), "knn": Knn()}
    facts = CoTraining(members, rounds=2, only_disputed=only_disputed).fit(examples).predict(examples.inputs, 1).facts
    assert [fact["labelled"] - 34 for fact in facts] == [0, 0, 0, *gained]
