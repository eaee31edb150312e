"""The model file: a zip of JSON and plain arrays. Loading it builds only the parts in the catalogue.

`catalogue` names the parts, `encoding` turns them into JSON and arrays, `packing` makes the arrays small, `archive` is
the zip, and `migrations` brings older files up to date.
"""

import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from efbench.errors import InputError, require
from efbench.model.storage.archive import ArchiveReader, ArchiveWriter
from efbench.model.storage.encoding import LONG_TEXT, Decoder, Encoder, IncompatibleError
from efbench.model.storage.migrations import FORMAT_VERSION, migrate
from efbench.paths import checked_path

__all__ = ["FORMAT_VERSION", "check_savable", "load", "load_but", "save"]

FORMAT = "efbench model"
HEADER = "model.json"
_DAMAGE = (AttributeError, EOFError, LookupError, RuntimeError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


def check_savable(learners: Mapping[str, Any]) -> None:
    """Refuse, before any training, the taggers and combiners whose models cannot go in a file."""
    from efbench.runtime.signature import components  # Tagging need not wait for this import.

    for name, learner in learners.items():
        for component in components(learner):
            is_ours = type(component).__module__.startswith("efbench.")
            require(
                is_ours and getattr(component, "savable", True),
                f"{name} cannot be part of a model file, which holds plain data only. Leave it out.",
            )


def save(model: Any, path: str | Path) -> None:
    """Write a model's file. The same model gives the same bytes. A failed write leaves any old file as it was."""
    path = checked_path(path, "a model")
    archive = ArchiveWriter()
    encoder = Encoder(archive)
    encoded = encoder.encode(model)
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "record": _to_read(getattr(model, "record", None)),
        "features": encoder.feature_versions,
        "model": encoded,
    }
    archive.add_json(header, HEADER)
    archive.save(path)


def _to_read(record: dict[str, Any] | None) -> dict[str, Any] | None:
    """The header's copy of the record is for people, who need no long lists of checksums."""
    if record is None:
        return None
    return {key: value for key, value in record.items() if not isinstance(value, str) or len(value) < LONG_TEXT}


def load(path: str | Path) -> Any:
    """What `save` stored, in this or any earlier release."""
    return load_but(path, ())


def load_but(path: str | Path, late_parts: Collection[str]) -> Any:
    """As `load`, but the parts of these names, and their code, are loaded only when they are first used."""
    path = checked_path(path, "a model")
    require(path.is_file(), f"There is no model file {path}.")
    with _explained(path):
        archive = ArchiveReader(path)
        header = _current_header(archive)
        stand_ins = dict.fromkeys(late_parts, partial(_Late, path))
        return Decoder(archive, header["features"], stand_ins).decode(header["model"])


class _Late:
    def __init__(self, path: str | Path, build: Callable[[], Any]) -> None:
        self._path = path
        self._part = cache(build)

    def __getattr__(self, name: str) -> Any:
        with _explained(self._path):
            part = self._part()
        return getattr(part, name)


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    try:
        yield
    except IncompatibleError as error:
        raise InputError(f"{path} {error}") from error
    except OSError as error:
        raise InputError(f"Cannot read the model file {path}: {error.strerror}.") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is not an efbench model, or is damaged or cut off ({error}).") from error


def _current_header(archive: ArchiveReader) -> Any:
    header = archive.json(HEADER)
    if header["format"] != FORMAT:
        raise ValueError(f"its format is {header['format']!r}")
    version = header["format_version"]
    if version > FORMAT_VERSION:
        raise IncompatibleError(
            f"was written by a newer efbench, in format {version}; this one reads up to {FORMAT_VERSION}. Upgrade it."
        )
    return migrate(header)
