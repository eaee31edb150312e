import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import corpus

from efbench.arrays import distinct_rows, find_rows
from efbench.corpus.alternatives import split_taggings, taggings
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.sample import Sample
from efbench.corpus.labels import Labels
from efbench.corpus.limits import LONGEST_SENTENCE
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.corpus.split import Split, folds, hold_out
from efbench.corpus.tagmap import TagMap
from efbench.corpus.text import Text
from efbench.errors import InputError

NUMBERED = Corpus.of([(str(n), "T")] for n in range(100))


def numbers(part):
    return [int(word) for word in part.text.words.strings()]


def test_no_answer_is_not_the_tag_none():
    labels = Labels.of(["None", None, "N"])
    assert (labels.ids.tolist(), labels.names) == ([0, -1, 1], ("None", "N"))
    assert labels.strings() == ["None", None, "N"]


def test_a_selection_shows_nothing_of_the_rest():
    part = corpus("secret/X a/D", "b/N a/D").select(np.array([1]))
    assert (part.text.words.names, part.gold.names) == (("b", "a"), ("N", "D"))
    assert part.checksum == corpus("other/Y", "b/N a/D").select(np.array([1])).checksum


def test_neighbours_stop_at_the_sentence():
    text = Text.of([["a", "b", "c"], ["d"]])
    assert text.neighbours(np.arange(4), -1, -9).tolist() == [-9, 0, 1, -9]
    assert text.neighbours(np.arange(4), 2, -9).tolist() == [2, -9, -9, -9]


def test_a_string_is_not_taken_for_a_sentence():
    with pytest.raises(InputError, match="list of words"):
        Text.of(["The dog"])


@given(st.lists(st.lists(st.sampled_from([-2, 0, 1, 2**31 - 1]), min_size=5, max_size=5), min_size=1))
def test_distinct_rows_agree_with_numpy(rows):
    rows = np.array(rows)
    first, inverse = distinct_rows(rows)
    assert np.array_equal(rows[first], np.unique(rows, axis=0))
    assert np.array_equal(rows[first][inverse], rows)
    assert np.array_equal(find_rows(np.vstack([rows, rows[:1] + 5]), rows[first]), [*inverse, -1])


def test_a_split_partitions_the_sentences_by_seed():
    train, test = map(numbers, Split().apply(NUMBERED, seed=1))
    assert len(test) == 20
    assert sorted(train + test) == list(range(100))
    assert test == numbers(Split().apply(NUMBERED, seed=1)[1]) != numbers(Split().apply(NUMBERED, seed=2)[1])


def test_sentences_takes_the_first_n():
    train, test = map(numbers, Split(sentences=10).apply(NUMBERED))
    assert sorted(train + test) == list(range(10))


def test_train_sentences_leaves_the_test_part_alone():
    small, large = (Split(train_sentences=n).apply(NUMBERED) for n in (5, 50))
    assert numbers(small[1]) == numbers(large[1]) == numbers(Split().apply(NUMBERED)[1])
    assert set(numbers(small[0])) < set(numbers(large[0]))


@pytest.mark.parametrize(
    ("split", "cause"),
    [(Split(sentences=2), "Too few"), (Split(sentences=101), "has 100"), (Split(by_document=True), "documents")],
)
def test_an_impossible_split_is_explained(split, cause):
    with pytest.raises(InputError, match=cause):
        split.apply(NUMBERED)


def test_documents_stay_whole_in_splits_and_folds():
    corpus = Corpus.of([(str(d), "T")] * length for d in range(20) for length in range(1, 2 + d % 3))
    train, test = Split(by_document=True).apply(Corpus(corpus.text, corpus.gold, {"document": corpus.text.words}))
    pairs = [
        (train, test),
        hold_out(train, 0.3, 0),
        *((train.select(a), train.select(b)) for a, b in folds(train.text, 4, 0)),
    ]
    assert len(set(numbers(test))) == 4
    for one, other in pairs:
        assert not set(numbers(one)) & set(numbers(other))


def test_every_sentence_is_held_out_once():
    assert sorted(np.concatenate([held_out for _, held_out in folds(NUMBERED.text, 7, 0)])) == list(range(100))


def test_a_corpus_without_breaks_is_cut_at_full_stops():
    endless = Corpus.of(
        [[("a", "X"), ("?", "P"), ("!", "P")] * 1000 + [("b", "X")] * (LONGEST_SENTENCE + 5), [(".", "P"), ("c", "X")]]
    )
    assert cut_long_sentences(endless).text.lengths.tolist() == [3] * 1000 + [LONGEST_SENTENCE, 5, 2]


def test_alternatives_give_several_taggings():
    parsed = split_taggings(corpus("her/DET|PRON duck/N|V ./P", "Go/V"), "|")
    assert [tags.strings() for tags in taggings(parsed)] == [["DET", "N", "P", "V"], ["PRON", "V", "P", "V"]]
    with pytest.raises(InputError, match="sentence 2"):
        split_taggings(corpus("a/A|B", "a/A|B b/A|B|C"), "|")


def test_unmapped_tags_keep_their_names_and_are_counted(write):
    tag_map = TagMap.load(str(write("my.map", "NN\tNOUN\r\nNNS NOUN\n\n")))
    tags = Labels.of(["NN", "NNS", "PAV", "PAV", None])
    assert tag_map.apply(tags).strings() == ["NOUN", "NOUN", "PAV", "PAV", None]
    assert tag_map.unmapped(tags) == {"PAV": 2}


def test_the_universal_map_covers_brown(learned):
    assert not TagMap.load("en-brown").unmapped(learned[0].gold)
    with pytest.raises(InputError, match="en-ptb"):
        TagMap.load("en-braun")


def test_the_sample_says_that_it_is_model_labelled():
    data = Sample().load()
    assert "model-labelled" in data.title
    assert data.corpus.text.n_sentences > 300
