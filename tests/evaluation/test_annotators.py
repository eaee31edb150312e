"""Agreement between annotators, against scikit-learn's kappa and NLTK's alpha."""

import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score

from efbench.evaluation.annotators import measure

NAMES = "ABCDE"


def annotate(n_annotators, n_words=300, blanks=0.0, seed=0):
    random = np.random.default_rng(seed)
    truth = random.choice(5, (n_words, 1), p=[0.5, 0.25, 0.15, 0.07, 0.03])
    shape = n_words, n_annotators
    values = np.where(random.random(shape) < 0.2, random.integers(5, size=shape), truth)
    return np.where(random.random(shape) < blanks, -1, values)


def task(values):
    return AnnotationTask([(who, word, value) for (word, who), value in np.ndenumerate(values) if value >= 0])


def in_sentences(values, length=10):
    return measure(values, NAMES, np.arange(len(values)) // length)


@pytest.mark.parametrize("blanks", [0, 0.2])
def test_kappa_is_scikit_learn_s(blanks):
    values = annotate(2, blanks=blanks)
    overall, tags = in_sentences(values)
    first, second = values[(values >= 0).all(axis=1)].T
    assert overall.words == len(first)
    assert overall.agreement.value == pytest.approx(np.mean(first == second))
    assert overall.cohen_kappa.value == pytest.approx(cohen_kappa_score(first, second))
    for tag, name in enumerate(NAMES):
        ours, theirs = first == tag, second == tag
        assert tags[name].cohen_kappa.value == pytest.approx(cohen_kappa_score(ours, theirs))
        assert tags[name].agreement.value == pytest.approx(2 * np.sum(ours & theirs) / (ours.sum() + theirs.sum()))
        assert tags[name].words == np.sum(ours | theirs)


@pytest.mark.parametrize(("n_annotators", "blanks"), [(2, 0), (3, 0), (4, 0.3)])
def test_alpha_is_nltk_s(n_annotators, blanks):
    values = annotate(n_annotators, blanks=blanks)
    overall, tags = in_sentences(values)
    assert overall.krippendorff_alpha.value == pytest.approx(task(values).alpha())
    assert (overall.cohen_kappa is None) == (n_annotators > 2)
    for tag, name in enumerate(NAMES):
        against_the_rest = np.where(values < 0, -1, values == tag)
        assert tags[name].krippendorff_alpha.value == pytest.approx(task(against_the_rest).alpha())


def test_raw_agreement_of_several_is_the_mean_over_the_pairs():
    values = annotate(3, 60)
    assert in_sentences(values)[0].agreement.value == pytest.approx(task(values).avg_Ao())


def test_the_interval_is_that_of_resampling_sentences():
    values = annotate(2, 600)
    by_sentence = values.reshape(60, 10, 2)
    random = np.random.default_rng(1)
    kappas = [cohen_kappa_score(*random.choice(by_sentence, 60).reshape(-1, 2).T) for _ in range(300)]
    kappa = in_sentences(values)[0].cohen_kappa
    assert (kappa.low, kappa.high) == pytest.approx(np.quantile(kappas, [0.025, 0.975]), abs=0.015)


def test_what_is_undefined_is_none():
    overall, _ = in_sentences(np.zeros((20, 2), int))
    assert (overall.agreement, overall.cohen_kappa, overall.krippendorff_alpha) == ((1, 1, 1), *[(None,) * 3] * 2)
    assert in_sentences(np.array([[0, 0], [1, 0]]))[0].agreement == (0.5, None, None)
    assert in_sentences(np.array([[0, -1], [-1, 0]]))[0].words == 0
