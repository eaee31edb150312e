"""Writing an experiment's tables, figures, scores and page."""

import base64
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from os import PathLike
from pathlib import Path, PurePosixPath

import efbench
from efbench.errors import require
from efbench.experiment.scores import tidy_scores
from efbench.experiment.store import SCORES, StoredRun
from efbench.formats.spreadsheet import spreadsheet_text
from efbench.report.contents import Contents
from efbench.report.drawing import draw
from efbench.report.exhibits import Figure, Section, Table
from efbench.report.groups import Group
from efbench.report.latex import figure_to_latex
from efbench.report.page import render_page
from efbench.report.render import FILE_FORMATS
from efbench.report.report_page import report_page
from efbench.report.run_errors import caption_of, explorable_run, explorer_of
from efbench.runtime.atomic import write_atomically
from efbench.runtime.digest import digest
from efbench.runtime.processes import share
from efbench.runtime.progress import stage

MANIFEST = ".report.json"
PAGE = "report.html"
_IMAGE_FORMATS = ("png", "pdf")


def read_sections(folder: str | Path) -> list[Section]:
    """The tables and figures of the runs stored in an experiment's folder."""
    return Contents.read(Path(folder)).sections


def write_report(folder: str | Path, redraw: bool = False, jobs: int = 1, config_dir: Path | None = None) -> Path:
    """Write the tables, figures, scores and page of one experiment's stored runs, and return the page's path.

    Args:
        folder: The experiment's folder.
        redraw: Whether to draw the figures again even if they have not changed.
        jobs: The number of processes that draw, or -1 for one per core.
        config_dir: A folder of your own options, where your experiment's question is found.
    """
    require(isinstance(folder, str | PathLike) and Path(folder).is_dir(), f"There is no folder {folder}.")
    return write_contents(Contents.read(Path(folder), config_dir), Path(folder), redraw, jobs)


def write_contents(contents: Contents, folder: Path, redraw: bool = False, jobs: int = 1) -> Path:
    """As `write_report`. A manifest of the files lets the next report keep unchanged ones and remove outdated ones."""
    before = _read_manifest(folder)
    reusable = {} if redraw else before
    texts = {path: text for section in contents.sections for path, text in _texts(contents.name, section).items()}
    if contents.runs:
        texts[SCORES] = _scores_csv(contents.runs)
    for path, text in texts.items():
        write_atomically(folder / path, text)

    figures = {_stem(section, figure): figure for section in contents.sections for figure in section.figures}
    versions = _draw(folder, figures, reusable, jobs)
    images = {f: base64.b64encode((folder / f"{stem}.png").read_bytes()).decode() for stem, f in figures.items()}
    error_pages = {
        section: f"errors/{section.folder or 'own_settings'}.html"
        for section in contents.sections
        if isinstance(section.subject, Group)
        and section.subject is not contents.focus
        and explorable_run(section.subject)
    }
    versions |= {path: _write_errors(folder, path, section, reusable) for section, path in error_pages.items()}
    write_atomically(folder / PAGE, report_page(contents, images, error_pages))

    written = dict.fromkeys(texts, "") | versions
    write_atomically(folder / MANIFEST, json.dumps(written, indent=0) + "\n")
    _remove(folder, before.keys() - written.keys())
    return folder / PAGE


def _write_errors(folder: Path, path: str, section: Section, before: Mapping[str, str]) -> str:
    """Write a group's explorer as a page of its own unless it is there, and return its version."""
    group = section.subject
    assert isinstance(group, Group)
    run = explorable_run(group)
    assert run
    caption = caption_of(run, group)
    version = digest([run.record["fingerprint"], caption, _code_version()])[:12]
    if before.get(path) != version or not (folder / path).exists():
        page = render_page(
            "errors.html", title="Errors in their sentences", caption=caption, explorer=explorer_of(run, group)
        )
        write_atomically(folder / path, page)
    return version


@cache
def _code_version() -> str:
    """A checksum of this package's code, names and templates."""
    files = sorted(file for file in Path(__file__).parent.rglob("*.*") if file.suffix != ".pyc")
    return digest(efbench.__version__, *(file.read_bytes() for file in files))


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
    versions: dict[str, str] = {}
    drawings = []
    for stem, figure in figures.items():
        version = digest([figure.frame.to_csv(), figure.title, figure.wide, _code_version()])[:12]
        files = [f"{stem}.{extension}" for extension in _IMAGE_FORMATS]
        if not all(before.get(file) == version and (folder / file).exists() for file in files):
            drawings.append(partial(_drawn, stem, figure))
        versions |= dict.fromkeys(files, version)
    with stage("Drawing figures", len(drawings)) as advance:
        for stem, formats in share(drawings, jobs):
            for extension, content in formats.items():
                write_atomically(folder / f"{stem}.{extension}", content)
            advance()
    return versions


def _drawn(stem: str, figure: Figure) -> tuple[str, dict[str, bytes]]:
    return stem, draw(figure)


def _remove(folder: Path, outdated: set[str]) -> None:
    for file in [
        folder / SCORES,
        *folder.glob("tables/**/*.*"),
        *folder.glob("figures/**/*.*"),
        *folder.glob("errors/*.html"),
    ]:
        if file.relative_to(folder).as_posix() in outdated:
            file.unlink(missing_ok=True)
            with suppress(OSError):
                file.parent.rmdir()
