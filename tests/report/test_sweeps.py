"""Comparisons, from a study whose scores are known beforehand and from real taggers."""

from dataclasses import dataclass, replace
from itertools import product
from typing import ClassVar

import numpy as np
import pytest
from scipy.stats import ttest_rel

from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.combiners.majvote import MajVote
from efbench.combiners.tagpair import TagPair
from efbench.corpus.datasets.sample import Sample
from efbench.corpus.split import Split
from efbench.evaluation.significance import holm
from efbench.experiment.experiment import Experiment
from efbench.experiment.protocols import InSample, OutOfFold
from efbench.experiment.runner import run_experiment
from efbench.experiment.scores import load_scores
from efbench.experiment.study import Study
from efbench.report.exhibits import Figure
from efbench.report.names import readable
from efbench.report.render import to_text
from efbench.report.writer import read_sections
from efbench.taggers.hmm import Hmm
from efbench.taggers.perceptron import Perceptron
from efbench.taggers.schmid import Schmid
from efbench.taggers.unigram import Unigram

SCORES = {1: [0.50, 0.52, 0.57], 2: [0.70, 0.74, 0.75], 10: [0.60, 0.63, 0.69], 3: [0.9] * 3, 4: [0.74] * 3}
TAGGERS = Experiment(Sample(), {"unigram": Unigram(), "hmm": Hmm()}, {}, InSample())


@dataclass(frozen=True)
class Known(Study):
    size: int = 1
    kind: str = "plain"
    measure: ClassVar[str] = "recall"
    steps: ClassVar[str] = "Tokens"

    def run(self, trial):
        score = SCORES[self.size][trial.seed] - 0.1 * (self.kind != "plain")
        fixed = 0.8 if trial.dataset.column == "upos" else 0.4
        steps = [100] if self.kind == "one step" else [100, 20]
        curve = [{"system": "moved", "part": step, "recall": score * step / 200} for step in steps]
        return [{"system": "fixed", "recall": fixed}, {"system": "moved", "recall": score}, *curve]


@pytest.fixture
def store(tmp_path):
    def store(experiment, overrides, seeds=(0,), in_sweep=True):
        overrides = {key: str(value) for key, value in overrides.items()}
        for seed in seeds:
            options = {"overrides": overrides, "sweep": overrides if in_sweep else None, "cache_dir": tmp_path}
            run_experiment(replace(experiment, seed=seed), tmp_path, **options)

    return store


def study(size=1, kind="plain", column="xpos"):
    return Experiment(Sample(column), {}, study=Known(size, kind))


def exhibits(folder, heading="Comparison"):
    (section,) = (section for section in read_sections(folder) if heading in section.heading)
    return {(e.name, "figure") if isinstance(e, Figure) else e.name: e for e in section.exhibits}


def test_a_sweep_has_means_spreads_the_best_and_corrected_tests(store, tmp_path):
    for size in (10, 1, 2):
        store(study(size), {"study.size": size}, range(3))
    found = exhibits(tmp_path)
    table = found["comparison"]
    expected = 100 * np.array([SCORES[size] for size in (1, 2, 10)])
    assert (table.frame.index.names, list(table.frame.index)) == (["study.size"], [("1",), ("2",), ("10",)])
    assert table.frame["moved"].tolist() == pytest.approx(expected.mean(axis=1))
    assert table.frame["moved SD"].tolist() == pytest.approx(expected.std(axis=1, ddof=1))
    assert table.frame["moved p"].dropna().tolist() == pytest.approx(
        holm(ttest_rel(expected[::2], expected[[1, 1]], 1)[1])
    )
    assert "*73.00 ± 2.65" in to_text(table, "")
    assert "fixed 40.00" in table.note
    assert exhibits(tmp_path, ": study.size=2")["curve"].frame.loc["moved", ["20", "100"]].tolist() == pytest.approx(
        [7.3, 36.5]
    )

    store(study(3), {"study.size": 3}, in_sweep=False)
    store(study(2, "other"), {"study.size": 2, "study.kind": "other"}, in_sweep=False)
    joined = exhibits(tmp_path)["comparison"]
    assert (len(joined.frame), joined.best) == (4, {(("3",), "moved")})

    scores = load_scores(tmp_path)
    assert list(scores) == ["run", "study.kind", "study.size", "seed", "system", "role", "part", "recall"]
    assert len(scores) == 11 * 4
    chosen = scores[(scores["study.size"] == 10) & (scores.system == "moved") & (scores.part == "test")]
    assert (chosen.recall.tolist(), set(chosen["study.kind"])) == (SCORES[10], {"plain"})


