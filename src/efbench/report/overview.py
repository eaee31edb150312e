"""Markdown pages to commit: one per archived experiment, and a front page for all of them."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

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
from efbench.report.writer import PAGE
from efbench.runtime.atomic import write_atomically

log = logging.getLogger(__name__)

README = "README.md"
MOST_ROWS = 70
# A page without this first line is the user's own.
_GENERATED = "<!-- Written by efbench report. Edits will be lost. -->"
_IMAGE = re.compile(r"^!\[.*\]\((\w+\.png)\)$", re.MULTILINE)
# All that is shown of the runs with other settings than the experiment's own.
_BRIEF = ("accuracy", "trust", "scores", "curve")


def write_archive(folder: Path, questions: Mapping[str, str]) -> Path:
    """Pack an experiment's runs, and write its page and the figures on it."""
    page = folder / README
    require(_is_ours(page), f"{page} was not written by efbench. Move it away first.")
    name = folder.resolve().name
    groups = group_runs(update_archive(folder))
    rest = f"`efbench report` rebuilds these and the longer tables from `{ARCHIVE}`, as CSV, LaTeX and HTML too."
    blocks = [_GENERATED, f"# {markdown_text(name)}", markdown_text(questions.get(name, "")), rest]
    images: dict[str, bytes] = {}
    other_settings = {group.folder for group in groups if group.folder}
    for section in sections(name, groups, []):
        blocks += _section(section, images, brief=section.folder in other_settings and not _is_comparison(section))

    outdated = set(_images_on(page)) - images.keys()
    for file, content in images.items():
        write_atomically(folder / file, content)
    write_atomically(page, "\n\n".join(filter(None, blocks)) + "\n")
    for file in outdated:
        (folder / file).unlink(missing_ok=True)
    return page


def write_overview(root: Path, questions: Mapping[str, str]) -> Path | None:
    """The front page and the papers' claims. Once any experiment is archived, the page shows only the archives."""
    page = root / README
    claims = write_claims(root)
    if not _is_ours(page):
        log.warning("%s was not written by efbench, and stays as it is.", page)
        return None
    stores = [RunStore(folder) for folder in experiment_folders(root)]
    archived = {store.folder: runs for store in stores if (runs := store.archived())}
    stored = archived or {store.folder: runs for store in stores if (runs := store.runs())}
    rows = [_row(folder, group_runs(runs), questions, bool(archived)) for folder, runs in stored.items()]
    introduction = sentences(
        "Scores are in percent, on the test part, and means over the seeds.",
        "Where an experiment has no settings of its own but compares several, the best of them is shown.",
        f"[Do the papers' claims hold?]({claims.name})" if claims else "",
    )
    table = ["| Experiment | Question | Result | Figures |", "|---|---|---|---|", *rows]
    write_atomically(page, "\n\n".join([_GENERATED, "# Results", introduction, "\n".join(table)]) + "\n")
    return page


def _is_ours(page: Path) -> bool:
    return not page.exists() or page.read_bytes().startswith(_GENERATED.encode())


def _images_on(page: Path) -> list[str]:
    return _IMAGE.findall(page.read_text("utf-8")) if page.exists() else []


def _is_comparison(section: Section) -> bool:
    return any(exhibit.name in ("comparison", "learning_curve") for exhibit in section.exhibits)


def _section(section: Section, images: dict[str, bytes], brief: bool) -> list[str]:
    """Its blocks of Markdown. The figures' files are added to `images`."""
    blocks = [f"## {markdown_text(section.heading)}", markdown_text(section.about)]
    for exhibit in section.exhibits:
        if brief and (exhibit.name not in _BRIEF or (isinstance(exhibit, Figure) and exhibit.name != "curve")):
            continue
        if isinstance(exhibit, Table) and len(exhibit.frame) > MOST_ROWS:
            continue
        title = markdown_text(exhibit.title)
        if isinstance(exhibit, Table):
            anchor = re.sub(r"\W+", "-", f"{section.folder}-{exhibit.name}").strip("-")
            blocks += [f'### <a id="{anchor}"></a>{title}', markdown_grid(exhibit)]
        else:
            file = f"{exhibit.name}.png"
            file = f"{exhibit.name}_{len(images) + 1}.png" if file in images else file
            images[file] = draw(exhibit)["png"]
            blocks += [f"### {title}", f"![{title}]({file})"]
        blocks.append(markdown_text(exhibit.note))
    return blocks


def _row(folder: Path, groups: Sequence[Group], questions: Mapping[str, str], is_archived: bool) -> str:
    address = quote(folder.name)
    link = f"[{markdown_text(folder.name)}]({address}/{README if is_archived else PAGE})"
    images = _images_on(folder / README) if is_archived else []
    figures = ", ".join(f"[{Path(image).stem.replace('_', ' ')}]({address}/{image})" for image in images)
    cells = [link, markdown_text(questions.get(folder.name, "")), _headline(groups), figures]
    return f"| {' | '.join(cells)} |"


def _headline(groups: Sequence[Group]) -> str:
    def means(group: Group) -> dict[str, float]:
        return group.results.percent(group.results.measure).mean(axis=1).to_dict()

    current = [group for group in groups if not group.superseded]
    own = [group for group in current if not group.overrides]
    group = max(own or current, key=lambda group: max(means(group).values()))
    scores = means(group)
    results = group.results
    if results.taggers and results.combiners:
        shown = [max(results.combiners, key=scores.__getitem__), max(results.taggers, key=scores.__getitem__)]
    else:
        shown = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    first, *others = (markdown_text(f"{readable(system)} {scores[system]:.2f}") for system in shown)
    settings = {key: value for key, value in group.overrides.items() if not key.startswith("dataset")}
    place = f"{group.corpus}, {heading(settings)}" if settings else group.corpus
    return " against ".join([f"**{first}**", *others]) + f" on {markdown_text(place)}"
