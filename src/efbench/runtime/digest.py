"""Checksums."""

import hashlib
import json
from typing import Any


def digest(value: Any, *blobs: bytes) -> str:
    """The checksum of anything that JSON can hold, and of any bytes after it."""
    return hashlib.sha256(b"".join([json.dumps(value).encode(), *blobs])).hexdigest()
