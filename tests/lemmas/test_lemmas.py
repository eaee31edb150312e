import random

import pytest

from efbench.lemmas.edits import edit_between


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
