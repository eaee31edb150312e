"""The Markdown pages of a folder of results: a front page, and the tables of all archived experiments."""

import logging
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import pandas as pd

from efbench.errors import require
from efbench.experiment.archive import update_archive
from efbench.experiment.store import ARCHIVE, RunStore, experiment_folders
from efbench.report.claims import write_claims
from efbench.report.drawing import draw
from efbench.report.exhibits import Figure, Section, Table, sentences
from efbench.report.groups import Group, group_runs, heading
from efbench.report.names import readable
from efbench.report.render import markdown_grid, markdown_text
from efbench.report.sections import sections
from efbench.report.sweeps.sweep import Sweep, find_sweeps
from efbench.report.sweeps.tables import measure_name
from efbench.report.writer import PAGE
from efbench.runtime.atomic import write_atomically

log = logging.getLogger(__name__)

README = "README.md"
TABLES = "tables.md"
MOST_ROWS = 70
# A page without this first line is the user's own.
_GENERATED = "<!-- Written by efbench report. Edits will be lost. -->"
# All that is shown of the runs with other settings than the experiment's own.
_BRIEF = ("accuracy", "trust", "scores", "curve")


class _Experiment(NamedTuple):
    folder: Path
    question: str
    groups: list[Group]

    @property
    def images(self) -> list[Path]:
        return sorted(self.folder.glob("*.png"))


def write_archive(folder: Path, new_figures: Collection[str] = ()) -> Path:
    """Pack an experiment's runs, and draw the figures that stand beside the archive: those there, and the new ones."""
    found = sections(folder.resolve().name, group_runs(update_archive(folder)), [])
    figures = _first_figures(found)
    for name in new_figures:
        require(name in figures, f"{folder} has no figure {name!r}. It has {', '.join(figures) or 'none'}.")
    for name, figure in figures.items():
        file = folder / f"{name}.png"
        if name in new_figures or file.exists():
            write_atomically(file, draw(figure)["png"])
    return folder / ARCHIVE


def write_overview(root: Path, questions: Mapping[str, str], with_tables: bool = False) -> Path | None:
    """The front page and the papers' claims. Once any experiment is archived, the pages show only the archives."""
    stores = [RunStore(folder) for folder in experiment_folders(root)]
    archived = {store.folder: runs for store in stores if (runs := store.archived())}
    stored = archived or {store.folder: runs for store in stores if (runs := store.runs())}
    experiments = [_Experiment(f, questions.get(f.name, ""), group_runs(runs)) for f, runs in stored.items()]
    links = {e.folder.name: _link(e.folder.name, bool(archived)) for e in experiments}

    if with_tables:
        rest = f"`efbench report` rebuilds these and the longer tables from each `{ARCHIVE}`, as CSV, LaTeX and HTML."
        chapters = [block for experiment in experiments for block in _chapter(experiment)]
        _write_page(root / TABLES, ["# Tables", rest, *chapters])
    claims = write_claims(root, {e.folder.name: e.groups for e in experiments}, links)
    introduction = sentences(
        "Scores are in percent, on the test part, and means over the seeds.",
        "Where an experiment compares several settings and has none of its own, the best of them is shown.",
        f"[Do the papers' claims hold?]({claims.name})" if claims else "",
    )
    rows = [_row(experiment, links[experiment.folder.name]) for experiment in experiments]
    table = ["| Experiment | Question | Result | Figures |", "|---|---|---|---|", *rows]
    return _write_page(root / README, ["# Results", introduction, "\n".join(table)])


def _write_page(page: Path, blocks: Sequence[str]) -> Path | None:
    if page.exists() and not page.read_bytes().startswith(_GENERATED.encode()):
        log.warning("%s was not written by efbench, and stays as it is.", page)
        return None
    write_atomically(page, "\n\n".join([_GENERATED, *filter(None, blocks)]) + "\n")
    return page


def _link(name: str, is_archived: bool) -> str:
    return f"{TABLES}#{_anchor(name)}" if is_archived else f"{quote(name)}/{PAGE}"


def _anchor(*names: str) -> str:
    return re.sub(r"\W+", "-", "-".join(names)).strip("-").lower()


def _address(image: Path) -> str:
    return f"{quote(image.parent.name)}/{quote(image.name)}"


