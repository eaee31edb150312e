"""`efbench audit`."""

import numpy as np
from support import SAMPLE, as_tsv

import efbench
from efbench.corpus.corpus import Corpus
from efbench.workflows.proofreader import Proofreader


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
