import gzip
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from support import FIXTURES, QUICK, ROOT, assert_refused

from efbench.config.verifying import verify
from efbench.errors import InputError
from efbench.experiment.scores import load_scores
from efbench.experiment.store import RunStore, StoredRun, experiment_folders
from efbench.report.writer import read_sections


def committed(folder):
    files = [*folder.glob("**/README.md"), *folder.glob("*/archive.json.gz"), *folder.glob("*/*.png")]
    return {file: file.read_bytes() for file in files}


def test_archived_runs_are_verified_and_rewritten_only_if_figures_move(cli, tmp_path):
    folder = tmp_path / "results/sample"
    assert cli("run", "+experiment=sample", *QUICK, "taggers.hmm.smoothing=0.5").returncode == 0
    assert_refused(cli("verify"), "--archive")
    assert_refused(cli("report", "--archive", folder, "--figure", "pie"), "no figure 'pie'")
    assert cli("report", "--archive", folder, "--figure", "calibration").returncode == 0
    before = committed(folder.parent)
    assert "[sample](sample/README.md)" in (folder.parent / "README.md").read_text()
    assert {"accuracy.png", "calibration.png"} == {file.name for file in folder.glob("*.png")}
    assert "](calibration.png)" in (folder / "README.md").read_text()
    scores = load_scores(folder)

    shutil.rmtree(folder / "runs")
    pd.testing.assert_frame_equal(load_scores(folder), scores)
    confirmed = cli("verify", "--jobs", "1")
    assert str(verify(folder, jobs=1)) + "\n" == confirmed.stdout
    assert (confirmed.returncode, confirmed.stdout) == (0, "sample, 1 run: the same figures\n")
    assert cli("report", "--archive", folder).returncode == 0
    assert committed(folder.parent) == before

    (run,) = RunStore(folder).archived()
    accuracies = run.columns["scores"]["accuracy"]
    right, accuracies[3] = accuracies[3], 0.5
    RunStore(folder).write_archive([run])
    moved = cli("verify", folder, "--jobs", "1")
    assert moved.returncode == 1
    assert f"hmm, test: accuracy 50.000 -> {100 * right:.3f}" in moved.stdout
    assert "unigram," not in moved.stdout.replace("[unigram,", "")


@pytest.fixture
def released(tmp_path):
    """Results that the first release wrote."""
    shutil.unpack_archive(FIXTURES / "format1-results.tar.xz", tmp_path, filter="data")
    return tmp_path / "results"


def test_results_of_the_first_release_give_the_same_tables(cli, released):
    (file,) = released.glob("custom/tables/*/accuracy.csv")
    before = pd.read_csv(file)
    file.unlink()
    (released / "README.md").write_text("My notes")
    assert cli("report").returncode == 0
    pd.testing.assert_frame_equal(pd.read_csv(file)[list(before)], before)
    assert set(load_scores(released / "best_fold").protocol) == {"in_sample", "best_fold"}
    assert any(section.heading.startswith("Comparison") for section in read_sections(released / "best_fold"))
    assert (released / "README.md").read_text() == "My notes"


def test_results_of_the_second_release_give_the_same_figures(cli, tmp_path):
    shutil.unpack_archive(FIXTURES / "format2-results.tar.xz", tmp_path, filter="data")
    folder = tmp_path / "results"
    patterns = ["custom/tables/*/accuracy.csv", "sample/tables/*/comparison.csv", "sample/scores.csv"]
    before = {pattern: pd.read_csv(next(folder.glob(pattern))) for pattern in patterns}
    shutil.rmtree(folder / "sample/tables")
    assert cli("report", "--jobs", "1").returncode == 0
    for pattern, expected in before.items():
        (file,) = folder.glob(pattern)
        pd.testing.assert_frame_equal(pd.read_csv(file)[list(expected)], expected)
    assert "Errors in their sentences" in (folder / "custom/report.html").read_text()
    assert cli("verify", folder / "sample", "--jobs", "1").stdout == "sample, 2 runs: the same figures\n"


def test_a_newer_or_damaged_store_is_refused(write, released):
    with pytest.raises(InputError, match="newer"):
        StoredRun.open(write("run/run.json", '{"format_version": 99}').parent)
    with pytest.raises(InputError, match="damaged"):
        RunStore(write("cut/archive.json.gz", gzip.compress(b"[]")[:-3]).parent).runs()
    store = RunStore(released / "custom")
    run = store.runs()[0]
    store.write_archive([replace(run, record={**run.record, "format_version": 99})])
    with pytest.raises(InputError, match="newer"):
        store.runs()


def test_all_committed_runs_open():
    runs = [run for folder in experiment_folders(ROOT / "results") for run in RunStore(folder).archived()]
    assert len(runs) > 50
    assert all(0.5 < max(run.accuracies().values()) <= 1 for run in runs)
