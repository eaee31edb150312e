"""An ensemble with given tags and other Unicode forms, and how accurate the presets must stay."""

import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from support import accuracy, corpus

import efbench
from efbench.corpus.labels import Labels, index_of
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.model.ensemble import Ensemble
from efbench.model.presets import PRESETS
from efbench.predictions.allowed import Allowed
from efbench.runtime.signature import settings
from efbench.taggers.unigram import Unigram
from efbench.workflows.presets import find_preset

COMPOSED = "caf\u00e9"
DECOMPOSED = unicodedata.normalize("NFD", COMPOSED)


@pytest.fixture(scope="module", params=["best", "fast", "thesis"])
def model(request, sample):
    return efbench.train(sample[0], request.param, folds=2).ensemble


def test_given_tags_come_back_and_do_not_harm_the_others(model, sample):
    test = sample[1]
    kept = np.arange(test.text.n_tokens) % 2 == 0
    given = test.gold.where(kept).mapped(lambda tag: "FOREIGN" if tag == "VBZ" else tag)
    prediction = model.predict(test.text, 2, given)
    assert "FOREIGN" in given.strings()
    assert prediction.tags.where(kept).strings() == given.strings()
    assert np.all(prediction.confidence()[kept] == 1)
    rest = test.gold.where(~kept)
    assert accuracy(prediction, rest) >= accuracy(model.predict(test.text), rest) - 2 / test.text.n_tokens


def test_a_given_layer_narrows_the_choice(model, sample):
    test = sample[1]
    initials = test.gold.mapped(lambda tag: tag[0])
    sets = [[tag for tag in test.gold.names if tag[0] == initial] for initial in initials.names]
    prediction = model.predict(test.text, given=Allowed(initials.ids, sets))
    assert prediction.tags.mapped(lambda tag: tag[0]).strings() == initials.strings()
    assert accuracy(prediction, test.gold) > accuracy(model.predict(test.text), test.gold) + 0.01


def test_blanks_alone_change_nothing_and_the_number_of_tags_must_fit(model, sample):
    text = sample[1].text
    assert model.predict(text, 2, Labels.missing(text.n_tokens)).checksum == model.predict(text, 2).checksum
    with pytest.raises(InputError, match="3 given tags"):
        model.predict(text, given=Labels.missing(3))


def unigram_of(*sentences):
    data = corpus(*sentences)
    return Ensemble({"unigram": Unigram().fit(data)}, (), None, index_of(data.text.words.names), {})


@pytest.mark.parametrize("learned", [COMPOSED, DECOMPOSED])
def test_members_see_the_form_that_they_learned(learned):
    model = unigram_of(f"{learned}/N")
    sentence = [COMPOSED, DECOMPOSED]
    assert model.tag([sentence]) == [["N", "N"]]
    assert model.table(Text.of([sentence])).known.all()
    assert [(line.word, line.tag) for line in model.explain([sentence])] == [(COMPOSED, "N"), (DECOMPOSED, "N")]


def test_a_model_that_learned_both_forms_keeps_them_apart():
    assert unigram_of(f"{COMPOSED}/A {DECOMPOSED}/B").tag([[COMPOSED, DECOMPOSED]]) == [["A", "B"]]


@pytest.mark.parametrize(
    ("preset", "column", "floor"),
    [("fast", "upos", 0.828), ("fast", "xpos", 0.79), ("best", "upos", 0.854), ("best", "xpos", 0.827)],
)
def test_accuracy_on_tamil(data_dir, preset, column, floor):
    """The floors lie just under the worst of three seeds."""
    folder = data_dir / "ud/UD_Tamil-TTB"
    train = efbench.read_corpus(next(folder.glob("*-train.*")), column=column)
    development = efbench.read_corpus(next(folder.glob("*-dev.*")), column=column)
    model = efbench.train(train, preset, folds=3, seed=0)
    assert accuracy(model.predict(development.text), development.gold) >= floor


@pytest.mark.parametrize("name", PRESETS)
def test_hydra_composes_the_same_preset(name):
    assert repr(settings(find_preset(name, ["seed=0"], None))) == repr(settings(PRESETS[name]))


def test_overrides_change_a_preset():
    preset = find_preset("thesis", ["taggers.hmm.smoothing=0.5", "combiners=[tagpair,wpdv]"], None)
    assert list(preset.taggers) == ["unigram", "brill", "hmm", "perceptron", "schmid"]
    assert preset.taggers["hmm"].smoothing == 0.5
    assert list(preset.combiners) == ["tagpair", "wpdv"]


def test_an_unknown_preset_is_told_the_choices():
    with pytest.raises(InputError, match=r"no preset 'fats'\. Choose from: best, fast"):
        find_preset("fats", [], None)


def test_a_plain_preset_needs_no_hydra():
    code = "import sys, efbench.workflows.presets as p; p.find_preset('best', [], None); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "efbench.taggers.trigram" in modules
    assert not {"hydra", "omegaconf"} & set(modules)
