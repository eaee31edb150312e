"""An experiment's folder of runs."""

from __future__ import annotations

import csv
import gzip
import io
import json
import tempfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from efbench.errors import InputError, require
from efbench.evaluation.scored import Record
from efbench.predictions.files import write_predictions
from efbench.predictions.table import GoldTable
from efbench.runtime.atomic import write_atomically

FORMAT_VERSION = 1
RECORD, SCORES, COUNTS = "run.json", "scores.csv", "counts.json.gz"
PREDICTIONS, TRAIN_PREDICTIONS = "predictions.tsv.gz", "train_predictions.tsv.gz"
SCORE_COLUMNS = {
    **dict.fromkeys(["system", "role", "part"], str),
    **dict.fromkeys(["tokens", "correct"], int),
    **dict.fromkeys(["accuracy", "sentence_accuracy", "known_accuracy", "unknown_accuracy"], float),
    **dict.fromkeys(["fit_seconds", "predict_seconds"], float),
}


@dataclass(frozen=True, eq=False)
class StoredRun:
    """`record` is the content of run.json."""

    folder: Path
    record: dict[str, Any]

    @classmethod
    def open(cls, folder: str | Path) -> StoredRun:
        file = Path(folder, RECORD)
        try:
            record = json.loads(file.read_bytes())
            version = record["format_version"]
        except (OSError, ValueError, KeyError) as error:
            raise InputError(f"Cannot read {file}: {error}") from error
        require(version <= FORMAT_VERSION, f"{folder} was written by a newer efbench (format {version}).")
        return cls(Path(folder), record)

    @cached_property
    def counts(self) -> dict[str, list[Record]]:
        """Named lists of records; `scores` are the rows of scores.csv."""
        try:
            rows = csv.DictReader(io.StringIO((self.folder / SCORES).read_text("utf-8-sig")))
            scores = [
                {name: kind(row[name]) if row[name] else None for name, kind in SCORE_COLUMNS.items()} for row in rows
            ]
            tables = json.loads(gzip.decompress((self.folder / COUNTS).read_bytes()))
        except (OSError, EOFError, ValueError, KeyError, zlib.error) as error:
            raise InputError(f"The run in {self.folder} is damaged ({error}). Run it again, or delete it.") from error
        records = {
            name: [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
            for name, columns in tables.items()
        }
        return {"scores": scores, **records}

    def accuracies(self, part: str = "test") -> dict[str, float]:
        scores = self.counts["scores"]
        return {row["system"]: row["accuracy"] for row in scores if row["part"] == part and row["accuracy"] is not None}


@dataclass(frozen=True)
class RunStore:
    """Files appear whole, run.json after the counts, so readers and other writers need no locks."""

    folder: Path

    def runs(self) -> list[StoredRun]:
        return [StoredRun.open(file.parent) for file in sorted(self.folder.glob(f"runs/*/{RECORD}"))]

    def prepare(self) -> None:
        """Fail now, not after the work, if nothing can be written here."""
        try:
            (self.folder / "runs").mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder / "runs").close()
        except OSError as error:
            raise InputError(f"Cannot write results to {self.folder}: {error.strerror}.") from error

    def reuse(self, record: dict[str, Any]) -> StoredRun | None:
        """The run with this record's id, if it is complete. It becomes the latest of its name again."""
        folder = self.folder / "runs" / record["id"]
        try:
            run = StoredRun.open(folder)
            complete = run.counts and (folder / PREDICTIONS).exists()
        except InputError:
            return None
        if not complete:
            return None
        rivals = (other.record for other in self.runs() if other.record["overrides"] == record["overrides"])
        superseded = any(r["group"] != record["group"] and r["time"] > run.record["time"] for r in rivals)
        if superseded or (run.record["overrides"] != record["overrides"] and not record["overrides"]):
            return self._write_record(folder, {**run.record, "overrides": record["overrides"]})
        return run

    def save(
        self,
        record: dict[str, Any],
        scores: list[Record],
        counts: Mapping[str, list[Record]],
        train: GoldTable,
        test: GoldTable,
    ) -> StoredRun:
        folder = self.folder / "runs" / record["id"]
        text = io.StringIO()
        writer = csv.DictWriter(text, list(SCORE_COLUMNS), lineterminator="\n")
        writer.writeheader()
        writer.writerows(scores)
        write_atomically(folder / SCORES, text.getvalue())
        tables = {name: {key: [row[key] for row in rows] for key in rows[0]} for name, rows in counts.items() if rows}
        write_atomically(folder / COUNTS, gzip.compress(json.dumps(tables, separators=(",", ":")).encode(), mtime=0))
        write_predictions(train, folder / TRAIN_PREDICTIONS)
        write_predictions(test, folder / PREDICTIONS)
        return self._write_record(folder, {"format_version": FORMAT_VERSION, **record})

    def _write_record(self, folder: Path, record: dict[str, Any]) -> StoredRun:
        record["time"] = datetime.now(UTC).isoformat(timespec="microseconds")
        write_atomically(folder / RECORD, json.dumps(record, indent=1, ensure_ascii=False) + "\n")
        return StoredRun(folder, record)
