"""Where efbench finds its configs, and keeps what it can compute or download again."""

import os
from pathlib import Path

import platformdirs


def bundled_configs() -> Path:
    """Inside the package when it comes from a wheel, and the checkout's own folder in an editable install."""
    package = Path(__file__).resolve().parents[1]
    return package / "conf" if (package / "conf").is_dir() else package.parents[1] / "conf"


def user_cache() -> Path:
    """The folder for what can be computed or downloaded again."""
    return Path(os.environ.get("EFBENCH_CACHE") or platformdirs.user_cache_dir("efbench")).expanduser()


def prediction_folder(cache_dir: str | Path | None) -> Path:
    """The folder of the runner's cached predictions."""
    return (Path(cache_dir).expanduser() if cache_dir else user_cache()) / "predictions"
