"""A lexicon gives the same entries however it was saved."""

import gzip

import pytest

from efbench.errors import InputError
from efbench.formats.lexicon import read_lexicon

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
    "counts first.tsv": lines("12\t{word}\t{tag}\t{lemma}\n"),
    "lemma, tag, word.tsv": lines("{lemma}\t{tag}\t{word}\n", "lemma\ttag\tword\n"),
    "tag first.tsv": lines("{tag}\t{word}\t{lemma}\n"),
    "title and header.csv": lines("{lemma},{word},{tag}\n", "My word list,,\nlemma,word,tag\n"),
    "title.tsv": "My word list\n" + PLAIN,
    "title and spaces.txt": lines("{word} {tag} {lemma}\n", "My word list\n\n"),
    "foreign names.tsv": lines("{lemma}\t{word}\t{tag}\t3\n", "lemma\tforma\tclasse\tfreq\n"),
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
        ("row\trows\nboat\tboats\n", [("rows", None, "row"), ("boats", None, "boat")]),
        ("saw\tV\tsee\n\nsaw\tN\tsaw\n", [("saw", "V", "see"), ("saw", "N", "saw")]),
        ("lemma\tword\nox\toxen\ngoose\tgeese\n", [("oxen", None, "ox"), ("geese", None, "goose")]),
        ("word\tpos\nrows\t12\n", [("rows", "12", None)]),
        ('",",PUNCT\noar,NOUN\n', [(",", "PUNCT", None), ("oar", "NOUN", None)]),
        ("word\tpos\tbase\noxen\tN\tox\ngeese\tN\tgoose\n", [("oxen", "N", "ox"), ("geese", "N", "goose")]),
        ("word\tNOUN\nform\tVERB\n", [("word", "NOUN", None), ("form", "VERB", None)]),
        ("went\tVERB\tgo\n", [("went", "VERB", "go")]),
        ("form\tupos\txpos\nrows\tVERB\tVBZ\n", [("rows", "VERB", None), ("rows", "VBZ", None)]),
    ],
)
def test_columns_are_told_apart(write, content, entries):
    assert read(write("words.tsv", content)) == entries


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("oar\nboat\n", "line 1"),
        ("This is just some running text.\n", "line 1"),
        ("word\ttag\n", "empty"),
        ("andare\tvado\tVERB\nessere\tsono\tAUX\n", "which of the columns 1 and 2 holds the lemmas"),
        (lines("{lemma}\t{tag}\t{word}\n"), "which of the columns 1 and 3 holds the lemmas"),
        ("boats\t12\nrowed\t7\n", "neither tags nor lemmas"),
        ("word\tcount\nboats\t12\nrowed\t7\nwas\t340\n", "neither tags nor lemmas"),
        ("ox\toxen\nsmite\tsmote\ncactus\tcacti\n", "which of the columns 1 and 2 holds the lemmas"),
        ("é\tN\n".encode("latin-1"), "Save it as UTF-8"),
        (PLAIN.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_what_is_no_lexicon_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(write("words.tsv", content))


def test_a_long_list_with_its_lemmas_first_is_judged_as_a_whole(write):
    """In a sample of its rows, no lemma would occur twice."""
    text = "".join(f"stem{number}are\tstem{number}{ending}\n" for number in range(4000) for ending in ("o", "iamo"))
    assert read(write("words.tsv", text))[:2] == [("stem0o", None, "stem0are"), ("stem0iamo", None, "stem0are")]


def test_lemmas_that_end_alike_before_their_tags_raise_a_question(write):
    """Each lemma has one word, and none is its word's stem."""
    rows = [(f"w{number}are", "VERB", f"w{number}{ending}") for number, ending in enumerate(["o", "i", "erei"] * 8)]
    with pytest.raises(InputError, match="which of the columns 1 and 3"):
        read(write("a.tsv", "".join("\t".join(row) + "\n" for row in rows)))
    assert read(write("b.tsv", "".join("\t".join(row[::-1]) + "\n" for row in rows))) == [row[::-1] for row in rows]


def test_the_columns_that_are_left_out_are_named(write, caplog):
    assert read(write("a.tsv", "word\tpos\tgloss\noars\tN\tremi\n")) == [("oars", "N", None)]
    assert "leaving out the column gloss" in caplog.text
