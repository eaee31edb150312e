"""Tables of one group of runs: its folds, its further test parts, all pairwise tests, and a study's scores."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from efbench.evaluation.significance import holm
from efbench.experiment.store import FOLD, TEST_ON
from efbench.report.exhibits import P_VALUE, Figure, Heading, Table
from efbench.report.groups import Group, Results
from efbench.report.sweeps.entries import BY_SENTENCE, Entry, holm_note, paired_test
from efbench.report.sweeps.figures import draw_lines
from efbench.report.sweeps.sweep import as_number
from efbench.report.sweeps.tables import measure_name

MOST_SYSTEMS_IN_PAIRS = 40
SIGNIFICANT = 0.05
_SPREAD = "± is the standard deviation over the seeds."


def folds(results: Results) -> Iterator[Table]:
    parts = [part for part in results.parts if part.startswith(FOLD)]
    if not parts:
        return
    by_fold = pd.DataFrame({part.capitalize(): results.percent(part=part).mean(axis=1) for part in parts})
    frame = by_fold.assign(Mean=by_fold.mean(axis=1), SD=by_fold.std(axis=1), Pooled=results.percent().mean(axis=1))
    note = "Mean and SD are over the folds. Pooled counts all their tokens together, as the other tables do."
    yield Table("folds", "Accuracy in each fold, %", frame, note, best=_best(frame.drop(columns="SD")))


def test_parts(results: Results) -> Iterator[Table]:
    parts = [part for part in results.parts if part.startswith(TEST_ON)]
    if parts:
        columns = {part.removeprefix(TEST_ON): results.percent(part=part) for part in parts}
        yield _with_spreads("test_parts", "Accuracy on other test parts, %", columns, "Tested on")


def pairwise(group: Group) -> Iterator[Table]:
    results = group.results
    if len(results.sentence_errors) < len(results.seeds) or not 1 < len(results.systems) <= MOST_SYSTEMS_IN_PAIRS:
        return
    entries = sorted((Entry(group, system) for system in results.systems), key=lambda entry: -entry.mean)
    pairs = list(combinations(range(len(entries)), 2))
    p_values = holm(np.array([paired_test(entries[better], entries[worse]).p for better, worse in pairs]))
    cells = np.full((len(entries), len(entries) - 1), np.nan)
    for (better, worse), p in zip(pairs, p_values, strict=True):
        cells[worse, better] = p

    systems = [entry.system for entry in entries]
    frame = pd.DataFrame(cells, pd.Index(systems, name="System"), systems[:-1])
    significant = {(row, column) for column in frame for row in frame.index[frame[column] < SIGNIFICANT]}
    formats = dict.fromkeys(frame, P_VALUE) | {"Rank": ".0f"}
    headings = {system: Heading("p against", str(rank)) for rank, system in enumerate(systems, 1)}
    frame.insert(0, "Accuracy", [entry.mean for entry in entries])
    frame.insert(0, "Rank", np.arange(len(entries)) + 1)
    note = (
        f"Columns are numbered by rank. Each p is paired and two-sided, by {BY_SENTENCE}; "
        f"{holm_note(len(pairs))} Those below {SIGNIFICANT} are marked."
    )
    yield Table("pairwise", "Every system against every other", frame, note, formats, significant, headings=headings)


def study(group: Group) -> Iterator[Table | Figure]:
    """Each named part gets a table of all measures, and the numbered parts one curve."""
    results = group.results
    steps = sorted((part for part in results.parts if as_number(part) is not None), key=float)
    named = [part for part in results.parts if part not in steps]
    for number, part in enumerate(sorted(named, key=lambda part: part != "test"), 1):
        columns = {measure_name(measure): results.percent(measure, part) for measure in results.measures}
        yield _with_spreads("scores" if number == 1 else f"scores_{number}", f"Scores on the {part} part, %", columns)
    if not steps:
        return

    x_label = group.record["study"]["steps"]
    measure = measure_name(results.measure)
    title = f"{measure} by {x_label.lower() or 'step'}"
    by_step = {step: results.percent(results.measure, step) for step in steps}
    yield _with_spreads("curve", f"{title}, %", by_step, x_label)
    points = [
        (system, step, seeds.mean(), seeds.std())
        for step, by_seed in by_step.items()
        for system, seeds in by_seed.iterrows()
    ]
    frame = pd.DataFrame(points, columns=["system", "setting", "score", "spread"]).dropna(subset="score")
    note = "Whiskers are one standard deviation over the seeds." * (len(results.seeds) > 1)
    yield Figure("curve", title, frame, partial(draw_lines, x_label=x_label, y_label=f"{measure} (%)"), note)


def _with_spreads(name: str, title: str, columns: dict[str, pd.DataFrame], upper_heading: str = "") -> Table:
    """Each column is given as systems by seeds."""
    means = pd.DataFrame({column: by_seed.mean(axis=1) for column, by_seed in columns.items()})
    frame = means.dropna(how="all").dropna(axis=1, how="all")
    best = _best(frame)
    headings = {column: Heading(upper_heading, column) for column in frame}
    spreads = {column: f"{column} SD" for column in frame if columns[column].shape[1] > 1}
    frame = frame.assign(**{spread: columns[column].std(axis=1) for column, spread in spreads.items()})
    return Table(name, title, frame, _SPREAD * bool(spreads), best=best, spreads=spreads, headings=headings)


def _best(frame: pd.DataFrame) -> set[tuple[str, str]]:
    if len(frame) == 1:
        return set()
    return {(row, column) for column in frame for row in frame.index[frame[column] == frame[column].max()]}
