"""`efbench train`."""

import inspect

import numpy as np
import pandas as pd
import pytest
from support import SAMPLE, as_tsv, assert_refused

import efbench as library
from efbench.cli.train import train as command
from efbench.errors import InputError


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


def test_train_reports_its_accuracy_and_column(cli):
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


def test_without_a_column_all_layers_are_learned_and_written(cli, write):
    result = cli("train", SAMPLE, "-o", "model", "--preset", "fast", "--jobs", 1)
    assert "columns upos, xpos" in result.stdout
    assert "with half of the data" in result.stdout
    rows = [
        line.split("\t")
        for line in cli("tag", "model", write("a.txt", "The boat left."), "--trust").stdout.splitlines()
        if line[:1].isdigit()
    ]
    assert [row[1] + row[3] + row[4] for row in rows[:2]] == ["TheDETDT", "boatNOUNNN"]
    assert [item.partition("=")[0] for item in rows[0][9].split("|")][:2] == ["UposTrust", "XposTrust"]
    assert cli("tag", "model", "a.txt", "--column", "xpos").stdout.startswith("The\tDT\n")


def test_repeats_change_neither_the_model_nor_its_figure(sample):
    sentences = sample[0].sentences()
    once = library.train(sentences, "fast")
    thrice = library.train([sentence for sentence in sentences for _ in range(3)], "fast")
    assert thrice.record["accuracy"] == once.record["accuracy"]
    assert thrice.tag(sample[1].text.sentences()) == once.tag(sample[1].text.sentences())


def test_documents_stay_whole_so_their_own_words_do_not_count_as_learned(write):
    """Each document has a word of its own, whose tag nothing else gives away."""
    random = np.random.default_rng(0)
    for document in range(40):
        pair = (f"w{document:02}", "AB"[random.integers(2)])
        write(f"corpus/{document}.tsv", as_tsv([[pair] * length for length in range(1, 9)]))
    model = library.train(write("corpus/README", "").parent, "fast")
    assert model.record["accuracy"]["lean_perceptron"] < 0.75


def test_half_of_the_data_gives_a_lower_figure(sample):
    record = library.train(sample[0], "fast").record
    assert record["growth"]["half"] < record["growth"]["all"] == record["accuracy"][record["growth"]["member"]]


def test_a_treebank_s_folder_gives_its_training_file(cli, write, sample):
    sentences = sample[0].sentences()
    for part, own in {"train": sentences[:20], "dev": sentences[20:30], "test": sentences[30:40]}.items():
        write(f"UD_X/x-ud-{part}.tsv", as_tsv(own))
    for name in ("README.md", "CONTRIBUTING.md", "LICENSE.txt", "stats.xml", "eval.log", "not-to-release/all.tsv"):
        write(f"UD_X/{name}", "Not\tthis\n")
    result = cli("train", "UD_X", "-o", "model", "--preset", "fast", "--jobs", 1)
    assert "Leaving out UD_X/x-ud-dev.tsv, UD_X/x-ud-test.tsv" in result.stderr
    assert library.load("model").record["tokens"] == sum(map(len, sentences[:20]))


def test_typos_are_named_with_their_lines_and_blanks_are_counted(cli, write):
    text = as_tsv([[("a", "DET"), (f"oar{n}", "NOUN")] for n in range(30)])
    text += "b\tNOUn\nc\tNOUN\u00a0\nd\tNUON\ne\t_\n"
    result = cli("train", write("a.tsv", text), "-o", "model", "--preset", "fast", "--jobs", 1)
    for line, tag in enumerate(["NOUn", "NOUN\u00a0", "NUON"], 91):
        assert f"{tag!r} a typo for 'NOUN'? It is in {write('a.tsv', text)}, line {line}" in result.stderr
    assert "nor scored: 1." in result.stdout
    assert "_" not in library.load("model").record["tags"]


def test_from_python_a_corpus_may_be_a_path_or_sentences():
    assert library.train(SAMPLE, "fast", column="upos").record["tokens"] == 3554
    for wrong in (7, None, [], ["no such file"], [["just", "words"]], [[("a", 1)]]):
        with pytest.raises(InputError):
            library.train(wrong, "fast")
    with pytest.raises(InputError):
        library.evaluate([[("a", "D")]], [SAMPLE])


@pytest.mark.parametrize(
    "options",
    [{"folds": None}, {"seed": float("nan")}, {"jobs": "2"}, {"raw": [3]}, {"preset": None}, {"lexicon": ["a", "b"]}],
    ids=str,
)
def test_a_bad_value_is_an_input_error_that_names_no_flag(options):
    with pytest.raises(InputError) as error:
        library.train(SAMPLE, **{"preset": "fast", **options})
    assert next(iter(options)) in str(error.value)
    assert "--" not in str(error.value)


def test_the_command_and_the_function_give_the_same_model(cli):
    result = cli("train", SAMPLE, "-o", "command.model", "--preset", "fast", "--folds", 2, "--seed", 3, "--jobs", 1)
    model = library.train(SAMPLE, "fast", output="function.model", folds=2, seed=3)
    raw = "The wugs didn't leave. Why?"
    for stored in map(library.load, ["command.model", "function.model"]):
        assert stored.analyse(raw) == model.analyse(raw)
        assert stored.record | {"time": None} == model.record | {"time": None}
    assert model.layers == ("upos", "xpos")
    assert (model.record["preset"], model.record["files"]) == ("fast", {"corpus": ["sample.conllu"]})
    assert result.stderr == ""
    keywords = set(inspect.signature(library.train).parameters)
    assert {parameter.name for parameter in command.params} - {"quiet", "verbose"} == keywords - {"corpus"} | {
        "corpora"
    }


def test_the_function_replaces_a_model_but_no_other_file(write):
    notes = write("notes.txt", "Mine")
    with pytest.raises(InputError, match="force=True"):
        library.train(SAMPLE, "fast", output=notes)
    assert notes.read_text() == "Mine"


def test_a_table_with_a_row_per_word_gives_all_its_layers():
    words = ["They", "row", "boats"] * 6
    table = pd.DataFrame({"sentence": np.arange(18) // 3, "word": words, "pos": list("PVN") * 6})
    model = library.train(table.assign(lemma=["they", "row", "boat"] * 6), "fast")
    assert list(model.analyse("They row boats")[0][2].values.values()) == ["N", "boat"]


@pytest.mark.parametrize(("n_files", "scope"), [(1, "more of that very document"), (3, "the corpus's 3 documents")])
def test_train_says_what_its_figure_is_for(cli, write, sample, n_files, scope):
    sentences = sample[0].sentences()[:30]
    files = [write(f"{number}.tsv", as_tsv(sentences[number::n_files])) for number in range(n_files)]
    assert scope in cli("train", *files, "-o", "model", "--preset", "fast", "--jobs", 1).stdout


def test_raw_text_in_place_of_a_corpus_gets_a_next_step(cli, write):
    novel = write("novel.txt", "It was late, and the ferry had gone. Nobody waited for it any more.\n" * 3)
    assert_refused(cli("train", novel, "-o", "model"), "ud:")
