"""The LSTM and the transformer under it."""

from itertools import product

import numpy as np
import pytest
from scipy.special import log_softmax

from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.features.tag_parts import MOST_COARSE_TAGS, shared_parts
from efbench.taggers.kernels.scoring import Candidates
from efbench.taggers.neural.lstm import Lstm
from efbench.taggers.neural.network import Batch, Direct, Pass, candidate_scores_of, initial_parameters, scores_of, tanh
from efbench.taggers.neural.transformer import PIECES_AT_ONCE, batches_by_length, cut_into_windows


@pytest.mark.parametrize(
    ("look_ahead", "direction", "here", "ahead"),
    [(0, 0, [], []), (0.7, 0, [0, 1, 2, 4], [1, 2, 3, 5]), (0.7, 1, [1, 2, 3, 5], [0, 1, 2, 4])],
)
def test_lstm_gradients_agree_with_differences(look_ahead, direction, here, ahead):
    random = np.random.default_rng(0)
    parameters, batch = initial_parameters(5, 3, 4, random), Batch.of(np.array([0, 4]), np.array([4, 2]))
    inputs, gold = random.normal(size=(6, 5)).astype(np.float32), random.integers(4, size=6)
    gradients, by_inputs = Pass(parameters, batch, inputs).gradients(gold, look_ahead, direction)

    def loss():
        forward = Pass(parameters, batch, inputs)
        guesses = forward.top[:, 3 * direction : 3 * direction + 3] @ parameters["ahead"][direction]
        own, next_ = (log_softmax(scores.astype(float), axis=1) for scores in (forward.scores, guesses))
        return -own[np.arange(6), gold].sum() - look_ahead * next_[here, gold[ahead]].sum()

    for array, gradient in [*((parameters[name], gradients[name]) for name in parameters), (inputs, by_inputs)]:
        nudge = random.normal(size=array.shape).astype(np.float32) / 500
        array += nudge
        above = loss()
        array -= 2 * nudge
        assert (above - loss()) / 2 == pytest.approx((gradient * nudge).sum(), rel=0.02, abs=1e-5)
        array += nudge


def test_tagging_gets_the_scores_of_training():
    random = np.random.default_rng(0)
    parameters = initial_parameters(5, 3, 4, random)
    for name in ("gate_bias", "tag_bias"):
        parameters[name] += random.normal(size=parameters[name].shape)
    batch = Batch.of(np.array([0, 5]), np.array([5, 2]))
    inputs = random.normal(size=(3, 5)).astype(np.float32)
    input_of_token = np.array([0, 2, 1, 0, 0, 2, 2])
    expected = Pass(parameters, batch, inputs[input_of_token]).scores
    np.testing.assert_allclose(scores_of(batch, Direct(parameters, inputs), input_of_token), expected, atol=1e-5)
    odd_tags = Candidates(np.zeros(7, np.int32), np.array([0, 2], np.int32), np.array([1, 3], np.int32))
    few = candidate_scores_of(batch, Direct(parameters, inputs), input_of_token, odd_tags)
    np.testing.assert_allclose(few[:, 1::2], expected[:, 1::2], atol=1e-5)


def test_fine_tags_share_their_features_values_and_characters():
    others = [chr(0x400 + number) for number in range(MOST_COARSE_TAGS)]
    tags = ["VVFIN\tMood=Ind|Person=3", "VAFIN\tMood=Sub|Person=3", "VVFIN\tMood=Sub|Person=1"]
    sharers = sorted(tuple(np.flatnonzero(row)) for row in shared_parts([*tags, *others]))
    # Person=3; V, F, I and N in their places; the value VVFIN and its second V; Mood=Sub.
    assert sharers == [(0, 1), *[(0, 1, 2)] * 4, (0, 2), (0, 2), (1, 2)]
    assert not len(shared_parts(tags))


def test_a_factored_lstm_gives_a_rare_tag_what_its_parts_have_learned():
    def sentence(case, stem):
        return [(f"p{case}", "P"), (f"w{stem}", f"Case={case}|Stem={stem}")]

    pairs = list(product("abcdef", repeat=2))
    rare = [sentence(case, stem) for case, stem in pairs if case == stem]
    train = Corpus.of([sentence(case, stem) for case, stem in pairs if case != stem] * 40 + rare)
    test = Corpus.of(rare)

    def doubt(factored):
        model = Lstm(factored=factored, classes=False, epochs=15, batch_tokens=100).fit(train)
        tags, scores = model.predict(test.text, n_best=len(model.tagset)).scored()
        return 1 - (scores * (tags == test.gold.ids_in(model.tagset)[:, None])).sum(axis=1)[1::2].mean()

    assert doubt(factored=True) < 0.7 * doubt(factored=False)


def test_batches_hold_every_input_once_and_need_no_padding():
    lengths = [3, 400, 3, 400, 400, 7, 2 * PIECES_AT_ONCE]
    assert list(batches_by_length(lengths)) == [[0, 2], [5], [1, 3], [4], [6]]


def test_our_tanh_is_as_exact_as_float32():
    values = np.linspace(-30, 30, 2001, dtype=np.float32)
    np.testing.assert_allclose([tanh(value) for value in values], np.tanh(values), atol=1e-6)


@pytest.mark.parametrize("n_words", [1, 10, 500])
def test_windows_answer_for_every_word_once(n_words):
    sizes = np.random.default_rng(0).integers(1, 16, n_words).tolist()
    windows = list(cut_into_windows(sizes, room=64))
    assert [word for _, _, first, last in windows for word in range(first, last)] == list(range(n_words))
    assert all(a <= first < last <= b and sum(sizes[a:b]) <= 64 for a, b, first, last in windows)


@pytest.mark.neural
def test_the_transformer_encodes_a_sentence_once(tmp_path, monkeypatch):
    from efbench.taggers.neural.transformer import Transformer

    monkeypatch.setenv("EFBENCH_CACHE", str(tmp_path))
    transformer, sentences = (
        Transformer("sentence-transformers/all-MiniLM-L6-v2", (1, 2)),
        [["A", "\u200b", "New York"], ["dog"] * 900],
    )
    vectors = transformer.vectors(Text.of(sentences))
    assert vectors.shape == (903, 768)
    assert np.abs(vectors).max(axis=1).min() > 0
    monkeypatch.setattr(Transformer, "_encode", None)
    assert np.array_equal(transformer.vectors(Text.of(sentences[1:])), vectors[3:])
