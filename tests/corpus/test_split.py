import numpy as np
import pytest
from support import corpus

from efbench.corpus.split import Split, units_of

ONCE = corpus(*(f"w{n}/N" for n in range(60)))
THRICE = corpus(*(f"w{n % 60}/N" for n in range(180)))


def words(part):
    return set(part.text.words.names)


@pytest.mark.parametrize("split", [Split(), Split(folds=4), Split(development=True)], ids=repr)
def test_equal_sentences_stay_on_one_side(split):
    assert not any(words(parts.train) & words(parts.test) for parts in split.divide(THRICE))


def test_the_papers_split_lets_them_fall_where_they_may():
    train, test = Split(repeats_together=False).apply(THRICE)
    assert words(train) & words(test)
    assert units_of(train.text).tolist() == list(range(144))
    assert np.bincount(units_of(THRICE.text)).tolist() == [3] * 60


def test_folds_test_every_sentence_once_and_leave_the_own_test_part_out():
    folds = Split(folds=4, train_sentences=10).divide(ONCE, own_test=corpus("test/N"))
    assert sorted(word for parts in folds for word in words(parts.test)) == sorted(words(ONCE))
    assert [parts.train.text.n_sentences for parts in folds] == [10] * 4


@pytest.mark.parametrize("folds", [None, 3])
@pytest.mark.parametrize("seed", range(3))
def test_scoring_on_development_data_never_touches_the_test_part(seed, folds):
    train, _ = Split().apply(ONCE, seed)
    for parts in Split(development=True, folds=folds).divide(ONCE, seed):
        assert words(parts.train) | words(parts.test) == words(train)


def test_the_data_s_development_part_is_scored_and_not_learned_from():
    development = corpus("development/N")
    (parts,) = Split(development=True).divide(ONCE, 0, corpus("test/N"), development)
    assert (words(parts.train), parts.test, parts.development) == (words(ONCE), development, None)
