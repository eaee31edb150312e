"""`efbench evaluate`."""

import pytest
from support import SAMPLE, assert_refused, conllu, summary

from efbench.workflows.systems import name_systems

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
