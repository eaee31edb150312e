"""Text that is not laid out or spelt like the corpus."""

import textwrap
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLE

from efbench.corpus.files import read_annotated
from efbench.formats.options import ReadOptions
from efbench.segmentation.clitics import Clitics
from efbench.segmentation.learned import train_segmenter
from efbench.segmentation.sentence_lstm import REACH, _windows

PROSE = "We left the harbour in the morning. The wind was strong, and the boat was old. They waited at the station."


def trained(**options):
    block = read_annotated([SAMPLE], ReadOptions(), several=True)
    return train_segmenter(block.text, block.surface, quick=True, **options)


@pytest.fixture(scope="module")
def english():
    return trained()


def cut(segmenter, raw):
    return " | ".join(" ".join(sentence) for sentence in segmenter.segment(raw).text.sentences())


@pytest.mark.parametrize(
    "change",
    [str.upper, str.lower, str.title, lambda text: text.replace("s", "ſ"), lambda text: text.replace(".", "．")],
)
def test_case_and_letters_change_no_cut_and_the_text_keeps_its_own(english, change):
    assert cut(english, PROSE).count("|") == 2
    assert cut(english, change(PROSE)) == change(cut(english, PROSE))


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("Bring these:\n- a coat\n- two maps", "Bring these : | - a coat | - two maps"),
        ("Shopping\n* milk\n* bread", "Shopping | * milk | * bread"),
        ("1. Open it.\n2. Close it\n3) Leave", "1 . Open it . | 2 . Close it | 3 ) Leave"),
        ("Steps:\nI. Open it\nII. Close it", "Steps : | I . Open it | II . Close it"),
        ("Steps:\n1.1 Open it\n1.2 Close it", "Steps : | 1.1 Open it | 1.2 Close it"),
        ("We have:\n✅ a boat\n✅ a map", "We have : | ✅ a boat | ✅ a map"),
        ("• one\n• two\nThen we all went home together.", "• one | • two | Then we all went home together ."),
        ("Chapter One\nThe rain fell on the harbour all day.", "Chapter One | The rain fell on the harbour all day ."),
        ("The sun goes down\nAnd all is still,\nWe row home.", "The sun goes down And all is still , We row home ."),
    ],
)
def test_lists_headings_and_verse(english, raw, expected):
    assert cut(english, raw) == expected


@pytest.mark.parametrize("width", range(45, 75, 3))
def test_wrapping_prose_changes_nothing(english, width):
    prose = f"{PROSE} It was - we thought - too late for Mary and the rest of us. {PROSE}"
    assert cut(english, textwrap.fill(prose, width)) == cut(english, prose)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("We won🇨🇦🇯🇵👍🏽👍 today😀.", "We won 🇨🇦 🇯🇵 👍🏽 👍 today 😀 ."),
        ("Ask @old_boat about #rowing2 now.", "Ask @old_boat about #rowing2 now ."),
        ("See example.org/Maps/Old, then leave.", "See example.org/Maps/Old , then leave ."),
        ("\ufeff We \u200b left \u2060\n\nthe boat", "We left | the boat"),
        ("\u200b", ""),
    ],
)
def test_emoji_hashtags_and_invisible_characters(english, raw, expected):
    assert cut(english, raw) == expected


@pytest.mark.parametrize(
    ("raw", "n_sentences"),
    [
        ("See fig. 5 for the boat.", 1),
        ("It costs ca. ten pounds.", 1),
        ("We met Lt. Quorn at the station.", 1),
        ("We saw a yak. They left.", 2),
        ("He dropped the oar. Quorn left.", 2),
        ("We saw the catamaran. Quorn left.", 2),
    ],
)
def test_new_abbreviations_are_told_by_their_spelling_and_their_successor(english, raw, n_sentences):
    assert english.segment(raw).text.n_sentences == n_sentences


def test_raw_text_shows_further_abbreviations(english):
    text = "We met Insp. Quorn there."
    taught = trained(raw=["Ask Insp. Vale. Then Insp. Orrin came.", "I saw Insp. Tull and a yawl. The yawl. We left."])
    assert list(taught.abbreviations.learned) == ["insp"]
    assert (english.segment(text).text.n_sentences, taught.segment(text).text.n_sentences) == (2, 1)


def test_known_hosts_and_clitics_combine_anew():
    splits = {"tomatese": "tomate\tse", "verles": "verl\tes", "darnos": "darn\tos", "planes": "planes"}
    clitics = Clitics.of(splits | {"cielos": "cielos"})
    assert clitics.split("mirateos") == "mirate\tos"
    assert clitics.split("moverlos") is None  # It ends as `cielos` does.
    assert clitics.split("miramos") is None


def test_the_lstm_reads_around_doubtful_gaps_within_their_paragraph():
    paragraphs = np.repeat([0, 1], [100, 100])
    read, offsets = _windows(np.isin(np.arange(200), [50, 95, 100]), paragraphs)
    runs = [(read[start], read[end - 1]) for start, end in pairwise(offsets)]
    assert runs == [(51 - REACH, 50 + REACH), (96 - REACH, 99), (100, 100 + REACH)]


def test_a_stored_segmenter_without_the_new_parts_keeps_its_cuts(english):
    stored = replace(english, reads_layout=False, respeller=None, abbreviations=None)
    assert cut(stored, "We saw 🇨🇦🇯🇵\n- and left.") == "We saw 🇨🇦🇯🇵 - and left ."


WORDS = ["We", "WE", "LEFT", "The", "the", "boat", "Boat", "fig.", "5", ".", "?", "\n", "\n- ", "1.", "é", "ſo", "😀"]
paragraphs = st.lists(st.sampled_from(WORDS), min_size=1, max_size=15).map(" ".join)


@given(st.lists(paragraphs, min_size=2, max_size=4))
def test_a_paragraph_is_cut_alike_in_any_batch(english, texts):
    alone = [cut(english, text) for text in texts]
    assert cut(english, "\n\n".join(texts)) == " | ".join(filter(None, alone))
