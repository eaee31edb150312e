"""The preset `distilled`, and the trust of a lone member."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import SAMPLE, accuracy, as_tsv, assert_refused, corpus

import efbench
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.knowledge import student
from efbench.model.pipeline import Pipeline
from efbench.predictions.resampling import is_right

DISTILLED = ("-o", "model", "--preset", "distilled", "--jobs", 1)


@pytest.fixture
def files(write, sample, tmp_path):
    """A little gold, and a teacher that knows both it and the raw text's tags."""
    sentences = sample[0].sentences()
    efbench.train(sentences, "fast").save(tmp_path / "teacher")
    write("gold.tsv", as_tsv(sentences[:40]))
    write("raw.txt", "".join(" ".join(word for word, _ in sentence) + "\n" for sentence in sentences))


def test_a_student_learns_from_its_teacher_and_is_a_lone_perceptron(cli, files, sample):
    result = cli("train", "gold.tsv", *DISTILLED, "--raw", "raw.txt", "--teacher", "teacher")
    assert "tokens that its teacher tagged" in result.stdout
    test = sample[1]
    models = efbench.train("gold.tsv", "fast"), efbench.load("model"), efbench.load("teacher")
    alone, taught, teacher = (accuracy(model.predict(test.text), test.gold) for model in models)
    assert taught - alone > 0.6 * (teacher - alone) > 0.03
    ensemble = Pipeline.load("model").ensemble
    assert (list(ensemble.members), ensemble.combiner, ensemble.knowledge) == (["student"], None, None)


def test_without_a_teacher_the_preset_s_systems_become_one_for_all_layers(cli, write):
    write("raw.txt", "The old pilot rowed home. Nobody saw the wugs, and they left.\n")
    teacher = ("--set", "taggers=[lean_perceptron,trigram]", "--set", "combiners=[sum_rule]")
    result = cli("train", SAMPLE, *DISTILLED, "--raw", "raw.txt", "--folds", 2, *teacher)
    assert "The teacher reaches" in result.stdout
    model = Pipeline.load("model")
    assert list(model.ensemble.members) == ["student"]
    assert model.analyse("The boat left.")[0][1].values == {"upos": "NOUN", "xpos": "NN"}


def test_the_teacher_s_memory_of_the_gold_does_not_flatter_the_printed_figure(write, tmp_path):
    """Each word's tag is chance, and the raw text repeats the gold's words."""
    random = np.random.default_rng(0)
    pairs = [("".join(random.choice(list("abcdefgh"), 8)), "NV"[random.integers(2)]) for _ in range(300)]
    gold = [[("x", "X"), pair] for pair in pairs]
    efbench.train(gold, "fast").save(tmp_path / "teacher")
    raw = write("raw.tsv", as_tsv([[pair, ("x", "X"), pair] for pair in pairs]))
    model = efbench.train(gold, "distilled", raw=raw, teacher=tmp_path / "teacher")
    assert model.record["accuracy"]["student"] == pytest.approx(0.75, abs=0.05)


def test_a_long_raw_text_is_sampled_from_start_to_end(monkeypatch):
    monkeypatch.setattr(student, "MOST_TOKENS", 100)
    monkeypatch.setattr(student, "TOKENS_IN_A_RUN", 8)
    raw = (Text.of([[f"w{number}"]]) for number in range(1000))
    numbers = [int(word[1:]) for word in student.text_to_teach(raw, [corpus("w0/N").text]).words.strings()]
    assert 50 <= len(numbers) <= 100
    assert (min(numbers), max(numbers) > 850) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("gold.tsv", *DISTILLED), "--raw"),
        (("gold.tsv", *DISTILLED, "--raw", "gold.tsv"), "no sentence that the gold corpus lacks"),
        (("gold.tsv", "-o", "model", "--teacher", "teacher"), "--preset distilled"),
        (("gold.tsv", *DISTILLED, "--raw", "raw.txt", "--teacher", "teacher", "--also", "gold.tsv"), "--also"),
        ((SAMPLE, *DISTILLED, "--raw", "raw.txt", "--teacher", "teacher"), "does not have the tags"),
    ],
)
def test_what_cannot_be_distilled_is_refused(cli, files, arguments, message):
    assert_refused(cli("train", *arguments), message)


def test_the_study_scores_fast_the_teacher_and_the_student(cli, files):
    systems = ("taggers=[lean_perceptron,trigram]", "combiners=[sum_rule]", "study.folds=2")
    data = ("dataset=file", "dataset.train=gold.tsv", "knowledge.raw=raw.txt")
    study = "study._target_=efbench.experiment.distillation.Distillation"
    result = cli("run", study, *systems, *data, "jobs=1", "cache_dir=cache")
    assert result.returncode == 0, result.stderr
    (file,) = Path("results").glob("*/scores.csv")
    scores = pd.read_csv(file).set_index("system")["accuracy"]
    assert set(scores.index) == {"fast", "teacher", "distilled"}
    assert scores.min() > 0.6


def test_calibration_changes_the_trust_of_fast_and_nothing_else(sample):
    model = efbench.train(sample[0], "fast").ensemble
    test = sample[1]
    calibrated, plain = (one.predict(test.text, 3) for one in (model, replace(model, calibration=None)))
    assert calibrated.tags.strings() == plain.tags.strings()
    assert np.array_equal(calibrated.best_tags, plain.best_tags)
    assert (np.diff(calibrated.best_scores) <= 0).all()
    right = is_right(calibrated, test.gold)
    assert calibrated.confidence().mean() == pytest.approx(right.mean(), abs=0.025)
    assert np.mean((calibrated.confidence() - right) ** 2) < np.mean((plain.confidence() - right) ** 2)
    (first, *_) = model.explain(test.text.sentences()[:1])
    assert first.n_best[0][1] == pytest.approx(calibrated.confidence()[0])


def test_a_given_tag_keeps_full_trust(sample):
    given = Labels.of([sample[0].gold.names[0], None])
    assert efbench.train(sample[0], "fast").predict(Text.of([["wug", "left"]]), 2, given).confidence()[0] == 1
