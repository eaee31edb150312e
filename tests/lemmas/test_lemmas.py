import random

import pytest

from efbench.corpus.labels import Labels
from efbench.errors import InputError
from efbench.lemmas.edits import edit_between
from efbench.lemmas.lemmatiser import FAMILIAR, MOST_GUESSES, Lemmatiser
from efbench.lexicon.lexicon import Lexicon


def word_list(pairs):
    words, lemmas = zip(*(pair.split("/") for pair in pairs.split()), strict=True)
    return Lexicon.of(Labels.of(words), Labels.missing(len(words)), Labels.of(lemma or None for lemma in lemmas))


def proposed(pairs, word, lexicon=None):
    proposals = Lemmatiser.learn(word_list(pairs)).propose([word], lexicon or Lexicon.empty())
    return proposals.lemmas.strings()


@pytest.mark.parametrize(
    ("word", "lemma", "described", "other", "its_lemma"),
    [
        ("Ponies", "pony", "lower case, -ies to -y", "CITIES", "city"),
        ("gemacht", "machen", "lower case, ge- to -, -t to -en", "gesagt", "sagen"),
        ("Gymru", "Cymru", "as written, G- to C-", "Gaer", "Caer"),
        ("paris", "Paris", "capitalised", "ROME", "Rome"),
        ("went", "go", "lower case, -went to -go", "walked", None),
        ("abca", "bc", "lower case, a- to -, -a to -", "a", None),
    ],
)
def test_an_edit_carries_over_to_other_words(word, lemma, described, other, its_lemma):
    edit = edit_between(word, lemma)
    assert str(edit) == described
    assert edit.apply(other) == its_lemma


def test_every_edit_gives_back_its_lemma():
    draw = random.Random(0)
    for _ in range(2000):
        word, lemma = ("".join(draw.choices("abAİßǆ -", k=draw.choice([1, 2, 5, 9, 70]))) for _ in range(2))
        assert edit_between(word, lemma).apply(word) == lemma


def test_the_ending_picks_the_likeliest_edit():
    lemmatiser = Lemmatiser.learn(word_list("ponies/pony ladies/lady cats/cat dogs/dog hens/hen"))
    assert lemmatiser.guess(["cities", "rats"]) == ["city", "rat"]


def test_a_prefix_and_a_suffix_that_never_met_combine():
    assert "soma" in proposed("nilala/lala pikeni/pika", "nisomeni")


def test_an_unlikely_edit_is_proposed_if_it_leads_to_a_known_lemma():
    likelier = " ".join(f"{stem}x/{stem}{ending}" for ending in "abcdefg"[: MOST_GUESSES + 1] for stem in ("pp", "qq"))
    assert "mmz" not in proposed(f"{likelier} rrx/rrz", "mmx")
    assert "mmz" in proposed(f"{likelier} rrx/rrz mmz/mmz", "mmx")
    assert "mmz" in proposed(f"{likelier} rrx/rrz", "mmx", word_list("other/mmz"))


def test_a_familiar_word_gets_only_its_listed_lemmas():
    assert proposed("cats/cat " + "was/be " * FAMILIAR, "was") == ["be"]
    assert "wa" in proposed("cats/cat " + "was/ " * FAMILIAR, "was")


def test_a_lexicon_may_lack_tags_and_lemmas(write):
    lexicon = Lexicon.read(write("words.tsv", "\ufeffsaw\tV\tsee\r\n\nsaw\tN\n#\t_\t#\nNew York\tP\t_\nsaw\tN\n"))
    lines = zip(lexicon.words.strings(), lexicon.tags.strings(), lexicon.lemmas.strings(), strict=True)
    assert list(lines) == [("saw", "V", "see"), ("saw", "N", None), ("#", None, "#"), ("New York", "P", None)]


@pytest.mark.parametrize(("content", "message"), [("a\tN\nb N\n", "line 2"), ("\n", "empty"), (b"\xff\tN", "UTF-8")])
def test_a_wrong_lexicon_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        Lexicon.read(write("words.tsv", content))
