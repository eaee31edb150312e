"""Tables of one group of runs: its folds, its further test parts, all pairwise tests, and a study's scores."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from efbench.experiment.store import FOLD, TEST_ON
from efbench.report.exhibits import P_VALUE, Figure, Heading, Table, highest, sentences
from efbench.report.figures.heat_map import heat_map
from efbench.report.figures.lines import draw_lines
from efbench.report.groups import Group
from efbench.report.names import measure_name
from efbench.report.results import Results
from efbench.report.sweeps.sweep import as_number
from efbench.report.verdicts import SIGNIFICANT, citation

_SPREAD = "± is the standard deviation over the seeds."


def folds(results: Results) -> Iterator[Table]:
    """Accuracy in each fold of a cross-validation."""
    parts = [part for part in results.parts if part.startswith(FOLD)]
    if not parts:
        return
    by_fold = pd.DataFrame({part.capitalize(): results.percent(part=part).mean(axis=1) for part in parts})
    frame = by_fold.assign(Mean=by_fold.mean(axis=1), SD=by_fold.std(axis=1), Pooled=results.percent().mean(axis=1))
    note = "Mean and SD are over the folds. Pooled counts all their tokens together, as the other tables do."
    yield Table("folds", "Accuracy in each fold, %", frame, note, best=highest(frame.drop(columns="SD")))


def test_parts(results: Results) -> Iterator[Table]:
    """Accuracy on the parts that `test_on` adds."""
    parts = [part for part in results.parts if part.startswith(TEST_ON)]
    if parts:
        columns = {part.removeprefix(TEST_ON): results.percent(part=part) for part in parts}
        yield with_spreads("test_parts", "Accuracy on other test parts, %", columns, "Tested on")


def pairwise(results: Results) -> Iterator[Table]:
    """The p-value of every pair of systems."""
    if not results.tests_all_pairs:
        return
    means = results.means.sort_values(ascending=False, kind="stable")
    systems = list(means.index)
    cells = np.full((len(systems), len(systems) - 1), np.nan)
    for better, worse in combinations(range(len(systems)), 2):
        cells[worse, better] = results.verdicts.on(systems[better], systems[worse]).p

    frame = pd.DataFrame(cells, pd.Index(systems, name="System"), systems[:-1])
    significant = {(row, column) for column in frame for row in frame.index[frame[column] < SIGNIFICANT]}
    formats = dict.fromkeys(frame, P_VALUE) | {"Rank": ".0f"}
    headings = {system: Heading("p against", str(rank)) for rank, system in enumerate(systems, 1)}
    frame.insert(0, "Accuracy", means)
    frame.insert(0, "Rank", np.arange(len(systems)) + 1)
    tests = citation(list(results.verdicts.of_pairs.values()), "the system whose rank heads the column")
    note = sentences(tests, f"Those below {SIGNIFICANT} are marked.")
    yield Table("pairwise", "Every system against every other", frame, note, formats, significant, headings=headings)


def study(group: Group) -> Iterator[Table | Figure]:
    """Each named part gets a table of all measures, and several numbered parts make a curve."""
    results = group.results
    steps = sorted((part for part in results.parts if as_number(part) is not None), key=float)
    named = [part for part in results.parts if part not in steps]
    for number, part in enumerate(sorted(named, key=lambda part: part != "test"), 1):
        columns = {measure_name(measure): results.percent(measure, part) for measure in results.measures}
        table = with_spreads("scores" if number == 1 else f"scores_{number}", f"Scores on the {part} part, %", columns)
        # Only of the study's own measure is it known that higher is better.
        yield replace(table, best={cell for cell in table.best if cell[1] == measure_name(results.measure)})
    if len(steps) < 2:
        yield _scores_figure(results)
        return

    x_label = group.record["study"]["steps"]
    measure = measure_name(results.measure)
    title = f"{measure} by {x_label.lower() or 'step'}"
    by_step = {step: results.percent(results.measure, step) for step in steps}
    yield with_spreads("curve", f"{title}, %", by_step, x_label)
    points = [
        (system, step, seeds.mean(), seeds.std())
        for step, by_seed in by_step.items()
        for system, seeds in by_seed.iterrows()
    ]
    frame = pd.DataFrame(points, columns=["system", "setting", "score", "spread"]).dropna(subset="score")
    note = "Whiskers are one standard deviation over the seeds." * (len(results.seeds) > 1)
    yield Figure(
        "curve", title, frame, partial(draw_lines, names=results.names, x_label=x_label, y_label=f"{measure} (%)"), note
    )


def _scores_figure(results: Results) -> Figure:
    scores = {measure_name(measure): results.percent(measure).mean(axis=1) for measure in results.measures}
    grid = pd.DataFrame(scores).dropna(how="all").dropna(axis=1, how="all").rename(index=results.names)
    return heat_map("scores", "Scores on the test part, %", grid.rename_axis(None), within="score")


def with_spreads(name: str, title: str, columns: dict[str, pd.DataFrame], upper_heading: str = "") -> Table:
    """A table of means and their standard deviations. Each column is given as systems by seeds."""
    means = pd.DataFrame({column: by_seed.mean(axis=1) for column, by_seed in columns.items()})
    frame = means.dropna(how="all").dropna(axis=1, how="all")
    best = highest(frame)
    headings = {column: Heading(upper_heading, column) for column in frame}
    spreads = {column: f"{column} SD" for column in frame if columns[column].shape[1] > 1}
    frame = frame.assign(**{spread: columns[column].std(axis=1) for column, spread in spreads.items()})
    return Table(name, title, frame, _SPREAD * bool(spreads), best=best, spreads=spreads, headings=headings)
