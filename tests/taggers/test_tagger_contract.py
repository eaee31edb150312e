"""What every bundled tagger promises."""

from dataclasses import replace

import numpy as np
import pytest
from support import AWKWARD_TAGS, AWKWARD_WORDS, accuracy, configured, corpus, single_options

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.model.ensemble import Ensemble
from efbench.model.presets import PRESETS
from efbench.predictions.allowed import Allowed

SPECIAL = {"encoder": pytest.param("encoder", marks=pytest.mark.neural), "pretrained_treetagger": None}
NAMES = [*filter(None, (SPECIAL.get(name, name) for name in single_options("taggers"))), "sogaard"]
NAMES += [f"best/{member}" for member in PRESETS["best"].taggers]


@pytest.fixture(scope="module", params=NAMES)
def tagger(request, treetagger_home):
    name = request.param
    if name.startswith("best/"):
        return PRESETS["best"].taggers[name.removeprefix("best/")]
    taggers = configured(f"taggers=[{name}]" if name in ("unigram", "sogaard") else f"taggers=[unigram,{name}]").taggers
    changes = {
        "treetagger": {"home": str(treetagger_home)},
        "encoder": {"model": "sentence-transformers/all-MiniLM-L6-v2", "layers": (1, 2)},
    }
    return replace(taggers["brill" if name == "sogaard" else name], **changes.get(name, {}))


@pytest.fixture(scope="module")
def model(tagger, sample):
    return tagger.fit(sample[0], seed=1)


def test_it_learns(tagger, model, sample):
    test = sample[1]
    gold = test.layers["upos"] if tagger.foreign else test.gold
    prediction = model.predict(test.text)
    assert accuracy(prediction, gold) > 0.7
    assert set(prediction.tags.strings()) <= {*sample[0].gold.names, *sample[0].layers["upos"].names, None}


def test_the_same_seed_gives_the_same_tags(tagger, model, sample):
    assert (
        tagger.fit(sample[0], seed=1).predict(sample[1].text, 3).checksum == model.predict(sample[1].text, 3).checksum
    )


def test_a_sentence_is_tagged_alike_in_any_company(model, sample):
    sentences = sample[1].text.sentences()[:12]
    assert model.tag([[], *sentences[::-2]]) == [[], *model.tag(sentences)[::-2]]


def test_scores_are_ranked_probabilities_and_change_no_tag(model, sample):
    plain, scored = model.predict(sample[1].text), model.predict(sample[1].text, n_best=3)
    assert plain.tags.strings() == scored.tags.strings()
    tags, scores = scored.scored()
    assert tags.shape[1] <= 3
    assert np.all(np.diff(scores) <= 0)
    assert np.all((scores >= 0) & (scores.sum(axis=1, keepdims=True) <= 1.001))
    assert np.all(scores[tags < 0] == 0)
    assert np.mean(tags[:, 0] == scored.tags.ids) > 0.9
    assert all(len(dict(scored.n_best(i))) == len(scored.n_best(i)) for i in range(len(tags)))


def test_no_text_and_a_long_sentence_of_unknown_words(model):
    assert len(model.predict(Text.of([]), 3).tags) == 0
    prediction = model.predict(Text.of([[f"zq{n}" for n in range(600)]]), 3)
    assert len(prediction.tags) == 600
    assert np.isfinite(prediction.scored()[1]).all()


def test_awkward_words_and_tags_survive(tagger):
    sentence = list(zip([*AWKWARD_WORDS, "New York"], AWKWARD_TAGS * 2, strict=False))
    data = Corpus.of([sentence] * 30)
    data = replace(data, layers={"upos": data.gold})
    assert tagger.fit(data).tag([[word for word, _ in sentence]]) == [[tag for _, tag in sentence]]


def test_the_smallest_corpus_and_none(tagger):
    assert tagger.fit(corpus("a/X")).tag([["a"]]) == [["X"]]
    with pytest.raises(InputError, match="empty"):
        tagger.fit(Corpus.of([]))


def test_it_is_saved_whole_or_says_that_it_cannot_be(tagger, model, sample, tmp_path):
    ensemble = Ensemble({"only": model}, (), None, {}, {})
    if tagger.savable:
        ensemble.save(tmp_path / "model")
        reloaded = Ensemble.load(tmp_path / "model").predict(sample[1].text, 3)
        assert reloaded.checksum == model.predict(sample[1].text, 3).checksum
    else:
        with pytest.raises(InputError, match="cannot be part of a model file"):
            ensemble.save(tmp_path / "model")


def test_a_word_without_a_tag_is_not_learned_from(tagger):
    blanks = [("the", "D"), ("run", None), ("ends", "V"), ("here", None)]
    data = Corpus.of([blanks] * 40 + [[("the", "D"), ("run", "N"), ("ends", "V")]] * 12 + [[("run", None)]] * 9)
    data = replace(data, layers={"upos": data.gold})
    (tags,) = tagger.fit(data).tag([["the", "run", "ends", "here"]])
    assert tags[:3] == ["D", "N", "V"]
    with pytest.raises(InputError, match="no word has a tag"):
        tagger.fit(Corpus.of([[("run", None)]]))


def test_given_tags_come_back_and_the_others_stay_sound(model, sample):
    text = sample[1].text.select(np.arange(12))
    free = model.predict(text).tags
    choices = ["FOREIGN", None, None, free.names[0], None, None, None]
    given = Labels.of(choices[token % len(choices)] for token in range(text.n_tokens))
    prediction = model.predict_within(text, Allowed.of(given), n_best=3)
    found = np.array(prediction.tags.strings())
    assert found[given.present()].tolist() == [tag for tag in given.strings() if tag]
    assert np.all(prediction.confidence()[given.present()] == 1)
    assert np.mean((found == np.array(free.strings()))[~given.present()]) > 0.8


def test_only_allowed_tags_are_given_or_ranked(model, sample):
    text = sample[1].text.select(np.arange(12))
    names = model.predict(text).tags.names
    allowed = Allowed(np.arange(text.n_tokens) % 2, [names[::2], names[1::2]])
    prediction = model.predict_within(text, allowed, n_best=3)
    for token, tag in enumerate(prediction.tags.strings()):
        assert {tag, *dict(prediction.n_best(token))} <= {*allowed.sets[token % 2], None}
    assert prediction.tags.present().mean() > 0.3