def test_a_setting_does_not_win_by_its_seeds(store, tmp_path):
    store(study(2), {"study.size": 2}, range(3))
    store(study(4), {"study.size": 4}, [2])
    table = exhibits(tmp_path)["comparison"]
    assert table.frame["moved"].tolist() == pytest.approx([73, 74])
    assert table.best == {(("2",), "moved")}
    assert "different seeds" in table.note


def test_captions_name_keys_in_words():
    keys = ["combiners.ensemble_forest.positions", "combiners.ensemble_forest.min_node_size", "dataset.category"]
    assert readable.of_keys(keys) == "EnsembleForest's positions, min node size and genre"


def test_two_keys_give_a_heat_map(store, tmp_path):
    for size in (1, 2):
        for kind in ("plain", "worse"):
            store(study(size, kind), {"study.size": size, "study.kind": kind})
    figure = exhibits(tmp_path)["comparison", "figure"]
    assert figure.frame.to_numpy() == pytest.approx(np.array([[50, 40], [70, 60]]))


def test_datasets_give_mean_ranks(store, tmp_path):
    for column in ("upos", "xpos"):
        store(study(column=column), {"dataset.column": column})
    found = exhibits(tmp_path)
    assert list(found["comparison"].frame) == ["upos", "xpos", "Mean", "Mean rank"]
    assert found["comparison"].frame.to_numpy().tolist() == [[80, 40, 60, 1.5], [50, 50, 50, 1.5]]
    assert found["comparison", "figure"].frame.to_numpy().tolist() == [[80, 40], [50, 50]]


def test_different_combiners_meet_on_the_same_sentences(store, tmp_path):
    for name, combiner in {"majvote": MajVote(), "forest": EnsembleForest()}.items():
        store(replace(TAGGERS, combiners={name: combiner}), {"combiners": name})
    table = exhibits(tmp_path)["comparison"]
    assert table.frame.count().to_dict() == {"final system": 2, "final system p": 1}
    assert "permutation test" in table.note


def test_swapped_combiners_by_protocol_fill_every_cell_and_the_highest_is_the_winner(store, tmp_path):
    for name, combiner in {"majvote": MajVote(), "tagpair": TagPair(), "ensemble_forest": EnsembleForest()}.items():
        for key, protocol in {"in_sample": InSample(), "out_of_fold": OutOfFold(2)}.items():
            store(replace(TAGGERS, combiners={name: combiner}, protocol=protocol), {"combiners": name, "protocol": key})
    found = exhibits(tmp_path)
    scores = load_scores(tmp_path).query("part == 'test' and role == 'combiner'")
    expected = 100 * scores.pivot(index="combiners", columns="protocol", values="accuracy")
    assert found["comparison", "figure"].frame.to_numpy() == pytest.approx(expected.to_numpy())
    assert found["comparison"].frame["final system"].tolist() == pytest.approx(expected.to_numpy().ravel())

    ranking = found["comparison_ranking"]
    combiner, protocol = expected.stack().idxmax()
    assert ranking.best == {((combiner, combiner, protocol), "Accuracy")}
    assert {("hmm", "any", "any"), ("majvote", "majvote", "any")} < set(ranking.frame.index)
    # A pair has one p-value, in whichever table it stands.
    loser = ("tagpair" if combiner != "tagpair" else "ensemble_forest", "in_sample")
    assert ranking.frame.p[(loser[0], *loser)] == found["comparison"].frame["final system p"][loser]


