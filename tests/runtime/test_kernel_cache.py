"""When a kernel is compiled again, and what becomes of a damaged or full cache."""

import importlib
import resource
import subprocess
import sys

import numba
import pytest

HELPER = """
from efbench.runtime.compiled import kernel
FACTOR = 2
@kernel
def scaled(x):
    "Doubles."
    return FACTOR * x
def unrelated():
    return 1
"""
CALLER = """
from typing import NamedTuple
import numpy as np
import helper
from efbench.runtime.compiled import kernel
OFFSETS = np.array([10, 20])
class Pair(NamedTuple):
    first: int
    second: int
@kernel
def total(pair):
    return helper.scaled(pair.first) + OFFSETS[1]
"""


@pytest.fixture
def run(write, tmp_path, monkeypatch):
    """Imports the two modules afresh, as a new process would, and gives the result and whether it was compiled."""
    monkeypatch.setenv("EFBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)

    def forget():
        sys.modules.pop("helper", None)
        sys.modules.pop("caller", None)

    def run(old="", new=""):
        write("helper.py", HELPER.replace(old, new))
        write("caller.py", CALLER.replace(old, new))
        forget()
        importlib.invalidate_caches()
        caller = importlib.import_module("caller")
        return caller.total(caller.Pair(1, 5)), bool(caller.total.stats.cache_misses)

    yield run
    forget()


def test_only_what_a_kernel_depends_on_compiles_it_again(run):
    assert run() == (22, True)
    assert run() == (22, False)
    assert run("@kernel", "# A comment.\n\n\n@kernel") == (22, False)
    assert run("Doubles.", "Makes it twice as large.") == (22, False)
    assert run("return 1", "return 7") == (22, False)
    assert run("FACTOR * x", "FACTOR + x") == (23, True)
    assert run("FACTOR = 2", "FACTOR = 4") == (24, True)
    assert run("[10, 20]", "[10, 30]") == (32, True)
    assert run("first: int\n    second: int", "second: int\n    first: int") == (30, True)


@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[: len(old) // 2], lambda old: old[:900] + bytes(50) + old[950:]]
)
def test_a_damaged_entry_is_compiled_again_and_mended(run, tmp_path, damage):
    run()
    for file in (tmp_path / "cache/kernels").iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert run() == (22, True)
    assert run() == (22, False)


def python(code, **options):
    script = f"from efbench.runtime.compiled import kernel\n{code}"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, **options)


def test_a_full_cache_is_named_and_the_work_goes_on(run, tmp_path):
    def tiny_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = python("print(kernel(lambda x: x + 1)(2))", preexec_fn=tiny_disk)
    assert done.stdout == "3\n"
    assert f"{tmp_path / 'cache/kernels'}: File too large" in done.stderr
    assert not list((tmp_path / "cache/kernels").iterdir())


def test_a_new_process_can_load_code_that_hashes_strings(run):
    code = "hashed = kernel(lambda word: hash(word))\nprint(hashed('a') == hash('a'), len(hashed.stats.cache_hits))"
    assert python(code).stdout == "True 0\n"
    assert python(code).stdout == "True 1\n"


def test_a_kernel_can_be_compiled_on_top_of_one_that_was_loaded_and_called_before(run):
    run()
    del sys.modules["helper"], sys.modules["caller"]
    helper = importlib.import_module("helper")
    assert helper.scaled(4) == 8
    assert helper.scaled.stats.cache_hits
    scaled = helper.scaled
    assert numba.njit(lambda x: scaled(x) + 1)(4) == 9
