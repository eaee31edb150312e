"""What the benchmarks share: a fresh process per measurement, and Markdown tables."""

import multiprocessing
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from efbench.runtime.clock import clock


def in_new_process(function, *arguments):
    """So that peak memory is this measurement's own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def cpu_seconds(function, at_least=1.0):
    """The function's result and mean CPU time, repeating a quick one until `at_least` seconds are spent."""
    start, calls = clock.seconds(), 0
    while not calls or clock.seconds() - start < at_least:
        result, calls = function(), calls + 1
    return result, (clock.seconds() - start) / calls


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def print_header(title, *columns):
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


class Cost(NamedTuple):
    cpu: float
    clock: float
    output: str


def cost_of(command, repeats=1, **options):
    """That of the median run. A command that fails shows its messages."""
    costs = []
    for _ in range(repeats):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        start = time.monotonic()
        done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
        seconds = time.monotonic() - start
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr}")
        cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        costs.append(Cost(cpu, seconds, done.stdout))
    return sorted(costs)[repeats // 2]
