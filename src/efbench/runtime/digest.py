"""Checksums."""

import hashlib
import json
from pathlib import Path
from typing import Any


def digest(value: Any, *blobs: bytes) -> str:
    """The checksum of anything that JSON can hold, and of any bytes after it."""
    return hashlib.sha256(b"".join([json.dumps(value).encode(), *blobs])).hexdigest()


def file_checksum(path: Path) -> str:
    """The SHA-256 of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
