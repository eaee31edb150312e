"""`efbench agree`."""

import csv
import json
from pathlib import Path

import pytest
from sklearn.metrics import cohen_kappa_score
from support import SAMPLE, assert_refused, conllu

import efbench

ANNA = conllu("We/PRON/_/we sail/VERB/_/sail home/ADV/_/home", "The/DET/_/the sails/NOUN/_/sail flap/VERB/_/flap")
BEN = conllu("We/PRON/_/I sail/NOUN/_/sail home/ADV/_/home", "The/DET/_/the sails/VERB/_/sail flap/VERB/_/flap")
CLEO = "We/PRON sail/VERB home/NOUN The/DET sails/VERB flap/_\n"


def measures(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def test_two_annotators(cli, write):
    files = write("anna.conllu", ANNA), write("ben.conllu", BEN)
    data = measures(cli("agree", *files, "--json"))
    upos, lemma = data["layers"].values()
    kappa = cohen_kappa_score(list("PVADNV"), list("PNADVV"))
    assert (upos["agreement"], upos["cohen_kappa"], upos["disputes"]) == pytest.approx((4 / 6, kappa, 2))
    assert upos["krippendorff_alpha"] == pytest.approx(1 - 11 * 4 / (144 - 32))
    assert (upos["tags"]["VERB"]["agreement"], upos["tags"]["NOUN"]["agreement"]) == (0.5, 0)
    assert (lemma["agreement"], lemma["tags"]) == (pytest.approx(5 / 6), {})
    assert f"{kappa:.3f}" in cli("agree", *files).stdout

    result = efbench.agree(files)
    assert result.summary() == data
    assert result.to_frame().query("column == 'upos'").cohen_kappa.iloc[0] == upos["cohen_kappa"]
    assert repr(result) == "<Agreement of 2 annotators, alpha: upos 0.607, lemma 0.807; 3 disputes>"
    assert f"{kappa:.3f}" in result._repr_html_()


def test_three_annotators_in_two_formats(cli, write):
    files = write("anna.conllu", ANNA), write("ben.conllu", BEN), write("cleo.pos", CLEO)
    upos, lemma = measures(cli("agree", *files, "--json", "-o", "disputes.tsv"))["layers"].values()
    assert "cohen_kappa" not in upos
    assert upos["agreement"] == pytest.approx(10 / 16)
    assert [(pair["second"], pair["words"], pair["agreement"]) for pair in upos["pairs"]] == [
        ("ben", 6, pytest.approx(4 / 6)),
        ("cleo", 5, 0.6),
        ("cleo", 5, 0.6),
    ]
    assert len(lemma["pairs"]) == 1
    disputes = [(row["word"], row["gold"], row["suggested"], row["by cleo"]) for row in rows("disputes.tsv")]
    assert disputes == [
        ("We", "we", "I", ""),
        ("sail", "VERB", "VERB", "VERB"),
        ("home", "ADV", "ADV", "NOUN"),
        ("sails", "NOUN", "VERB", "VERB"),
    ]
    assert "Agreement of each pair" in cli("agree", *files).stdout


@pytest.mark.parametrize(("first", "content"), [("anna.conllu", ANNA), ("cleo.pos", CLEO)])
def test_correct_writes_the_settled_corpus(cli, write, first, content):
    assert cli("agree", write(first, content), write("ben.conllu", BEN), "-o", "disputes.tsv").returncode == 0
    assert Path("disputes.html").exists()
    decided = [{**row, "decision": row["by ben"]} for row in rows("disputes.tsv")]
    write("decided.tsv", "".join("\t".join(cells) + "\n" for cells in [decided[0], *map(dict.values, decided)]))
    result = cli("correct", first, "--decisions", "decided.tsv", "-o", "settled/")
    assert result.returncode == 0, result.stderr
    layers = measures(cli("agree", f"settled/{first}", "ben.conllu", "--json"))["layers"]
    assert {(layer["agreement"], layer["disputes"]) for layer in layers.values()} == {(1, 0)}


def test_words_count_for_those_who_have_them_whatever_the_order_of_the_files(cli, write):
    texts = {"a": "We/P can't/V row/V", "b": "We/P ca/V n't/R row/N", "c": "We/N ca/V n't/X row/N"}
    files = [write(f"{name}.pos", text) for name, text in texts.items()]
    for ordered in (files, files[::-1]):
        result = cli("agree", *ordered, "--json")
        data = measures(result)
        assert (data["layers"]["tag"]["words"], data["layers"]["tag"]["agreement"]) == (4, 3 / 8)
        assert sorted(pair["words_f1"] for pair in data["tokenisation"]) == [4 / 7, 4 / 7, 1]
        assert "can't" in result.stderr


def test_features_agree_in_any_order(write):
    files = [
        write(f"{name}.conllu", f"1\tboats\t_\tNOUN\t_\t{feats}\t_\t_\t_\t_\n")
        for name, feats in [("a", "Number=Plur|Case=Nom"), ("b", "Case=Nom|Number=Plur"), ("c", "Case=Acc")]
    ]
    assert not efbench.agree(files[:2]).disputes
    (dispute,) = efbench.agree(files).disputes
    assert dispute.gold == dispute.suggested == "Number=Plur|Case=Nom"


def test_a_model_breaks_ties_but_is_no_annotator(write):
    files = write("a.pos", "the/DET boat/VERB sank/VERB"), write("b.pos", "the/NOUN boat/NOUN sank/VERB")
    model = efbench.train(SAMPLE, "fast", column="upos", folds=2)
    alone, advised = efbench.agree(files), efbench.agree(files, model=model)
    assert advised.summary() == alone.summary()
    assert [(row.suggested, row.confidence) for row in alone.disputes] == [("NOUN", 0.5)] * 2
    assert [row.suggested for row in advised.disputes] == ["DET", "NOUN"]
    assert advised.disputes.doubts[0].votes == {"a": "DET", "b": "NOUN", "model": "DET"}


def test_what_is_refused(cli, write):
    anna, ben = write("anna.conllu", ANNA), write("ben.conllu", BEN)
    assert_refused(cli("agree", anna), "at least two")
    assert_refused(cli("agree", anna, write("other.pos", "They/PRON")), "different texts")
    assert_refused(cli("agree", anna, ben, "-o", write("mine.tsv", "mine")), "--force")
    assert_refused(cli("agree", anna, ben, "-o", write("own.html", "<p>mine").with_suffix(".tsv")), "own.html")


def test_annotators_may_share_only_some_sentences():
    first = [[("We", "A"), ("row", "B")], [("They", "A"), ("sail", "B"), ("far", "C")], [("Go", "B"), ("home", "C")]]
    second = [[("They", "A"), ("sail", "C")], [("far", "C")], [("Go", "B"), ("home", "C")], [("Stay", "B")]]
    agreement = efbench.agree({"first": first[1:], "second": second[:3], "third": first})
    assert [suspect.word for suspect in agreement.disputes] == ["sail"]
    partial = efbench.agree({"first": [first[0], first[2]], "second": second[2:]}).summary()["layers"]["tag"]
    assert (partial["words"], partial["agreement"]) == (2, 1)
    with pytest.raises(efbench.InputError, match="different texts"):
        efbench.agree({"first": first[:1], "second": second})
