"""`efbench audit`, and the same from Python."""

import csv

import numpy as np
import pytest
from support import SAMPLE, as_tsv, assert_refused

import efbench
from efbench.auditing.detector import ErrorDetector
from efbench.auditing.doubts import Doubt
from efbench.auditing.review import ranked
from efbench.corpus.corpus import Corpus
from efbench.errors import InputError

NOUNS = [consonant + vowel + "t" for consonant in "bdfgklmp" for vowel in "aeiou"]


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def places(suspects):
    return {(suspect.sentence - 1, suspect.token - 1) for suspect in suspects}


def treebank():
    """`that` is PRON as a subject and DET before a noun, between the same words: only the tree tells which."""
    random = np.random.default_rng(0)
    sentences = []
    for number in range(160):
        noun, verb = random.choice(NOUNS, 2)
        tag, head, relation = ("DET", 2, "det") if number % 2 else ("PRON", 3, "nsubj")
        ending, feature = ("s", "Number=Plur") if number % 3 else ("", "Number=Sing")
        sentences.append(
            [
                ["that", "that", tag, "_", "_", head, relation],
                [noun + ending, noun, "NOUN", "_", feature, 3, "obj"],
                [verb + "ed", verb, "VERB", "_", "Tense=Past", 0, "root"],
            ]
        )
    return sentences


def as_conllu(sentences):
    lines = []
    for number, sentence in enumerate(sentences, 1):
        lines.append(f"# sent_id = s{number}")
        lines += ["\t".join(map(str, [place, *row, "_", "_"])) for place, row in enumerate(sentence, 1)]
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture
def planted():
    """The sample's sentences, and the places where `the` became a pronoun."""
    sentences = efbench.read_corpus(SAMPLE, column="upos").sentences()
    found = [(s, t) for s, sentence in enumerate(sentences) for t, (word, _) in enumerate(sentence) if word == "the"]
    chosen = {found[i] for i in np.random.default_rng(0).choice(len(found), 4, replace=False)}
    for s, t in chosen:
        sentences[s][t] = ("the", "PRON")
    return sentences, chosen


def test_an_error_detector_goes_by_the_neighbours_values_and_not_by_the_word_s_own():
    model = ErrorDetector(("gold-1", "gold+1")).fit(Corpus.of([[("x", tag)] * 3 for tag in "AB" * 40]))
    for around, own in ("AB", "BA"):
        assert model.predict(Corpus.of([[("x", around), ("x", own), ("x", around)]])).tags.strings()[1] == around


def test_an_error_detector_learns_among_hundreds_of_values():
    corpus = Corpus.of([[(f"w{number}", f"T{number}")] for number in range(300)] * 5)
    prediction = ErrorDetector(("word", "lower", "suffix3", "suffix4")).fit(corpus).predict(corpus)
    assert prediction.tags.strings() == corpus.gold.strings()


def test_the_table_leads_to_planted_errors(cli, write, tmp_path, planted):
    sentences, chosen = planted
    path = write("<b>.tsv", as_tsv(sentences))
    result = cli("audit", path.name, "-o", "out.tsv", "--jobs", 1)
    assert result.returncode == 0, result.stderr
    rows = table(tmp_path / "out.tsv")
    assert " ".join(rows[0]) == (
        "sentence token word gold suggested confidence before after file line sent_id column decision"
    )
    found = [row for row in rows[:10] if (row["word"], row["gold"], row["suggested"]) == ("the", "PRON", "DET")]
    assert {(int(row["sentence"]) - 1, int(row["token"]) - 1) for row in found} == chosen
    lines = path.read_text().splitlines()
    assert all(lines[int(row["line"]) - 1] == f"{row['word']}\t{row['gold']}" for row in rows)
    assert {(row["file"], row["decision"]) for row in rows} == {("<b>.tsv", "")}
    confidences = [float(row["confidence"]) for row in rows]
    assert confidences == sorted(set(confidences), reverse=True)
    assert "<b>" not in (tmp_path / "out.html").read_text()


def test_an_error_is_found_in_each_copy_of_a_repeated_sentence(planted):
    sentences, chosen = planted
    copies = {(s + copy * len(sentences), t) for s, t in chosen for copy in range(3)}
    assert copies <= places(efbench.audit(sentences * 3)[:30])


