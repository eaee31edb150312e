"""The tables of a sweep."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from efbench.experiment.settings import value_of
from efbench.experiment.store import TEST_ON
from efbench.report.entries import Entry
from efbench.report.exhibits import P_VALUE, Heading, Table, highest, sentences
from efbench.report.groups import Group
from efbench.report.names import measure_name
from efbench.report.ranking import Ranking
from efbench.report.sweeps.sweep import HEADLINE, SWAPPED, Sweep, label
from efbench.report.verdicts import Verdict, citation

MOST_SYSTEMS_AS_COLUMNS = 3
_SPREAD = "± is the standard deviation over the seeds."
_SHARED_SEEDS = "The settings were run with different seeds, so it is chosen on those that they share, if any."


class _Column(NamedTuple):
    """A column of scores by row label, with the headings of itself and of its p-values."""

    name: str
    entries: Mapping[Any, Entry]
    heading: Heading
    p_heading: Heading | None = None


def comparison(ranking: Ranking) -> Iterator[Table]:
    """Each system under each setting. The settings are the rows, unless they change many more systems."""
    sweep = ranking.sweep
    entries = sweep.varying_entries
    keys = ", ".join(sweep.keys)
    measure = measure_name(sweep.measure)
    if len(entries) <= max(MOST_SYSTEMS_AS_COLUMNS, len(sweep.groups) / 2):
        index = pd.MultiIndex.from_tuples(list(sweep.groups), names=sweep.keys)
        columns = [_Column(name, row, Heading(name, measure), Heading(name, "p")) for name, row in entries.items()]
    else:
        index = pd.Index(list(entries), name="System")
        columns = []
        for setting in sweep.groups:
            own = {system: row[setting] for system, row in entries.items() if setting in row}
            name = " ".join(f"{key}={value}" for key, value in zip(sweep.keys, setting, strict=True))
            columns.append(_Column(name, own, Heading(keys, label(setting)), Heading(keys, "p")))

    verdicts = _verdicts(ranking)
    note = sentences(
        "Each system's best setting is marked.",
        _SHARED_SEEDS * ranking.has_unequal_seeds,
        f"The {HEADLINE} is each setting's own last or main one." * (HEADLINE in entries),
        f"A setting's {SWAPPED} is the one that the others lack." * (SWAPPED in entries),
        citation(list(verdicts.values()), "that setting"),
        unchanged_note(sweep),
    )
    title = f"{measure} by {sweep.names.of_keys(sweep.keys)}, %"
    yield _table(title, index, columns, ranking, verdicts, note)


def unchanged_note(sweep: Sweep) -> str:
    """The scores of the systems that no setting changes."""
    unchanged = [next(iter(row.values())) for name, row in sweep.entries.items() if name not in sweep.varying_entries]
    listed = ", ".join(f"{sweep.names(entry.system)} {entry.mean:.2f}" for entry in unchanged)
    return f"Unchanged by the settings ({measure_name(sweep.measure).lower()}): {listed}." * bool(listed)


def by_dataset(ranking: Ranking) -> Iterator[Table]:
    """Systems by datasets, ranked as Demšar (2006) advises. A system has a row for each setting that changes it."""
    sweep = ranking.sweep
    datasets = list(dict.fromkeys(dataset for contender in ranking.contenders for dataset in contender.entries))
    keys = sweep.names.of_keys(sweep.data_keys)
    columns = [
        _Column(
            dataset, {c.label: c.on(dataset) for c in ranking.contenders if dataset in c.entries}, Heading("", dataset)
        )
        for dataset in datasets
    ]
    index = pd.MultiIndex.from_tuples([c.label for c in ranking.contenders], names=["System", *ranking.keys])
    note = sentences(
        "The best on each dataset is marked.",
        _SHARED_SEEDS * ranking.has_unequal_seeds,
        "Rank 1 is the best; systems that lack a dataset are not ranked.",
    )
    verdicts = _verdicts(ranking)
    table = _table(f"{measure_name(sweep.measure)} by {keys}, %", index, columns, ranking, verdicts, note)
    complete = table.frame[datasets].dropna()
    table.frame["Mean"] = complete.mean(axis=1)
    table.frame["Mean rank"] = complete.round(10).rank(ascending=False).mean(axis=1)
    yield table

    if verdicts:
        p_values = pd.DataFrame({column.name: _p_values(column, index, verdicts) for column in columns}, index)
        title = f"p-values against the best system, by {keys}"
        note = citation(list(verdicts.values()), "the best system on that dataset, whose cell is empty")
        yield Table("comparison_tests", title, p_values, note, dict.fromkeys(p_values, P_VALUE))


def by_seed(group: Group) -> Table:
    """Systems by seeds."""
    results = group.results
    scores = results.percent(results.measure).rename(columns=lambda seed: f"seed={seed}").rename_axis(columns=None)
    frame = scores.assign(Mean=scores.mean(axis=1), SD=scores.std(axis=1))
    headings = {f"seed={seed}": Heading("seed", str(seed)) for seed in results.seeds}
    note = f"The best under each seed is marked. {_SPREAD}"
    title = f"{measure_name(results.measure)} by seed, %"
    best = highest(frame.drop(columns="SD"))
    return Table("comparison", title, frame, note, best=best, spreads={"Mean": "SD"}, headings=headings)


def all_scores(sweep: Sweep) -> Iterator[Table]:
    """For a study with several measures: each of them, for the headline system on each dataset."""
    groups = list(sweep.groups.values())
    headlines = {group.results.headline for group in groups}
    if not groups[0].record.get("study") or len(groups[0].results.measures) < 2 or len(headlines) > 1:
        return
    (system,) = headlines
    rows = [
        {measure_name(measure): group.results.percent(measure).loc[system].mean() for measure in group.results.measures}
        for group in groups
    ]
    frame = pd.DataFrame(rows, pd.MultiIndex.from_tuples(list(sweep.groups), names=sweep.keys))
    yield Table("scores", f"{sweep.names(system)}: all scores by {sweep.names.of_keys(sweep.keys)}, %", frame)


def transfer(sweep: Sweep) -> Iterator[Table]:
    """The headline system's accuracy by setting and further test part, if the runs have any."""
    rows = {}
    for group in sweep.groups.values():
        results = group.results
        name = label(tuple(value_of(group.latest, key) for key in sweep.keys))
        parts = [part for part in results.parts if part.startswith(TEST_ON)]
        rows[name] = {p.removeprefix(TEST_ON): results.percent(part=p).loc[results.headline].mean() for p in parts}
    matrix = pd.DataFrame.from_dict(rows, "index")
    if matrix.empty:
        return
    on_both = [name for name in matrix if name in rows]
    order = [*on_both, *(name for name in matrix.index if name not in on_both)]
    trained = "Trained on" if sweep.keys == sweep.data_keys else ", ".join(sweep.keys)
    matrix = matrix.loc[order].rename_axis(index=trained, columns="Tested on")
    headings = {column: Heading("Tested on", column) for column in matrix}
    systems = dict.fromkeys(sweep.names(group.results.headline) for group in sweep.groups.values())
    title = f"Accuracy of {' or '.join(systems)} by training and test data, %"
    yield Table(
        "transfer", title, matrix, "The best for each test part is marked.", best=highest(matrix), headings=headings
    )


