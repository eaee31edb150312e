"""`efbench select`, its way of choosing, and the experiment that simulates it."""

import csv

import numpy as np
import pytest
from support import FIXTURES, SAMPLE, assert_refused

import efbench
from efbench import selection
from efbench.corpus.text import Text
from efbench.experiment.annotation import tokens_to_reach
from efbench.selection import choose_sentences

SENTENCES = [f"{sentence}\n\n" for sentence in SAMPLE.read_text("utf-8").strip().split("\n\n")]


def text_of(*sentences):
    return Text.of([sentence.split() for sentence in sentences])


def test_a_doubtful_word_is_chosen_once_and_a_common_one_first():
    text = text_of("a rare", "a sure", "a often", "b often", "c often")
    doubt = np.array([{"rare": 0.5, "often": 0.5}.get(word, 0.0) for word in text.words.strings()])
    assert choose_sentences(text, doubt, 5).tolist() == [2, 0]


@pytest.mark.parametrize("seed", range(5))
def test_the_lazy_choice_is_the_greedy_one(seed):
    random = np.random.default_rng(seed)
    sentences = [random.choice(list("abcdefghijkl"), random.integers(1, 7)).tolist() for _ in range(40)]
    text = Text.of(sentences)
    doubt = random.random(text.n_tokens)
    mean_doubt = {word: doubt[text.words.satisfy(word.__eq__)].mean() for word in text.words.names}
    counts = text.words.counts()
    expected = []

    def worth(number):
        words = sentences[number]
        total = 0
        for word in set(words):
            times_chosen = sum(word in sentences[earlier] for earlier in expected)
            total += mean_doubt[word] * counts[word] ** 0.5 * selection.WORTH_LEFT**times_chosen
        return total / (len(words) + selection.COST_OF_SENTENCE)

    budget = 40
    while fitting := [n for n, words in enumerate(sentences) if n not in expected and len(words) <= budget]:
        expected.append(max(fitting, key=worth))
        budget -= len(sentences[expected[-1]])
    assert choose_sentences(text, doubt, 40).tolist() == expected


@pytest.fixture
def model(cli, write):
    seed = write("seed.conllu", "".join(SENTENCES[:40]))
    assert cli("train", seed, "--preset", "fast", "--jobs", 1, "-o", "model").returncode == 0
    return "model"


def words_in(path):
    return [tuple(words) for words in efbench.read_corpus(path, column="upos").text.sentences()]


def test_only_new_sentences_come_out_each_once_with_the_model_s_tags(cli, write, model):
    pool = write("pool.conllu", "".join(SENTENCES[20:70] * 2))
    held_out = write("test.conllu", "".join(SENTENCES[60:70]))
    result = cli("select", model, pool, "--exclude", held_out, "--tokens", 9999, "-o", "batch.conllu")
    assert result.returncode == 0, result.stderr
    chosen = words_in("batch.conllu")
    assert sorted(chosen) == sorted(words_in(SAMPLE)[40:60])
    assert efbench.read_corpus("batch.conllu", column="upos").gold.strings() == [
        tag for tags in efbench.load(model).tag(chosen) for tag in tags
    ]
    assert_refused(cli("select", model, "seed.conllu", "--tokens", 50, "-o", "none.conllu"), "no new sentence")


@pytest.mark.parametrize("name", ["batch.conllu", "batch.tsv", "batch.csv", "batch.jsonl", "batch.vrt"])
def test_raw_text_comes_out_within_the_budget_and_ready_to_train_on(cli, write, tmp_path, model, name):
    raw = write("raw.txt", "\n\n".join(" ".join(words) for words in words_in(SAMPLE)[100:200]))
    for _ in range(2):
        result = cli("select", model, raw, "--tokens", 150, "-o", name)
        assert result.returncode == 0, result.stderr
    assert (tmp_path / "batch.html").exists()
    column = 2 if name == "batch.vrt" else "upos"
    assert cli("train", name, "--column", column, "--preset", "fast", "--jobs", 1, "-o", "next").returncode == 0
    assert 140 < efbench.load("next").record["tokens"] <= 150


def test_a_batch_has_the_layers_asked_for_and_ids_that_lead_to_its_sources(cli, write, tmp_path, model):
    texts = [write("my notes.txt", "Owls hoot.\n\nZebras graze."), write("more.txt", "Moles dig.")]
    assert cli("select", model, *texts, "--column", "xpos", "--tokens", 99, "-o", "batch.conllu").returncode == 0
    rows = [line.split("\t") for line in (tmp_path / "batch.conllu").read_text().splitlines()]
    ids = {rows[place + 2][1]: row[0].split()[-1] for place, row in enumerate(rows) if "sent_id" in row[0]}
    assert ids == {"Owls": "my_notes-1", "Zebras": "my_notes-2", "Moles": "more-1"}
    assert {(row[3] == "_", row[4] == "_") for row in rows if len(row) == 10} == {(True, False)}
    assert_refused(cli("select", model, *texts, "--column", "deprel", "--tokens", 9, "-o", "b.conllu"), "no layer")


def test_a_batch_that_was_worked_on_is_not_replaced(cli, write, tmp_path):
    command = ["select", FIXTURES / "format1-fast.model", SAMPLE, "--tokens", 60, "-o", "batch.conllu"]
    assert "--exclude" in cli(*command).stderr
    edited = "# checked\n" + (tmp_path / "batch.conllu").read_text()
    write("batch.conllu", edited)
    assert_refused(cli(*command), "--force")
    assert (tmp_path / "batch.conllu").read_text() == edited


@pytest.mark.parametrize(
    ("curve", "tokens"),
    [([0.7, 0.9, 0.95], 150), ([0.85, 0.7, 0.9], 250), ([0.8, 0.9, 0.9], 100), ([0.5, 0.6, 0.7], 300)],
)
def test_where_a_curve_reaches_a_goal_for_good(curve, tokens):
    assert tokens_to_reach(0.8, [100, 200, 300], np.array(curve)) == pytest.approx(tokens)


def test_the_simulation_starts_alike_and_gives_each_choice_a_curve(cli, tmp_path):
    study = ["+study._target_=efbench.experiment.annotation.AnnotationLoop", "+study.step=300", "+study.budget=900"]
    result = cli("run", *study, "taggers=[lean_perceptron]", "combiners=[]", "jobs=1", "cache_dir=cache")
    assert result.returncode == 0, result.stderr
    (scores,) = tmp_path.glob("results/*/scores.csv")
    rows = csv.DictReader(scores.read_text().splitlines())
    accuracy = {(row["system"], row["part"]): float(row["accuracy"]) for row in rows}
    for system in ("random", "least_trust", "select"):
        assert (
            accuracy["random", "300"] == accuracy[system, "300"] < accuracy[system, "900"] == accuracy[system, "test"]
        )
