"""Whole runs by the clock, with a cold prediction cache, on all cores."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from measure import print_header, print_row

from efbench.experiment.store import RunStore

WITHOUT_WEKA = (
    "combiners=[majvote,tagpair_similar,ensemble_forest,ensemble_forest_pf1,ensemble_forest_pf2,ensemble_forest_pf3]"
)
# How often to run it, for the median, and its overrides. A short run feels a busy moment most.
RUNS = {
    "brown_learned": (5, ["+experiment=brown_learned"]),
    "brown_learned, taggers=nltk": (1, ["+experiment=brown_learned", "taggers=nltk"]),
    "brown": (1, ["+experiment=brown"]),
    "brown, without Weka": (1, ["+experiment=brown", WITHOUT_WEKA]),
}


def measure(overrides):
    """Seconds, the peak of all processes' memory together in MB, and each system's training time."""
    with tempfile.TemporaryDirectory() as folder:
        start, peak = time.monotonic(), 0
        command = [sys.executable, "-m", "efbench", "run", *overrides, "cache_dir=cache"]
        process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
            time.sleep(0.1)
        seconds = time.monotonic() - start
        (run,) = RunStore(next(Path(folder, "results").iterdir())).runs()
        return seconds, peak / 2**20, {row["system"]: row["fit_seconds"] for row in run.counts["scores"]}


def main():
    measure(["+experiment=sample"])  # Compiles the kernels.
    print_header("Whole runs", "Run", "Seconds", "Peak MB", "j48 fit, s", "ensemble_forest fit, s")
    for name, (repeats, overrides) in RUNS.items():
        results = sorted((measure(overrides) for _ in range(repeats)), key=lambda result: result[0])
        seconds, megabytes, fit = results[repeats // 2]
        spread = f" ({results[0][0]:.1f} to {results[-1][0]:.1f})" * (repeats > 1)
        fits = (f"{fit[system]:.2f}" if system in fit else "" for system in ("j48", "ensemble_forest"))
        print_row(name, f"{seconds:.1f}{spread}", f"{megabytes:,.0f}", *fits)


if __name__ == "__main__":
    main()
