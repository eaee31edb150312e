"""TreeTagger, against a stand-in; and files and commands as members."""

import json
import shlex
import sys

import pytest
from support import QUICK, SAMPLE, as_tsv, assert_refused, corpus

from efbench.errors import InputError, ToolError
from efbench.experiment.store import RunStore
from efbench.taggers.command import Command, split_command
from efbench.taggers.prediction_file import PredictionFile
from efbench.taggers.treetagger import PretrainedTreeTagger, TreeTagger

TRAIN = corpus("a/D dog/N 7/CD", "a/D cat/N")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("refuses", "missing lemma"),
        ("slow to train", "within 2 seconds"),
        ("silent", "within 2 seconds"),
        ("crashes", "exit status 3"),
        ("drops a word", "word 2, 'dog'"),
        ("invents a tag", "ALIEN"),
    ],
)
def test_a_faulty_treetagger_is_caught(treetagger_home, monkeypatch, fault, message):
    monkeypatch.setenv("STAND_IN_FAULT", fault)
    tagger = TreeTagger(home=str(treetagger_home), time_limit=2 if "2 seconds" in message else 60)
    with pytest.raises(ToolError, match=message):
        tagger.fit(TRAIN).tag([["a", "dog", "cat"]])


def test_a_pretrained_treetagger_keeps_its_own_tags(treetagger_home, write):
    parameters = write("it.par", json.dumps({"known": {"a": "DET:def"}, "unknown": "NOM"}))
    tagger = PretrainedTreeTagger(str(parameters), home=str(treetagger_home))
    assert tagger.foreign
    assert tagger.fit(TRAIN).tag([["a", "<b>"], ["a"]]) == [["DET:def", "NOM"], ["DET:def"]]


def test_a_pretrained_treetagger_gets_words_as_it_knows_them(treetagger_home, write):
    known = {"New York": "NP", "<3": "SYM", "%end": "X", "%": "PCT"}
    parameters = write("en.par", json.dumps({"known": known, "unknown": "NN"}))
    model = PretrainedTreeTagger(str(parameters), home=str(treetagger_home)).fit(TRAIN)
    words = ["New York", "New\u00a0York", "New\tYork ", "<3", "%end", "%", "<a b>", "\u2028"]
    assert model.tag([words]) == [["NP", "NP", "NP", "SYM", "X", "PCT", "NN", "NN"]]


def test_a_missing_treetagger_is_explained_before_any_training(cli, monkeypatch):
    monkeypatch.delenv("TAGDIR", raising=False)
    result = cli("run", *QUICK, "taggers=[hmm,treetagger]")
    assert_refused(result, "TAGDIR", "schmid")
    assert "to train" not in result.stderr


def test_a_prediction_file_is_matched_by_words_whatever_its_breaks(write):
    model = PredictionFile(str(write("a.pos", "a/X cat/Y\na/P dog/Q 7/_ end/R\n"))).fit(TRAIN)
    assert model.tag([["a", "dog", "7"], ["a", "cat"]]) == [["P", "Q", None], ["X", "Y"]]
    with pytest.raises(InputError, match="lacks the sentence that starts 'a bird'"):
        model.tag([["a", "bird"]])


def python(script):
    return shlex.join([sys.executable, str(script)])


def test_a_command_is_split_as_its_system_would():
    command = r""""C:\Program Files\tag.exe" --model=D:\o'brien\{model} #1"""
    assert split_command(command, windows=True) == [r"C:\Program Files\tag.exe", r"--model=D:\o'brien\{model}", "#1"]
    assert split_command(r"./my\ tagger 'a \b' #1", windows=False) == ["./my tagger", r"a \b", "#1"]
    for broken in ("", "tag 'open"):
        with pytest.raises(InputError, match="command"):
            split_command(broken, windows=False)


def test_a_command_is_trained_and_run(write):
    learn = write("learn.py", "import sys, shutil; shutil.copy(*sys.argv[1:])")
    tag = write(
        "my tagger.py",
        "import sys\nknown = dict(line.split() for line in open(sys.argv[1]) if line.strip())\n"
        "for word in sys.stdin.read().split(): print(word, known.get(word, '_'), sep='\\t')",
    )
    tagger = Command(f"{python(tag)} {{model}}", f"{python(learn)} {{train}} {{model}}")
    assert tagger.fit(TRAIN).tag([["cat", "$(reboot)"]]) == [["N", None]]
    before = tagger.outside_state()
    write("learn.py", "changed")
    assert tagger.outside_state() != before


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("print('b\\tX')", "line 1: expected 'a'"),
        ("print('a\\tX')", "1 words instead of 2"),
        ("exit('no licence')", "no licence"),
    ],
)
def test_a_faulty_command_is_caught(write, script, message):
    with pytest.raises(ToolError, match=message):
        Command(python(write("tag.py", script))).fit(TRAIN).tag([["a", "dog"]])


def test_files_and_commands_join_a_run(cli, write, sample, tmp_path):
    path = write("out, ä/oracle.tsv", as_tsv(sample[1].sentences() + sample[0].sentences()))
    nouns = write("nouns.py", "import sys\nfor w in sys.stdin.read().split(): print(w, 'NN', sep='\\t')")
    members = [f"taggers.oracle.predictions={path}", f"taggers.nouns.command={python(nouns)}"]
    result = cli("run", *QUICK, *members, f"taggers.same.predictions={SAMPLE}", "taggers.same.column=xpos")
    assert result.returncode == 0, result.stderr
    accuracies = RunStore(tmp_path / "results/custom").runs()[0].accuracies()
    assert accuracies["oracle"] == accuracies["same"] == 1
    assert 0.1 < accuracies["nouns"] < 0.3
