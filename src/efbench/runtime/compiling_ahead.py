"""Compiling on the spare cores the kernels that a first `train` or `tag` is about to need.

`usual_kernels.json` lists them for each kind of work, with their arguments' types. Helpers go through that list from
its end while the work itself comes from the start, and each finds in the cache what the others have done. So a stale
entry wastes a helper's time, and does no other harm.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numba
from numba.core import event

from efbench.runtime.processes import number_of
from efbench.runtime.worker import Worker

USUAL_KERNELS = Path(__file__).with_name("usual_kernels.json")
MOST_HELPERS = 4  # With more, the largest kernel alone takes as long as the rest.

Kernel = tuple[str, list[Any]]  # Its name, and its arguments' types.


@contextmanager
def compiling_ahead(work: str, jobs: int) -> Iterator[None]:
    """Helpers start only if one of the usual kernels of this work has to be compiled, and end with the work."""
    trigger = _Trigger(work, jobs)
    try:
        with event.install_listener("numba:compile", trigger):
            yield
    finally:
        for helper in trigger.helpers:
            helper.stop()


class _Trigger(event.Listener):  # type: ignore[misc]
    def __init__(self, work: str, jobs: int) -> None:
        self.helpers: list[Worker] = []
        self._work = work
        self._jobs = jobs

    def on_start(self, compilation: Any) -> None:
        if self.helpers or self._jobs == 1:
            return
        kernels = usual_kernels(self._work)
        if name_of(compilation.data["dispatcher"]) in dict(kernels):
            self.helpers = [Worker() for _ in range(min(number_of(self._jobs) - 1, MOST_HELPERS))]
            for number, helper in enumerate(self.helpers):
                helper.submit(compile_kernels, kernels[::-1][number :: len(self.helpers)])

    def on_end(self, _: Any) -> None:
        pass


def usual_kernels(work: str) -> list[Kernel]:
    """In the order in which the work needs them."""
    listed = [entry for entry in json.loads(USUAL_KERNELS.read_bytes()) if work in entry["places"]]
    return [(entry["name"], entry["types"]) for entry in sorted(listed, key=lambda entry: entry["places"][work])]


def compile_kernels(kernels: Sequence[Kernel]) -> None:
    """Put these kernels into the cache, unless they are there."""
    for name, types in kernels:
        resolve_name(name).compile(tuple(map(_type_of, types)))


def name_of(kernel: Any) -> str:
    """What `compile_kernels` finds a kernel by."""
    return f"{kernel.py_func.__module__}:{kernel.py_func.__qualname__}"


def plain_type(kind: Any) -> Any:
    """A type as JSON: `int64`, an array such as `int32 1 C` or `int32 1 C readonly`, or a tuple's class and items."""
    if isinstance(kind, numba.types.BaseTuple):
        own_class = getattr(kind, "instance_class", tuple)
        return [f"{own_class.__module__}:{own_class.__qualname__}", *map(plain_type, kind)]
    if isinstance(kind, numba.types.Array):
        return f"{kind.dtype} {kind.ndim} {kind.layout}" + " readonly" * (not kind.mutable)
    return str(kind)


def _type_of(plain: Any) -> Any:
    if isinstance(plain, list):
        return numba.types.BaseTuple.from_types(list(map(_type_of, plain[1:])), resolve_name(plain[0]))
    name, *array = plain.split()
    item = numba.boolean if name == "bool" else getattr(numba.types, name)
    return numba.types.Array(item, int(array[0]), array[1], readonly="readonly" in array) if array else item
