"""train and tag."""

import gzip
import json
import os
import pickle
import subprocess
import zipfile

import numpy as np
import pytest
from support import AWKWARD_WORDS, EFBENCH, FIXTURES, SAMPLE, assert_refused, efbench

import efbench as library
from efbench.errors import InputError
from efbench.formats.sources import Source
from efbench.formats.tagging.tokeniser import tokenise
from efbench.model.ensemble import Ensemble
from efbench.workflows import output
from efbench.workflows import tag as tagging

MODEL = FIXTURES / "format1-thesis.model"


def columns(text):
    return [line.split("\t") for line in text.split("\n") if line]


@pytest.mark.parametrize("preset", ["best", "fast", "thesis"])
def test_a_trained_model_is_reloaded_whole(sample, tmp_path, preset):
    model = library.train(sample[0], preset, folds=3)
    model.save(tmp_path / "model")
    reloaded, sentences = library.load(tmp_path / "model"), sample[1].text.sentences()
    assert reloaded.tag(sentences) == model.tag(sentences)
    assert reloaded.record == model.record
    on_test = np.mean(np.array(model.predict(sample[1].text).tags.strings()) == np.array(sample[1].gold.strings()))
    assert model.record["accuracy"][model.record["system"]] == pytest.approx(on_test, abs=0.06)
    assert [e.tag for e in reloaded.explain(sentences[:2])] == [
        tag for tags in model.tag(sentences[:2]) for tag in tags
    ]


@pytest.mark.parametrize("name", ["format1-best.model", "format1-thesis.model", "format1-fast.model"])
def test_models_of_released_formats_still_give_their_tags(name):
    expected = json.loads((FIXTURES / "format1-tags.json").read_text())
    assert [
        " ".join(tags) for tags in library.load(FIXTURES / name).tag(map(str.split, expected["sentences"]))
    ] == expected[name]


def test_train_reports_its_accuracy_and_column(cli):
    assert_refused(cli("train", SAMPLE, "-o", "model"), "both UPOS and XPOS", "--column")
    result = cli(
        "train",
        SAMPLE,
        "-o",
        "model",
        "--column",
        "upos",
        "--preset",
        "sample",
        "--set",
        "combiners=[majvote,tagpair]",
        "--jobs",
        1,
    )
    assert "5-fold cross-validation on 3,554 tokens, column upos" in result.stdout
    assert "<- the model" in next(line for line in result.stdout.splitlines() if line.startswith("tagpair"))
    assert library.load("model").record["settings"]["taggers"]["hmm"]["smoothing"] == 0.1


@pytest.mark.parametrize("member", ["combiners=[j48]", "taggers=nltk", "taggers.mine.command=cat"])
def test_a_member_that_cannot_be_saved_is_refused_before_training(cli, member):
    result = cli("train", SAMPLE, "-o", "model", "--column", "upos", "--set", member)
    assert_refused(result, "cannot be part of a model file")
    assert "to train" not in result.stderr


def tampered(tmp_path, name, content):
    with zipfile.ZipFile(MODEL) as original, zipfile.ZipFile(tmp_path / "model", "w") as copy:
        for member in original.namelist():
            copy.writestr(member, content(original.read(member)) if member == name else original.read(member))
    return tmp_path / "model"


def test_loading_runs_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    for name, content in [
        ("0.npy", lambda _: pickle.dumps(Trap())),
        ("model.json", lambda text: text.replace(b'"Ensemble"', b'"Popen"')),
    ]:
        with pytest.raises(InputError, match="not an efbench model"):
            Ensemble.load(tampered(tmp_path, name, content))
    assert not (tmp_path / "sprung").exists()


def test_cut_off_and_newer_models_are_explained(cli, write, tmp_path):
    text = write("a.txt", "a\n")
    assert_refused(cli("tag", write("cut", MODEL.read_bytes()[:5000]), text), "cut off")
    newer = tampered(tmp_path, "model.json", lambda text: text.replace(b'"format_version": 1', b'"format_version": 9'))
    assert_refused(cli("tag", newer, text), "newer efbench")


CONLLU = (
    "\ufeff# newdoc\r\n# text = I can't\r\n1\tI\tI\tPRON\t{}\t_\t0\troot\t_\t_\r\n"
    "2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_\r\n"
    "2\tca\tcan\tAUX\t{}\tA=B\t1\tx\t_\tSpaceAfter=No \r\n"
    "2.1\tdo\t_\t_\tOLD\t_\t_\t_\t_\t_\r\n3\tn't\t_\t_\t{}\t_\t_\t_\t_\t_\r\n\r\n\r\n"
    "# last\n1\tthe\t_\t_\t{}\t_\t_\t_\t_\t_"
)


