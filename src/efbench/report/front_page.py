"""The front page of a folder of results: a row per experiment, with the difference that answers its question."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from efbench.experiment.descriptions import question_of
from efbench.experiment.store import RunStore, experiment_folders
from efbench.report import conditions
from efbench.report.answer import described, significance
from efbench.report.claims import write_claims
from efbench.report.contents import Contents
from efbench.report.groups import group_runs, heading
from efbench.report.markdown_files import README, is_ours, write_markdown
from efbench.report.names import measure_name
from efbench.report.page import render_page
from efbench.report.render import markdown_text
from efbench.report.writer import PAGE
from efbench.runtime.atomic import write_atomically

log = logging.getLogger(__name__)

INDEX = "index.html"
_INDEX_TITLE = "<title>Results · efbench</title>".encode()
_ONE_PAGE_FOR_ALL = "tables.md"  # Of version 0.2.
_INTRODUCTION = (
    "Each row compares the two systems that answer the experiment's question: unless it names others, the best "
    "combiner and the best tagger. The better one is bold. Scores are in percent, on the test part, and means over "
    "the seeds."
)


class _Score(NamedTuple):
    text: str
    is_bold: bool


class _Row(NamedTuple):
    """`page` and `report` are the addresses of those of the two that exist."""

    name: str
    question: str
    measure: str
    scores: list[_Score]
    place: str
    difference: str
    page: str
    report: str


def write_front_page(root: Path, config_dir: Path | None = None, to_commit: bool = False) -> list[Path]:
    """Write README.md, index.html and the papers' claims, and return the two front pages.

    A README that is `to_commit` shows only the archives, and links to nothing that git ignores.
    """
    own: list[Contents] = []
    committed: list[Contents] = []
    for folder in experiment_folders(root):
        store = RunStore(folder)
        archived = store.archived()
        question = question_of(folder.name, config_dir)
        if archived:
            committed.append(Contents(folder.name, question, group_runs(archived)))
        if made_here := store.runs(archived=[]):
            own.append(Contents(folder.name, question, group_runs(made_here)))
    own_rows = [_row(contents, root)._replace(page="") for contents in own]
    committed_rows = [_row(contents, root) for contents in committed]

    links = {row.name: row.page or row.report for row in committed_rows or own_rows}
    claims = write_claims(root, {contents.name: contents.groups for contents in committed or own}, links)
    tables = {"Your runs": own_rows, "Committed results": committed_rows}
    written = [_write_index(root / INDEX, {title: rows for title, rows in tables.items() if rows})]
    if to_commit:
        tables = {"Committed results": [row._replace(report="") for row in committed_rows]}
        if is_ours(root / _ONE_PAGE_FOR_ALL):
            (root / _ONE_PAGE_FOR_ALL).unlink()
    blocks = ["# Results", _INTRODUCTION, f"[Do the papers' claims hold?]({claims.name})" if claims else ""]
    for title, rows in tables.items():
        blocks += [f"## {title}", _markdown_table(rows)] if rows else []
    if to_commit:
        blocks.append(f"`efbench report` adds your own runs, links to each report, and writes the same as `{INDEX}`.")
    return [page for page in [write_markdown(root / README, blocks), *written] if page]


def _row(contents: Contents, root: Path) -> _Row:
    assert contents.focus
    ranking = contents.ranking(contents.focus)
    shown = ranking.main_pair or (ranking.ranked[0],)
    values = [ranking.scores[contender] for contender in shown]
    scores = [
        _Score(f"{described(contender, ranking.names)} {value:.2f}", value == max(values))
        for contender, value in zip(shown, values, strict=True)
    ]
    difference = ""
    if ranking.main_pair:
        gain = f"{values[0] - values[1]:+.2f}".replace("-", "−")
        difference = ", ".join(filter(None, [gain, significance(ranking, *ranking.main_pair)]))

    sweep = ranking.sweep
    difference = " ".join(conditions.verdict(sweep, ranking.names)) or difference
    first = next(iter(sweep.groups.values()))
    corpora = first.corpus if len(ranking.datasets) == 1 else f"the mean of {len(ranking.datasets)} corpora"
    settings = {key: value for key, value in first.overrides.items() if key not in sweep.keys and "dataset" not in key}
    place = f"{corpora}, {heading(settings)}" if settings else corpora
    measure = "" if sweep.measure == "accuracy" else f"{measure_name(sweep.measure)}: "
    page, report = (
        f"{quote(contents.name)}/{file}" * (root / contents.name / file).exists() for file in (README, PAGE)
    )
    return _Row(contents.name, contents.question.text, measure, scores, place, difference, page, report)


def _markdown_table(rows: Sequence[_Row]) -> str:
    lines = ["| Experiment | Question | Result | Difference |", "|---|---|---|---|"]
    for row in rows:
        name = markdown_text(row.name)
        if row.page or row.report:
            name = f"[{name}]({row.page or row.report})" + f" ([report]({row.report}))" * bool(row.page and row.report)
        scores = (f"**{markdown_text(text)}**" if is_bold else markdown_text(text) for text, is_bold in row.scores)
        result = f"{markdown_text(row.measure)}{' against '.join(scores)} on {markdown_text(row.place)}"
        lines.append(f"| {name} | {markdown_text(row.question)} | {result} | {markdown_text(row.difference)} |")
    return "\n".join(lines)


def _write_index(file: Path, tables: dict[str, list[_Row]]) -> Path | None:
    if file.exists() and _INDEX_TITLE not in file.read_bytes():
        log.warning("%s was not written by efbench, and stays as it is.", file)
        return None
    write_atomically(file, render_page("front.html", title="Results", introduction=_INTRODUCTION, tables=tables))
    return file
