"""Kernels' machine code on disk, under a checksum of all that it was compiled from.

numba's own cache notices any edit to a kernel's file, a comment included, but none to a kernel in another file that
it calls. It also trusts a damaged entry, and loads its whole compiler before it reads one.
"""

import hashlib
import logging
import os
import pickle
import sys
import types
import zlib
from collections.abc import Iterator
from functools import cache, singledispatch
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.runtime import rtsys

from efbench.runtime.atomic import write_atomically
from efbench.runtime.digest import digest
from efbench.runtime.locations import user_cache

log = logging.getLogger(__name__)

_CRC_BYTES = 4
_LIBRARIES = {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}  # Their versions stand for their code.
_SETTINGS = ("BOUNDSCHECK", "DEBUGINFO_DEFAULT", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE")


class KernelCache(NullCache):  # type: ignore[misc]
    """Takes the place of numba's cache in one kernel, with a file for each combination of argument types."""

    def __init__(self, kernel: Dispatcher) -> None:
        self._kernel = kernel

    def load_overload(self, argument_types: Any, context: Any) -> Any:
        """None for a missing or damaged entry, which numba then compiles."""
        try:
            entry = self._file(argument_types, context).read_bytes()
        except OSError:
            return None
        payload = entry[_CRC_BYTES:]
        if not payload or entry[:_CRC_BYTES] != _crc(payload):
            return None
        if b"_numba_hashsecret" in payload:  # Code that hashes strings links to a part of the compiler.
            context.refresh()
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, argument_types: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # Addresses hold in this process only.
            return
        *state, environments = compiled._reduce()
        payload = serialize.dumps((*state, tuple(filter(_is_needed, environments))))
        file = self._file(argument_types, compiled.target_context)
        try:
            write_atomically(file, _crc(payload) + payload)
        except OSError as error:
            _warn_once(f"Going on without keeping compiled code in {file.parent}: {error.strerror}")

    def _file(self, argument_types: Any, context: Any) -> Path:
        versions = [sys.implementation.cache_tag, numba.__version__, np.__version__]
        settings = [repr(getattr(numba.config, name)) for name in _SETTINGS]
        processor = context.codegen().magic_tuple()
        arguments = [_describe_type(kind) for kind in argument_types]
        key = digest([kernel_checksum(self._kernel), arguments, versions, settings, processor])
        folder = os.environ.get("NUMBA_CACHE_DIR") or user_cache() / "kernels"
        return Path(folder, f"{key}.kernel")


def _is_needed(environment: Any) -> bool:
    """numba's own array functions use no Python objects, and naming their modules would import them at every start."""
    return bool(environment.consts) or not environment.globals["__name__"].startswith("numba.")


def _crc(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(_CRC_BYTES)


@cache
def _warn_once(message: str) -> None:
    log.warning(message)


def _describe_type(kind: Any) -> Any:
    """numba's name for a named tuple leaves out its fields."""
    if isinstance(kind, numba.types.BaseTuple):
        return [_describe(getattr(kind, "instance_class", None), []), [_describe_type(item) for item in kind]]
    return str(kind)


def kernel_checksum(kernel: Dispatcher) -> str:
    """Covers a kernel's bytecode and options, and the constants, types and kernels that it names, as they are now."""
    return digest(_describe(kernel, []))


@singledispatch
def _describe(value: Any, seen: list[Any]) -> Any:
    """What of a value can end up in machine code, as plain data. `seen` has the functions described so far."""
    return repr(value)


@_describe.register
def _describe_array(value: np.ndarray, seen: list[Any]) -> Any:  # type: ignore[type-arg, unused-ignore]
    return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]


@_describe.register
def _describe_tuple(value: tuple, seen: list[Any]) -> Any:  # type: ignore[type-arg]
    return [getattr(value, "_fields", None), [_describe(item, seen) for item in value]]


@_describe.register
def _describe_set(value: frozenset, seen: list[Any]) -> Any:  # type: ignore[type-arg]
    return sorted(map(repr, value))


@_describe.register
def _describe_class(value: type, seen: list[Any]) -> Any:
    fields = getattr(value, "_fields", None)
    defaults = getattr(value, "_field_defaults", None)
    return [value.__module__, value.__qualname__, fields, repr(defaults)]


@_describe.register(Dispatcher)
def _describe_kernel(value: Any, seen: list[Any]) -> Any:
    return [_describe(value.py_func, seen), repr(sorted(value.targetoptions.items()))]


@_describe.register(_Intrinsic)
def _describe_intrinsic(value: Any, seen: list[Any]) -> Any:
    return _describe(value._defn, seen)


@_describe.register
def _describe_function(value: types.FunctionType, seen: list[Any]) -> Any:
    name = f"{value.__module__}.{value.__qualname__}"
    if value in seen:
        return [name, seen.index(value)]
    if _is_library(value.__module__):
        return name
    seen.append(value)
    names = list(dict.fromkeys(_names(value.__code__)))
    enclosed = tuple(cell.cell_contents for cell in value.__closure__ or ())
    return [
        name,
        _describe_code(value.__code__, seen, value.__doc__),
        _describe((value.__defaults__, enclosed), seen),
        _describe_named(names, value.__globals__, seen),
    ]


@_describe.register
def _describe_code(value: types.CodeType, seen: list[Any], docstring: str | None = None) -> Any:
    constants = tuple(None if constant is docstring else constant for constant in value.co_consts)
    return [value.co_code.hex(), value.co_argcount, value.co_varnames, value.co_names, _describe(constants, seen)]


def _describe_named(names: list[str], namespace: dict[str, Any], seen: list[Any]) -> dict[str, Any]:
    """Bytecode keeps globals and attributes in one list of names, so a module is searched for the same names."""
    described: dict[str, Any] = {}
    for name in names:
        if name not in namespace:
            continue
        value = namespace[name]
        if not isinstance(value, types.ModuleType):
            described[name] = _describe(value, seen)
        elif _is_library(value.__name__):
            described[name] = value.__name__
        else:
            other_names = [other for other in names if other != name]
            described[name] = _describe_named(other_names, vars(value), seen)
    return described


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES
