"""Tasks' outcomes on disk, under a checksum of all that they depend on."""

import json
import logging
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from efbench.corpus.labels import Labels
from efbench.fitting.tasks import Outcome
from efbench.predictions.prediction import Prediction
from efbench.runtime.atomic import replacing
from efbench.runtime.locations import prediction_folder

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PredictionCache:
    """`cache_dir` defaults to the user's cache. Entries appear whole, so any processes can share it."""

    cache_dir: str | Path | None = None

    def _file(self, key: str) -> Path:
        return prediction_folder(self.cache_dir) / f"{key}.npz"

    def load(self, key: str) -> Outcome | None:
        """None also for a damaged entry, which the zip's checksums give away."""
        try:
            with zipfile.ZipFile(self._file(key)) as archive:
                header = json.loads(archive.read("header.json"))
                predictions = []
                for number, (names, fields, facts) in enumerate(header["predictions"]):
                    arrays = {field: np.load(archive.open(f"{number}.{field}.npy")) for field in fields}
                    predictions.append(Prediction(Labels(arrays.pop("tags"), tuple(names)), **arrays, facts=facts))
            return Outcome(predictions, header["fit_seconds"], header["predict_seconds"])
        except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
            return None

    def store(self, key: str, outcome: Outcome) -> None:
        arrays = [{"tags": prediction.tags.ids, **prediction.arrays()} for prediction in outcome.predictions]
        header = {
            "predictions": [(p.tags.names, list(a), p.facts) for p, a in zip(outcome.predictions, arrays, strict=True)],
            "fit_seconds": outcome.fit_seconds,
            "predict_seconds": outcome.predict_seconds,
        }
        try:
            with (
                replacing(self._file(key)) as temporary,
                zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            ):
                archive.writestr("header.json", json.dumps(header))
                for number, fields in enumerate(arrays):
                    for field, array in fields.items():
                        with archive.open(f"{number}.{field}.npy", "w", force_zip64=True) as member:
                            np.save(member, array)
        except OSError as error:
            log.warning("Going on without caching: %s", error)
