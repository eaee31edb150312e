"""Writing an experiment's tables, figures, scores and page."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from efbench.experiment.gaps import gaps
from efbench.experiment.scores import tidy_scores
from efbench.experiment.store import SCORES, RunStore, StoredRun
from efbench.formats.spreadsheet import spreadsheet_text
from efbench.report.drawing import draw
from efbench.report.exhibits import Figure, Section, Table
from efbench.report.groups import group_runs
from efbench.report.latex import figure_to_latex
from efbench.report.page import report_page
from efbench.report.render import FILE_FORMATS
from efbench.report.sections import sections
from efbench.runtime.atomic import write_atomically
from efbench.runtime.digest import digest
from efbench.runtime.fingerprint import own_source_checksum
from efbench.runtime.processes import share

MANIFEST = ".report.json"
PAGE = "report.html"
_IMAGE_FORMATS = ("png", "pdf")


def read_sections(folder: Path) -> list[Section]:
    return _sections(folder, RunStore(folder).runs())


def write_report(folder: str | Path, redraw: bool = False, jobs: int = 1) -> Path:
    """Write all that the runs stored in a folder give, and return the path of the page.

    A manifest of the files written lets the next report keep unchanged figures and remove outdated files.
    """
    folder = Path(folder)
    name = folder.resolve().name
    runs = RunStore(folder).runs()
    found = _sections(folder, runs)
    before = _read_manifest(folder)

    texts = {path: text for section in found for path, text in _texts(name, section).items()}
    if runs:
        texts[SCORES] = _scores_csv(runs)
    for path, text in texts.items():
        write_atomically(folder / path, text)

    figures = {_stem(s, exhibit): exhibit for s in found for exhibit in s.exhibits if isinstance(exhibit, Figure)}
    versions = _draw(folder, figures, {} if redraw else before, jobs)
    images = {figure: (folder / f"{stem}.png").read_bytes() for stem, figure in figures.items()}
    write_atomically(folder / PAGE, report_page(name, found, images))

    written = dict.fromkeys(texts, "") | versions
    write_atomically(folder / MANIFEST, json.dumps(written, indent=0) + "\n")
    _remove(folder, before.keys() - written.keys())
    return folder / PAGE


def _sections(folder: Path, runs: Sequence[StoredRun]) -> list[Section]:
    missing = gaps(folder)
    return sections(folder.resolve().name, group_runs(runs, missing), missing)


def _read_manifest(folder: Path) -> dict[str, str]:
    try:
        return json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return {}


def _stem(section: Section, exhibit: Table | Figure) -> str:
    kind = "tables" if isinstance(exhibit, Table) else "figures"
    return str(PurePosixPath(kind, section.folder, exhibit.name))


def _texts(experiment: str, section: Section) -> dict[str, str]:
    """Each table in each format, and each figure's LaTeX float, by path."""
    place = f"{experiment}/{section.folder}"
    texts = {}
    for exhibit in section.exhibits:
        stem = _stem(section, exhibit)
        if isinstance(exhibit, Figure):
            texts[f"{stem}.tex"] = figure_to_latex(exhibit, section.about, place)
            continue
        for extension, render in FILE_FORMATS.items():
            texts[f"{stem}.{extension}"] = render(exhibit, section.about, place)
    return texts


def _scores_csv(runs: Sequence[StoredRun]) -> str:
    scores = tidy_scores(runs).rename(columns=spreadsheet_text)
    for column in scores.columns[scores.dtypes.map(lambda kind: kind.kind == "O")]:
        scores[column] = scores[column].map(spreadsheet_text)
    return scores.to_csv(index=False, lineterminator="\n")


def _draw(folder: Path, figures: Mapping[str, Figure], before: Mapping[str, str], jobs: int) -> dict[str, str]:
    """Draw the figures that have changed, and return the version of each file."""
    style = digest(own_source_checksum(__name__), Path(__file__).with_name("names.yaml").read_bytes())
    versions: dict[str, str] = {}
    drawings = []
    for stem, figure in figures.items():
        version = digest([figure.frame.to_csv(), figure.title, figure.wide, style])[:12]
        files = [f"{stem}.{extension}" for extension in _IMAGE_FORMATS]
        if not all(before.get(file) == version and (folder / file).exists() for file in files):
            drawings.append(partial(_drawn, stem, figure))
        versions |= dict.fromkeys(files, version)
    for stem, formats in share(drawings, jobs):
        for extension, content in formats.items():
            write_atomically(folder / f"{stem}.{extension}", content)
    return versions


def _drawn(stem: str, figure: Figure) -> tuple[str, dict[str, bytes]]:
    return stem, draw(figure)


def _remove(folder: Path, outdated: set[str]) -> None:
    for file in [folder / SCORES, *folder.glob("tables/**/*.*"), *folder.glob("figures/**/*.*")]:
        if file.relative_to(folder).as_posix() in outdated:
            file.unlink(missing_ok=True)
            with suppress(OSError):
                file.parent.rmdir()
