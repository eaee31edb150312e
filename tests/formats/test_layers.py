"""Every layer is read, whatever its column is called and wherever the corpus comes from."""

import json
import logging

import numpy as np
import pandas as pd
import pytest
from support import conllu

from efbench.corpus.files import read_annotated, read_corpus, read_predictions
from efbench.corpus.layer_names import find_layer, layers_among
from efbench.corpus.metadata import OUTSIDE_UNIT
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.formats.collection import corpus_files
from efbench.formats.layers import all_layers
from efbench.formats.options import ReadOptions

LAYERS = {"tag": ["NOUN", "VERB"], "feats": ["Number=Plur", "Tense=Past"], "lemma": ["oar", "drift"]}
ROWS = "Oars\tNOUN\tNumber=Plur\toar\ndrifted\tVERB\tTense=Past\tdrift\n"


def layers(corpus, column=None):
    block = read_annotated(corpus, ReadOptions(column), several=True)
    return {layer: block.layers[layer].strings() for layer in block.columns.tags}


@pytest.mark.parametrize(
    ("name", "names", "found"),
    [
        ("morph", ["upos", "feats"], "feats"),
        ("feats", ["pos", "msd"], "msd"),
        ("pos", ["upos", "lemma"], "upos"),
        ("pos", ["upos", "xpos"], None),
        ("xpos", ["upos"], None),
        ("xpos", ["pos", "tag"], "tag"),
        ("upos", ["pos", "xpos"], "pos"),
        ("ner", ["pos"], None),
    ],
)
def test_a_layer_is_found_under_its_other_names(name, names, found):
    assert find_layer(name, names) == found


def test_of_two_columns_for_a_layer_that_of_its_own_name_counts():
    assert layers_among(["MSD", "feats", "hw"]) == {"feats": "feats", "lemma": "hw"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "form\tPOS\tmorph\tlemma\n" + ROWS),
        ("b.tsv", "tokens\ttags\tmsd\tlemmas\n" + ROWS),
        ("c.tsv", "word\tpos\tformenlehre\tgrundform\n" + ROWS),
        ("d.tsv", ROWS),
        ("a.vrt", f"<s>\n{ROWS}</s>\n"),
        ("a.jsonl", json.dumps({"tokens": ["Oars", "drifted"], **LAYERS, "feats": [{"Number": "Plur"}, "Tense=Past"]})),
    ],
)
def test_all_layers_are_read_whatever_their_names(write, caplog, name, text):
    assert layers(write(name, text)) == LAYERS
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("column", ["pos,norm", "2,4", ["pos", 4], "pos,4"])
def test_a_column_of_lemmas_that_is_asked_for_is_read_as_lemmas(write, column):
    assert layers(write("a.tsv", "word\tpos\tx\tnorm\n" + ROWS), column) == {
        "pos": LAYERS["tag"],
        "lemma": LAYERS["lemma"],
    }


def test_lemmas_are_known_by_their_stems_after_a_prefix_or_with_other_accents(write):
    assert layers(write("a.tsv", "ngiyahamba\tV\thamba\nكتب\tV\tكَتَب\n"))["lemma"] == ["hamba", "كَتَب"]


def test_capitals_in_the_only_other_column_are_tags_even_if_they_spell_the_word(write):
    assert layers(write("a.tsv", "noun\tNOUN\n")) == {"tag": ["NOUN"]}


def test_treetagger_s_unknown_lemma_is_none(write):
    assert layers(write("a.vrt", "oars\tN\toar\nsails\tN\tsail\nxy\tN\t<unknown>\n"))["lemma"] == ["oar", "sail", None]


def test_the_columns_that_are_left_out_are_named(write, caplog):
    path = write("a.csv", "sentence,word,pos,ner,norm,speaker,empty\n1,Oars,N,O,oars,Ann,\n")
    assert layers(path) == {"tag": ["N"]}
    assert "leaving out the columns ner, norm, speaker." in caplog.text
    (block,) = corpus_files([path], ReadOptions())[0].blocks(ReadOptions())
    assert all_layers(block) == {"tag": "pos", "ner": "ner", "norm": "norm", "empty": "empty"}


@pytest.mark.parametrize(
    ("column", "tags"), [(None, "upos"), ("pos,morph,lemma", "pos"), ("upos,feats,lemmas", "upos")]
)
def test_files_with_the_same_layers_under_other_names_are_joined(write, column, tags):
    table = write("a.tsv", "form\tPOS\tmorph\tlemma\n" + ROWS)
    treebank = write("b.conllu", "1\tWe\twe\tPRON\t_\tCase=Nom\t_\t_\t_\t_\n")
    assert layers([table, treebank], column) == {
        tags: ["NOUN", "VERB", "PRON"],
        "feats": ["Number=Plur", "Tense=Past", "Case=Nom"],
        "lemma": ["oar", "drift", "we"],
    }


