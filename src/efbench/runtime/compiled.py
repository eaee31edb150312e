"""The decorator for numba kernels."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic, register_jitable

from efbench.runtime.clock import clock
from efbench.runtime.kernel_cache import KernelCache
from efbench.runtime.numba_internals import WITHOUT_REFERENCE_COUNTS, keep_code_in
from efbench.runtime.progress import stage

log = logging.getLogger(__name__)

F = TypeVar("F", bound=Callable[..., Any])

STRIDE = 32


def kernel_with(**options: Any) -> Callable[[F], F]:
    """`kernel` with further options for numba."""

    def decorate(function: F) -> F:
        compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
        keep_code_in(compiled, KernelCache(compiled))
        return cast(F, compiled)

    return decorate


def kernel(function: F) -> F:
    """Compile on first use and keep the machine code in the user's cache.

    The GIL is let go, for the threads that feed workers and watch for signals.
    """
    return kernel_with()(function)


def inner_kernel(function: F) -> F:
    """A step of a kernel's inner loop: inlined, and spared the counting of references to its arrays.

    It can neither make an array nor return one. Only kernels call it, so it needs no wrapper, which is slow to compile.
    """
    options = {"forceinline": True, "no_cfunc_wrapper": True, "error_model": "numpy", **WITHOUT_REFERENCE_COUNTS}
    return cast(F, register_jitable(**options)(function))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_context: Any, array: Any, index: Any) -> Any:
    """Within a kernel, ask for `array.flat[index]` to be fetched from memory, without waiting for it."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # For reading, into the nearest cache, as data.
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(call, [builder.bitcast(address, cgutils.voidptr_t), *flags])

    return numba.void(array, numba.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def copy_stride(_context: Any, source: Any, start: Any, target: Any, place: Any) -> Any:
    """Within a kernel, copy `STRIDE` bytes from one array of bytes to another. Both must have room for that."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        origin = builder.gep(context.make_array(source)(context, builder, arguments[0]).data, [arguments[1]])
        goal = builder.gep(context.make_array(target)(context, builder, arguments[2]).data, [arguments[3]])
        cgutils.raw_memcpy(builder, goal, origin, cgutils.intp_t(STRIDE), 1)

    return numba.void(source, numba.int64, target, numba.int64), generate


class _OffTheClock(event.Listener):  # type: ignore[misc]
    """numba holds its compiler lock while it compiles a kernel or loads one from disk."""

    def on_start(self, _: Any) -> None:
        clock.pause()

    def on_end(self, _: Any) -> None:
        clock.resume()


class _Announcer(event.Listener):  # type: ignore[misc]
    """Shows compiling as a stage of the work. A kernel's compilation includes those of the kernels that it calls."""

    def __init__(self) -> None:
        self._stages = ExitStack()
        self._depth = 0

    def on_start(self, compilation: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            function = compilation.data["dispatcher"].py_func
            log.debug("Compiling %s.%s", function.__module__, function.__name__)
            self._stages.enter_context(stage("Compiling, once after installing"))

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if not self._depth:
            self._stages.close()


event.register("numba:compiler_lock", _OffTheClock())
event.register("numba:compile", _Announcer())
