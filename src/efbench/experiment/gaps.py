"""Jobs of a sweep that have not given a result, so that tables can say what they lack."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from efbench.runtime.atomic import write_atomically
from efbench.runtime.digest import digest


@dataclass(frozen=True)
class Gap:
    """A job without a result. It is noted when the job starts, so that a killed job leaves one too."""

    overrides: dict[str, str]
    seed: int
    cause: str = "did not finish"

    def _file(self, folder: Path) -> Path:
        return folder / "gaps" / f"{digest([sorted(self.overrides.items()), self.seed])[:12]}.json"

    def note(self, folder: Path) -> None:
        """Record it in an experiment's folder."""
        write_atomically(self._file(folder), json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n")

    def close(self, folder: Path) -> None:
        """Remove its record."""
        self._file(folder).unlink(missing_ok=True)


def gaps(folder: Path) -> list[Gap]:
    """The gaps that are recorded in an experiment's folder."""
    found = []
    for file in folder.glob("gaps/*.json"):
        try:
            found.append(Gap(**json.loads(file.read_bytes())))
        except FileNotFoundError:
            continue  # Another process has just finished that job.
    return sorted(found, key=lambda gap: (list(gap.overrides.items()), gap.seed))
