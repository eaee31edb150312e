"""Kernels' machine code on disk, under a checksum of all that it was compiled from.

numba's own cache notices any edit to a kernel's file, a comment included, but none to a kernel in another file that
it calls. It also trusts a damaged entry, and loads its whole compiler before it reads one.
"""

import logging
import os
import sys
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np

from efbench.runtime.atomic import write_atomically
from efbench.runtime.digest import digest
from efbench.runtime.kernel_checksum import describe_type, kernel_checksum
from efbench.runtime.locations import user_cache
from efbench.runtime.numba_internals import Dispatcher

log = logging.getLogger(__name__)

_CRC_BYTES = 4
_LAYOUT = 2  # Of what `numba_internals` puts into an entry.
_SETTINGS = ("BOUNDSCHECK", "DEBUGINFO_DEFAULT", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE")


class KernelCache:
    """One kernel's machine code, in a file for each combination of argument types."""

    def __init__(self, kernel: Dispatcher) -> None:
        self._kernel = kernel

    def load(self, argument_types: Any, processor: Any) -> bytes | None:
        """None for a missing or damaged entry."""
        try:
            entry = self._file(argument_types, processor).read_bytes()
        except OSError:
            return None
        code = entry[_CRC_BYTES:]
        return code if entry[:_CRC_BYTES] == _crc(code) else None

    def save(self, argument_types: Any, processor: Any, code: bytes) -> None:
        file = self._file(argument_types, processor)
        try:
            write_atomically(file, _crc(code) + code)
        except OSError as error:
            _warn_once(f"Going on without keeping compiled code in {file.parent}: {error.strerror}")

    def _file(self, argument_types: Any, processor: Any) -> Path:
        versions = [_LAYOUT, sys.implementation.cache_tag, numba.__version__, np.__version__]
        settings = [repr(getattr(numba.config, name)) for name in _SETTINGS]
        arguments = [describe_type(kind) for kind in argument_types]
        key = digest([kernel_checksum(self._kernel), arguments, versions, settings, processor])
        folder = os.environ.get("NUMBA_CACHE_DIR") or user_cache() / "kernels"
        return Path(folder, f"{key}.kernel")


def _crc(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(_CRC_BYTES)


@cache
def _warn_once(message: str) -> None:
    log.warning(message)
