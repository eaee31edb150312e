"""An experiment's folder of runs: a subfolder for each, and perhaps an archive that is small enough to commit."""

from __future__ import annotations

import csv
import gzip
import io
import json
import tempfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from efbench.errors import InputError, require
from efbench.evaluation.scored import Record
from efbench.experiment.details import Details
from efbench.predictions.files import read_predictions, write_predictions
from efbench.predictions.table import GoldTable
from efbench.runtime.atomic import write_atomically

FORMAT_VERSION = 2
RECORD = "run.json"
SCORES = "scores.csv"
COUNTS = "counts.json.gz"
PREDICTIONS = "predictions.tsv.gz"
TRAIN_PREDICTIONS = "train_predictions.tsv.gz"
DETAILS = "details.npz"
ARCHIVE = "archive.json.gz"

# The counts that name the gold's values. Where those are words, as lemmas are, they must not reach an archive.
COUNTS_BY_VALUE = ("tags", "confusions", "mapped_tags", "unmapped")

# How the names of parts start, besides `train` and `test`.
FOLD = "fold "
TEST_ON = "test on "

# A study's further columns are fractions.
SCORE_COLUMNS = {
    **dict.fromkeys(["system", "role", "part"], str),
    **dict.fromkeys(["tokens", "correct"], int),
    **dict.fromkeys(["accuracy", "sentence_accuracy", "known_accuracy", "unknown_accuracy"], float),
    **dict.fromkeys(["fit_seconds", "predict_seconds"], float),
}
_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, zlib.error, BadZipFile)

Columns = dict[str, list[Any]]


class Findings(NamedTuple):
    """What a run stores beside its record. A study has only scores."""

    scores: list[Record]
    counts: Mapping[str, list[Record]]
    train: GoldTable | None = None
    test: GoldTable | None = None
    details: Details | None = None
    notes: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class StoredRun:
    """One finished run, whose `record` is its run.json. One from the archive brings its counts, and has no files."""

    folder: Path
    record: dict[str, Any]
    archived: dict[str, Columns] | None = None

    @classmethod
    def open(cls, folder: str | Path) -> StoredRun:
        """The run in a folder under `runs/`."""
        file = Path(folder, RECORD)
        try:
            record = json.loads(file.read_bytes())
            return cls(Path(folder), _migrated(record, folder))
        except _DAMAGE as error:
            raise InputError(f"Cannot read {file}: {error}") from error

    @cached_property
    def columns(self) -> dict[str, Columns]:
        """Named tables, column by column; `scores` is scores.csv."""
        if self.archived is not None:
            return self.archived
        try:
            return {"scores": _read_scores(self.folder / SCORES), **_read_json(self.folder / COUNTS)}
        except _DAMAGE as error:
            raise InputError(f"The run in {self.folder} is damaged ({error}). Run it again, or delete it.") from error

    @cached_property
    def counts(self) -> dict[str, list[Record]]:
        """The same tables as lists of records."""
        return {name: _as_records(table) for name, table in self.columns.items()}

    @property
    def scores(self) -> list[Record]:
        """A record per system and part."""
        return _as_records(self.columns["scores"])

    @property
    def on_development(self) -> bool:
        """Whether its part `test` is the development part."""
        return self.record["config"]["split"].get("development", False)

    @property
    def measure(self) -> str:
        """The score that matters most."""
        return self.record.get("study", {}).get("measure", "accuracy")

    def test_table(self) -> tuple[GoldTable, Details | None]:
        """The predictions for the test part, with the details if the run stored them."""
        try:
            table = read_predictions(self.folder / PREDICTIONS)
            if not (self.folder / DETAILS).exists():
                return table, None
            details = Details.read(self.folder / DETAILS)
            return details.added_to(table), details
        except _DAMAGE as error:
            raise InputError(f"The run in {self.folder} is damaged ({error}). Run it again, or delete it.") from error

    def accuracies(self, part: str = "test") -> dict[str, float]:
        """Each system's `measure`."""
        rows = [row for row in self.scores if row["part"] == part]
        return {row["system"]: row[self.measure] for row in rows if row[self.measure] is not None}


