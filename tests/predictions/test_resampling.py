"""Bagging, boosting and half-annotated data."""

from dataclasses import replace

import numpy as np
import pytest
from support import accuracy, corpus

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.predictions import resampling
from efbench.predictions.blanks import learnable
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import boost
from efbench.taggers.resampled import Bagged
from efbench.taggers.schmid import Schmid
from efbench.taggers.unigram import Unigram


def test_boosting_weighs_a_model_by_its_error_and_turns_to_the_errors():
    train = corpus(*["a/X"] * 180, *["a/Y"] * 20, *["b/Z"] * 200)
    models, votes = boost(Unigram(), train, rounds=2, seed=0)
    assert votes[0] == pytest.approx(np.log(0.95 / 0.05))
    assert [model.tag([["a"]]) for model in models] == [[["X"]], [["Y"]]]


def test_bagging_is_the_majority_of_its_rounds(sample):
    prediction = Bagged(Schmid(), rounds=5).fit(sample[0]).predict(sample[1].text)
    votes = (prediction.member_tags == prediction.tags.ids[:, None]).sum(axis=1)
    assert all(count == np.bincount(row).max() for count, row in zip(votes, prediction.member_tags, strict=True))
    assert votes.min() < 5
    assert accuracy(prediction, sample[1].gold) > 0.8


class Spy:
    def fit(self, examples, seed=0):
        return examples


def test_the_copies_in_a_bootstrap_sample_share_a_fold_but_in_the_papers_experiments():
    train = corpus(*(f"w{n}/X" for n in range(30)))
    (sample,) = resampling.bag(Spy(), train, rounds=1, seed=0)
    assert len(set(resampling.originals_of(sample.text))) == len(sample.text.words.names) < 30
    (sample,) = resampling.bag(Spy(), replace(train, text=replace(train.text, groups=np.arange(30))), 1, 0)
    assert len(set(resampling.originals_of(sample.text))) == 30


def test_blanks_are_neither_right_nor_wrong():
    prediction = Prediction(Labels.of(["N", "V", None, "NEW"]))
    gold = Labels.of(["N", "N", None, None])
    assert resampling.is_right(prediction, gold).tolist() == [True, False, False, False]
    assert resampling.accuracy(prediction, gold) == 0.5


def test_a_learner_gets_annotated_sentences_or_annotated_runs():
    half = [("a", "A"), ("b", "B"), ("c", None), ("d", "D")]
    data = Corpus.of([[("x", None)], half, [("e", "E")]])
    assert learnable(data, with_blanks=True).sentences() == [half, [("e", "E")]]
    runs = learnable(data, with_blanks=False)
    assert runs.sentences() == [half[:2], half[3:], [("e", "E")]]
    assert runs.text.groups[0] == runs.text.groups[1] != runs.text.groups[2]
