"""Respelling a text as a corpus would. The corpora are a few sentences of our own, repeated."""

import random
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.features.hashing import hash_strings
from efbench.normalising.letters import plain, skeleton
from efbench.normalising.normaliser import Normaliser
from efbench.normalising.shapes import Shapes

ENGLISH = """
The/D ferry/N left/V the/D US/P with/A us/R on/A board/N ./.
They/R told/V us/R that/C the/D US/P did/V n't/T wait/V ./.
She/R said/V "/. McCoy/P sold/V the/D fish/N "/. in/A 1990/M --/. not/T the/D boat/N ./.
Workers/N painted/V the/D bridge/N in/A Dover/P with/A us/R ./.
"""
ITALIAN = """
La/D città/N è/V più/B grande/J e/C più/B bella/J ./.
Il/D cane/N e/C il/D gatto/N dormono/V perché/C la/D casa/N è/V calda/J ./.
La/D libertà/N e/C la/D verità/N non/B sono/V una/D novità/N ./.
La/D qualità/N è/V una/D necessità/N ,/. e/C la/D quantità/N una/D possibilità/N ./.
"""
GREEK = """
Ο/D ψαράς/N πήγε/V στην/A Αθήνα/P με/A τη/D βάρκα/N ./.
Ο/D δρόμος/N και/C ο/D κόσμος/N είναι/V ήσυχοι/J ./.
Ο/D τόπος/N και/C ο/D νόμος/N και/C ο/D πόνος/N είναι/V εδώ/B ./.
"""
TURKISH = """
İnsanlar/N sıcak/J bir/D ılık/J ışık/N gördü/V ./.
Irmak/N İzmir/P için/A kırmızı/J bir/D sır/N idi/V ./.
Kızı/N ile/A iki/M balığı/N aldı/V ./.
"""
GERMAN = """
Der/D Fiſcher/N iſt/V aus/A dem/D Haus/N ./.
Sie/R ſagt/V ,/. das/D Waſſer/N ſey/V ſehr/B groß/J ./.
Er/R ſieht/V das/D Boot/N des/D Meiſters/N als/C erſtes/J ./.
"""


def learned(lines):
    sentences = [[tuple(token.rsplit("/", 1)) for token in line.split()] for line in lines.strip().splitlines()]
    return Normaliser.learn(Corpus.of(sentences * 20))


@pytest.fixture(scope="module")
def normalisers():
    return {lines: learned(lines) for lines in (ENGLISH, ITALIAN, GREEK, TURKISH, GERMAN)}


def respelt(normaliser, sentence):
    return " ".join(normaliser.apply(Text.of([sentence.split()])).sentences()[0])


CASES = [
    (ENGLISH, "THE FERRY LEFT THE US WITH US ON BOARD .", "The ferry left the US with us on board ."),
    (ENGLISH, "the ferry left the us with us on board .", "The ferry left the US with us on board ."),
    (ENGLISH, "Workers Painted The Bridge In Dover .", "Workers painted the bridge in Dover ."),
    (ENGLISH, "Workers Painted the Bridge in Dover", "Workers painted the bridge in Dover"),
    (ENGLISH, "SHE SAID MCCOY SOLD THE FISH", "She said McCoy sold the fish"),
    (ENGLISH, "They did NOT WAIT in the US .", "They did not wait in the US ."),
    (ENGLISH, "They PAINTED the NATO boat .", "They painted the NATO boat ."),
    (ENGLISH, "She ſold the ﬁsh and ſhrimps", "She sold the fish and shrimps"),
    (ENGLISH, "Ｔｈｅ fer\u00adry\u200b did n’t wa\u0301it ١٩٩٠", "The ferry did n't wait 1990"),
    (ENGLISH, "She said „ wait “ — Dvořák", 'She said " wait " -- Dvořák'),
    (ITALIAN, "La citta e piu grande e piu bella .", "La città è più grande e più bella ."),
    (ITALIAN, "La liberta e la verita sono una fatalita .", "La libertà e la verità sono una fatalità ."),
    (ITALIAN, "LA CITTÀ È PIÙ GRANDE E PIÙ BELLA .", "La città è più grande e più bella ."),
    (GREEK, "Ο ΨΑΡΑΣ ΠΗΓΕ ΣΤΗΝ ΑΘΗΝΑ ΜΕ ΤΗ ΒΑΡΚΑ .", "Ο ψαράς πήγε στην Αθήνα με τη βάρκα ."),
    (GREEK, "Ο ΔΡΟΜΟΣ ΚΑΙ Ο ΤΟΝΟΣ ΕΙΝΑΙ ΕΔΩ .", "Ο δρόμος και ο τόνος είναι εδώ ."),
    (GREEK, "Ο ψαράς πήγε με τη ΒΑΡΚΑ .", "Ο ψαράς πήγε με τη βάρκα ."),
    (TURKISH, "İNSANLAR SICAK BİR ILIK IŞIK GÖRDÜ .", "İnsanlar sıcak bir ılık ışık gördü ."),
    (TURKISH, "INSANLAR SICAK BIR ILIK IŞIK GÖRDÜ .", "İnsanlar sıcak bir ılık ışık gördü ."),
    (TURKISH, "ırmak i\u0307zmir için bir sır idi .", "Irmak İzmir için bir sır idi ."),
    (TURKISH, "İKİ KIRMIZI BİR SIRIK ALDI .", "İki kırmızı bir sırık aldı ."),
    (GERMAN, "Der Fischer ist aus dem Haus .", "Der Fiſcher iſt aus dem Haus ."),
    (GERMAN, "Sie sagte , das Messer des Fischers sey groß .", "Sie ſagte , das Meſſer des Fiſchers ſey groß ."),
    (GERMAN, "SIE SAGT , DAS WASSER SEY SEHR GROSS .", "Sie ſagt , das Waſſer ſey ſehr groß ."),
    (GERMAN, "er ſieht das boot des meiſters .", "Er ſieht das Boot des Meiſters ."),
]


