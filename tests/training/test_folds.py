"""Folds that keep repeats, near copies and documents together."""

import numpy as np
import pytest

import efbench
from efbench.corpus.corpus import Corpus
from efbench.training.folds import make_folds
from efbench.training.options import TrainingOptions


def with_near_copies(corpus):
    sentences = corpus.sentences()
    return Corpus.of(sentences + [[*sentence[:-1], ("indeed", "RB")] for sentence in sentences])


def test_each_word_can_be_found_among_the_sentences_that_are_learned(sample):
    sentences = with_near_copies(sample[0]).sentences()
    whole = Corpus.of(sentences + sentences[:7])
    folds = make_folds(whole, TrainingOptions())
    assert folds.corpus.text.n_sentences == len(sentences)
    assert folds.corpus.text.words.take(folds.places).strings() == whole.text.words.strings()
    assert folds.corpus.gold.take(folds.places).strings() == whole.gold.strings()


def test_a_near_copy_shares_the_fold_of_its_original(sample):
    originals, copies = np.split(make_folds(with_near_copies(sample[0]), TrainingOptions()).of_word, 2)
    assert len(set(originals)) == 5
    assert np.mean(originals == copies) > 0.99


def test_near_copies_neither_flatter_the_figure_nor_harm_the_model(sample):
    train, test = sample
    plain, doubled = (efbench.train(corpus, "fast") for corpus in (train, with_near_copies(train)))
    assert doubled.record["layers"]["tag"] == pytest.approx(plain.record["layers"]["tag"], abs=0.015)
    right = [
        np.mean(model.predict(test.text).tags.ids_in(test.gold.names) == test.gold.ids) for model in (plain, doubled)
    ]
    assert right[1] > right[0] - 0.015


def test_a_formula_that_fills_the_corpus_is_spread_over_the_folds():
    formula = [(word, "X") for word in ["This", "agreement", "shall", "enter", "into", "force", "on", "day"]]
    folds = make_folds(Corpus.of([*formula, (str(day), "NUM")] for day in range(40)), TrainingOptions())
    assert np.bincount(folds.of_word).tolist() == [72] * 5


def test_without_documents_folds_are_runs_of_sentences(sample):
    assert 5 <= np.count_nonzero(np.diff(make_folds(sample[0], TrainingOptions()).of_word)) < 30


def test_a_corpus_with_hardly_any_tags_is_refused_for_that_reason(sample):
    untagged = [[(word, None) for word in words] for words in sample[0].text.sentences()]
    with pytest.raises(efbench.InputError, match="only 2 of the 2,862 words"):
        efbench.train([[("Wugs", "NNS"), ("row", "VBP")], *untagged], "fast")