@dataclass(frozen=True)
class RunStore:
    """The runs of one experiment. Files appear whole, run.json after the counts, so nobody needs a lock."""

    folder: Path

    def runs(self, archived: Sequence[StoredRun] | None = None) -> list[StoredRun]:
        """All runs. One in its own folder takes the place of the archive's run with that id.

        A caller that has read the archive already can pass its runs as `archived`.
        """
        runs = {run.record["id"]: run for run in (self.archived() if archived is None else archived)}
        for file in self.folder.glob(f"runs/*/{RECORD}"):
            run = StoredRun.open(file.parent)
            runs[run.record["id"]] = run
        return [runs[run_id] for run_id in sorted(runs)]

    def archived(self) -> list[StoredRun]:
        """The runs in the archive, if there is one."""
        file = self.folder / ARCHIVE
        if not file.exists():
            return []
        try:
            return [
                StoredRun(self._place(entry["record"]), _migrated(entry["record"], file), entry["counts"])
                for entry in _read_json(file)
            ]
        except _DAMAGE as error:
            raise InputError(f"The archive {file} is damaged ({error}). Restore it, or delete it.") from error

    def write_archive(self, runs: Iterable[StoredRun]) -> None:
        """Pack these runs into the archive. The same runs give the same bytes."""
        in_order = sorted(runs, key=lambda run: run.record["id"])
        _write_json(self.folder / ARCHIVE, [{"record": run.record, "counts": run.columns} for run in in_order])

    def prepare(self) -> None:
        """Fail now, not after the work, if nothing can be written here."""
        try:
            (self.folder / "runs").mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder / "runs").close()
        except OSError as error:
            raise InputError(f"Cannot write results to {self.folder}: {error.strerror}.") from error

    def reuse(self, record: dict[str, Any]) -> StoredRun | None:
        """The run with this record's id, if the same code has completed it. It takes on the record's name."""
        folder = self._place(record)
        try:
            run = StoredRun.open(folder)
            complete = run.columns and ("study" in run.record or (folder / PREDICTIONS).exists())
        except InputError:
            return None
        if not complete or run.record.get("fingerprint") != record["fingerprint"]:
            return None
        naming = {key: record[key] for key in ("overrides", "swept", "arguments")}
        naming["sweep"] = record["sweep"] or run.record["sweep"]
        renamed = {**run.record, **naming}
        is_current = any(other.record["id"] == record["id"] for other in current_runs(self.runs()))
        if is_current and renamed == run.record:
            return run
        return self._write_record(renamed)

    def save(self, record: dict[str, Any], findings: Findings) -> StoredRun:
        """Store a run in the folder of its id."""
        folder = self._place(record)
        if (folder / RECORD).exists():
            # Other code's run. Until the predictions are back, it cannot be taken for complete.
            (folder / PREDICTIONS).unlink(missing_ok=True)
        write_atomically(folder / SCORES, _scores_csv(findings.scores))
        _write_json(folder / COUNTS, {name: _as_columns(rows) for name, rows in findings.counts.items() if rows})
        if findings.details:
            findings.details.write(folder / DETAILS)
        if findings.train and findings.test:
            write_predictions(findings.train, folder / TRAIN_PREDICTIONS)
            write_predictions(findings.test, folder / PREDICTIONS)
        return self._write_record({"format_version": FORMAT_VERSION, **record})

    def _place(self, record: Mapping[str, Any]) -> Path:
        return self.folder / "runs" / record["id"]

    def _write_record(self, record: dict[str, Any]) -> StoredRun:
        record["time"] = datetime.now(UTC).isoformat(timespec="microseconds")
        folder = self._place(record)
        write_atomically(folder / RECORD, json.dumps(record, indent=1, ensure_ascii=False) + "\n")
        return StoredRun(folder, record)


def current_runs(runs: Sequence[StoredRun]) -> list[StoredRun]:
    """Without those whose overrides have since been run with other settings or data."""
    records = sorted((run.record for run in runs), key=lambda record: record["time"])
    latest_of_group = {record["group"]: record for record in records}
    by_time = sorted(latest_of_group.values(), key=lambda record: record["time"])
    group_of_name = {frozenset(record["overrides"].items()): record["group"] for record in by_time}
    return [run for run in runs if run.record["group"] in group_of_name.values()]


def has_runs(folder: Path) -> bool:
    """Whether this is an experiment's folder."""
    return (folder / "runs").is_dir() or (folder / ARCHIVE).is_file()


def experiment_folders(root: Path) -> list[Path]:
    """The experiments' folders in a folder of results."""
    return sorted(filter(has_runs, root.glob("*")))


def _migrated(record: dict[str, Any], place: str | Path) -> dict[str, Any]:
    """Format 1 knew only the sweeps that an experiment's own file names."""
    version = record["format_version"]
    require(version <= FORMAT_VERSION, f"{place} was written by a newer efbench (format {version}).")
    if version == 1:
        overrides = record["overrides"]
        record["sweep"] = {key: overrides[key] for key in record["swept"] if key in overrides}
        record["arguments"] = [f"{key}={value}" for key, value in overrides.items()]
    return record


def _as_columns(records: Sequence[Record]) -> Columns:
    return {key: [record[key] for record in records] for key in records[0]}


def _as_records(table: Columns) -> list[Record]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def _read_json(file: Path) -> Any:
    return json.loads(gzip.decompress(file.read_bytes()))


def _write_json(file: Path, content: Any) -> None:
    text = json.dumps(content, separators=(",", ":"))
    write_atomically(file, gzip.compress(text.encode(), compresslevel=6, mtime=0))


def _read_scores(file: Path) -> Columns:
    reader = csv.DictReader(io.StringIO(file.read_text("utf-8-sig")))
    rows = list(reader)
    kinds = {name: SCORE_COLUMNS.get(name, float) for name in [*SCORE_COLUMNS, *(reader.fieldnames or ())]}
    return {name: [kind(row[name]) if row[name] else None for row in rows] for name, kind in kinds.items()}


def _scores_csv(scores: Sequence[Record]) -> str:
    names = dict.fromkeys([*SCORE_COLUMNS, *(name for row in scores for name in row)])
    text = io.StringIO()
    writer = csv.DictWriter(text, list(names), lineterminator="\n")
    writer.writeheader()
    writer.writerows(scores)
    return text.getvalue()
