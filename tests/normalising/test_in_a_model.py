"""What a model makes of unusual spelling, and of tokens that its corpus never showed."""

from dataclasses import replace

import numpy as np
import pytest

import efbench
from efbench.corpus.text import Text

SENTENCES = [
    "The/DET/dt/the sailors/NOUN/nn/sailor mend/VERB/vb/mend ropes/NOUN/nn/rope",
    "Boats/NOUN/nn/boat need/VERB/vb/need the/DET/dt/the sails/NOUN/nn/sail",
    "The/DET/dt/the cooks/NOUN/nn/cook see/VERB/vb/see Dover/PROPN/np/Dover",
]
MARKS = "(/PUNCT/open/( cooks/NOUN/nn/cook ,/PUNCT/comma/, :)/SYM/smile/:) $/SYM/money/$ ./PUNCT/stop/."


def trained(folder, sentences, **options):
    lines = []
    for number in range(40):
        for sentence in sentences:
            rows = [token.split("/") for token in sentence.split()] + [[f"w{number}x", "X", "x", f"w{number}x"]]
            for place, (word, upos, xpos, lemma) in enumerate(rows, 1):
                feats = "Number=Plur" if upos == "NOUN" else "_"
                lines.append(f"{place}\t{word}\t{lemma}\t{upos}\t{xpos}\t{feats}\t_\t_\t_\t_\n")
            lines.append("\n")
    (folder / "gold.conllu").write_text("".join(lines), "utf-8")
    efbench.train(folder / "gold.conllu", "fast", folds=2, **options).save(folder / "model")
    return efbench.load(folder / "model")


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """Its corpus has no punctuation."""
    return trained(tmp_path_factory.mktemp("bare"), SENTENCES)


@pytest.fixture(scope="module")
def punctuated(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("punctuated"), [*SENTENCES, MARKS])


def rows(model, sentence, **options):
    predictions = model.annotate([sentence.split()], 2, **options)
    return list(zip(*(predictions[layer].tags.strings() for layer in ("upos", "xpos", "feats", "lemma")), strict=True))


@pytest.mark.parametrize(
    "written", ["THE SAILORS MEND ROPES", "The Sailors Mend Ropes", "The ſailors me\u00adnd ｒopes"]
)
def test_another_spelling_gets_the_same_values_and_keeps_its_characters(bare, written):
    assert rows(bare, written) == rows(bare, "The sailors mend ropes")
    assert [word.form for word in bare.analyse(written, by_line=True)[0]] == written.split()


def test_a_corpus_without_punctuation_tags_words_as_if_there_were_none(bare):
    words = ["The", "wugs", "mend", "zibs"]
    marked = bare.annotate([["«", "The", "wugs", ",", "mend", "zibs", "?!"], ["."]], 3)
    for layer, prediction in bare.annotate([words], 3).items():
        assert [marked[layer].n_best(place) for place in (1, 2, 4, 5)] == [prediction.n_best(i) for i in range(4)]
    assert rows(bare, ", ?!") == [("PUNCT", None, "_", ","), ("PUNCT", None, "_", "?!")]


def test_a_lone_tagset_that_is_not_universal_gives_unseen_punctuation_no_tag(tmp_path):
    model = trained(tmp_path, SENTENCES, column="xpos")
    assert model.tag([["Boats", ",", "need", "😀"], ["."]]) == [["nn", None, "vb", None], [None]]
    assert model.tag([["."]]) == [[None]]
    assert model.estimate([["Boats", ",", ",", ",", "need"]]).accuracy["xpos"] > 0.9


