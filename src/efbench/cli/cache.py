"""`efbench cache`."""

import re
import shutil
from pathlib import Path
from typing import Annotated, Literal

import typer

from efbench.errors import require
from efbench.runtime.locations import prediction_folder, user_cache


def cache(
    action: Annotated[Literal["show", "clear"], typer.Argument()] = "show",
    cache_dir: Annotated[Path | None, typer.Option(help="The cache_dir of your runs, if you set one.")] = None,
) -> None:
    """Show or clear what has been computed and kept. Downloads stay."""
    require(cache_dir is None or not cache_dir.is_file(), f"{cache_dir} is not a folder.")
    folders = [prediction_folder(cache_dir)]
    folders += [] if cache_dir else [user_cache() / name for name in ("clusters", "vectors", "kernels")]
    for folder in folders:
        # Only our own names, in case the folder is shared with the user's files.
        entries = [e for e in folder.glob("*") if re.fullmatch(r"[0-9a-f]{16,64}(\.\w+)?|\.\w{32}\.partial", e.name)]
        size = sum(file.stat().st_size for entry in entries for file in (entry, *entry.rglob("*")) if file.is_file())
        if action == "clear":
            for entry in entries:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink(missing_ok=True)
        print(f"{folder}: {'removed ' * (action == 'clear')}{len(entries)} entries, {size / 2**20:.1f} MB")
