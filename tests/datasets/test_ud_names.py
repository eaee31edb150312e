"""`ud:NAME` as a model and as a corpus."""

import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from support import SAMPLE, assert_refused

import efbench
from efbench.corpus.files import read_annotated
from efbench.fetching import treebank
from efbench.fetching.credits import credits_in
from efbench.fetching.ud_languages import languages, treebank_named
from efbench.formats.options import ReadOptions
from efbench.workflows.treebank_model import sampled

SENTENCES = SAMPLE.read_text("utf-8").strip().split("\n\n")
README = "# Summary\n\n<pre>\nLicense: CC BY 4.0\nContributors: Project, Sample; efbench; \n</pre>\n"
TEST_ONLY = "1\tZyzzyva\tzyzzyva\tNOUN\tNN\t_\t0\troot\t_\t_"
FILES = {
    "cy_ccg-ud-train.conllu": "\n\n".join([*SENTENCES[:60], ""]),
    "cy_ccg-ud-test.conllu": "\n\n".join([*SENTENCES[60:80], TEST_ONLY, ""]),
    "README.md": README,
}


@pytest.fixture
def data_folder(bare_machine, write, monkeypatch, tmp_path):
    monkeypatch.setenv("EFBENCH_DATA", str(tmp_path / "data"))
    for name, content in FILES.items():
        write(f"data/ud/UD_Welsh-CCG/{name}", content)
    write("text.txt", "We book a boat.")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, "Italian-ISDT") for name in ("Italian", "italian", "it", "ITA")),
        *((name, "Italian-ParTUT") for name in ("Italian-ParTUT", "italian-partut", "UD_Italian-ParTUT")),
        *((name, "Old_French-PROFITEROLE") for name in ("Old French", "old_french", "old-french", "fro")),
        ("Klingon", None),
    ],
)
def test_names_and_codes_in_any_spelling(name, expected):
    assert treebank_named(name) == expected


def test_every_language_with_a_training_part_has_a_default_and_no_name_is_ambiguous():
    trainable = [language for language in languages() if language.trainable]
    assert len(trainable) == 106
    for language in trainable:
        assert language.default in language.trainable
        assert {treebank_named(name) for name in (language.name, *language.codes)} == {language.default}
    assert all(treebank_named(name) == name for language in languages() for name in language.treebanks)


def test_the_first_use_fetches_trains_and_introduces_and_the_second_does_not(server, monkeypatch, cli, write):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in FILES.items():
            archive.writestr(f"UD_Welsh-CCG-r2/{name}", content)
    server.files = {f"UD_Welsh-CCG/archive/refs/tags/r{treebank.RELEASE}.zip": buffer.getvalue()}
    monkeypatch.setattr(treebank, "REPOSITORIES", server.url)
    write("text.txt", "We book a boat.")

    first = cli("tag", "ud:Welsh", "text.txt", "--jobs", 1)
    assert first.returncode == 0, first.stderr
    for fact in ("Welsh-CCG", "CC BY 4.0", "Sample Project, efbench", "its test part", "--preset best"):
        assert fact in first.stderr
    server.files = {}
    second = cli("tag", "UD:cym", "text.txt", "--jobs", 1)
    assert second.stdout == first.stdout
    assert "Licence" not in second.stderr

    model = efbench.load("ud:cy")
    assert "Zyzzyva" not in model.vocabulary
    described = json.loads(cli("info", "ud:cy", "--json").stdout)
    assert described == efbench.info(model).to_dict()
    assert "Welsh-CCG of Universal Dependencies 2.18" in described["methods"]
    test = efbench.read_corpus("ud:cy", column="xpos")
    right = np.array(model.annotate(test.text)["xpos"].tags.strings()) == np.array(test.gold.strings())
    assert described["test_accuracy"]["xpos"] == pytest.approx(right.mean())


def test_two_commands_at_once_train_once(data_folder, tmp_path):
    command = [sys.executable, "-m", "efbench", "fetch", "ud:cy"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    commands = [subprocess.Popen(command, text=True, **options) for _ in range(2)]
    paths, messages = zip(*(command.communicate() for command in commands), strict=True)
    assert paths[0] == paths[1] != ""
    assert "".join(messages).count("is ready") == 1


def test_a_changed_treebank_gets_a_new_model(data_folder, write):
    before = efbench.load("ud:cy").record["sentences"]
    write("data/ud/UD_Welsh-CCG/cy_ccg-ud-train.conllu", "\n\n".join([*SENTENCES[:30], ""]))
    assert (before, efbench.load("ud:cy").record["sentences"]) == (60, 30)


def test_as_a_corpus_it_is_the_training_part_to_learn_from_and_else_the_test_part(data_folder):
    model = efbench.train("ud:Welsh", "fast", column="upos")
    assert model.record["sentences"] == 60
    assert "Welsh-CCG. Licence: CC BY 4.0." in str(efbench.info(model))
    assert efbench.read_corpus("ud:Welsh", column="upos").text.n_sentences == 21


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("ud:Itlian", ["Did you mean ud:Italian?"]),
        ("ud:Welsh-CGC", ["Welsh has ud:Welsh-CCG"]),
        ("ud:Xhosa", ["'Xhosa'. `efbench list languages`"]),
        ("ud:Hausa", ["Choose one: ud:Hausa-"]),
        ("french", ["ud:french"]),
        ("ud:French", ["French-GSD", "EFBENCH_OFFLINE", "EFBENCH_DATA"]),
        ("ud:Italian-PUD", ["no training part", "never learns from a test part", "ud:Italian-ISDT"]),
        ("ud:Arabic-NYUAD", ["without its words", "ud:Arabic-PADT"]),
    ],
)
def test_what_cannot_be_a_model_gets_a_next_step(data_folder, cli, write, model, said):
    write("data/ud/UD_Italian-PUD/it_pud-ud-test.conllu", f"{TEST_ONLY}\n\n")
    write("data/ud/UD_Arabic-NYUAD/ar_nyuad-ud-train.conllu", "1\t_\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n")
    assert_refused(cli("tag", model, "text.txt"), *said)


def test_a_failed_download_says_what_to_do(server, monkeypatch, cli):
    monkeypatch.setattr(treebank, "REPOSITORIES", server.url)
    failed = cli("info", "ud:French")
    assert failed.returncode == 2
    assert "the download failed" in failed.stderr
    assert "save it as" in failed.stderr


def test_a_large_treebank_is_sampled_in_runs_from_all_over():
    corpus = read_annotated([SAMPLE], ReadOptions(), several=True)
    part = sampled(corpus, 1200)
    assert 1100 < part.text.n_tokens <= 1200
    assert np.all(np.diff(part.lines) > 0)
    assert part.lines[-1] > corpus.lines[1200]


@pytest.mark.parametrize(
    ("text", "licence"),
    [
        ("Creative Commons Attribution-NonCommercial-\nShareAlike 3.0 Unported", "CC BY-NC-SA 3.0"),
        ("Attribution 4.0 International", "CC BY 4.0"),
        ("Ask us.", None),
    ],
)
def test_without_a_readme_the_licence_file_tells(write, text, licence):
    assert credits_in(write("LICENSE.txt", text).parent) == (licence, [])


def test_languages_are_listed(cli):
    (line,) = (line for line in cli("list", "languages").stdout.splitlines() if line.split()[:1] == ["Latin"])
    assert line.split()[1:4] == ["la", "lat", "Latin-ITTB,"]
