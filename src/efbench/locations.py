"""Where efbench keeps what it can compute or download again."""

import os
from pathlib import Path

import platformdirs


def user_cache() -> Path:
    return Path(os.environ.get("EFBENCH_CACHE") or platformdirs.user_cache_dir("efbench")).expanduser()
