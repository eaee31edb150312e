"""Among very many tags, context chooses only from the few that a word itself favours."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
from support import accuracy, corpus

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.model import storage
from efbench.predictions.allowed import Allowed
from efbench.taggers.kernels.scoring import Candidates, shortlisted
from efbench.taggers.linear import RichPerceptron
from efbench.taggers.neural.lstm import Lstm
from efbench.taggers.shortlists import MANY_TAGS

ENDINGS = ["".join(pair) for pair in itertools.product("aeiouy", "bdfgklmnprstvz")]
TAGGERS = [RichPerceptron(lean=True, shortlist=6), RichPerceptron(backwards=True, shortlist=6), Lstm(shortlist=8)]


def made_up(n_sentences, seed):
    """A word's ending leaves two tags, between which the word before decides."""
    draw = random.Random(seed)

    def phrase():
        particle = draw.choice(["ka", "mo"])
        ending = draw.choice(ENDINGS)
        return f"{particle}/P {''.join(draw.choices('hjqwx', k=4))}{ending}/{ending}{particle}"

    return corpus(*(" ".join(phrase() for _ in range(4)) for _ in range(n_sentences)))


TRAIN, TEST = made_up(900, 0), made_up(40, 1)


@pytest.fixture(scope="module", params=TAGGERS, ids=["lean", "backwards", "lstm"])
def model(request):
    assert len(TRAIN.gold.names) > MANY_TAGS
    return request.param.fit(TRAIN)


def test_only_open_tokens_get_their_case_s_shortlist():
    candidates = Candidates(np.array([0, 1, 1, 0, 1]), np.array([0, 1, 4]), np.array([2, 0, 1, 2]))
    lists = np.array([[0, 0], [2, 1], [0, 0], [1, NO_ANSWER]])
    rows, starts, tags = shortlisted(candidates, 3, np.array([1, 3, 1, 2, 3]), lists.__getitem__)
    assert [tags[starts[row] : starts[row + 1]].tolist() for row in rows] == [[2], [1], [2, 1], [2], [1]]


def test_a_shortlist_bounds_the_rivals_and_costs_little(model):
    prediction = model.predict(TEST.text, n_best=20)
    assert (prediction.best_tags != NO_ANSWER).sum(axis=1).max() <= model.shortlist
    assert accuracy(prediction, TEST.gold) > accuracy(replace(model, shortlist=0).predict(TEST.text), TEST.gold) - 0.02
    assert accuracy(prediction, TEST.gold) > 0.9


def test_a_sentence_s_tags_depend_neither_on_earlier_texts_nor_on_saving(model, tmp_path):
    whole = TEST.text.by_sentence(model.predict(TEST.text).tags.strings())
    storage.save(model, tmp_path / "model")
    fresh = storage.load(tmp_path / "model")
    assert fresh.shortlist == model.shortlist
    assert [fresh.tag([words])[0] for words in TEST.text.sentences()] == whole


def test_a_given_tag_need_not_be_on_the_shortlist(model):
    given = Labels.of(["P", "P", *[None] * (TEST.text.n_tokens - 2)])
    tags = model.predict_within(TEST.text, Allowed.of(given), 1).tags.strings()
    assert tags[:2] == ["P", "P"]
    assert tags[8:] == model.predict(TEST.text).tags.strings()[8:]


@pytest.mark.parametrize("tagger", TAGGERS)
def test_a_small_tagset_or_a_small_corpus_has_no_shortlist(tagger):
    few = made_up(100, 0)
    assert len(few.gold.names) > MANY_TAGS
    assert replace(tagger, epochs=1).fit(few).shortlist == 0
    assert replace(tagger, epochs=1).fit(corpus(*["a/D dog/N"] * 3000)).shortlist == 0


def test_a_perceptron_s_shortlist_has_the_tag_of_most_words_whatever_the_spelling():
    nouns = [f"ta/P {ending}{number}/N" for number, ending in enumerate(ENDINGS * 5)]
    train = Corpus.of([*TRAIN.sentences(), *corpus(*nouns).sentences()])
    model = RichPerceptron(lean=True, shortlist=2).fit(train)
    prediction = model.predict(corpus("ta/P hjqwab/N").text, n_best=2)
    assert "N" in dict(prediction.n_best(1))


@pytest.mark.parametrize("tagger", TAGGERS)
def test_folds_have_a_shortlist_just_if_the_whole_corpus_has(tagger):
    few = made_up(100, 0)
    assert tagger.for_parts_of(TRAIN).shortlist_for(few) == tagger.shortlist
    assert tagger.for_parts_of(few).shortlist_for(TRAIN) == 0
