"""Hand-worked cases for single taggers, and the kernels against brute force."""

from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import log_softmax
from support import accuracy, corpus

from efbench.corpus.text import Text
from efbench.features.ambiguity import Ambiguity
from efbench.features.hashing import hash_rows
from efbench.predictions.resampling import boost
from efbench.taggers.brill import Brill
from efbench.taggers.foreign import Foreign
from efbench.taggers.kernels import lattice, trigram_lattice, weights
from efbench.taggers.kernels.greedy import best_tag
from efbench.taggers.kernels.ranking import empty_ranking
from efbench.taggers.maxent import MaxEnt
from efbench.taggers.neural.network import Batch, Pass, initial_parameters
from efbench.taggers.neural.transformer import cut_into_windows
from efbench.taggers.resampled import Bagged
from efbench.taggers.schmid import Schmid
from efbench.taggers.svm import Svm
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


def test_a_word_does_not_see_its_own_tag_in_its_ambiguity_class():
    train = corpus("once/A twice/B", "twice/C")
    traits = Ambiguity.of(train).out_of_fold(train)
    assert traits["count"].tolist() == [0, 1, 1]
    assert traits["likely"].tolist() == [-1, 2, 1]


def test_an_unknown_compound_has_the_tags_of_its_parts():
    traits = Ambiguity.of(corpus("red/A car/B")).traits(Text.of([["Red-car", "car red", "car"]]).words)
    assert (traits["first_likely"].tolist(), traits["last_likely"].tolist()) == ([0, 1, -1], [1, 0, -1])


def test_boosting_weighs_a_model_by_its_error_and_turns_to_the_errors():
    train = corpus(*["a/X"] * 180, *["a/Y"] * 20, *["b/Z"] * 200)
    models, votes = boost(Unigram(), train, rounds=2, seed=0)
    assert votes[0] == pytest.approx(np.log(0.95 / 0.05))
    assert [model.tag([["a"]]) for model in models] == [[["X"]], [["Y"]]]


def test_bagging_is_the_majority_of_its_rounds(sample):
    prediction = Bagged(Schmid(), rounds=5).fit(sample[0]).predict(sample[1].text)
    votes = (prediction.member_tags == prediction.tags.ids[:, None]).sum(axis=1)
    assert all(count == np.bincount(row).max() for count, row in zip(votes, prediction.member_tags, strict=True))
    assert votes.min() < 5
    assert accuracy(prediction, sample[1].gold) > 0.8


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("seed", range(5))
def test_lattices_agree_with_enumeration(order, seed):
    random, n = np.random.default_rng(seed), 4
    emissions = random.random((9, n)) * (random.random((9, n)) < 0.6) + np.eye(n)[random.integers(n, size=9)]
    grid, ranking = lattice.lattice_of(np.array([0, 1, 6, 9]), np.arange(9), csr_array(emissions)), empty_ranking(9, n)
    if order == 1:
        table = random.random((n + 1, n))
        found = lattice.viterbi(grid, table)
        lattice.rank_candidates(grid, table, *ranking)
    else:
        context, table = random.integers(7, size=(n + 1, n + 1)).astype(np.int32), random.random((7, n + 1))
        found = trigram_lattice.viterbi(grid, context, table, 0.0)
        trigram_lattice.rank_candidates(grid, context, table, *ranking)
    for start, end in [(0, 1), (1, 6), (6, 9)]:
        paths = np.array(list(product(range(n), repeat=end - start)))
        padded = np.pad(paths, [(0, 0), (2, 1)], constant_values=n)
        steps = (
            table[padded[:, 1:-2], paths]
            if order == 1
            else table[context[padded[:, :-2], padded[:, 1:-1]], padded[:, 2:]]
        )
        weight = emissions[np.arange(start, end), paths].prod(axis=1) * steps.prod(axis=1)
        assert found[start:end].tolist() == paths[weight.argmax()].tolist()
        for i in range(start, end):
            marginals = np.bincount(paths[:, i - start], weight, n) / weight.sum()
            assert ranking[1][i] == pytest.approx(np.sort(marginals)[::-1], abs=1e-6)
            assert ranking[0][i, 0] == marginals.argmax()


@pytest.mark.parametrize("n_tags", [3, 200])
def test_sparse_weights_average_like_dense_ones(n_tags):
    random, keys = np.random.default_rng(0), hash_rows(np.arange(3000))
    sparse, dense, total = weights.empty_weights(n_tags), np.zeros((3000, n_tags)), np.zeros((20, n_tags))
    for step in range(1, 1001):
        features, tag = (
            np.append(random.choice(20, 3, replace=False), random.integers(20, 3000, 4)),
            random.integers(n_tags),
        )
        total += dense[:20]
        np.add.at(dense, (features, tag), 1.0)
        sparse = weights.with_room(sparse, len(features))
        weights.update(sparse, keys[features], int(tag), 1.0, step)
    scores = np.empty(n_tags, np.float32)
    weights.score(sparse, keys, scores)
    assert scores == pytest.approx(dense.sum(axis=0))
    weights.score(weights.averaged(sparse, 1000, decimals=6), keys[:20], scores)
    assert scores == pytest.approx(total.sum(axis=0) / 1000, abs=1e-3)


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


@pytest.mark.parametrize("seed", range(20))
def test_the_best_tag_is_the_lowest_with_the_highest_score(seed):
    random = np.random.default_rng(seed)
    scores = (random.integers(-9, seed - 7, size=70) / 4).astype(np.float32)
    allowed = np.sort(random.choice(70, 2 + 3 * seed, replace=False)).astype(np.int32)
    best = allowed[scores[allowed].argmax()]
    rest = allowed[allowed != best]
    assert (best_tag(scores, allowed, -1), best_tag(scores, allowed, best)) == (best, rest[scores[rest].argmax()])
