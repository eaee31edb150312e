"""A checksum of all that a kernel's machine code is compiled from."""

import hashlib
import sys
import types
from collections.abc import Iterator
from functools import singledispatch
from typing import Any

import numba
import numpy as np

from efbench.runtime.digest import digest
from efbench.runtime.numba_internals import Dispatcher, Intrinsic, definition_of

_LIBRARIES = {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}  # Their versions stand for their code.


def describe_type(kind: Any) -> Any:
    """An argument's type as plain data. numba's name for a named tuple leaves out its fields."""
    if isinstance(kind, numba.types.BaseTuple):
        return [_describe(getattr(kind, "instance_class", None), []), [describe_type(item) for item in kind]]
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


@_describe.register(Intrinsic)
def _describe_intrinsic(value: Any, seen: list[Any]) -> Any:
    return _describe(definition_of(value), seen)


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
