"""Every use of a private part of numba. A test fails if a new version of numba has changed one of them."""

import pickle
from collections.abc import Callable
from functools import cache, partial
from typing import Any, Protocol

from llvmlite import binding as llvm
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher as Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.runtime import rtsys

Intrinsic = _Intrinsic
WITHOUT_REFERENCE_COUNTS = {"_nrt": False}


class CodeStore(Protocol):
    """Where a kernel's machine code is kept, by its arguments' types and the processor."""

    def load(self, argument_types: Any, processor: Any) -> bytes | None: ...

    def save(self, argument_types: Any, processor: Any, code: bytes) -> None: ...


def keep_code_in(kernel: Any, store: CodeStore) -> None:
    """Replace the kernel's cache, for which numba has no public way."""
    kernel._cache = _Cache(store)
    # Else a first call searches all installed packages for numba's plug-ins, even if it compiles nothing.
    kernel._compilation_chain_init_hook = lambda: None


def definition_of(intrinsic: Any) -> Callable[..., Any]:
    """The Python function behind an intrinsic."""
    return intrinsic._defn


class _Cache(NullCache):  # type: ignore[misc]
    def __init__(self, store: CodeStore) -> None:
        self._store = store

    def load_overload(self, argument_types: Any, context: Any) -> Any:
        """None makes numba compile."""
        code = self._store.load(argument_types, context.codegen().magic_tuple())
        if not code:
            return None
        if b"_numba_hashsecret" in code:  # Code that hashes strings links to a part of the compiler.
            context.refresh()
        rtsys.initialize(context)
        symbols, (name, kind, (machine_code, bitcode)), *state = pickle.loads(code)
        # numba would parse the bitcode to list its symbols. Only a kernel that is compiled on top of this one needs it.
        context.codegen()._engine._defined_symbols.update(symbols)
        compiled = CompileResult._rebuild(context, (name, kind, (machine_code, _no_bitcode())), *state)
        compiled.library._get_module_for_linking = cache(partial(llvm.parse_bitcode, bitcode))
        return compiled

    def save_overload(self, argument_types: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # Addresses hold in this process only.
            return
        *state, environments = compiled._reduce()
        module = compiled.library._get_module_for_linking()
        symbols = [value.name for value in (*module.functions, *module.global_variables) if not value.is_declaration]
        code = serialize.dumps((symbols, *state, tuple(filter(_is_needed, environments))))
        self._store.save(argument_types, compiled.target_context.codegen().magic_tuple(), code)


@cache
def _no_bitcode() -> bytes:
    return bytes(llvm.parse_assembly("").as_bitcode())


def _is_needed(environment: Any) -> bool:
    """numba's own array functions use no Python objects, and naming their modules would import them at every start."""
    return bool(environment.consts) or not environment.globals["__name__"].startswith("numba.")
