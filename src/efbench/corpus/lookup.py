"""Finding public data on this machine, or else downloading it."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nltk.data
import pooch

from efbench.errors import InputError
from efbench.locations import user_cache

log = logging.getLogger(__name__)

NLTK_FOLDER = "nltk_data/"
NLTK_PACKAGES = (
    "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages"
)


@dataclass(frozen=True)
class Resource:
    """A public file, and its `path` within a data folder."""

    title: str
    path: str
    url: str
    sha256: str

    def locate(self) -> Path:
        """Look in $EFBENCH_DATA, on NLTK's data path and in the user's cache; else download to the cache.

        The result is the file itself, a gzipped copy of it or, for a zip, the folder it was unpacked to.
        """
        return next((place for place in self._places() if place.exists()), None) or self._download()

    def _places(self) -> Iterator[Path]:
        files = [Path(own).expanduser() / self.path] if (own := os.environ.get("EFBENCH_DATA")) else []
        if self.path.startswith(NLTK_FOLDER):
            files += [Path(folder) / self.path.removeprefix(NLTK_FOLDER) for folder in nltk.data.path]
        for file in [*files, self._cached]:
            yield file
            yield file.with_suffix("") if file.suffix == ".zip" else file.with_name(f"{file.name}.gz")

    @property
    def _cached(self) -> Path:
        return user_cache() / "data" / self.path

    def _download(self) -> Path:
        if os.environ.get("EFBENCH_OFFLINE"):
            raise self._unavailable("EFBENCH_OFFLINE forbids downloads")
        log.info("Downloading %s from %s", self.title, self.url)
        pooch.get_logger().setLevel(logging.WARNING)
        try:
            pooch.retrieve(self.url, f"sha256:{self.sha256}", self._cached.name, self._cached.parent)
        except ValueError as error:
            raise self._unavailable("the download has the wrong checksum") from error
        except OSError as error:
            raise self._unavailable(f"the download failed ({type(error).__name__})") from error
        return self._cached

    def _unavailable(self, cause: str) -> InputError:
        return InputError(
            f"Cannot find {self.title} on this machine, and {cause}. Get {self.url} and save it as "
            f"{self._cached}, or as {self.path} in a folder that EFBENCH_DATA names."
        )
