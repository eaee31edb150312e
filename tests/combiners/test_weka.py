"""Each of our short cuts gives what Weka itself gives."""

from dataclasses import dataclass

import numpy as np
import pytest
from support import gold_table, table

from efbench.combiners.weka import J48, AdaBoostJ48, Hoeffding
from efbench.combiners.weka.learners import WekaCombiner
from efbench.corpus.labels import Labels
from efbench.predictions.table import GoldTable

BOOSTED = "weka.classifiers.meta.AdaBoostM1 -I 10 -W weka.classifiers.trees.J48"


@dataclass(frozen=True)
class Plain(WekaCombiner):
    """Weka on every token and every value."""

    command: str

    def command_line(self, seed):
        return self.command


def rows(votes):
    return table(*(" ".join("-" if vote < 0 else str(vote) for vote in row) for row in votes))


def noisy(seed, n_tokens, n_tags=12):
    """Three systems that each know only some tags in training, and new rows in which they give any."""
    random = np.random.default_rng(seed)
    gold = random.integers(n_tags, size=n_tokens)
    right = random.random((n_tokens, 3)) < [0.9, 0.7, 0.5]
    votes = np.where(right, gold[:, None], random.integers(n_tags, size=(n_tokens, 3))) % [n_tags - 2, 8, 10]
    votes[random.random(n_tokens) < 0.05, 1] = -1
    return GoldTable(rows(votes), Labels.of(map(str, gold))), rows(random.integers(-1, n_tags, size=(500, 3)))


def test_merging_equal_rows_and_leaving_out_unused_values_does_not_change_j48():
    examples, new = noisy(0, 2000)
    ours, theirs = (kind.fit(examples).predict(new, 3) for kind in (J48(), Plain("weka.classifiers.trees.J48")))
    assert ours.tags.strings() == theirs.tags.strings()
    assert ours.best_scores == pytest.approx(theirs.best_scores)


@pytest.mark.parametrize(("seed", "n_tokens"), [(0, 60), (1, 400), (2, 3000)])
def test_our_boosted_c45_gives_weka_s_tags(seed, n_tokens):
    examples, new = noisy(seed, n_tokens)
    ours = AdaBoostJ48().fit(examples)
    assert len(ours.model.trees) > 2
    assert ours.predict(new).tags.strings() == Plain(BOOSTED).fit(examples).predict(new).tags.strings()


@pytest.mark.parametrize("features", [(), ("word",)])
def test_our_boosted_c45_gives_weka_s_tags_on_taggers_output(sample_stack, features):
    examples = sample_stack[0].examples
    ours, theirs = (kind.fit(examples) for kind in (AdaBoostJ48(features=features), Plain(BOOSTED, features=features)))
    assert ours.predict(examples.inputs).tags.strings() == theirs.predict(examples.inputs).tags.strings()


def test_a_first_tree_without_errors_decides_alone():
    examples = gold_table({"N > V": 5, "V > N": 5})
    assert AdaBoostJ48().fit(examples).predict(table("N", "V")).tags.strings() == ["V", "N"]


@pytest.mark.parametrize(("seed", "n_tokens"), [(0, 300), (1, 3000), (2, 30_000)])
def test_choosing_the_hoeffding_tree_s_leaves_afterwards_gives_weka_s_model(seed, n_tokens):
    examples, new = noisy(seed, n_tokens)
    tree = "weka.classifiers.trees.HoeffdingTree"
    kinds = (Hoeffding(), Plain(tree), Plain(f"{tree} -L 1"))
    ours, adaptive, always_bayes = (kind.fit(examples).predict(new, 3) for kind in kinds)
    assert ours.checksum == adaptive.checksum
    assert n_tokens < 3000 or ours.checksum != always_bayes.checksum
