"""`efbench cache`."""

import re
import shutil
from pathlib import Path
from typing import Literal

import click

from efbench.errors import require

# Only our own names, in case a folder is shared with the user's files.
_OWN_NAME = re.compile(r"[0-9a-f]{16,64}(\.\w+)?|[\w-]+-[0-9a-f]{16}\.model|\.\w{32}\.partial")


@click.command()
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@click.option("--cache-dir", type=Path, help="The cache_dir of your runs, if you set one.")
def cache(action: Literal["show", "clear"], cache_dir: Path | None) -> None:
    """Show or clear what has been computed and kept. Downloads stay."""
    from efbench.runtime.locations import prediction_folder, user_cache

    require(cache_dir is None or not cache_dir.is_file(), f"{cache_dir} is not a folder.")
    folders = [prediction_folder(cache_dir)]
    if cache_dir is None:
        folders += [user_cache() / name for name in ("clusters", "vectors", "kernels", "models")]
    for folder in folders:
        entries = [entry for entry in folder.glob("*") if _OWN_NAME.fullmatch(entry.name)]
        megabytes = sum(map(_size, entries)) / 2**20
        summary = f"{len(entries)} entries, {megabytes:.1f} MB"
        if action == "clear":
            for entry in entries:
                _remove(entry)
            summary = f"removed {summary}"
        print(f"{folder}: {summary}")


def _size(entry: Path) -> int:
    return sum(file.stat().st_size for file in (entry, *entry.rglob("*")) if file.is_file())


def _remove(entry: Path) -> None:
    if entry.is_dir():
        shutil.rmtree(entry)
    else:
        entry.unlink(missing_ok=True)
