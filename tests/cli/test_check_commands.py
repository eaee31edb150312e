"""evaluate, combine and audit."""

import json

import numpy as np
import pytest
from support import SAMPLE, as_tsv, assert_refused

import efbench
from efbench.corpus.corpus import Corpus
from efbench.predictions.outside import name_systems
from efbench.workflows.proofreader import Proofreader

REST = "\t_\t_\t_\t_\t_\n"


def summary(result):
    assert result.returncode == 0, result.stderr
    data = json.loads(result.stdout)
    return data, {system["name"]: system for system in data["systems"]}


def test_accuracy_counts_syntactic_words_as_the_conll_2018_scorer_does(cli, write):
    def conllu(*tags):
        lines = [
            f"1-2\tdella\t_\t_\t_{REST}",
            f"1\tdi\t_\t{tags[0]}\tE{REST}",
            f"2\tla\t_\t{tags[1]}\tRD{REST}",
            f"2.1\tè\t_\t{tags[2]}\tV{REST}",
        ]
        return "".join([*lines, f"3\tcasa\t_\t{tags[3]}\tS{REST}"])

    files = (
        write("gold.conllu", conllu("ADP", "DET", "AUX", "NOUN")),
        write("mine.conllu", conllu("ADP", "PRON", "X", "_")),
    )
    assert_refused(cli("evaluate", *files), "--column")
    for column, accuracy in [("upos", 1 / 3), ("xpos", 1)]:
        data, systems = summary(cli("evaluate", *files, "--column", column, "--json"))
        assert (data["tokens"], data["column"], systems["mine"]["accuracy"]) == (3, column, accuracy)
    assert "column xpos" in cli("evaluate", *files, "--column", "xpos").stdout


def test_sentence_breaks_may_differ_but_words_may_not(cli, write):
    gold = write("gold.tsv", "a\tD\ndog\tN\n\nruns\tV\n")
    assert summary(cli("evaluate", gold, write("a.pos", "a/D\ndog/N runs/N"), "--json"))[1]["a"]["correct"] == 2
    assert_refused(
        cli("evaluate", gold, write("b.pos", "a/D dog/N\nran/V")),
        "gold.tsv, line 4 has 'runs'",
        "b.pos, line 2 has 'ran'",
    )
    assert_refused(
        cli("evaluate", gold, write("c.pos", "a/D dog/N")), "gold.tsv, line 4", "c.pos, line 1 has the last word"
    )
    assert_refused(cli("evaluate", gold, write("d.pos", "a/_ dog/_ runs/_")), "d.pos, line 1: no word has a tag")


def test_foreign_tags_are_pointed_out_and_can_be_renamed(cli, write, tmp_path):
    files = write("gold.pos", "damit/PAV geht/V"), write("a.pos", "damit/PROAV geht/V")
    assert "PROAV (1)" in cli("evaluate", *files, "--report", "page.html").stdout
    assert "PROAV (1)" in (tmp_path / "page.html").read_text()
    system = summary(cli("evaluate", *files, "--map", write("a.map", "PROAV\tPAV"), "--json"))[1]["a"]
    assert (system["accuracy"], system["tags_outside_gold"]) == (1, {})


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["x/a.tsv", "y/b.conllu.gz"], ["a", "b"]),
        (["out/spacy/pos/test.conllu", "out/stanza/pos/test.conllu", "other.tsv"], ["spacy", "stanza", "other"]),
        (["out/test.tsv", "out/new/test.tsv"], ["test", "new"]),
        (["a.tsv", "a.conllu", "mine=b.tsv"], ["a", "a (a.conllu)", "mine"]),
    ],
)
def test_systems_get_distinct_readable_names(paths, names):
    assert list(name_systems(paths)) == names


@pytest.fixture
def systems(write, sample):
    """For the training and the test part: a gold file, and three systems that err on different words."""

    def files(name, sentences):
        wrong = ([[(w, "XX" if len(w) == size else t) for w, t in s] for s in sentences] for size in (2, 3, 3))
        return [write(f"{name}/{who}.tsv", as_tsv(tags)) for who, tags in zip("gabc", [sentences, *wrong], strict=True)]

    return files("old", sample[0].sentences()[:120]), files("new", sample[1].sentences())


def test_a_combiner_is_cross_validated_saved_and_applied(cli, systems):
    (gold, *old), (new_gold, *new) = systems
    data, scores = summary(
        cli("combine", *old, "--gold", gold, "--folds", 3, "--jobs", 1, "--save", "model", "-o", "cv.tsv", "--json")
    )
    assert scores["majvote"]["accuracy"] < 0.85 < 0.98 < scores[data["chosen"]]["accuracy"]
    assert efbench.evaluate(gold, ["cv.tsv"]).accuracies()["cv"] == scores[data["chosen"]]["accuracy"]
    for arguments in (new[::-1], [f"x{n}={path}" for n, path in enumerate(new)]):
        assert cli("combine", *arguments, "--model", "model", "-o", "new.conllu").returncode == 0
        assert efbench.evaluate(new_gold, ["new.conllu"]).accuracies()["new"] > 0.98
    assert_refused(cli("combine", *new[:2], "--model", "model"), "needs files for a, b, c")
    assert_refused(cli("tag", "model", new_gold), "efbench combine")


@pytest.mark.parametrize("method", ["majvote", "dawid_skene"])
def test_without_gold_the_tags_go_to_standard_output(cli, write, method):
    files = [write(f"{n}.pos", line) for n, line in enumerate(["a/X b/N", "a/D b/N", "a/D b/V"])]
    assert cli("combine", *files, "--method", method).stdout == "a\tD\nb\tN\n\n"
    assert_refused(cli("combine", *files, "--method", "tagpair"), "Without gold")


def test_the_proofreader_goes_by_the_neighbours_tags_and_not_by_the_token_s_own():
    model = Proofreader().fit(Corpus.of([[("x", tag)] * 3 for tag in "AB" * 40]))
    for around, own in ("AB", "BA"):
        assert model.predict(Corpus.of([[("x", around), ("x", own), ("x", around)]])).tags.strings()[1] == around


def test_the_audit_finds_planted_errors(cli, write, tmp_path):
    sentences = efbench.read_corpus(SAMPLE, column="upos").sentences()
    places = [(s, t) for s, sentence in enumerate(sentences) for t, (word, _) in enumerate(sentence) if word == "the"]
    planted = {places[i] for i in np.random.default_rng(0).choice(len(places), 4, replace=False)}
    for s, t in planted:
        sentences[s][t] = ("the", "PRON")
    result = cli("audit", write("<b>.tsv", as_tsv(sentences)), "-o", "out.tsv", "--jobs", 1)
    assert result.returncode == 0, result.stderr
    header, *rows = (line.split("\t") for line in (tmp_path / "out.tsv").read_text().splitlines())
    assert header[:6] == ["sentence", "token", "word", "gold", "suggested", "confidence"]
    assert {(int(row[0]) - 1, int(row[1]) - 1) for row in rows[:10] if row[2:5] == ["the", "PRON", "DET"]} == planted
    assert [float(row[5]) for row in rows] == sorted((float(row[5]) for row in rows), reverse=True)
    page = (tmp_path / "out.html").read_text()
    assert "<mark>the</mark>" in page
    assert "<b>" not in page
