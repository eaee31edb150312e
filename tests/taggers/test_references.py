"""Our taggers against NLTK's."""

import numpy as np
import pytest
from support import accuracy

from efbench.corpus.corpus import Corpus
from efbench.corpus.split import Split
from efbench.corpus.tagmap import TagMap
from efbench.taggers.brill import Brill
from efbench.taggers.crf import Crf
from efbench.taggers.hmm import Hmm
from efbench.taggers.nltk_taggers import NltkBrill, NltkCrf, NltkHmm, NltkModel, NltkPerceptron, UnigramTagger
from efbench.taggers.perceptron import Perceptron
from efbench.taggers.unigram import Unigram


@pytest.fixture(params=["sample", "learned"])
def data(request):
    """NLTK is too slow for more of Brown than this; `make bench` compares on all of `learned`."""
    train, test = request.getfixturevalue(request.param)
    return (train, test) if request.param == "sample" else Split(sentences=700, test=0.15).apply(train)


def agreement(ours, theirs, text):
    return np.mean(np.array(ours.predict(text).tags.strings()) == np.array(theirs.predict(text).tags.strings()))


def test_unigram_is_the_same(data):
    assert agreement(Unigram().fit(data[0]), NltkModel(UnigramTagger(data[0].sentences())), data[1].text) == 1


def test_hmm_is_the_same_but_for_ties(data):
    assert agreement(Hmm().fit(data[0]), NltkHmm().fit(data[0]), data[1].text) >= 0.999


@pytest.mark.parametrize("min_accuracy", [0.99, 0.6])
def test_brill_learns_the_same_rules(data, min_accuracy):
    ours, theirs = Brill(min_accuracy=min_accuracy).fit(data[0]), NltkBrill(min_accuracy=min_accuracy).fit(data[0])
    expected = [f"{rule.original_tag} -> {rule.replacement_tag}" for rule in theirs.tagger.rules()]
    assert [rule.partition(" if ")[0] for rule in ours.rules()] == expected
    assert len(expected) > 10
    assert agreement(ours, theirs, data[1].text) == 1


def test_perceptron_is_the_same_until_the_first_shuffle(data):
    assert agreement(Perceptron(epochs=1).fit(data[0]), NltkPerceptron(epochs=1).fit(data[0]), data[1].text) >= 0.999


def test_perceptron_is_as_accurate(data):
    train, test = data
    ours, theirs = (
        np.mean([accuracy(t.fit(train, seed).predict(test.text), test.gold) for seed in range(3)])
        for t in (Perceptron(), NltkPerceptron())
    )
    assert ours == pytest.approx(theirs, abs=2 / np.sqrt(test.text.n_tokens) / 5)


def test_an_unpruned_crf_is_the_same(data):
    coarse = TagMap({tag: tag[0] for part in data for tag in part.gold.names})
    train = Corpus(data[0].text, coarse.apply(data[0].gold))
    assert (
        agreement(Crf(frequent=10**9, open_tags=99, max_iterations=300).fit(train), NltkCrf().fit(train), data[1].text)
        >= 0.995
    )