@pytest.mark.parametrize(
    ("token", "upos", "xpos"),
    [
        ("⟨", "PUNCT", "open"),
        ("؛", "PUNCT", "comma"),
        ("。", "PUNCT", "stop"),
        ("€", "SYM", "money"),
        ("👍🏽", "SYM", "smile"),
        ("👩\u200d👩\u200d👧", "SYM", "smile"),
        ("🇮🇹", "SYM", "smile"),
        ("❤\ufe0f", "SYM", "smile"),
        ("1\ufe0f\u20e3", "SYM", "smile"),
        ("→", "SYM", None),
        ("§", "SYM", None),
        ("42", "NUM", None),
        ("\u200b", None, None),
    ],
)
def test_an_unseen_token_gets_the_values_of_its_kind_and_is_its_own_lemma(punctuated, token, upos, xpos):
    assert rows(punctuated, f"The cooks {token} mend ropes")[2] == (upos, xpos, "_", token)


@pytest.mark.parametrize(
    "address",
    ["https://example.org/Ropes", "WWW.EXAMPLE.ORG/SAILS", "example.org/boats", "Cook@ropes", "@Cooks", "#Boats"],
)
def test_an_address_is_its_own_lemma(bare, address):
    assert rows(bare, f"The sailors see {address}")[3][3] == address


def test_the_lemma_of_an_address_has_plain_letters(bare):
    assert rows(bare, "The sailors see www.example.org/ſails\u200b")[3][3] == "www.example.org/sails"


def test_given_values_overrule_the_rules(bare):
    given = {"upos": ["X", "VERB", None], "lemma": [None, None, "own"]}
    found = rows(bare, ", ropes www.example.org", given=given)
    assert [found[0][0], found[1][0], found[0][3], found[2][3]] == ["X", "VERB", ",", "own"]


def test_explanations_tell_of_respelling_and_of_rules(bare):
    words = ["THE", "SAILORS", ",", "SEE", "www.example.org/ropes"]
    explained = bare.explain_layers([words])
    for layer, prediction in bare.annotate([words]).items():
        assert [(own.word, own.tag) for own in explained[layer]] == list(
            zip(words, prediction.tags.strings(), strict=True)
        )
    assert "read as sailors" in str(explained["upos"][1])
    assert "no such punctuation" in str(explained["xpos"][2])
    assert "its own lemma" in str(explained["lemma"][4])


def test_respelt_words_do_not_count_as_unknown(bare):
    assert bare.estimate([["THE", "SAILORS", "MEND", "WUGS"]]).unknown_share == 0.25
    assert bare.estimate([["The", "ſailors", "mend", "wugs"]]).unknown_share == 0.25


def test_guessed_accents_lower_the_confidence(tmp_path):
    model = trained(tmp_path, [f"cá/NOUN/n/cá và/CCONJ/c/và {word}/NOUN/n/{word} đó/DET/d/đó" for word in ("má", "mà")])
    sure, unsure = (
        model.annotate([words.split()], 1)["lemma"].confidence()[2] for words in ("cá và má đó", "ca va ma do")
    )
    assert unsure == pytest.approx(sure / 2, abs=0.1)
    given = model.annotate([["ca", "va", "ma", "do"]], 1, {"lemma": [None, None, "mà", None]})
    assert given["lemma"].confidence()[2] == 1


def test_real_text_in_any_case_or_without_accents_loses_little(data_dir):
    treebank = data_dir / "ud/UD_Italian-MarkIT"
    model = efbench.train(treebank / "it_markit-ud-train.conllu.gz", "fast", column="upos", folds=2)
    gold = efbench.read_corpus(treebank / "it_markit-ud-dev.conllu.gz", column="upos")

    def accuracy(model, change):
        tags = model.predict(Text(gold.text.words.mapped(change), gold.text.offsets)).tags
        return np.mean(tags.ids_in(gold.gold.names) == gold.gold.ids)

    without = replace(model, normaliser=None)
    as_written = accuracy(without, str)
    assert accuracy(model, str) > as_written - 0.001
    for change in (str.upper, str.capitalize, lambda word: word.translate(str.maketrans("àèéìòùÈ", "aeeiouE"))):
        assert as_written - accuracy(model, change) < (as_written - accuracy(without, change)) / 3