def _first_figures(found: Sequence[Section]) -> dict[str, Figure]:
    """Of figures with one name, the first is that of the experiment's own settings."""
    figures: dict[str, Figure] = {}
    for section in found:
        for exhibit in section.exhibits:
            if isinstance(exhibit, Figure):
                figures.setdefault(exhibit.name, exhibit)
    return figures


def _chapter(experiment: _Experiment) -> list[str]:
    """Its blocks of Markdown."""
    name = experiment.folder.name
    found = sections(name, experiment.groups, [])
    figures = _first_figures(found)
    images = {figures[file.stem]: file for file in experiment.images if file.stem in figures}
    other_settings = {group.folder for group in experiment.groups if group.folder}
    blocks = [f'## <a id="{_anchor(name)}"></a>{markdown_text(name)}', markdown_text(experiment.question)]
    for section in found:
        is_brief = section.folder in other_settings and not _is_comparison(section)
        blocks += [f"### {markdown_text(section.heading)}", markdown_text(section.about)]
        for exhibit in section.exhibits:
            title = markdown_text(exhibit.title)
            if isinstance(exhibit, Figure) and exhibit in images:
                blocks += [f"#### {title}", f"![{title}]({_address(images[exhibit])})", markdown_text(exhibit.note)]
            elif isinstance(exhibit, Table) and _is_shown(exhibit, is_brief):
                anchor = _anchor(name, section.folder, exhibit.name)
                blocks += [f'#### <a id="{anchor}"></a>{title}', markdown_grid(exhibit), markdown_text(exhibit.note)]
    return blocks


def _is_comparison(section: Section) -> bool:
    return any(exhibit.name in ("comparison", "learning_curve") for exhibit in section.exhibits)


def _is_shown(table: Table, is_brief: bool) -> bool:
    return len(table.frame) <= MOST_ROWS and (table.name in _BRIEF or not is_brief)


def _row(experiment: _Experiment, link: str) -> str:
    name = f"[{markdown_text(experiment.folder.name)}]({link})"
    figures = [f"[{markdown_text(image.stem.replace('_', ' '))}]({_address(image)})" for image in experiment.images]
    cells = [name, markdown_text(experiment.question), _headline(experiment.groups), ", ".join(figures)]
    return f"| {' | '.join(cells)} |"


def _headline(groups: Sequence[Group]) -> str:
    shown = _headline_groups([group for group in groups if not group.superseded])
    scores = _means(shown)
    results = shown[0].results
    taggers = scores.filter(results.taggers)
    combiners = scores.filter(results.combiners)
    has_both = len(taggers) and len(combiners)
    systems = [combiners.idxmax(), taggers.idxmax()] if has_both else scores.nlargest(2).index
    first, *others = (markdown_text(f"{readable(system)} {scores[system]:.2f}") for system in systems)

    settings = {key: value for key, value in shown[0].overrides.items() if not key.startswith("dataset")}
    corpora = shown[0].corpus if len(shown) == 1 else f"the mean of {len(shown)} corpora"
    place = f"{corpora}, {heading(settings)}" if settings else corpora
    measure = "" if results.measure == "accuracy" else f"{measure_name(results.measure)}: "
    return markdown_text(measure) + " against ".join([f"**{first}**", *others]) + f" on {markdown_text(place)}"


def _headline_groups(groups: Sequence[Group]) -> list[Group]:
    """The best setting of a sweep over datasets, or else the experiment's own settings, or else the best ones."""
    candidates = [row for sweep in find_sweeps(groups) if sweep.data_keys for row in _across_datasets(sweep)]
    if not candidates:
        own = [group for group in groups if not group.overrides]
        candidates = [[group] for group in own or groups]
    return max(candidates, key=lambda row: (len(row), _means(row).max()))


def _across_datasets(sweep: Sweep) -> list[list[Group]]:
    """For each setting of the other keys, its groups on all datasets."""
    rows: dict[tuple[str, ...], list[Group]] = {}
    for setting, group in sweep.groups.items():
        others = tuple(value for key, value in zip(sweep.keys, setting, strict=True) if key not in sweep.data_keys)
        rows.setdefault(others, []).append(group)
    return list(rows.values())


def _means(groups: Sequence[Group]) -> pd.Series:
    """Of each system that all groups have."""
    by_group = [group.results.percent(group.results.measure).mean(axis=1) for group in groups]
    return pd.DataFrame(by_group).dropna(axis=1).mean()