def test_tags_without_a_name_join_the_layer_that_has_them_and_no_other(write):
    treebank = write("a.conllu", conllu("We/PRON/PRP row/VERB/VBP"))
    assert layers([treebank, write("b.pos", "I/PRP")]) == {
        "upos": ["PRON", "VERB", None],
        "xpos": ["PRP", "VBP", "PRP"],
    }
    with pytest.raises(InputError, match=r"b\.pos has tags such as PRP, unlike"):
        layers([write("c.conllu", conllu("We/PRON")), write("b.pos", "I/PRP")])


def test_historical_trees_give_lemmas_and_tokens_but_no_empty_categories(write):
    tree = "( (IP (C 0) (N Vest-firði-vest-fjörður) (VB *) (N vísu$-vísa) (D $na-hinn) (NUM 0-0) (. ---)) (ID A,.1))"
    block = read_annotated(write("a.psd", tree), several=True)
    assert block.text.sentences() == [["Vest-firði", "vísu", "na", "0", "-"]]
    assert block.layers["lemma"].strings() == ["vest-fjörður", "vísa", "hinn", "0", "-"]
    assert block.surface.forms.strings() == ["Vest-firði", "vísuna", "0", "-"]
    plain = write("b.psd", "( (IP (WNP-1 0) (LB ') (CD 0) (ADJ well-made) (SYM *) (N oar)))")
    assert read_corpus(plain).text.sentences() == [["0", "well-made", "*", "oar"]]


def test_markup_between_tagged_sentences_is_no_word(write):
    text = '<Corpus type="tagged">\n<Sentence id=1>\n<s> We_P row_V </s>\n</Sentence>\n<b>_SYM\n</Corpus>\n'
    for name in ("a.pos", "a.txt"):
        assert read_corpus(write(name, text)).sentences() == [[("We", "P"), ("row", "V")], [("<b>", "SYM")]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "document,title,sentence,page,speaker,start,end,word\nd,Oars,1,7,Ann,0,2,We\nd,Oars,1,8,,3,6,row\n"),
        (
            "a.jsonl",
            '{"document": "d", "title": "Oars", "tokens": ["We", "row"], "page": [7, 8], "speaker": ["Ann", null],'
            ' "start": [0, 3], "end": [2, 6]}',
        ),
    ],
)
def test_columns_and_keys_give_metadata(write, name, text):
    (block,) = corpus_files([write(name, text)], ReadOptions())[0].blocks(ReadOptions())
    metadata = block.read_metadata()
    assert (block.documents.strings(), metadata.documents["title"].strings()) == (["d"], ["Oars"])
    assert {kind: labels.strings() for kind, labels in metadata.units.items()} == {
        "page": ["7", "8"],
        "speaker": ["Ann", OUTSIDE_UNIT],
    }
    assert [side.tolist() for side in metadata.offsets] == [[0, 3], [2, 6]]
    assert all_layers(block) == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "word,start,end\nWe,0.50,0.7\n"), ("a.jsonl", '{"tokens": ["We"], "start": [0.50], "end": [0.7]}')],
)
def test_the_times_of_a_recording_are_columns_like_any_other(write, name, text):
    (block,) = corpus_files([write(name, text)], ReadOptions())[0].blocks(ReadOptions())
    assert {name: block.layers[name].strings() for name in all_layers(block)} == {"start": ["0.50"], "end": ["0.7"]}
    assert block.read_metadata().offsets is None


SENTENCES = [[("We", "P"), ("row", "V"), (".", None)], [("NA", "N")]]
COLUMNS = {"word": ["We", "row", ".", "NA"], "pos": ["P", "V", np.nan, "N"]}


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"sentence": [0, 0, 0, 1], **COLUMNS}),
        pd.DataFrame({"document": list("aaab"), "sentence": [0] * 4, **COLUMNS}),
        pd.DataFrame({"Sentence #": ["s1", None, None, "s2"], **COLUMNS}),
        pd.DataFrame({"sent_id": [5, 5, 5, 6], **COLUMNS}).set_index("sent_id"),
        pd.DataFrame({"id": [1, 2, 3, 1], **COLUMNS}),
        pd.DataFrame(COLUMNS).astype("category"),
        pd.DataFrame([*SENTENCES[0], (None, None), *SENTENCES[1]]),
    ],
    ids=["sentences", "documents", "gaps", "index", "word numbers", "full stops", "empty rows"],
)
def test_a_pandas_table_is_read_as_its_file_would_be(table):
    assert read_corpus(table).sentences() == SENTENCES


