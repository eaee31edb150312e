"""Guessing tags from letters and from related words."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.features.ambiguity import Ambiguity, with_given_tags
from efbench.features.guesses import DRAWS, Guesses
from efbench.features.sparse import SparseRows
from efbench.features.unknown_words import UnknownWordModel


def made_up_stems(n):
    letters = np.random.default_rng(0).choice(list("bcdfghlmnprtv"), (n, 7))
    return ["".join(row) for row in letters]


def guessed(pairs, words):
    corpus = Corpus.of([[pair] for pair in pairs])
    tags = UnknownWordModel.of(corpus).guess(Labels.of(words)).tags[:, 0]
    return Labels(tags, corpus.gold.names).strings()


def test_letters_in_the_middle_of_a_word_tell_its_tag():
    stems = made_up_stems(100)
    infixes = {"VERB": "ku", "NOUN": "zi"}
    pairs = [(stem[:3] + infix + stem[3:], tag) for stem in stems for tag, infix in infixes.items()]
    assert guessed(pairs, ["aaaaaakuaaaaaa", "aaaaaaziaaaaaa"]) == ["VERB", "NOUN"]


@pytest.mark.parametrize("inflect", ["{}s".format, "u{}".format, lambda stem: stem[:3] + "\u0301" + stem[3:]])
def test_a_new_form_takes_the_tag_of_its_relative(inflect):
    stems = made_up_stems(300)
    tags = ["NOUN", "VERB", "ADJ"] * 100
    pairs = [*zip(stems, tags, strict=True), *zip(map(inflect, stems[30:]), tags[30:], strict=True)]
    assert guessed(pairs, map(inflect, stems[:30])) == tags[:30]


def test_a_known_word_s_guess_owes_nothing_to_its_own_tag():
    stems = made_up_stems(400)
    tags = np.random.default_rng(1).choice(["A", "B", "C", "D"], len(stems)).tolist()
    right = np.equal(guessed(zip(stems, tags, strict=True), stems), tags)
    assert right.mean() < 0.35


def test_a_guess_counts_as_one_occurrence():
    guesses = Guesses.empty(1)
    guesses.tags[0, :2] = 2, 0
    guesses.scores[0, :2] = 0.8, 0.2
    blended = guesses.with_counts(SparseRows.of(csr_array([[1.0, 2.0, 0.0]])), np.array([0]), n_tags=3)
    assert blended.tags[0].tolist() == [1, 0, 2, NO_ANSWER, NO_ANSWER, NO_ANSWER]
    assert blended.scores[0, :3] == pytest.approx([2 / 4, 1.2 / 4, 0.8 / 4])
    assert [blended.features()[name].item() for name in DRAWS] == [1, 1, 1, 0, 0, 2]


def test_a_given_tag_overrules_the_guess():
    corpus = Corpus.of([[(stem, "NOUN"), (".", "PUNCT")] for stem in made_up_stems(40)])
    features = Ambiguity.of(corpus, guessing=True).features(Labels.of(["brtvcdf", "fdcvtrb"]))
    given = with_given_tags(features, np.array([1, NO_ANSWER]))
    assert [given[name].tolist() for name in ("likely", *DRAWS)] == [[1, 0]] * 7