@pytest.mark.parametrize(("corpus", "written", "expected"), CASES, ids=[written for _, written, _ in CASES])
def test_a_sentence_is_spelt_as_the_corpus_would(normalisers, corpus, written, expected):
    assert respelt(normalisers[corpus], written) == expected
    assert respelt(normalisers[corpus], expected) == expected


def test_quotes_face_the_way_that_the_corpus_tells_apart():
    normaliser = learned("He/R said/V ``/O go/V ''/C ./.")
    assert respelt(normaliser, 'He said " go " , « go »') == "He said `` go '' , `` go ''"
    assert respelt(normaliser, 'go . "') == "go . ''"


def test_a_joiner_stays_where_the_corpus_spells_with_it():
    normaliser = learned("می\u200cروم/V خانه\u200cها/N به/A")
    assert respelt(normaliser, "میروم کتاب\u200cها بِه") == "می\u200cروم کتاب\u200cها به"


def test_a_listed_word_keeps_accents_that_the_corpus_lacks(normalisers):
    text = Text.of([["The", "café", "and", "naïve"]])
    assert normalisers[ENGLISH].apply(text, {"café"}).sentences() == [["The", "café", "and", "naive"]]


def test_a_sentence_is_respelt_the_same_among_any_others(normalisers):
    sentences = [written.split() for _, written, _ in CASES]
    random.Random(0).shuffle(sentences)
    for normaliser in normalisers.values():
        alone = [normaliser.apply(Text.of([sentence])).sentences()[0] for sentence in sentences]
        assert normaliser.apply(Text.of(sentences)).sentences() == alone


WORDS = st.text(st.characters() | st.sampled_from("sSſßİIıiΣςǅﬃﷺ\u0301\u0345\u200d\n -"), min_size=1, max_size=6)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=5), max_size=3), st.sampled_from([str, str.upper]))
def test_any_text_keeps_its_tokens(normalisers, sentences, recase):
    text = Text.of([list(map(recase, sentence)) for sentence in sentences])
    for normaliser in normalisers.values():
        result = normaliser.apply(text)
        assert np.array_equal(result.offsets, text.offsets)
        assert all(result.words.strings())


@given(
    st.lists(st.lists(st.tuples(WORDS, st.sampled_from(["A", None])), min_size=1, max_size=4), min_size=1, max_size=3)
)
def test_any_corpus_gives_a_normaliser(sentences):
    text = Text.of([["THE", "SEA", "ISTANBUL"], [word for word, _ in sentences[0]]])
    assert Normaliser.learn(Corpus.of(sentences)).apply(text).n_tokens == text.n_tokens


@pytest.mark.parametrize(
    ("word", "expected"),
    [("ΟΔΥΣΣΕΎΣ", "οδυσσευσ"), ("Iİıi", "iiii"), ("Straße", "strasse"), ("Đường", "duong"), ("zuͤrnen", "zurnen")],
)
def test_all_spellings_share_a_skeleton(word, expected):
    assert skeleton(word) == skeleton(unicodedata.normalize("NFD", word)) == expected
    assert Shapes.of([word]).keys == hash_strings([expected])


@pytest.mark.parametrize("word", ["कल", "किताब", "ท่า", "が", "한국", "x²", "½"])
def test_vowel_signs_and_other_meanings_are_no_accents_or_typography(word):
    assert skeleton(word) == plain(word) == word
