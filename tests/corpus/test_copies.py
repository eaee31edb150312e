"""Finding sentences again in another spelling, cut or Unicode form."""

import unicodedata

import numpy as np
import pytest

from efbench.corpus.copies import Copies, first_copies
from efbench.corpus.fingerprints import Fingerprints
from efbench.corpus.text import Text

FERRY = "The old ferry does n't leave the harbour before noon on most days ."
CAFE = "A café by the pier sells warm rolls to those who wait ."
OTHER = "Gulls circle the old ferry whenever somebody throws bread ."


def text(*sentences):
    return Text.of(map(str.split, sentences))


def fingerprints(original):
    return Fingerprints.decode(Fingerprints.of(original).encode())


@pytest.mark.parametrize("search", [lambda original: Copies([original]), fingerprints], ids=["copies", "fingerprints"])
@pytest.mark.parametrize(
    "same",
    [
        ["the old ferry doesn’t leave the harbour before noon on most days."],
        [unicodedata.normalize("NFD", CAFE), CAFE.upper(), FERRY.replace("s", "ſ")],
        [f"{FERRY} {CAFE}"],
        ["The old ferry", "does n't leave the harbour before", "noon", "on most days . A café", CAFE[7:]],
        ["Yes !"],
    ],
    ids=["tokens", "letters", "joined", "cut", "short"],
)
def test_the_same_text_is_found_and_other_text_is_not(search, same):
    found = search(text(FERRY, CAFE, "Yes .")).found_in(text(OTHER, *same, "No ."))
    assert found.tolist() == [False, *[True] * len(same), False]


@pytest.mark.parametrize(
    "copy",
    [
        FERRY.replace("noon", "dusk"),
        "Þe olde ferrye doth not leaue þe harbour before noone on moste dayes .",
        f"As the keeper of the lighthouse has often told his many guests from abroad : {FERRY}",
    ],
)
def test_a_near_copy_is_found(copy):
    assert Copies([text(CAFE, FERRY)]).others(text(copy, OTHER)).tolist() == [1]


def test_a_script_without_an_alphabet_needs_no_other_settings():
    original = "老 渡船 大多数 日子 中午 以前 都 不 离开 港口 。"
    others = text(original.replace("中午", "黄昏"), "有人 扔 面包 的 时候 海鸥 就 绕着 渡船 飞 。")
    assert Copies([text(original)]).found_in(others).tolist() == [True, False]


def test_each_sentence_leads_to_the_first_of_its_family():
    dusk = FERRY.replace("noon", "dusk")
    assert first_copies(text(CAFE, FERRY, OTHER, dusk, dusk.replace("old", "new"), CAFE)).tolist() == [0, 1, 2, 1, 1, 0]


def test_random_slips_hide_no_copy_and_unseen_sentences_are_seldom_taken_for_one(sample):
    train, test = (part.text for part in sample)
    random = np.random.default_rng(0)

    def damaged(word):
        return "".join("x" if random.random() < 0.1 else letter for letter in word)

    copies = Copies([train])
    assert copies.found_in(Text.of(list(map(damaged, words)) for words in train.sentences())).mean() > 0.93
    assert copies.found_in(test).mean() < 0.05


def test_empty_texts_hold_nothing():
    assert Copies([text()]).found_in(text(FERRY)).tolist() == [False]
    assert fingerprints(text()).found_in(text(FERRY)).tolist() == [False]
    assert Copies([text(FERRY)]).others(text()).tolist() == first_copies(text()).tolist() == []


def test_fingerprints_stay_as_stored_models_have_them():
    assert Fingerprints.of(text("The ferry leaves at noon .", "Yes .")).encode() == "0UQiG6fctyNZn4tc"
