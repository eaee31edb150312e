"""Hand-worked cases for single taggers."""

import pytest
from support import corpus

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.predictions.allowed import Allowed
from efbench.taggers.brill import Brill
from efbench.taggers.foreign import Foreign
from efbench.taggers.linear import RichCrf, RichPerceptron
from efbench.taggers.maxent import MaxEnt
from efbench.taggers.neural.lstm import Lstm
from efbench.taggers.perceptron import Perceptron
from efbench.taggers.schmid import Schmid
from efbench.taggers.svm import Svm
from efbench.taggers.trigram import Trigram
from efbench.taggers.unigram import Unigram


def test_unigram_breaks_ties_by_first_use_and_skips_unknown_words():
    assert Unigram().fit(corpus("x/A run/V run/A a/N a/D a/D")).tag([["run", "a", "new"]]) == [["V", "D", None]]


def test_brill_prints_its_rules():
    model = Brill().fit(corpus(*["to/TO go/VB"] * 3, "to/IN the/AT", "to/IN a/AT"))
    assert model.rules() == ["TO -> IN if tag[1] is AT"]


def test_brill_can_guess_unknown_words():
    train = corpus(*(f"{stem}mente/B {stem}zione/S" for stem in "abcdefghijklmnop"))
    assert Brill(guess_unknown=True).fit(train).tag([["xzione", "ymente"]]) == [["S", "B"]]
    assert Brill().fit(train).tag([["xzione"]]) == [[None]]


def test_schmid_looks_two_tags_back():
    model = Schmid().fit(corpus(*["a/A m/M x/P", "b/B m/M x/Q"] * 30))
    assert model.tag([["a", "m", "x"], ["b", "m", "x"]]) == [["A", "M", "P"], ["B", "M", "Q"]]


def test_schmid_guesses_by_lower_case_then_by_ending_and_capital():
    model = Schmid().fit(
        corpus(
            "the/D",
            *(f"{c}ing/G" for c in "abcdefgh"),
            *(f"{c}ly/R" for c in "abcdefgh"),
            *(f"{c}ing/NP" for c in "JKLMNOPQ"),
        )
    )
    assert model.tag([["The"], ["zing"], ["Zing"], ["zly"]]) == [["D"], ["G"], ["NP"], ["R"]]


def test_a_beam_undoes_a_greedy_mistake():
    # `x` is usually A, but only B is ever followed by the tag that `y` takes three words on.
    train = corpus(
        *["x/A m/A m/A z/A"] * 30,
        *["x/B m/B m/B y/C"] * 34,
        *["x/A m/A m/A y/A", "x/A m/A m/A y/D", "x/A m/A m/A y/E"] * 4,
    )
    sentence = [["x", "m", "m", "y"]]
    assert MaxEnt(beam=1).fit(train).tag(sentence)[0][0] == "A"
    assert MaxEnt(beam=5).fit(train).tag(sentence) == [["B", "B", "B", "C"]]


def test_the_two_svm_models_differ(sample):
    first, second = (Svm(model).fit(sample[0]).predict(sample[1].text) for model in (0, 4))
    assert first.tags.strings() != second.tags.strings()


def test_a_foreign_tagger_takes_a_map_or_upos_or_first_letters(sample, write):
    assert Foreign(Unigram()).fit(sample[0]).tag([["the"]]) == [["DET"]]
    assert Foreign(Unigram(), tag_map=str(write("a.map", "DT\tarticle"))).fit(sample[0]).tag([["the"]]) == [["article"]]
    assert Foreign(Unigram()).fit(corpus("il/RD")).tag([["il"]]) == [["R"]]


def name_of(tagger):
    return type(tagger).__name__


def around_given_tags(tagger, n_words):
    """The tags before and after an unknown word that is given as A, and then as B."""
    patterns = ["y/P a{}ing/A y/P ./. {}/N", "y/Q b{}ing/B y/Q ./. {}/N"]
    model = tagger.fit(corpus(*(pattern.format(n % n_words, n) for n in range(48) for pattern in patterns)))
    allowed = Allowed.of(Labels.of([None, "A", None, None, None, None, "B", None, None, None]))
    tags = model.predict_within(Text.of([["y", "new", "y", ".", "0"]] * 2), allowed).tags.strings()
    return tags[0::5], tags[2::5]


@pytest.mark.parametrize(
    "tagger", [RichPerceptron(), RichPerceptron(backwards=True), RichCrf(), Lstm(), Trigram(), Schmid()], ids=name_of
)
def test_a_given_tag_is_context_on_either_side(tagger):
    assert around_given_tags(tagger, n_words=6) == (["P", "Q"], ["P", "Q"])


@pytest.mark.parametrize("tagger", [Perceptron(), MaxEnt(), Svm()], ids=name_of)
def test_a_given_tag_is_context_for_the_words_after_it(tagger):
    assert around_given_tags(tagger, n_words=48)[1] == ["P", "Q"]


@pytest.mark.parametrize("tagger", [RichPerceptron(lean=True), RichPerceptron(backwards=True), Lstm()], ids=name_of)
def test_a_word_without_a_tag_is_context(tagger):
    cues = [("to", "V"), ("the", "N")]
    train = Corpus.of([(cue, None), ("run", tag), (str(n), "X")] for n in range(40) for cue, tag in cues)
    assert [tags[1] for tags in tagger.fit(train).tag([["to", "run", "1"], ["the", "run", "1"]])] == ["V", "N"]


def test_the_trigram_tagger_sees_no_neighbours_across_a_blank():
    apart = [("a", "A"), ("gap", None), ("x", "P")]
    train = Corpus.of([apart] * 30 + [[("a", "A"), ("x", "Q")]] * 10)
    assert Trigram().fit(train).tag([["a", "x"]]) == [["A", "Q"]]
