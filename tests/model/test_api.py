"""What a Python user does with a model."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from support import FIXTURES

from efbench.corpus.datasets.sample import SAMPLE_FILE
from efbench.corpus.files import read_annotated
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.formats.options import ReadOptions
from efbench.model import words
from efbench.model.pipeline import Pipeline
from efbench.workflows.train_pipeline import train_pipeline

TEXTS = [
    "We book a boat. They don't water the plants!",
    "",
    "no full stop, and a hy-",
    "phen starts this.\r",
    ' \n\n"Stop," she said.\n\nA second paragraph',
    "Mr.",
    "Smith left (early",
    "3) THE FERRY LEFT.",
]


@pytest.fixture(scope="module")
def model():
    return train_pipeline(read_annotated([SAMPLE_FILE], ReadOptions(), several=True), ["upos", "xpos"], "fast")


@pytest.mark.parametrize("by_line", [False, True])
@pytest.mark.parametrize("batch_characters", [1, 60, 10_000])
def test_many_texts_get_what_each_gets_alone(model, monkeypatch, batch_characters, by_line):
    monkeypatch.setattr(words, "BATCH_CHARACTERS", batch_characters)
    assert list(model.analyse_many(TEXTS, by_line)) == [model.analyse(text, by_line) for text in TEXTS]


def test_many_texts_are_read_only_as_they_are_needed(model, monkeypatch):
    monkeypatch.setattr(words, "BATCH_CHARACTERS", 100)
    endless = (f"Boat {number} left." for number in itertools.count())
    (sentence,) = next(itertools.islice(model.analyse_many(endless), 20, None))
    assert [word.form for word in sentence] == ["Boat", "20", "left", "."]


@pytest.mark.parametrize("batch_characters", [1, 10_000])
def test_a_frame_has_a_row_for_each_word(model, monkeypatch, batch_characters):
    monkeypatch.setattr(words, "BATCH_CHARACTERS", batch_characters)
    frame = model.to_frame(TEXTS)
    assert list(frame.columns) == ["document", "sentence", "word", "start", "end", "upos", "xpos"]
    assert list(frame.itertuples(index=False, name=None)) == [
        (document, number, word.form, word.start, word.end, *word.values.values())
        for document, text in enumerate(TEXTS)
        for number, sentence in enumerate(model.analyse(text))
        for word in sentence
    ]


def test_a_frame_names_documents_as_the_user_does(model):
    named = {"a.txt": "We left.", "b.txt": "Go"}
    for texts in (named, pd.Series(named)):
        assert model.to_frame(texts).document.tolist() == ["a.txt", "a.txt", "a.txt", "b.txt"]
    frame = model.to_frame("We left.", confidence=True)
    assert frame.upos_confidence.tolist() == [word.trust["upos"] for word in model.analyse("We left.")[0]]
    assert model.to_frame([]).shape == (0, 7)


def test_lists_of_words_stand_for_a_text_and_for_given_values(model):
    sentences = [["They", "water", "plants"], []]
    assert model.tag(sentences, "xpos") == [model.annotate(Text.of(sentences))["xpos"].tags.strings(), []]
    assert model.tag([np.array(sentences[0]), pd.Series(sentences[0])]) == model.tag(sentences[:1] * 2)
    assert model.annotate(sentences, given={"upos": [None, "X", np.nan]})["upos"].tags.strings()[1] == "X"
    assert model.predict(sentences, given=[None, "X", None]).tags.strings()[1] == "X"
    assert model.tag([]) == model.explain([]) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.analyse(None), "takes a string, not None"),
        (lambda model: model.analyse(["We left."]), "use analyse_many"),
        (lambda model: model.segment(b"We left."), "is a string"),
        (lambda model: model.analyse_many("We left."), "several texts"),
        (lambda model: model.analyse_many(None), "several texts"),
        (lambda model: list(model.analyse_many(["We left.", np.nan])), "Text 1 is nan"),
        (lambda model: model.to_frame(pd.DataFrame({"text": ["We left."]})), "one column"),
        (lambda model: model.tag("We left."), "use analyse"),
        (lambda model: model.tag(None), "not None"),
        (lambda model: model.tag(["We", "left"]), "sentence 0"),
        (lambda model: model.tag([["We"], None]), "sentence 1 is None"),
        (lambda model: model.tag([["We", None]]), "word is None"),
        (lambda model: model.tag([["We", np.nan]]), "word is nan"),
        (lambda model: model.tag([[("We", "PRON")]]), "type tuple"),
        (lambda model: model.tag([[["We"]]]), "not a string"),
        (lambda model: model.tag([["We"]], "lemma"), "no layer 'lemma'"),
        (lambda model: model.annotate([["We"]], n_best=-1), "n_best"),
        (lambda model: model.annotate([["We"]], given=["PRON"]), "each layer"),
        (lambda model: model.annotate([["We"]], given={"upos": "PRON"}), "a list"),
        (lambda model: model.annotate([["We"]], given={"upos": [3]}), "a string, or None"),
        (lambda model: model.annotate([["We"]], given={"upos": []}), "0 given values for 1 words"),
        (lambda model: model.estimate(None), "not None"),
        (lambda model: model.with_lexicon(None), "path"),
        (lambda model: model.save(None), "path"),
        (lambda model: Pipeline.load(None), "path"),
    ],
)
def test_a_bad_value_is_named(model, call, message):
    with pytest.raises(InputError, match=message):
        call(model)


def test_models_show_themselves_briefly(model):
    for shown in (model, Pipeline.load(FIXTURES / "format1-best.model")):
        assert len(repr(shown)) < 200
        assert len(repr(shown.ensemble)) < 200
        layer = shown.layers[0]
        assert layer in repr(shown)
        assert f"{shown.record['layers'][layer]:.1%}" in shown._repr_html_()


def test_a_model_without_lemmas_explains_itself_without_them(model):
    explanations = model.explain([["Blorfs", "zibbed", "the", "light", "wugs", "that", "book", "Quux"]], "xpos")
    explained = "\n".join(map(str, explanations))
    assert "the word's spelling" in explained
    assert "lemma" not in explained
    assert "edit" not in explained


def test_a_used_model_can_be_sent_to_another_process(model):
    expected = model.analyse(TEXTS[-1])
    assert pickle.loads(pickle.dumps(model)).analyse(TEXTS[-1]) == expected
