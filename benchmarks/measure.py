"""What the benchmarks share: a fresh process per measurement, and Markdown tables."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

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