def test_blanks_are_neither_suspected_nor_suggested(planted):
    sentences, chosen = planted
    kept = {s for s, _ in chosen}
    half = [
        [
            (word, None if s not in kept and (s % 3 == 0 or t % 4 == 1) else tag)
            for t, (word, tag) in enumerate(sentence)
        ]
        for s, sentence in enumerate(sentences)
    ]
    suspects = efbench.audit(half)
    assert chosen <= places(suspects[: len(suspects) // 4])
    assert all(suspect.gold and suspect.suggested for suspect in suspects)
    assert all(half[suspect.sentence - 1][suspect.token - 1] == (suspect.word, suspect.gold) for suspect in suspects)


def test_every_layer_is_judged_with_the_help_of_the_others_and_of_the_tree(write):
    sentences = treebank()
    sentences[10][0][2] = "DET"
    sentences[20][1][1] = plural = sentences[20][1][0]
    sentences[31][1][4] = "Number=Sing"
    suspects = efbench.audit(write("a.conllu", as_conllu(sentences)))
    first = {suspect.column: (suspect.sent_id, suspect.token, suspect.suggested) for suspect in reversed(suspects)}
    assert first == {"upos": ("s11", 1, "PRON"), "lemma": ("s21", 2, plural[:-1]), "feats": ("s32", 2, "Number=Plur")}


def test_without_a_tree_a_tag_that_contradicts_the_other_layer_comes_first(write):
    text = SAMPLE.read_text("utf-8").replace("\tand\t_\tCCONJ", "\tand\t_\tSCONJ", 1)
    first = efbench.audit(write("a.conllu", text), column="upos")[0]
    assert (first.word, first.gold, first.suggested) == ("and", "SCONJ", "CCONJ")


def test_features_that_were_added_on_purpose_are_less_suspect_than_wrong_ones(write):
    def confidence(features):
        sentences = treebank()
        sentences[31][1][4] = features
        first = efbench.audit(write("a.conllu", as_conllu(sentences)), column="feats")[0]
        assert (first.sent_id, first.suggested) == ("s32", "Number=Plur")
        return first.confidence

    assert confidence("Number=Plur|Typo=Yes") < confidence("Number=Dual") - 0.1


def test_equal_confidences_are_parted():
    doubts = [Doubt(word, "tag", "A", confidence, {}) for word, confidence in enumerate([0.2, 0.9, 0.9, 0.899999])]
    found = [(doubt.word, doubt.confidence) for doubt in ranked(doubts)]
    assert found == [(1, 0.9), (2, 0.899999), (3, 0.899998), (0, 0.2)]


@pytest.mark.parametrize("shifted", [False, True])
def test_what_was_decided_is_not_asked_again(cli, write, tmp_path, planted, shifted):
    sentences, _ = planted
    assert cli("audit", write("a.tsv", as_tsv(sentences)), "-o", "first.tsv", "--jobs", 1).returncode == 0
    header, top, *rest = (tmp_path / "first.tsv").read_text().splitlines()
    kept = top.split("\t")
    write("decided.tsv", "\n".join([header, top + kept[3], *rest]))
    path = write("b.tsv", as_tsv([[("Hello", "INTJ")]] * shifted + sentences))
    assert cli("audit", path, "--decisions", "decided.tsv", "-o", "second.tsv", "--jobs", 1).returncode == 0
    asked = [(row["before"], row["word"]) for row in table(tmp_path / "second.tsv")]
    assert (kept[6], kept[2]) not in asked
    assert (rest[0].split("\t")[6], rest[0].split("\t")[2]) in asked


def test_a_table_with_decisions_is_not_replaced(cli, write, tmp_path):
    command = ["audit", write("a.conllu", as_conllu(treebank()[:20])), "--column", "upos", "--jobs", 1, "-o"]
    assert cli(*command, "out.csv").returncode == 0
    edited = (tmp_path / "out.csv").read_text() + "1,1,that,PRON,DET,0.5,,,a.conllu,2,s1,upos,DET\n"
    assert_refused(cli(*command, write("out.csv", edited)), "--force")
    assert (tmp_path / "out.csv").read_text() == edited
    assert_refused(cli(*command, "out.xlsx"), ".tsv or .csv")


@pytest.mark.parametrize("given", [None, 3, [], ["no such file"], [["the", "boat"]], [[("a", None)]] * 9])
def test_what_is_no_corpus_is_refused(given):
    with pytest.raises(InputError):
        efbench.audit(given)


def test_every_layer_of_a_table_is_audited_under_any_name(write):
    sentences = treebank()
    sentences[20][1][1] = plural = sentences[20][1][0]
    sentences[31][1][4] = "Number=Sing"
    lines = ("".join(f"{row[0]}\t{row[1]}\t{row[2]}\t{row[4]}\n" for row in sentence) for sentence in sentences)
    review = efbench.audit(write("a.tsv", "form\tlemmas\tPOS\tmorph\n" + "\n".join(lines)))
    assert set(review.columns) == {"tag", "feats", "lemma"}
    first = {suspect.column: (suspect.sentence, suspect.suggested) for suspect in reversed(review)}
    assert (first["lemma"], first["feats"]) == ((21, plural[:-1]), (32, "Number=Plur"))


def test_the_function_does_what_the_command_does(cli, write, tmp_path):
    sentences = treebank()[:40]
    sentences[10][0][2] = "DET"
    path = write("a.conllu", as_conllu(sentences))
    assert cli("audit", path, "--column", "upos", "--jobs", 1, "-o", "one.csv").returncode == 0
    review = efbench.audit(path, column="upos", output="two.csv")
    for extension in ("csv", "html"):
        assert (tmp_path / f"one.{extension}").read_bytes() == (tmp_path / f"two.{extension}").read_bytes()
    assert repr(review) == f"<Review: {len(review)} values to review among 120 words, in upos>"
    assert review.to_frame()["sent_id"][0] == review[0].sent_id == "s11"
    assert "that" in review._repr_html_()


def test_a_user_s_own_page_is_not_replaced(cli, write, tmp_path):
    write("out.html", "<p>My notes</p>")
    assert_refused(cli("audit", write("a.conllu", as_conllu(treebank())), "-o", "out.tsv"), "out.html", "--force")
    assert (tmp_path / "out.html").read_text() == "<p>My notes</p>"
