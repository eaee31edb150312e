"""Finding public data on this machine, or else downloading it."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from efbench.errors import InputError
from efbench.runtime.locations import user_cache
from efbench.runtime.progress import stage

log = logging.getLogger(__name__)

NLTK_FOLDER = "nltk_data/"
NLTK_PACKAGES = "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages"


def cached_path(path: str) -> Path:
    """Where a downloaded file is kept."""
    return user_cache() / "data" / path


def data_folder() -> Path | None:
    """The user's own folder of public data, if `EFBENCH_DATA` names one."""
    own = os.environ.get("EFBENCH_DATA")
    return Path(own).expanduser() if own else None


def _candidates(path: str) -> Iterator[Path]:
    if own := data_folder():
        yield own / path
    if path.startswith(NLTK_FOLDER):
        import nltk.data  # Takes a second, which other data need not wait for.

        yield from (Path(folder) / path.removeprefix(NLTK_FOLDER) for folder in nltk.data.path)
    yield cached_path(path)


def find(path: str) -> Path | None:
    """Look in $EFBENCH_DATA, on NLTK's data path and in the user's cache.

    The result is the file itself, a gzipped copy of it or, for a zip, the folder it was unpacked to.
    """
    for file in _candidates(path):
        for place in (file, file.with_suffix("") if file.suffix == ".zip" else Path(f"{file}.gz")):
            if place.exists():
                return place
    return None


@dataclass(frozen=True)
class Resource:
    """A public file, and its `path` within a data folder."""

    title: str
    path: str
    url: str
    sha256: str | None = None

    def locate(self) -> Path:
        """Find the file, or else download it to the user's cache."""
        return find(self.path) or self._download()

    def _download(self) -> Path:
        if os.environ.get("EFBENCH_OFFLINE"):
            raise self._unavailable("EFBENCH_OFFLINE forbids downloads")
        log.info("Downloading %s from %s", self.title, self.url)
        import pooch

        target = cached_path(self.path)
        pooch.get_logger().setLevel(logging.WARNING)
        try:
            with stage(f"Downloading {self.title}"):
                pooch.retrieve(self.url, self.sha256, target.name, target.parent)
        except ValueError as error:
            raise self._unavailable("the download has the wrong checksum") from error
        except OSError as error:
            raise self._unavailable(f"the download failed ({type(error).__name__})") from error
        return target

    def _unavailable(self, cause: str) -> InputError:
        return InputError(
            f"Cannot find {self.title} on this machine, and {cause}. Get {self.url} and save it as "
            f"{cached_path(self.path)}, or as {self.path} in a folder that EFBENCH_DATA names."
        )
