"""Where efbench keeps what it can compute or download again."""

import os
from pathlib import Path

import platformdirs


def user_cache() -> Path:
    return Path(os.environ.get("EFBENCH_CACHE") or platformdirs.user_cache_dir("efbench")).expanduser()


def prediction_folder(cache_dir: str | Path | None) -> Path:
    return (Path(cache_dir).expanduser() if cache_dir else user_cache()) / "predictions"
