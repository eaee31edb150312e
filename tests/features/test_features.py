"""Features of words, ambiguity classes, extra features and clusters."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from support import corpus

from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.ambiguity import Ambiguity
from efbench.features.clusters import Clustering, chinese_whispers
from efbench.features.extra import parse_feature
from efbench.features.hashing import hash_strings
from efbench.features.sparse import top_entries
from efbench.features.spelling import spelling_features
from efbench.features.word_classes import read_word_classes
from efbench.features.word_features import token_feature
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import PredictionTable


def test_a_word_does_not_see_its_own_tag_in_its_ambiguity_class():
    train = corpus("once/A twice/B", "twice/C")
    features = Ambiguity.of(train).out_of_fold(train)
    assert features["count"].tolist() == [0, 1, 1]
    assert features["likely"].tolist() == [-1, 2, 1]


def test_an_unknown_compound_has_the_tags_of_its_parts():
    features = Ambiguity.of(corpus("red/A car/B")).features(Text.of([["Red-car", "car red", "car"]]).words)
    assert (features["first_likely"].tolist(), features["last_likely"].tolist()) == ([0, 1, -1], [1, 0, -1])


def test_neighbours_stop_at_the_sentence():
    rows = PredictionTable(Text.of([["a", "b"], ["c"]]), {"a": Prediction(Labels.of("XYZ"))})
    assert [column.strings() for column in parse_feature("neighbours").columns(rows)] == [
        [None, "X", None],
        ["Y", None, None],
    ]


def test_chinese_whispers_separates_two_cliques():
    graph = np.kron(np.eye(2), np.ones((3, 3))) - np.eye(6)
    graph[2, 3] = graph[3, 2] = 0.1
    starts = np.concatenate([[0], np.cumsum((graph > 0).sum(axis=1))])
    classes = chinese_whispers(starts, np.nonzero(graph)[1].copy(), graph[graph > 0], np.tile(np.arange(6), 3))
    assert len(set(classes[:3])) == len(set(classes[3:])) == 1
    assert classes[0] != classes[3]


def test_words_with_like_contexts_share_a_cluster(cli, write, monkeypatch, tmp_path):
    sentences = [
        f"Il {noun} non {verb} mai." for noun in ("cane", "gatto", "topo") for verb in ("dorme", "corre", "salta")
    ] * 2
    clusters = Clustering(min_similarity=0.8).induce(Text.of(map(str.split, sentences)))
    assert clusters["cane"] == clusters["topo"] != clusters["dorme"] == clusters["salta"]

    monkeypatch.setenv("EFBENCH_CACHE", str(tmp_path / "cache"))
    text = write("raw.txt", "\n".join(sentences))
    assert "Inducing" in cli("cluster", "-v", text, "-o", "a.tsv").stderr
    assert "Inducing" not in cli("cluster", "-v", text, "-o", "b.tsv").stderr
    assert read_word_classes("b.tsv")["cane"] == read_word_classes("a.tsv")["gatto"]


def test_a_repeated_sentence_does_not_see_its_copies():
    train = corpus(*["a/A", "b/B", "c/C"] * 3)
    assert Ambiguity.of(train).out_of_fold(train)["count"].tolist() == [0] * 9
    as_in_the_papers = replace(train, text=replace(train.text, groups=np.arange(9)))
    assert Ambiguity.of(train).out_of_fold(as_in_the_papers)["count"].tolist() == [2] * 9


def shape(word):
    kinds = ("d" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c for c in word)
    return "".join(kind for kind, _ in groupby(kinds))


def spelled_out(word):
    parts = word.lower().replace(" ", "-").split("-")
    return {
        "word": word,
        "lower": re.sub(r"\d", "0", word.lower()),
        "lower_with_digits": word.lower(),
        "shape": shape(word),
        "last_part": parts[-1],
        "compound_start": parts[0] if parts[1:] else "",
        "compound_end": parts[-1] if parts[1:] else "",
        "closing_mark": "" if word[-1:].isalnum() else word[-1:],
        **{f"prefix{n}": word[:n].lower() for n in range(1, 5)},
        **{f"suffix{n}": word[-n:].lower() for n in range(1, 6)},
    }


@given(st.lists(st.text(max_size=8) | st.text("ΣΔδİa'.ʰ\u0301- 1²٣ǅ", max_size=8), max_size=30))
@example(["McCoy-2", "ΟΔΟΣ", "Σ", "ΔΣ'Δ", "İZMİR", "", "\ud800", "New York"])
def test_spelling_features_are_the_hashes_of_what_python_spells(words):
    found = spelling_features(words)
    for name in spelled_out(""):
        assert found[name].tolist() == hash_strings(spelled_out(word)[name] for word in words).tolist(), name


def test_a_headline_has_another_style_than_a_sentence():
    text = Text.of([["Dogs", "Bite", "Man"], ["Cats", "Like", "it"], ["Dogs", "bite", "man"], ["Dogs", "Bite", "!"]])
    headline, other_headline, sentence, exclamation = token_feature(text, "style")[::3]
    assert headline == other_headline
    assert len({headline, sentence, exclamation}) == 3


@pytest.mark.parametrize("n", [1, 3, 9])
def test_a_row_s_top_entries_are_its_largest_and_a_tie_goes_to_the_lower_column(n):
    dense = np.random.default_rng(n).integers(4, size=(40, 6)) * (np.arange(40) % 7 > 0)[:, None]
    columns, values = top_entries(csr_array(dense), n)
    for row, own in enumerate(dense.tolist()):
        order = sorted(np.flatnonzero(own).tolist(), key=lambda column: -own[column])[:n]
        assert columns[row].tolist() == order + [-1] * (n - len(order))
        assert values[row].tolist() == [own[column] for column in order] + [0] * (n - len(order))
