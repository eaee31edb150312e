"""Helpers compile the kernels that a first run is about to need."""

import importlib
import json
import runpy
from pkgutil import resolve_name

import numba
import numpy as np
import pytest
from support import FIXTURES

from efbench.runtime import compiling_ahead as ahead
from efbench.runtime.worker import Worker

KERNELS = """
from typing import NamedTuple
from efbench.runtime.compiled import kernel
class Pair(NamedTuple):
    values: object
    factor: float
@kernel
def first(x):
    return x + 1
@kernel
def last(pair, flags):
    return pair.values[0] * pair.factor * flags[0][0, 0]
@kernel
def unusual(x):
    return x
"""
REMEDY = "Run python tests/fixtures/list_usual_kernels.py."


@pytest.fixture
def kernels(write, tmp_path, monkeypatch):
    """A module of kernels that were never compiled, the arguments of its `last`, and the helpers' calls."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    name = f"kernels_{tmp_path.name}"
    write(f"{name}.py", KERNELS)
    module = importlib.import_module(name)
    arguments = (module.Pair(np.frombuffer(bytes([3]), np.uint8), 0.5), (np.ones((2, 2), bool), 1))
    types = {"first": ["int64"], "last": [ahead.plain_type(numba.typeof(value)) for value in arguments]}
    entries = [{"name": f"{name}:{own}", "types": types[own], "places": {"work": n}} for n, own in enumerate(types)]
    monkeypatch.setattr(ahead, "USUAL_KERNELS", write("usual.json", json.dumps(entries)))
    calls = []
    submit = Worker.submit
    monkeypatch.setattr(Worker, "submit", lambda *given: calls.append(submit(*given)))
    return module, arguments, calls


def test_the_work_finds_what_a_helper_has_compiled(kernels):
    module, arguments, calls = kernels
    with ahead.compiling_ahead("work", jobs=2):
        assert module.first(1) == 2
        (call,) = calls
        call.result()
        assert module.last(*arguments) == 1.5
    assert module.last.stats.cache_hits


def test_no_helper_starts_for_one_job_or_for_an_unusual_kernel(kernels):
    module, _, calls = kernels
    with ahead.compiling_ahead("work", jobs=1):
        module.first(1)
    with ahead.compiling_ahead("work", jobs=2):
        module.unusual(1)
    assert not calls


def test_each_listed_kernel_exists_and_takes_so_many_arguments():
    for entry in json.loads(ahead.USUAL_KERNELS.read_bytes()):
        assert resolve_name(entry["name"]).py_func.__code__.co_argcount == len(entry["types"]), REMEDY


def test_the_list_has_what_the_preset_fast_calls(data_dir, tmp_path):
    kernels_of = runpy.run_path(str(FIXTURES / "list_usual_kernels.py"))["kernels_of"]
    for work in ("train fast", "tag fast"):
        assert sorted(map(json.dumps, kernels_of(work, tmp_path))) == sorted(
            map(json.dumps, ahead.usual_kernels(work))
        ), REMEDY
