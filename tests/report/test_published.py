from functools import cache

import pandas as pd
import pytest
from support import ROOT

from efbench.report.exhibits import Figure, Table
from efbench.report.published import published_for
from efbench.report.writer import read_sections


@cache
def exhibits(experiment, kind):
    sections = read_sections(ROOT / "results" / experiment)
    return [exhibit for section in sections for exhibit in section.exhibits if isinstance(exhibit, kind)]


def frame(experiment, kind, name):
    return next(exhibit.frame for exhibit in exhibits(experiment, kind) if exhibit.name == name)


def test_published_figures_stand_beside_ours():
    ours = Table("accuracy", "", pd.DataFrame({"Accuracy": [96.0, 50.0]}, index=["schmid", "mine"]))
    compared = published_for("brown").beside(ours)
    assert compared.frame.loc["schmid"].to_dict() == pytest.approx(
        {"Accuracy": 96.0, "Thesis": 95.7, "Difference": 0.3}
    )
    assert compared.frame.loc["mine"].isna().tolist() == [False, True, True]
    assert "Thesis, full slice" in published_for("dta_18th_sample").beside(ours).frame


@pytest.mark.parametrize(
    "experiment",
    [
        "brown",
        "brown_learned",
        "dta_19th_sample",
        "tagger_selection",
        "best_fold",
        "brown_learning_curve",
        "sogaard",
        "sogaard_features",
        "sogaard_svm",
        "sogaard_cotraining",
    ],
)
def test_every_published_table_is_regenerated(experiment):
    found = exhibits(experiment, Table)
    paper = published_for(experiment)
    for name, entry in paper.tables.items():
        table = next(table for table in found if table.name == name and paper.paper in table.note)
        labels = {" / ".join(label) if isinstance(label, tuple) else label for label in table.frame.index}
        labels |= set(table.frame.index.get_level_values(0))
        assert labels >= set(entry["rows"]) - {"crf"}, name


def test_figures_overlay_the_published_points():
    assert frame("brown", Figure, "accuracy").published["tagpair_similar"] == 91.36
    assert frame("brown_learning_curve", Figure, "learning_curve").published["hoeffding", 2000] == 91.26
    assert frame("brown", Figure, "sentence_accuracy_by_length").published.dropna().tolist() == [81, 28]


def test_the_calibration_on_brown_has_the_thesis_s_bins():
    assert frame("brown", Figure, "calibration").tokens.min() >= 5000


def test_his_knn_is_compared_with_our_knn_alone():
    published = frame("sogaard", Table, "error_reduction").Paper
    assert published.dropna().to_dict() == {("TA", "knn_round1"): 34.8, ("UWTA", "knn_round1"): 56.1}
    assert ("TA", "sogaard_best") in published


def test_the_1_best_is_the_accuracy():
    one_best = frame("brown", Table, "n_best")["n = 1"].xs("efbench", level="Source")
    accuracy = frame("brown", Table, "accuracy").Accuracy
    assert "majvote" in one_best
    assert one_best.to_dict() == pytest.approx(accuracy[one_best.index].to_dict())
