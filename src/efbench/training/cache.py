"""Tasks' outcomes on disk, under a checksum of all that they depend on."""

import json
import logging
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from efbench.corpus.labels import Labels
from efbench.predictions.prediction import Prediction
from efbench.runtime.atomic import replacing
from efbench.runtime.locations import prediction_folder
from efbench.training.tasks import Outcome

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PredictionCache:
    """A folder of outcomes.

    `cache_dir` defaults to the user's cache. Entries appear whole, so any processes can share it.
    """

    cache_dir: str | Path | None = None

    def _file(self, key: str) -> Path:
        return prediction_folder(self.cache_dir) / f"{key}.npz"

    def load(self, key: str) -> Outcome | None:
        """The outcome under this key. None also for a damaged entry, which the zip's checksums give away."""
        try:
            with zipfile.ZipFile(self._file(key)) as archive:
                header = json.loads(archive.read("header.json"))
                predictions = [_read(archive, number, *entry) for number, entry in enumerate(header["predictions"])]
            return Outcome(predictions, header["fit_seconds"], header["predict_seconds"])
        except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
            return None

    def store(self, key: str, outcome: Outcome) -> None:
        """Keep an outcome, or warn that the folder cannot be written."""
        try:
            with (
                replacing(self._file(key)) as temporary,
                zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            ):
                entries = [_write(archive, number, prediction) for number, prediction in enumerate(outcome.predictions)]
                times = {"fit_seconds": outcome.fit_seconds, "predict_seconds": outcome.predict_seconds}
                archive.writestr("header.json", json.dumps({"predictions": entries, **times}))
        except OSError as error:
            log.warning("Going on without caching to %s: %s", self._file(key).parent, error)


def _write(archive: zipfile.ZipFile, number: int, prediction: Prediction) -> tuple[Any, ...]:
    """Writes its arrays, and returns what else `_read` needs."""
    arrays = {"tags": prediction.tags.ids, **prediction.arrays()}
    for field, array in arrays.items():
        with archive.open(f"{number}.{field}.npy", "w", force_zip64=True) as member:
            np.save(member, array)
    return prediction.tags.names, list(arrays), prediction.facts


def _read(archive: zipfile.ZipFile, number: int, names: list[str], fields: list[str], facts: Any) -> Prediction:
    arrays = {field: np.load(archive.open(f"{number}.{field}.npy")) for field in fields}
    tags = Labels(arrays.pop("tags"), tuple(names))
    return Prediction(tags, **arrays, facts=facts)
