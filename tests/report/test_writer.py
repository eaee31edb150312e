import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import ROOT

from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.corpus.datasets.sample import Sample
from efbench.experiment.experiment import Experiment
from efbench.experiment.protocols import InSample
from efbench.experiment.runner import run_experiment
from efbench.report.exhibits import Table
from efbench.report.folders import folder_name
from efbench.report.writer import read_sections, write_report
from efbench.taggers.hmm import Hmm
from efbench.taggers.schmid import Schmid

SMALL = Experiment(Sample(), {"hmm": Hmm(), "schmid": Schmid()}, {"ensemble_forest": EnsembleForest()}, InSample())


def tables(folder):
    return {(s.folder, e.name): e for s in read_sections(folder) for e in s.exhibits if isinstance(e, Table)}


def test_only_seeds_are_averaged(tmp_path):
    def accuracy(experiment, **options):
        return 100 * run_experiment(experiment, tmp_path, cache_dir=tmp_path, **options).accuracies()["hmm"]

    own = [accuracy(replace(SMALL, seed=seed)) for seed in range(3)]
    changed = replace(SMALL, taggers={"hmm": Hmm(5.0)})
    other = accuracy(changed, overrides={"taggers": "hmm"})
    found = tables(tmp_path)
    assert found["", "accuracy"].frame.loc["hmm", ["Accuracy", "SD"]].tolist() == pytest.approx(
        [np.mean(own), np.std(own, ddof=1)]
    )
    assert found["taggers=hmm", "accuracy"].frame.Accuracy["hmm"] == pytest.approx(other)

    # The same name with other content, as after an edit to a config file: the earlier runs step aside, and come back.
    edited = accuracy(replace(SMALL, taggers={"hmm": Hmm(2.0)}, seed=1))
    means = {
        folder[:7]: table.frame.Accuracy["hmm"]
        for (folder, name), table in tables(tmp_path).items()
        if name == "accuracy"
    }
    assert means == pytest.approx({"": edited, "taggers": other, "earlier": np.mean(own)})
    accuracy(SMALL)
    assert tables(tmp_path)["", "accuracy"].frame.Accuracy["hmm"] == pytest.approx(np.mean(own))


def test_different_overrides_never_share_a_folder():
    values = ["a/b", "a_b", "A_b", "../../x", "x" * 300, "x" * 301]
    names = [folder_name({"dataset.train": value}) for value in values]
    assert len({name.lower() for name in names}) == len(values)
    assert all("/" not in name and len(name) <= 32 for name in names)


@pytest.mark.parametrize(
    ("overrides", "start"),
    [
        ({"taggers": "[unigram,hmm]"}, "taggers=unigram+hmm"),
        ({"dataset.treebank": "Welsh-CCG"}, "welsh_ccg-"),
        ({"combiners.ensemble_forest.positions": "2", "protocol": "in_sample"}, "positions_2-in_sample-"),
        ({"over": "combiners.ensemble_forest.positions", "dataset.train": "/data/a.tsv"}, "over_positions-a_tsv-"),
    ],
)
def test_a_folder_s_name_is_short_and_tells_its_settings(overrides, start):
    assert folder_name(overrides).startswith(start)
    assert len(folder_name(overrides)) <= 32


def test_a_committed_page_is_rebuilt_from_its_archive(cli, tmp_path):
    committed = ROOT / "results/dta_18th_sample"
    folder = tmp_path / "results/dta_18th_sample"
    folder.mkdir(parents=True)
    shutil.copy(committed / "archive.json.gz", folder)
    assert cli("report", "--archive", "--jobs", "1").returncode == 0
    assert (folder / "README.md").read_text() == (committed / "README.md").read_text()
    assert len(list(folder.glob("tables/*.md"))) > 15
    assert len(pd.read_csv(folder / "scores.csv")) == 4 * 14 * 2


def test_outdated_files_go_and_the_user_s_stay(tmp_path):
    stored = run_experiment(SMALL, tmp_path, cache_dir=tmp_path, overrides={"x": "1"})
    write_report(tmp_path)
    (tmp_path / "tables/notes.md").write_text("mine")
    shutil.rmtree(stored.folder)
    write_report(tmp_path)
    assert sorted(path.name for path in (tmp_path / "tables").iterdir()) == [
        "notes.md",
        "runs.csv",
        "runs.md",
        "runs.tex",
    ]
