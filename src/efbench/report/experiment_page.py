"""What is committed of an experiment: its archive, and a Markdown page with its answer, main tables and figure."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from efbench.errors import require
from efbench.experiment.archive import update_archive
from efbench.experiment.descriptions import question_of
from efbench.experiment.store import ARCHIVE
from efbench.report.contents import Contents
from efbench.report.drawing import draw
from efbench.report.exhibits import Figure, Section, Table
from efbench.report.groups import Group, group_runs
from efbench.report.markdown_files import README, write_markdown
from efbench.report.page import width_blocks
from efbench.report.render import markdown_grid, markdown_text
from efbench.report.sections import MAIN_TABLES, ranking_in
from efbench.runtime.atomic import write_atomically

MOST_ROWS = 70
_LEFT_TO_THE_REPORT = ("comparison_tests", "learning_curve_variance")


def write_archive(folder: Path, new_figures: Collection[str] = (), config_dir: Path | None = None) -> Path:
    """Pack an experiment's runs and write its page. Beside it stand its main figure, the new ones and those there."""
    name = folder.resolve().name
    contents = Contents(name, question_of(name, config_dir), group_runs(update_archive(folder)))
    figures: dict[str, Figure] = {}
    for section in [*_opening(contents), *contents.sections]:
        for figure in section.figures:
            figures.setdefault(figure.name, figure)
    for wanted in new_figures:
        require(wanted in figures, f"{folder} has no figure {wanted!r}. It has {', '.join(figures) or 'none'}.")

    kept = {*list(figures)[:1], *new_figures, *(file.stem for file in folder.glob("*.png"))}
    images = {figure: f"{figure.name}.png" for figure in figures.values() if figure.name in kept}
    for figure, file in images.items():
        write_atomically(folder / file, draw(figure)["png"])
    write_markdown(folder / README, _blocks(contents, images))
    return folder / ARCHIVE


def _opening(contents: Contents) -> list[Section]:
    """A learning curve shows a sweep over sizes better than its comparison does."""
    return sorted(contents.opening, key=lambda section: all(f.name != "learning_curve" for f in section.figures))


def _blocks(contents: Contents, images: Mapping[Figure, str]) -> Iterator[str]:
    yield f"# {markdown_text(contents.name)}"
    yield markdown_text(contents.question.text)
    for section in contents.opening[:1]:
        yield markdown_text(" ".join(section.verdict))
        yield markdown_text(section.about)
        yield from _table(ranking_in(section), "##")
    for figure, file in images.items():
        title = markdown_text(figure.title)
        yield from [f"## {title}", f"![{title}]({quote(file)})", markdown_text(figure.note)]

    compared = {group for sweep in contents.sweeps for group in sweep.groups.values()}
    for section in dict.fromkeys([*_opening(contents), *contents.sections]):
        is_in_a_comparison = isinstance(section.subject, Group) and section.subject in compared
        tables = [table for table in section.tables if _is_main(table, section, contents, is_in_a_comparison)]
        if tables:
            yield from [f"## {markdown_text(section.heading)}", markdown_text(section.about)]
            yield from (block for table in tables for block in _table(table, "###"))
    yield (
        f"`efbench report` rebuilds all tables and figures from `{ARCHIVE}`, as CSV, LaTeX and one HTML page. "
        "[All experiments](../README.md)"
    )


def _is_main(table: Table, section: Section, contents: Contents, is_in_a_comparison: bool) -> bool:
    """The main tables of runs that no comparison shows, and every table that stands beside a paper's."""
    if len(table.frame) > MOST_ROWS:
        return False
    if contents.paper and not section.folder and table.name in contents.paper.tables:
        return True
    if is_in_a_comparison:
        return table.name == "curve"
    return (
        table.name in (*MAIN_TABLES, "learning_curve", "losses", "losses_2") and table.name not in _LEFT_TO_THE_REPORT
    )


def _table(table: Table, level: str) -> list[str]:
    return [
        f"{level} {markdown_text(table.title)}",
        *map(markdown_grid, width_blocks(table)),
        markdown_text(table.note),
    ]
