"""Signals, full disks and company. `make test-faults` adds fifty kills at random moments."""

import os
import resource
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest
from support import EFBENCH, FIXTURES, QUICK, SAMPLE, efbench

from efbench.experiment.store import RunStore

MODEL = FIXTURES / "format1-fast.model"


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*EFBENCH, *map(str, arguments)], start_new_session=True, **pipes, **options)


@pytest.mark.parametrize("jobs", ["jobs=1", "jobs=2"])
@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_an_interrupted_run_leaves_no_process_behind(tmp_path, how, jobs):
    slow = [
        "taggers=[unigram,hmm]",
        "combiners=[j48,random_forest]",
        "combiners.random_forest.trees=10000000",
        "weka_heap=2g",
    ]
    with start(
        "run",
        "--verbose",
        *slow,
        jobs,
        "cache_dir=cache",
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert any("] j48" in line for line in process.stderr)
            family = psutil.Process(process.pid).children(recursive=True)
            os.killpg(process.pid, signal.SIGINT) if how == "Ctrl-C" else process.kill()
            complaints = process.communicate(timeout=60)[1]
            assert not [p for p in psutil.wait_procs(family, timeout=5)[1] if p.status() != psutil.STATUS_ZOMBIE]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if how == "Ctrl-C":
        assert process.returncode == 130
        assert "Traceback" not in complaints
    assert not RunStore(tmp_path / "results/custom").runs()


def test_a_closed_pipe_ends_quietly(write):
    with start("tag", MODEL, write("a.tsv", "the\nboat\n\n" * 150_000)) as process:
        assert process.stdout.readline() == "the\tDT\n"
        process.stdout.close()
        assert "Error" not in process.stderr.read()


def test_a_full_disk_leaves_old_files_whole(write, tmp_path):
    def tiny_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    commands = [
        ["train", SAMPLE, "--column", "upos", "--preset", "fast", "--jobs", "1", "-o", "out/old"],
        ["tag", MODEL, SAMPLE, "-o", "out/old"],
        ["run", *QUICK],
    ]
    for command in commands:
        command += ["--force"] * (command[0] != "run")
        assert efbench(*command, cwd=tmp_path).returncode == 0  # So that no kernel remains to be compiled.
        old = write("out/old", "old")
        result = efbench(*command, *["seed=1"] * (command[0] == "run"), cwd=tmp_path, preexec_fn=tiny_disk)
        assert result.returncode == 1
        assert "File too large" in result.stderr
        assert "Traceback" not in result.stderr
        assert [(file.name, file.read_text()) for file in old.parent.iterdir()] == [("old", "old")]
    assert len(RunStore(tmp_path / "results/custom").runs()) == 1
    assert not list(tmp_path.rglob("*.partial"))


def test_two_sweeps_share_results_and_cache(tmp_path):
    sweeps = [start("run", "-m", *QUICK, f"seed={seeds}", cwd=tmp_path) for seeds in ("0,1,2,3", "0,3,2,4")]
    assert [(sweep.communicate(), sweep.returncode)[1] for sweep in sweeps] == [0, 0]
    assert sorted(run.record["config"]["seed"] for run in RunStore(tmp_path / "results/custom").runs()) == [
        0,
        1,
        2,
        3,
        4,
    ]


def test_it_runs_where_no_cache_can_be_written(write, tmp_path):
    environment = {
        **os.environ,
        "EFBENCH_CACHE": str(write("file", "") / "cache"),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    result = efbench("run", *QUICK[:-1], cwd=tmp_path, env=environment)
    assert result.returncode == 0, result.stderr
