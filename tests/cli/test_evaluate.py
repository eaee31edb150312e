"""`efbench evaluate`."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import SAMPLE, as_tsv, assert_refused, conllu, summary
from udtools import udeval

import efbench
from efbench.workflows.system_names import name_systems

REST = "\t_\t_\t_\t_\t_\n"


def test_accuracy_counts_syntactic_words_as_the_conll_2018_scorer_does(cli, write):
    def della(*tags):
        lines = [
            f"1-2\tdella\t_\t_\t_{REST}",
            f"1\tdi\t_\t{tags[0]}\tE{REST}",
            f"2\tla\t_\t{tags[1]}\tRD{REST}",
            f"2.1\tè\t_\t{tags[2]}\tV{REST}",
        ]
        return "".join([*lines, f"3\tcasa\t_\t{tags[3]}\tS{REST}"])

    files = (
        write("gold.conllu", della("ADP", "DET", "AUX", "NOUN")),
        write("mine.conllu", della("ADP", "PRON", "X", "_")),
    )
    assert summary(cli("evaluate", *files, "--json"))[1]["mine"]["layers"] == {"upos": 1 / 3, "xpos": 1}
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


def test_other_tokens_get_the_f1_of_the_shared_task(cli, write):
    gold = write("gold.conllu", conllu("We/PRON ca/AUX+n't/PART row/VERB"))
    system = write("a.conllu", conllu("We/PRON can't/AUX", "row/NOUN"))
    scores = summary(cli("evaluate", gold, system, "--json"))[1]["a"]
    assert set(scores["f1"]) == {"tokens", "sentences", "words", "upos", "xpos", "feats", "alltags", "lemma"}
    assert [scores["f1"][key] for key in ("words", "upos", "sentences")] == pytest.approx([4 / 7, 2 / 7, 0])
    assert scores["accuracy"] == 1 / 4
    assert "57.14" in cli("evaluate", gold, system).stdout


def test_words_without_gold_are_counted_but_not_scored(cli, write):
    files = write("gold.pos", "a/D boat/_ sank/V"), write("a.pos", "a/D boat/X sank/X")
    data, systems = summary(cli("evaluate", *files, "--json"))
    assert (data["tokens"], data["untagged"], systems["a"]["accuracy"]) == (2, 1, 0.5)
    assert "not scored: 1" in cli("evaluate", *files).stdout


def test_tags_without_a_name_are_held_against_the_layer_that_has_them(cli, write):
    gold = write("gold.conllu", conllu("a/DET/DT boat/NOUN/NN"))
    data, systems = summary(cli("evaluate", gold, write("a.pos", "a/DT boat/VB"), "--json"))
    assert (data["column"], systems["a"]["accuracy"]) == ("xpos", 0.5)


def test_a_layer_that_is_the_gold_s_own_is_pointed_out(cli):
    assert "copied" in cli("evaluate", SAMPLE, SAMPLE, "--column", "upos", "--column", "xpos").stderr


@pytest.fixture
def two(write):
    """The gold, and two systems that err on other words."""
    return (
        write("gold.conllu", conllu("We/PRON/PRP sail/VERB/VBP home/ADV/RB", "=A1/NOUN/NN sank/VERB/VBD")),
        write("a.conllu", conllu("We/PRON/PRP sail/NOUN/NN home/NOUN/RB", "=A1/NOUN/NN sank/VERB/VBD")),
        write("best.conllu", conllu("We/PRON/PRP sail/VERB/VBP home/ADV/RB", "=A1/SYM/NN sank/VERB/VBD")),
    )


def test_the_command_and_the_function_give_the_same(cli, two, write):
    train = write("train.conllu", conllu("We/PRON/PRP sail/NOUN/NN"))
    data, systems = summary(
        cli("evaluate", *two, "--train", train, "--errors", "a.tsv", "--report", "a.html", "--json")
    )
    comparison = efbench.evaluate(two[0], two[1:], train=train, errors="b.tsv", report="b.html")
    assert comparison.summary() == data
    assert (systems["a"]["known_accuracy"], systems["a"]["unknown_accuracy"]) == (1 / 2, 2 / 3)
    for extension in ("tsv", "html"):
        assert Path(f"a.{extension}").read_text() == Path(f"b.{extension}").read_text()
    assert repr(comparison) == "<Comparison of upos on 5 words: best 80.00%, a 60.00%>"
    assert "80.00%" in comparison._repr_html_()
    assert list(comparison.to_frame().accuracy.items()) == [("best", 0.8), ("a", 0.6)]


def test_the_table_of_errors(cli, two):
    assert cli("evaluate", *two, "--errors", "errors.tsv").returncode == 0
    assert [line.split("\t") for line in Path("errors.tsv").read_text().splitlines()] == [
        ["system", "column", "word", "gold", "predicted", "before", "after", "file", "line"],
        ["a", "upos", "sail", "VERB", "NOUN", "We", "home", str(two[0]), "2"],
        ["a", "upos", "home", "ADV", "NOUN", "We sail", "", str(two[0]), "3"],
        ["a", "xpos", "sail", "VBP", "NN", "We", "home", str(two[0]), "2"],
        ["best", "upos", "=A1", "NOUN", "SYM", "", "sank", str(two[0]), "5"],
    ]
    frame = efbench.evaluate(two[0], two[1:], errors="errors.csv").errors()
    assert frame.equals(pd.read_csv("errors.tsv", sep="\t", keep_default_na=False))
    assert "'=A1" in Path("errors.csv").read_text()


def test_the_errors_have_the_confidence_in_a_file_and_the_tokens_that_were_miscut(write):
    gold = write("gold.pos", "We/P ca/V n't/R row/V")
    system = write("a.tsv", "word\ttag\ttrust\nWe\tP\t0.9000\ncan't\tV\t0.8000\nrow\tN\t0.2500\n")
    errors = efbench.evaluate(gold, system).errors().fillna(-1)
    assert errors[["column", "word", "gold", "predicted", "confidence"]].to_numpy().tolist() == [
        ["tag", "ca", "V", "", -1],
        ["tag", "n't", "R", "", -1],
        ["tag", "row", "V", "N", 0.25],
        ["tokenisation", "ca n't", "ca | n't", "can't", -1],
    ]


@pytest.mark.parametrize(
    ("extension", "expected"),
    [("md", "| best | **80.00** |"), ("tex", r"best & \textbf{80.00}"), ("csv", "\nbest,80,"), ("txt", "*80.00")],
)
def test_a_report_has_the_format_of_its_name_and_the_user_s_own_names(cli, two, extension, expected):
    assert cli("evaluate", *two, "--report", f"report.{extension}").returncode == 0
    report = Path(f"report.{extension}").read_text()
    assert expected in report
    assert "Best set" not in report
    assert "<html" not in report


def test_outputs_replace_only_our_own(cli, two, write):
    for _ in range(2):
        assert cli("evaluate", *two, "--report", "a.md", "--errors", "a.tsv").returncode == 0
    for flag, name in [("--report", "mine.html"), ("--report", "mine.tex"), ("--errors", "mine.tsv")]:
        assert_refused(cli("evaluate", *two, flag, write(name, "mine")), "--force")
        assert Path(name).read_text() == "mine"
    assert_refused(cli("evaluate", *two, "--report", "a.pdf"), ".md")
    assert_refused(cli("evaluate", *two, "--errors", "a.xlsx"), ".csv")


def test_the_answer_comes_first():
    def verdict(**n_wrong):
        systems = {name: ["V"] * n + ["N"] * (100 - n) for name, n in n_wrong.items()}
        return efbench.evaluate([[(f"w{k}", "N")] for k in range(100)], systems).verdict()

    assert verdict(a=10) == "a has an accuracy of 90.00%."
    assert verdict(a=10, b=10) == "a and b are equally accurate, with 90.00%."
    assert (
        verdict(a=16, b=10) == "b ranks first, with 90.00%. Its lead of 6.00 points over a is significant (p = 0.0312)."
    )
    assert verdict(a=11, b=10, c=12, d=50).endswith(
        "not significant (p = 1.0000). Its lead over c is not significant either."
    )


def test_one_system_has_no_oracle_and_no_tests(cli, two):
    printed = cli("evaluate", *two[:2], "--report", "a.md").stdout
    assert printed.startswith("a has an accuracy of 60.00% in upos.")
    for text in (printed, Path("a.md").read_text()):
        assert not re.search("oracle|test|pattern|gain", text, re.IGNORECASE)


def test_every_system_gets_its_confusions(cli, two):
    printed = cli("evaluate", *two).stdout
    assert re.search(r"\na +VERB +NOUN +1", printed)
    assert re.search(r"\nbest +NOUN +SYM +1", printed)


def test_systems_in_python(two):
    frame = pd.DataFrame({"sentence": [1, 1, 1, 2, 2], "word": ["We", "sail", "home", "=A1", "sank"]})
    tags = ["PRON", "VERB", "NOUN", None, "VERB"]
    systems = {
        "sentences": [tags[:3], tuple(tags[3:])],
        "flat": tags,
        "array": np.array(tags),
        "series": pd.Series(tags),
        "table": frame.assign(upos=tags),
        "pairs": [list(zip(frame.word, tags, strict=True))],
    }
    for gold in (
        two[0],
        frame.assign(pos=["PRON", "VERB", "ADV", "NOUN", "VERB"]),
        efbench.read_corpus(two[0], column="upos"),
    ):
        assert efbench.evaluate(gold, systems).accuracies() == dict.fromkeys(systems, 0.6)
    assert list(efbench.evaluate(two[0], [tags, two[1]]).accuracies()) == ["system 1", "a"]
    assert efbench.evaluate(two[0], systems["sentences"]).accuracies() == {"system 1": 0.6}


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ([], "no systems"),
        (None, "Expected"),
        ([float("nan")], "Expected"),
        ([["PRON"]], "1 tags for 5 words"),
        ([[["PRON"] * 2, ["VERB"] * 3]], "2 tags for the 3 words of sentence 1"),
    ],
)
def test_bad_systems_in_python(two, systems, message):
    with pytest.raises(efbench.InputError, match=message):
        efbench.evaluate(two[0], systems)


def test_files_of_tags_alone_and_numbered_labels(cli, two, write):
    config = write("config.json", '{"id2label": {"0": "NOUN", "1": "PRON", "2": "VERB"}}')
    files = write("plain.txt", "PRP VBP RB\nNN NN\n"), write("hf.jsonl", "[1, -100, 2, 0]\n[0, 2]\n")
    _, systems = summary(cli("evaluate", two[0], *files, "--labels", config, "--json"))
    assert (systems["plain"]["layers"]["xpos"], systems["hf"]["layers"]["upos"]) == (0.8, 0.8)
    numbers = [[1, -100, 2, 0], np.array([0, 2])]
    assert efbench.evaluate(two[0], {"hf": numbers}, labels=["NOUN", "PRON", "VERB"]).accuracies() == {"hf": 0.8}
    assert_refused(cli("evaluate", two[0], write("short.txt", "PRP\nVBP\n")), "2 for 5 words")


def test_a_space_in_a_word_of_a_multiword_token_is_scored_as_by_udeval(write):
    def treebank(name, first):
        lines = ["1-2\tabc" + "\t_" * 8, f"1\t{first}\t_\tX\t_\t_\t0\troot\t_\t_", "2\tc\t_\tX\t_\t_\t1\tdep\t_\t_"]
        return str(write(name, "\n".join(lines) + "\n\n"))

    files = treebank("gold.conllu", "a b"), treebank("a.conllu", "ab")
    reference = udeval.evaluate(*map(udeval.load_conllu_file, files))
    assert efbench.evaluate(*files).f1["a"]["words"] == reference["Words"].f1 == 0.5


def test_a_model_scores_as_its_output_does(cli, write, sample):
    train, test = (write(f"{name}.tsv", as_tsv(part.sentences())) for name, part in zip("ab", sample, strict=True))
    model = efbench.train(train, "fast", folds=2, output="fast.model")
    assert cli("tag", "fast.model", test, "-o", "tagged.tsv").returncode == 0
    comparison = efbench.evaluate(test, [model, "fast.model", "tagged.tsv"])
    assert len(set(comparison.accuracies().values())) == 1
    assert comparison.errors().groupby("system", sort=False).confidence.count().astype(bool).tolist() == [1, 1, 0]
    alone = summary(cli("evaluate", test, "fast.model", "--json"))[1]["fast"]
    assert alone["unknown_accuracy"] < alone["accuracy"] < alone["known_accuracy"]
    assert not comparison.warnings
    assert "trained on 100% of the gold" in cli("evaluate", train, "fast.model").stderr


def test_a_treebank_s_name_is_its_test_part_and_its_own_model(cli, write, monkeypatch, tmp_path):
    monkeypatch.setenv("EFBENCH_OFFLINE", "1")
    monkeypatch.setenv("EFBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EFBENCH_DATA", str(tmp_path / "data"))
    sentences = [f"the/DET boat{number}/NOUN sank/VERB" for number in range(20)]
    write("data/ud/UD_Welsh-CCG/cy_ccg-ud-train.conllu", conllu(*sentences))
    write("data/ud/UD_Welsh-CCG/cy_ccg-ud-test.conllu", conllu("the/DET ship/NOUN"))
    data, systems = summary(cli("evaluate", "ud:Welsh-CCG", "--json"))
    assert (data["tokens"], list(systems)) == (2, ["ud:Welsh-CCG"])
    arguments = "ud:Welsh-CCG", write("a.pos", "the/DET ship/VERB"), "--train", "ud:Welsh-CCG", "--json"
    scores = summary(cli("evaluate", *arguments))[1]["a"]
    assert (scores["known_accuracy"], scores["unknown_accuracy"]) == (1, 0)