def test_a_table_a_corpus_and_sentences_give_blocks():
    assert layers(pd.DataFrame({"token": ["Oars", "drifted"], **LAYERS})) == LAYERS
    assert layers(pd.DataFrame({"word": ["a", "b"], "pos_tags": [12, None]})) == {"tag": ["12", None]}
    assert layers(iter(SENTENCES)) == layers(read_corpus(SENTENCES)) == {"tag": ["P", "V", None, "N"]}
    assert layers([[("a", 12), ("b", float("nan"))]], "upos") == {"upos": ["12", None]}


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (None, "not None"),
        (float("nan"), "not nan"),
        (b"a.tsv", "Expected a corpus"),
        ({"word": ["a"]}, "Expected a corpus"),
        ([], "no words"),
        ([None], "Sentence 1 is None"),
        ([["just", "words"]], "Sentence 1 has 'just'"),
        ([[("a", "D")], [(None, "D")]], "Sentence 2 has"),
        (Text.of([["a"]]), "Expected a corpus"),
        (pd.DataFrame(), "empty"),
        (pd.DataFrame({"word": ["a", None], "tag": ["D", "N"]}), "row 2: the word is missing.*keep_default_na"),
        (pd.DataFrame({"tokens": [["a"]], "tags": [["D"]]}), "explode"),
        (pd.DataFrame({"text": ["We row a boat."], "tag": ["D"]}), "a text in each row"),
        (pd.DataFrame({"word": ["a"]}), "words but no tags"),
    ],
)
def test_what_is_no_corpus_is_refused(corpus, message):
    with pytest.raises(InputError, match=message):
        read_corpus(corpus)


@pytest.mark.parametrize("name", ["column", "word_column", "format", "encoding", "header", "labels"])
def test_an_option_of_the_wrong_kind_is_refused(name):
    with pytest.raises(InputError, match=f"{name}=.* takes .*not nan"):
        read_corpus(SENTENCES, **{name: float("nan")})


WORDS = Text.of([["We", "row"], ["Boats"]])
NAMES = ["NOUN", "PRON", "VERB"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "PRON\nVERB\n\nNOUN\n"),
        ("b.txt", "PRON VERB\r\nNOUN"),
        ("a.csv", 'prediction\nPRON\n"VERB"\nNOUN\n'),
        ("a.json", '[\n ["PRON", "VERB"],\n ["NOUN"]\n]'),
        ("a.jsonl", '{"id": 0, "predictions": [-100, 1, 2, -100]}\n{"id": 1, "predictions": [0]}\n'),
        ("c.txt", "LABEL_1 LABEL_2\nLABEL_0\n"),
        ("words.tsv", "We\t1\nrow\t2\n\nBoats\t0\n"),
        ("words.txt", "We/PRON row/VERB\nBoats/NOUN\n"),
        ("words.jsonl", '{"tokens": ["We", "row"], "pos_tags": [1, 2]}\n{"tokens": ["Boats"], "pos_tags": [0]}\n'),
    ],
)
def test_predictions_may_be_tags_alone_and_numbers(write, name, text):
    block = read_predictions(write(name, text), WORDS, ReadOptions(labels=NAMES))
    assert block.corpus("tag").sentences() == [[("We", "PRON"), ("row", "VERB")], [("Boats", "NOUN")]]


def test_too_few_tags_or_none_are_refused(write):
    with pytest.raises(InputError, match="2 for 3 words"):
        read_predictions(write("a.txt", "PRON\nVERB\n"), WORDS)
    with pytest.raises(InputError, match="words but no tags"):
        read_predictions(write("b.txt", "We\nrow\n\nBoats\n"), WORDS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("labels.txt", "NOUN\nPRON\nVERB\n\n"),
        ("config.json", {"architectures": ["Bert"], "id2label": {"2": "VERB", "0": "NOUN", "1": "PRON"}}),
        (
            "dataset_info.json",
            {"features": {"ner_tags": {"feature": {"names": ["O"]}}, "pos_tags": {"feature": {"names": NAMES}}}},
        ),
    ],
)
def test_numbered_labels_get_their_names_from_hugging_face_s_files(write, name, content):
    labels = write(name, content if isinstance(content, str) else json.dumps(content))
    corpus = write("a.jsonl", '{"tokens": ["We", "row"], "pos_tags": [1, 2], "ner_tags": [0, 0]}')
    assert read_corpus(corpus, labels=labels).gold.strings() == ["PRON", "VERB"]
    with pytest.raises(InputError, match="label 7, but there are only 3 names"):
        read_corpus(write("b.tsv", "We\t7\n"), labels=labels)