def test_conllu_is_kept_byte_for_byte(cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr(output, "BATCH_TOKENS", 2)
    path = write("in.conllu", CONLLU.format("_", "OLD", "_", "_"))
    tags = [tag for sentence in library.load(MODEL).tag([["I", "ca", "n't"], ["the"]]) for tag in sentence]
    assert cli("tag", MODEL, path, "-o", "out.conllu.gz").returncode == 0
    assert gzip.decompress((tmp_path / "out.conllu.gz").read_bytes()).decode() == CONLLU.format(*tags)
    misc = columns(cli("tag", MODEL, path, "--trust", "--n-best", 2).stdout)[4][9]
    assert [item.partition("=")[0] for item in misc.split("|")] == ["SpaceAfter", "Trust", "NBest"]


def test_vertical_text_keeps_its_markup(cli, write):
    result = cli("tag", MODEL, write("a.vrt", '<text a="1">\n<s>\nthe\n<g/>\nboat\tOLD\tlemma\n</s>\n</text>'))
    assert result.stdout == '<text a="1">\n<s>\nthe\tDT\n<g/>\nboat\tNN\tlemma\n</s>\n</text>'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tokens.txt", "\ufeffThe\r\nboat \r\nleft\r\n.\r\n\r\n\r\nWe\r\nwait\r\n."),
        ("sentences.txt", "The boat  left .\n\nWe wait .\n"),
        ("raw.txt", "The boat\nleft. We wait.\n"),
        (
            "old.tsv",
            "sentence\tword\tupos\txpos\n1\tThe\tX\tX\n1\tboat\tX\tX\n1\tleft\tX\tX\n1\t.\tX\tX\n2\tWe\tX\tX\n2\twait\tX\tX\n2\t.\tX\tX\n",
        ),
        ("words.csv", "word\nThe\nboat\nleft\n.\n\nWe\nwait\n.\n"),
        ("old.pos", "The/X boat/X left/X ./X\nWe/X wait/X ./X\n"),
    ],
)
def test_every_kind_of_input_gives_the_same_tags(cli, write, name, text):
    sentences = [["The", "boat", "left", "."], ["We", "wait", "."]]
    expected = [
        list(zip(*pair, strict=True)) for pair in zip(sentences, library.load(MODEL).tag(sentences), strict=True)
    ]
    for target in ("out.tsv", "out.conllu", "out.csv"):
        assert cli("tag", MODEL, write(name, text), "-o", target).returncode == 0
        assert library.read_corpus(target).sentences() == expected


def test_awkward_words_pass_through_a_pipe():
    words = [*AWKWARD_WORDS, "New York"]
    done = subprocess.run(
        [*EFBENCH, "tag", MODEL],
        input="\n".join(words).encode(),
        capture_output=True,
        env={**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0"},
    )
    assert [row[0] for row in columns(done.stdout.decode())] == words


def test_the_tokeniser_follows_the_model_s_vocabulary():
    text = ["Dr. Rossi said \"no\". She didn't see l'uomo."]
    assert list(tokenise(text, {"Dr.", "did", "n't", "l'"})) == [
        ["Dr.", "Rossi", "said", '"', "no", '"', "."],
        ["She", "did", "n't", "see", "l'", "uomo", "."],
    ]
    assert "didn't" in list(tokenise(text, {"didn't"}))[-1]


def test_tagging_reads_only_a_batch_ahead(monkeypatch):
    monkeypatch.setattr(output, "BATCH_TOKENS", 3000)
    read, ahead, model = [], [], library.load(MODEL)
    monkeypatch.setattr(Source, "raw_lines", lambda *_: (read.append(1) or "boat\n" for _ in range(30_000)))
    monkeypatch.setattr(
        Ensemble, "predict", lambda self, text, n: ahead.append(len(read)) or self.members["hmm"].predict(text)
    )
    tagging.tag_files(model, [], output.Output(), format="tokens")
    assert np.diff([0, *ahead]).max() <= 4000


def test_explain_shows_members_trust_and_paths(cli, write):
    text = cli("tag", MODEL, write("a.txt", "We book a boat ."), "--explain").stdout
    assert text.count("  why: ") == 5
    assert all(part in text for part in ("  perceptron  ", "trust 0.", "tree (hmm, DT): ", " cases, expected error "))


def test_an_output_never_replaces_an_input(cli, write, tmp_path):
    path = write("a.tsv", "the\tDT\n")
    (tmp_path / "link.tsv").symlink_to(path)
    for command in (["tag", MODEL, path], ["train", path], ["audit", path], ["combine", path, path], ["cluster", path]):
        assert_refused(cli(*command, "-o", "link.tsv"), "would replace an input")
    with path.open() as given:
        assert_refused(efbench("tag", MODEL, "-o", path, stdin=given), "would replace the input")
    assert path.read_text() == "the\tDT\n"


def test_bad_input_halfway_leaves_the_old_output_whole(cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr(output, "BATCH_TOKENS", 10)
    old = write("out/old.tsv", "old")
    assert_refused(cli("tag", MODEL, write("a.tsv", b"the\n\n" * 9000 + b"\xff\n"), "-o", old), "--encoding")
    assert [(file.name, file.read_text()) for file in old.parent.iterdir()] == [("old.tsv", "old")]
