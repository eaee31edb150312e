"""A lexicon gives the same entries however it was saved."""

import gzip

import pytest

from efbench.errors import InputError
from efbench.lexicon.reading import read_lexicon

ENTRIES = [("rows", "VERB", "row"), ("rows", "NOUN", "row"), ("rowed", "VERB", "row"), ("Flöße", "NOUN", "Floß")]


def lines(pattern, header=""):
    return header + "".join(pattern.format(word=word, tag=tag, lemma=lemma) for word, tag, lemma in ENTRIES)


def read(path):
    return list(zip(*(column.strings() for column in read_lexicon(path)), strict=True))


PLAIN = lines("{word}\t{tag}\t{lemma}\n")
SAVED = {
    "plain.tsv": PLAIN,
    "windows.txt": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "packed.tsv.gz": gzip.compress(PLAIN.encode()),
    "decomposed.tsv": PLAIN.replace("ö", "o\u0308"),
    "comments.tsv": "# Made in a hurry\n\n" + PLAIN,
    "header.tsv": "Word\tPOS\tLemma\n" + PLAIN,
    "foreign header.tsv": "parola\tcategoria\tlemma\n" + PLAIN,
    "any order.csv": lines('7;{lemma};"a; gloss";{tag};{word}\n', "id;lemma;gloss;upos;form\n"),
    "commas.txt": lines("{word},{tag},{lemma}\n"),
    "spaces.txt": lines("{word} {tag}  {lemma}\n"),
    "lemma second.tsv": lines("{word}\t{lemma}\t{tag}\n"),
    "lemma first.tsv": lines("{lemma}\t{word}\t{tag}\n"),
    "counts.tsv": lines("{word}\t{tag}\t{lemma}\t12\t\n"),
    "treetagger.txt": "rows\tVERB row\tNOUN row\nrowed\tVERB row\nFlöße\tNOUN Floß\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_entries(write, name):
    assert read(write(name, SAVED[name])) == ENTRIES


@pytest.mark.parametrize(
    ("content", "entries"),
    [
        ("rows\tVERB\t31\n", [("rows", "VERB", None)]),
        ("rows\tVERB\tNOUN\noar\tNOUN\n", [("rows", "VERB", None), ("rows", "NOUN", None), ("oar", "NOUN", None)]),
        ("rows\trow\nboats\tboat\n", [("rows", None, "row"), ("boats", None, "boat")]),
        ("word\tNOUN\nform\tVERB\n", [("word", "NOUN", None), ("form", "VERB", None)]),
        ("went\tVERB\tgo\n", [("went", "VERB", "go")]),
        ("form\tupos\txpos\nrows\tVERB\tVBZ\n", [("rows", "VERB", None), ("rows", "VBZ", None)]),
    ],
    ids=["counts", "tags in a row", "lemmas alone", "no header", "an unlike lemma", "two tagsets"],
)
def test_columns_are_told_apart(write, content, entries):
    assert read(write("words.tsv", content)) == entries


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("oar\nboat\n", "line 1"),
        ("This is just some running text.\n", "line 1"),
        ("word\ttag\n", "empty"),
        ("é\tN\n".encode("latin-1"), "Save it as UTF-8"),
        (PLAIN.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_what_is_no_lexicon_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(write("words.tsv", content))
