"""Writing an experiment's tables, figures and page."""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path

from efbench.experiment.gaps import gaps
from efbench.experiment.store import RunStore
from efbench.report.drawing import draw
from efbench.report.exhibits import Figure, Section, Table
from efbench.report.groups import group_runs
from efbench.report.page import report_page
from efbench.report.render import FILE_FORMATS
from efbench.report.sections import sections
from efbench.runtime.atomic import write_atomically
from efbench.runtime.digest import digest
from efbench.runtime.fingerprint import own_source_checksum
from efbench.runtime.processes import share

MANIFEST = ".report.json"


def read_sections(folder: Path) -> list[Section]:
    missing = gaps(folder)
    return sections(folder.resolve().name, group_runs(RunStore(folder).runs(), missing), missing)


def write_report(folder: str | Path, redraw: bool = False, jobs: int = 1) -> Path:
    """Write all that the runs stored in a folder give, and return the path of the page.

    A manifest of the files written lets the next report keep unchanged figures and remove outdated files.
    """
    folder = Path(folder)
    before: dict[str, str] = {}
    with suppress(OSError, ValueError):
        before = json.loads((folder / MANIFEST).read_bytes())
    written: dict[str, str] = {}
    figures: dict[Figure, Path] = {}
    drawings = []
    found = read_sections(folder)
    for section in found:
        for exhibit in section.exhibits:
            stem = Path("tables" if isinstance(exhibit, Table) else "figures", section.folder, exhibit.name).as_posix()
            if isinstance(exhibit, Table):
                for extension, render in FILE_FORMATS.items():
                    write_atomically(folder / f"{stem}.{extension}", render(exhibit, section.about))
                    written[f"{stem}.{extension}"] = ""
                continue
            version = digest([exhibit.frame.to_csv(), own_source_checksum(__name__)])[:12]
            files = {f"{stem}.{extension}": version for extension in ("png", "pdf")}
            if redraw or not (files.items() <= before.items() and all((folder / name).exists() for name in files)):
                drawings.append(partial(_drawn, stem, exhibit))
            written |= files
            figures[exhibit] = folder / f"{stem}.png"
    for stem, formats in share(drawings, jobs):
        for extension, content in formats.items():
            write_atomically(folder / f"{stem}.{extension}", content)
    images = {figure: file.read_bytes() for figure, file in figures.items()}
    write_atomically(folder / "report.html", report_page(folder.resolve().name, found, images))
    write_atomically(folder / MANIFEST, json.dumps(written, indent=0) + "\n")
    _remove(folder, before.keys() - written.keys())
    return folder / "report.html"


def _drawn(stem: str, figure: Figure) -> tuple[str, dict[str, bytes]]:
    return stem, draw(figure)


def _remove(folder: Path, outdated: set[str]) -> None:
    for file in [*folder.glob("tables/**/*.*"), *folder.glob("figures/**/*.*")]:
        if file.relative_to(folder).as_posix() in outdated:
            file.unlink(missing_ok=True)
            with suppress(OSError):
                file.parent.rmdir()
