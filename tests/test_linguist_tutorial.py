"""The tutorial for linguists, from its first command to its last.

Part of the sample corpus plays the treebank, the rest plays the user's texts, and its tags play the annotator.
"""

import csv
import re
import shlex
from pathlib import Path

from support import ROOT, SAMPLE

import efbench

TUTORIAL = ROOT / "docs/tutorials/from-texts-to-a-model.md"
N_IN_TREEBANK = 60


def steps():
    """Each command, with the lines that the tutorial shows for it."""
    blocks = "".join(re.findall(r"```console\n(.*?)```", TUTORIAL.read_text("utf-8"), re.DOTALL))
    return [step.splitlines() for step in re.split(r"^\$ efbench ", blocks, flags=re.MULTILINE)[1:]]


def annotate(batch, table, tags):
    """Writes what the page exports when each word has been given its usual tags."""
    rows = [["sentence", "token", "word", "gold", "column", "decision"]]
    for column, usual in tags.items():
        for number, sentence in enumerate(efbench.read_corpus(batch, column=column).sentences(), 1):
            words = enumerate(sentence, 1)
            rows += [
                [number, token, word, tag or "", column, usual.get(word, tag or "")] for token, (word, tag) in words
            ]
    Path(table).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")


def keep_the_first(suspects, table):
    header, first, *_ = Path(suspects).read_text("utf-8").splitlines()
    (row,) = csv.DictReader([header, first], delimiter="\t", quoting=csv.QUOTE_NONE)
    Path(table).write_text(f"{header}\n{first}{row['gold']}\n", "utf-8")


def test_the_tutorial_prints_what_it_shows_and_ends_in_a_better_model(cli, write, tmp_path, monkeypatch):
    sentences = [f"{sentence}\n\n" for sentence in SAMPLE.read_text("utf-8").strip().split("\n\n")]
    write("data/ud/UD_English-EWT/en_ewt-ud-train.conllu", "".join(sentences[:N_IN_TREEBANK]))
    write("data/ud/UD_English-EWT/en_ewt-ud-test.conllu", "".join(sentences[-40:]))
    own = write("own.conllu", "".join(sentences[N_IN_TREEBANK:-40]))
    texts = [" ".join(words) for words in efbench.read_corpus(own, column="upos").text.sentences()]
    for number in range(2):
        write(f"texts/{number}.txt", "\n\n".join(texts[number::2]))
    tags = {
        column: dict(pair for sentence in efbench.read_corpus(own, column=column).sentences() for pair in sentence)
        for column in ("upos", "xpos")
    }
    monkeypatch.setenv("EFBENCH_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("EFBENCH_CACHE", str(tmp_path / "cache"))

    for command, *shown in steps():
        arguments = shlex.split(command)
        if arguments[0] == "correct" and arguments[1].endswith(".conllu"):
            annotate(arguments[1], arguments[3], tags)
        elif arguments[0] == "correct":
            keep_the_first("suspects.tsv", arguments[3])
        result = cli(*arguments, *["--jobs", 1] * (arguments[0] in ("tag", "train", "audit")))
        assert result.returncode == 0, result.stderr
        for line in shown:
            pattern = ".*".join(map(re.escape, line.split("…")))
            assert re.search(f"^(efbench: )?{pattern}$", result.stdout + result.stderr, re.MULTILINE), (line, result)

    test = efbench.read_corpus("ud:English", column="upos")
    accuracies = [
        sum(map(str.__eq__, efbench.load(model).predict(test.text).tags.strings(), test.gold.strings()))
        for model in ("ud:English", "mine.model")
    ]
    assert accuracies[0] < accuracies[1]
