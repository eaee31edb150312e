"""Hand-worked cases for single combiners."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from support import accuracy, assert_refused, efbench, gold_table, table

from efbench.combiners.boosted_forest import BoostedForest
from efbench.combiners.dawid_skene import DawidSkene
from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.combiners.majvote import MajVote
from efbench.combiners.score_rules import ScoreRule
from efbench.combiners.sogaard.knn import Knn
from efbench.combiners.tagpair import TagPair
from efbench.combiners.tagpair_similar import TagPairSimilar
from efbench.combiners.weighted_vote import WeightedVote
from efbench.combiners.weka import J48
from efbench.combiners.wpdv import Wpdv
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable

ANY = gold_table({"N N N > N": 1})


def ranking(combiner, examples, row):
    return dict(combiner.fit(examples).predict(table(row), 5).n_best(0))


def test_majvote_ties_and_no_answers():
    rows = table("N V V", "V N A", "- - N", "- N V", "- - -")
    assert MajVote().fit(ANY).predict(rows).tags.strings() == ["V", "V", "N", "N", None]
    assert MajVote(no_answer_votes=True).fit(ANY).predict(rows).tags.strings() == ["V", "V", None, None, None]


def test_weighted_votes():
    examples = gold_table({"N N > N": 5, "N V > V": 3, "V N > V": 2})
    assert ranking(WeightedVote(), examples, "N V") == pytest.approx({"V": 0.8 / 2, "N": 0.7 / 2})
    assert ranking(WeightedVote("precision"), examples, "N V") == pytest.approx({"V": 1 / 2, "N": 5 / 8 / 2})
    # a finds 2 of the 5 Vs, so its silence on V counts 3/5 for it; b misses no N.
    assert ranking(WeightedVote("precision_recall"), examples, "N V") == pytest.approx({"V": 1.6 / 2, "N": 5 / 8 / 2})


@pytest.mark.parametrize(("rule", "winner"), [("sum", "B"), ("product", "C"), ("max", "A")])
def test_score_rules(rule, winner):
    scores = [{"A": 0.9, "C": 0.1}, {"B": 0.7, "C": 0.3}, {"B": 0.7, "C": 0.3}]
    columns = [
        Prediction(Labels(np.array([0]), tuple(s)), np.array([[0, 1]]), np.array([[*s.values()]])) for s in scores
    ]
    rows = PredictionTable(Text.of([["w"]]), dict(zip("abc", columns, strict=True)))
    assert ScoreRule(rule).fit(ANY).predict(rows).tags.strings() == [winner]


def test_tagpair_sums_over_pairs_where_tagpair_similar_takes_the_best():
    examples = gold_table(
        {"A B x > P": 9, "A B x > Q": 1, "A x C > Q": 8, "A x C > R": 2, "x B C > Q": 8, "x B C > R": 2}
    )
    assert ranking(TagPair(), examples, "A B C") == pytest.approx({"Q": 1.7 / 3, "P": 0.9 / 3, "R": 0.4 / 3})
    assert next(iter(ranking(TagPairSimilar(), examples, "A B C").items())) == ("P", pytest.approx(0.9))


def test_tagpair_falls_back_on_single_taggers():
    examples = gold_table({"A x > P": 3, "A x > Q": 1, "x B > Q": 5})
    assert ranking(TagPair(), examples, "A B") == pytest.approx({"Q": (0.25 + 1) / 2, "P": 0.75 / 2})


def test_wpdv_weighs_subsets_by_factorial_and_drops_rare_ones():
    examples = gold_table({"A B > P": 5, "A x > Q": 5, "y B > Q": 4})
    assert ranking(Wpdv(), examples, "A B") == pytest.approx({"P": (0.5 + 5 / 9 + 2) / 4, "Q": (0.5 + 4 / 9) / 4})
    assert ranking(Wpdv(), examples, "y B") == pytest.approx({"P": 5 / 9, "Q": 4 / 9})


def test_dawid_skene_finds_the_reliable_systems_without_gold():
    random = np.random.default_rng(0)
    gold = random.integers(4, size=3000)
    votes = np.column_stack(
        [np.where(random.random(3000) < p, gold, random.integers(4, size=3000)) for p in (0.3, 0.3, 0.3, 0.9, 0.9)]
    )
    rows, gold = table(*(" ".join(map(str, row)) for row in votes)), Labels.of(map(str, gold))
    vote = MajVote().fit(GoldTable(rows, gold)).predict(rows)
    assert accuracy(DawidSkene().fit_without_gold(rows).predict(rows), gold) > accuracy(vote, gold) + 0.04


@pytest.mark.parametrize(
    "combiner", [TagPair(), TagPairSimilar(), Wpdv(), Knn(), J48(), EnsembleForest(), BoostedForest()], ids=repr
)
@pytest.mark.parametrize("source", ["foreign", "word", "suffix", "classes"])
def test_learned_combiners_use_foreign_columns_and_features(combiner, source, write):
    examples = gold_table({"N > N": 400, "N > V": 400})
    words = [f"cant{'are' if tag == 'V' else 'ina'}" for tag in examples.gold.strings()]
    if source == "foreign":
        inputs = replace(examples.inputs, foreign={"f": Labels.of(words)})
    else:
        inputs = replace(examples.inputs, text=Text.of([word] for word in words))
        feature = f"classes:{write('classes.tsv', 'cantare 1')}" if source == "classes" else source
        combiner = replace(combiner, features=(feature,))
    assert accuracy(combiner.fit(GoldTable(inputs, examples.gold)).predict(inputs), examples.gold) == 1


def test_weka_starts_only_when_used_and_needs_no_java(tmp_path):
    script = """
import logging, jpype, support
from efbench.combiners.weka import J48
assert not jpype.isJVMStarted()
examples = support.gold_table({"N > N": 5, "V > V": 5})
print(*J48().fit(examples).predict(examples.inputs).tags.strings()[4:6], logging.getLogger().handlers)
"""
    environment = {
        **os.environ,
        "PATH": "",
        "JAVA_HOME": "/nowhere",
        "HOME": str(tmp_path),
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("N V []\n", "")


def test_weka_explains_running_out_of_memory(data_dir, tmp_path):
    arguments = [
        "run",
        "+experiment=brown_learned",
        "taggers=[unigram,hmm]",
        "combiners=[j48]",
        "cache_dir=cache",
    ]
    result = efbench(*arguments, "weka_heap=48m", "jobs=1", cwd=tmp_path)
    assert result.returncode == 1
    assert "Weka ran out of memory" in result.stderr
    assert "Traceback" not in result.stderr
    assert_refused(efbench(*arguments, "weka_heap=lots", cwd=tmp_path), "8g")
