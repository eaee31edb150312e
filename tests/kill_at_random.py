"""Kills a run, a sweep and `train` at random moments, and checks that nothing half-written is ever taken as whole."""

import argparse
import os
import random
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from support import EFBENCH, SAMPLE

import efbench
from efbench.experiment.store import RunStore
from efbench.report.writer import read_sections

RUN = ["run", "taggers=[unigram,hmm,perceptron]", "combiners=[majvote,ensemble_forest]", "cache_dir=cache", "jobs=1"]
COMMANDS = {
    "run": RUN,
    "sweep": [*RUN, "-m", "seed=0,1,2,3"],
    "train": ["train", str(SAMPLE), "--column", "xpos", "--preset", "thesis", "--jobs", "1", "-o", "model"],
}


def figures(folder):
    """All that can be read in a folder. Anything damaged raises."""
    found = {
        run.record["id"]: (run.accuracies(), (run.folder / "predictions.tsv.gz").read_bytes())
        for run in RunStore(folder / "results/custom").runs()
    }
    read_sections(folder / "results/custom")
    if (folder / "model").exists():
        found["model"] = efbench.load(folder / "model").tag(efbench.read_corpus(SAMPLE, column="xpos").text.sentences())
    return found


def complete(command, folder):
    start = time.monotonic()
    subprocess.run([*EFBENCH, *command], cwd=folder, check=True, capture_output=True)
    return time.monotonic() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, expected, seconds = random.Random(options.seed), {}, {}
    for name, command in [*COMMANDS.items()] * 2:  # The first time may include compiling.
        with tempfile.TemporaryDirectory() as folder:
            seconds[name], expected[name] = complete(command, folder), figures(Path(folder))
    kills = 0
    while kills < options.kills:
        name = list(COMMANDS)[kills % len(COMMANDS)]
        with tempfile.TemporaryDirectory() as folder:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen([*EFBENCH, *COMMANDS[name]], cwd=folder, start_new_session=True, **quiet)
            time.sleep(delay := chance.uniform(0.2, 1) * seconds[name])
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            if process.wait() == 0:
                continue
            left = figures(Path(folder))
            assert all(expected[name][key] == value for key, value in left.items()), (
                "a partial result was read as whole"
            )
            complete(COMMANDS[name], folder)
            assert figures(Path(folder)) == expected[name], "the rerun gave other figures"
            assert not list(Path(folder).glob("results/*/gaps/*.json")), "the rerun left a gap"
        kills += 1
        print(f"{kills}: killed {name} after {delay:.2f} s, leaving {len(left)} whole results", flush=True)
    print(f"{kills} passed, 0 failed")


if __name__ == "__main__":
    main()
