from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support
from support import gold_table

from efbench.corpus.labels import Labels
from efbench.corpus.tagmap import TagMap
from efbench.corpus.text import Text
from efbench.evaluation import accuracy, agreement, confidence, per_tag, significance
from efbench.evaluation.paired import SentenceErrors, permutation_p_value, pooled_differences
from efbench.evaluation.scored import Scored
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable

ROWS = st.lists(st.tuples(*[st.sampled_from("ABCD-")] * 4, st.sampled_from("ABCD")), min_size=1)


def scored(rows):
    return Scored.of(gold_table({f"{' '.join(row[:-1])} > {row[-1]}": rows.count(row) for row in rows}))


@pytest.mark.parametrize(
    ("votes", "pattern"),
    [
        ("N N N N", "all_right"),
        ("N N V A", "majority_right"),
        ("N N V V", "tied"),
        ("N V A -", "tied"),
        ("N - - V", "minority_right"),
        ("V V V -", "all_wrong"),
        ("V V V V", "all_wrong_alike"),
    ],
)
def test_agreement_patterns(votes, pattern):
    votes, gold, _ = gold_table({f"{votes} > N": 1}).encode()
    assert agreement.PATTERNS[agreement.pattern_of_tokens(votes, gold)[0]] == pattern


@given(ROWS)
def test_the_patterns_partition_the_tokens(rows):
    counts = [row for row in agreement.by_pattern(scored(rows)) if row["system"] == "a"]
    assert sum(row["tokens"] for row in counts) == len(rows)
    assert sum(row["correct"] for row in counts) == sum(row[0] == row[-1] for row in rows)


@given(ROWS, st.dictionaries(st.sampled_from("ABCD"), st.sampled_from("ABX")))
def test_mapping_never_lowers_accuracy(rows, targets):
    before = scored(rows)
    assert np.all(accuracy.mapped(before, TagMap(targets)).right >= before.right)


@given(ROWS)
def test_per_tag_counts_agree_with_scikit_learn(rows):
    counts = [row for row in per_tag.per_tag(scored(rows)) if row["system"] == "a"]
    columns = [row[-1] for row in rows], [row[0] for row in rows]
    f1 = precision_recall_fscore_support(*columns, labels=[row["tag"] for row in counts], zero_division=0)[2]
    assert [2 * row["correct"] / (row["gold"] + row["predicted"]) for row in counts] == pytest.approx(f1)


def sentences(gold, **systems):
    columns = {name: Prediction(Labels.of(tags.replace(" ", ""))) for name, tags in systems.items()}
    return Scored.of(
        GoldTable(PredictionTable(Text.of(map(list, gold.split())), columns), Labels.of(gold.replace(" ", "")))
    )


def test_accuracy_on_tokens_sentences_and_unknown_words():
    (row,) = accuracy.accuracy(sentences("AB AAB", a="AB ABB"), known=np.array([1, 1, 1, 0, 0], bool))
    assert (row["accuracy"], row["sentence_accuracy"], row["known_accuracy"], row["unknown_accuracy"]) == (
        0.8,
        0.5,
        1,
        0.5,
    )


def test_the_thesis_s_example_of_several_taggings():
    counts = accuracy.against_taggings(
        sentences("acxyz", p="adxyw", q="bdxyx"), [Labels.of("acxyz"), Labels.of("bdxyx")]
    )
    assert [
        (row["true"], row["false"], row["unclear"], row["maximum"], row["correct_sentences"]) for row in counts
    ] == [(2, 1, 2, 3, 0), (5, 0, 0, 5, 1)]


def test_identical_systems_get_p_1():
    rows = significance.against_best_tagger(sentences("AB AAB BB", a="AB ABB AB", b="AB ABB AB"))
    assert [row["p"] for row in rows] == [1, 1]


def test_the_paired_test_is_the_sign_test_on_single_words():
    rows = significance.against_best_tagger(Scored.of(gold_table({"N N > N": 800, "N V > N": 110, "V N > N": 85})))
    assert rows[1]["p"] == pytest.approx(binomtest(85, 195).pvalue, abs=1e-6)
    assert (rows[0]["low"], rows[0]["high"]) == pytest.approx(binomtest(910, 995).proportion_ci(), abs=0.003)


def test_errors_that_share_a_sentence_are_weaker_evidence():
    gold = " ".join(["A" * 10] * 30)
    clustered, spread = " ".join(["B" * 10] + ["A" * 10] * 29), " ".join(["B" + "A" * 9] * 10 + ["A" * 10] * 20)
    assert [
        significance.against_best_tagger(sentences(gold, a=gold, b=b))[1]["p"] < 0.05 for b in (clustered, spread)
    ] == [False, True]


def test_holm():
    assert significance.holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_coverage_does_not_split_equal_confidence():
    values, right = np.repeat([0.9, 0.8], 100), np.arange(200) < 197
    assert [row["coverage"] for row in confidence.coverage(values, right)] == [1, 0.5, 0.5, 0.5, 0.5]


def test_trust_patterns():
    members, weights = (
        np.array([[0, 0], [0, 1], [0, 1], [1, 1]]),
        np.array([[0.9, 0.9], [0.8, 0.3], [0.3, 0.8], [0.1, 0.1]]),
    )
    best = np.array([[0], [0], [1], [0]])
    prediction = Prediction(Labels(best[:, 0], ("A", "B")), best, np.ones((4, 1)), members, weights)
    counts = {
        row["case"]: (row["count"], row["tokens"]) for row in confidence.trust_patterns(prediction, np.zeros(4, int))
    }
    assert list(counts.values()) == [(1, 4), (1, 4), (0, 4), (1, 4), (1, 4), (1, 2), (1, 1), (0, 3)]


def test_a_large_corpus_is_resampled_in_joint_tags_with_the_spread_of_its_sentences():
    n_sentences = 2 * significance.MOST_SENTENCES
    correct = np.random.default_rng(0).binomial(10, np.linspace(0.6, 1, n_sentences))
    samples = significance.resample(correct[:, None], np.full(n_sentences, 10))
    assert samples.mean() == pytest.approx(correct.mean() / 10, abs=1e-4)
    assert samples.std() == pytest.approx(correct.std() / 10 / n_sentences**0.5, rel=0.04)


@given(st.lists(st.integers(-4, 4), max_size=9))
def test_the_p_value_is_the_share_of_all_swaps(differences):
    sums = [abs(np.dot(signs, differences)) for signs in product([1, -1], repeat=len(differences))]
    expected = np.mean(np.array(sums) >= abs(sum(differences)))
    assert permutation_p_value(np.array(differences, int)) == pytest.approx(expected)


@pytest.mark.parametrize(("wins", "losses"), [(560, 500), (5300, 5000), (900, 100)])
def test_with_one_error_per_sentence_it_is_the_sign_test(wins, losses):
    p = permutation_p_value(np.repeat([1, -1], [wins, losses]))
    assert p == pytest.approx(binomtest(wins, wins + losses).pvalue, abs=1e-9)


def test_a_sentence_that_is_tested_again_counts_once():
    def runs(*errors):
        return [
            SentenceErrors(np.array(keys), np.array(own)) for keys, own in zip([[7, 8], [8, 9]], errors, strict=True)
        ]

    assert pooled_differences(runs([1, 2], [1, 0]), runs([0, 0], [0, 3])).tolist() == [1, 3, -3]