def _verdicts(ranking: Ranking) -> dict[Entry, Verdict]:
    """On each entry against its best rival, where there is a test."""
    found = {entry: ranking.tests.on(*pair) for contest in ranking.contests for entry, pair in contest.pairs.items()}
    return {entry: verdict for entry, verdict in found.items() if verdict.method}


def _p_values(column: _Column, index: pd.Index, verdicts: Mapping[Entry, Verdict]) -> list[float]:
    by_row = {row: verdicts[entry].p for row, entry in column.entries.items() if entry in verdicts}
    return [by_row.get(row, float("nan")) for row in index]


def _table(
    title: str,
    index: pd.Index,
    columns: Sequence[_Column],
    ranking: Ranking,
    verdicts: Mapping[Entry, Verdict],
    note: str,
) -> Table:
    cells: dict[str, list[float]] = {}
    formats = {}
    spreads = {}
    headings = {}
    best = set()
    winners = {entry for contest in ranking.contests for entry in contest.best}
    for column in columns:
        entries = [column.entries.get(row) for row in index]
        cells[column.name] = [entry.mean if entry else float("nan") for entry in entries]
        headings[column.name] = column.heading
        best |= {(row, column.name) for row, entry in column.entries.items() if entry in winners}
        if any(len(entry.by_seed) > 1 for entry in column.entries.values()):
            spreads[column.name] = f"{column.name} SD"
            cells[spreads[column.name]] = [entry.spread if entry else float("nan") for entry in entries]
        if column.p_heading and verdicts.keys() & set(entries):
            p_name = f"{column.name} p"
            cells[p_name] = _p_values(column, index, verdicts)
            formats[p_name] = P_VALUE
            headings[p_name] = column.p_heading
    note = sentences(_SPREAD * bool(spreads), note)
    return Table("comparison", title, pd.DataFrame(cells, index), note, formats, best, spreads, headings)
