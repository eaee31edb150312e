"""The accuracy that a model expects on text without gold tags."""

import numpy as np
import pytest
from support import FIXTURES

import efbench
from efbench.corpus.files import read_annotated
from efbench.corpus.labels import Labels
from efbench.model.estimate import Estimate, standing_out, summed_doubt
from efbench.predictions.calibration import Calibration
from efbench.predictions.prediction import Prediction


def test_the_figures_follow_from_the_sums():
    familiar = Estimate(200, 10, {"upos": 8.0, "lemma": 4.0}, 0.1)
    assert familiar.accuracy == {"upos": 0.96, "lemma": 0.98}
    assert str(familiar) == (
        "Expected accuracy: upos 96.0%, lemma 98.0%. Unknown words: 5.0% (10.0% in text like the training corpus)."
    )
    # Half of its unknown words are beyond the corpus's share, which costs half of the margin.
    unfamiliar = Estimate(100, 20, {"upos": 10.0, "lemma": 5.0}, 0.1)
    assert unfamiliar.accuracy["upos"] == pytest.approx(0.9 - 0.0125)
    assert familiar + unfamiliar.scaled(2) == Estimate(400, 50, {"upos": 28.0, "lemma": 14.0}, 0.1)
    assert Estimate(0, 0, {"upos": 0.0}).accuracy == {}


def test_doubt_is_summed_over_the_words_that_have_a_value():
    scores = np.array([[0.75, 0.25], [0, 0], [0.5, 0.5]])
    assert summed_doubt(Prediction(Labels.of(["A", None, "B"]), np.array([[0, 1], [-1, -1], [1, 0]]), scores)) == 0.75


def test_a_text_stands_out_only_beyond_chance():
    def estimate(n_words, accuracy):
        return Estimate(n_words, 0, {"upos": n_words * (1 - accuracy)})

    usual = {name: estimate(5000, accuracy) for name, accuracy in zip("abcd", (0.95, 0.96, 0.92, 0.95), strict=True)}
    odd = {
        "short": estimate(10, 0.8),
        "old": estimate(5000, 0.85),
        "foreign": estimate(300, 0.6),
        "none": estimate(0, 0),
    }
    assert standing_out(usual | odd) == ["foreign", "old"]
    assert standing_out({"a": usual["a"], "foreign": odd["foreign"]}) == ["foreign"]
    assert standing_out(usual) == standing_out({"foreign": odd["foreign"]}) == []


def test_few_words_that_all_claim_too_much_lower_the_confidence_of_every_bin():
    claims = np.linspace(0.5, 1, 200)
    calibration = Calibration.count(claims, np.arange(200) % 2 == 0, np.zeros(200, int))
    certain = Prediction(Labels.of(["A"]), np.array([[0]]), np.array([[0.9999]]))
    assert calibration.apply(certain, np.array([0])).confidence() < 0.72
    assert calibration.apply(certain, np.array([1])).confidence() > 0.99


def test_a_stored_model_tells_what_it_can():
    text = "The ferry left. Der Fischer schläft heute im Boot."
    combined = efbench.load(FIXTURES / "format1-best.model").estimate(text)
    assert 0 < combined.accuracy["xpos"] < 1
    uncalibrated = efbench.load(FIXTURES / "format1-fast.model").estimate(text)
    assert uncalibrated.accuracy == {}
    assert uncalibrated.unknown_share == combined.unknown_share >= 6 / 11
    assert 0.3 < uncalibrated.corpus_unknown_share < 0.5  # It learned from 669 words.
    assert "cannot tell" in str(uncalibrated)


@pytest.mark.parametrize("layers", ["upos", "upos,feats,lemma"])
def test_fifty_sentences_foretell_their_accuracy_on_another_treebank(data_dir, layers):
    corpus = read_annotated(data_dir / "ud/UD_Italian-ParTUT/it_partut-ud-train.conllu.gz", several=True)
    model = efbench.train(corpus.select(np.arange(50)), "fast", column=layers)
    other = read_annotated(data_dir / "ud/UD_Italian-ISDT/it_isdt-ud-dev.conllu.gz", several=True)
    predictions = model.annotate(other.text)
    for layer, expected in model.estimate(other.text).accuracy.items():
        gold = other.layers[layer]
        accuracy = np.mean(predictions[layer].tags.ids_in(gold.names) == gold.ids)
        assert abs(expected - accuracy) < min(0.04, (model.record["layers"][layer] - accuracy) / 3)