def test_a_heat_map_shows_a_system_that_both_keys_change(store, tmp_path):
    for smoothing, size in product((0.01, 1), (50, 100)):
        experiment = replace(
            TAGGERS, taggers={"hmm": Hmm(smoothing), "schmid": Schmid()}, split=Split(train_sentences=size)
        )
        store(experiment, {"taggers.hmm.smoothing": smoothing, "size": size})
    figure = exhibits(tmp_path)["comparison", "figure"]
    assert figure.title.startswith("Accuracy of HMM by")
    assert "Only in the table: Schmid." in figure.note


def test_a_pair_that_a_sweep_leaves_unchanged_has_one_p_value(store, tmp_path):
    taggers = {"hmm": Hmm(), "schmid": Schmid(), "perceptron": Perceptron()}
    for key, protocol in {"in_sample": InSample(), "out_of_fold": OutOfFold(2)}.items():
        combiners = {"majvote": MajVote(), "tagpair": TagPair()}
        store(replace(TAGGERS, taggers=taggers, combiners=combiners, protocol=protocol), {"protocol": key})
    first, second = (
        exhibits(tmp_path, f"protocol={key}")["significance"].frame.p for key in ("in_sample", "out_of_fold")
    )
    assert first.drop("tagpair").equals(second.drop("tagpair"))
    assert first["tagpair"] != second["tagpair"]


def test_the_figure_of_a_sweep_over_datasets_has_every_system(store, tmp_path):
    taggers = {"best": Unigram(), **{f"hmm{n}": Hmm(n / 10) for n in range(1, 8)}}
    for column in ("upos", "xpos"):
        store(replace(TAGGERS, dataset=Sample(column), taggers=taggers), {"dataset.column": column})
    grid = exhibits(tmp_path)["comparison", "figure"].frame
    assert (set(grid.index), grid.count().tolist()) == (set(taggers), [8, 8])


def test_a_figure_names_the_systems_that_it_leaves_out(store, tmp_path):
    for n in (1, 2):
        taggers = {f"hmm{k}": Hmm(n * k / 10) for k in range(1, 8)} | {"unigram": Unigram()}
        store(replace(TAGGERS, taggers=taggers), {"factor": n})
    figure = exhibits(tmp_path)["comparison", "figure"]
    assert figure.frame.system.nunique() == 6
    assert figure.note.startswith("Only in the table: hmm7. Unchanged by the settings (accuracy): Unigram ")


def test_a_sweep_over_seeds_alone_is_compared(store, tmp_path):
    store(study(2), {}, range(3))
    table = exhibits(tmp_path, "Comparison over seed")["comparison"]
    assert table.frame.loc["moved"].tolist() == pytest.approx([70, 74, 75, 73, np.std([70, 74, 75], ddof=1)])


def test_one_step_is_no_curve(store, tmp_path):
    store(study(2, "one step"), {})
    assert [name for name in exhibits(tmp_path, "sample") if "curve" in name] == []


def test_added_systems_are_rivals(store, tmp_path):
    for name in ("unigram", "hmm"):
        combiners = {"ensemble_forest": EnsembleForest(), f"copy_of_{name}": MajVote(inputs=(name,))}
        store(replace(TAGGERS, combiners=combiners), {"+combiners": name})
    table = exhibits(tmp_path)["comparison"]
    assert table.best == {(("hmm",), "own system")}
    assert table.frame["own system p"].dropna().item() < 0.001


def test_folds_and_all_pairs(store, tmp_path):
    store(replace(TAGGERS, combiners={"copy": MajVote(inputs=("hmm",))}, split=Split(folds=3)), {})
    found = exhibits(tmp_path, "sample")
    assert found["folds"].frame.Pooled.equals(found["accuracy"].frame.Accuracy.rename("Pooled"))
    pairs = found["pairwise"].frame
    assert list(pairs.index) == ["hmm", "copy", "unigram"]
    assert pairs.loc["copy", "hmm"] == 1
    assert pairs.loc["unigram", "hmm"] == pairs.loc["unigram", "copy"] < 0.001
