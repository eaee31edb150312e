"""The tables of a sweep."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from efbench.experiment.settings import value_of
from efbench.experiment.store import TEST_ON
from efbench.report.exhibits import P_VALUE, Heading, Table, sentences
from efbench.report.names import readable, readable_keys
from efbench.report.sweeps.entries import HEADLINE, SWAPPED, Contest, Entry, entries_of
from efbench.report.sweeps.sweep import Setting, Sweep

MOST_SYSTEMS_AS_COLUMNS = 3
_SPREAD = "± is the standard deviation over the seeds."
_SHARED_SEEDS = "The settings were run with different seeds, so it is chosen on those that they share, if any."


class _Column(NamedTuple):
    """A column of scores by row label, with the headings of itself and of its p-values."""

    name: str
    entries: Mapping[Any, Entry]
    heading: Heading
    p_heading: Heading | None = None


def varying(entries: Mapping[str, Mapping[Setting, Entry]]) -> list[str]:
    """The systems whose scores the settings change, or else the last system."""
    changed = [system for system, row in entries.items() if not _is_constant(list(row.values()))]
    return changed or list(entries)[-1:]


def measure_name(measure: str) -> str:
    name = readable(measure)
    return name if name != measure else measure.replace("_", " ").capitalize()


def label(setting: Setting) -> str:
    return ", ".join(setting)


def comparison(sweep: Sweep) -> Iterator[Table]:
    """The settings are the rows, unless there are many more systems that they change."""
    entries = entries_of(sweep)
    systems = varying(entries)
    contest = Contest.of(list(entries[system].values()) for system in systems)
    keys = ", ".join(sweep.keys)
    measure = measure_name(sweep.measure)
    if len(systems) <= max(MOST_SYSTEMS_AS_COLUMNS, len(sweep.groups) / 2):
        index = pd.MultiIndex.from_tuples(list(sweep.groups), names=sweep.keys)
        columns = [_Column(name, entries[name], Heading(name, measure), Heading(name, "p")) for name in systems]
    else:
        index = pd.Index(systems, name="System")
        columns = []
        for setting in sweep.groups:
            own = {system: entries[system][setting] for system in systems if setting in entries[system]}
            name = " ".join(f"{key}={value}" for key, value in zip(sweep.keys, setting, strict=True))
            columns.append(_Column(name, own, Heading(keys, label(setting)), Heading(keys, "p")))

    unchanged = {system: next(iter(row.values())) for system, row in entries.items() if system not in systems}
    listed = ", ".join(f"{readable(system)} {entry.mean:.2f}" for system, entry in unchanged.items())
    note = sentences(
        "Each system's best setting is marked.",
        _SHARED_SEEDS * contest.has_unequal_seeds,
        f"The {HEADLINE} is each setting's own last or main one." * (HEADLINE in systems),
        f"A setting's {SWAPPED} is the one that the others lack." * (SWAPPED in systems),
        contest.note("that setting"),
        f"Unchanged by the settings: {listed}." * bool(listed),
    )
    yield _table("comparison", f"{measure} by {readable_keys(sweep.keys)}, %", index, columns, contest, note)


def by_dataset(sweep: Sweep) -> Iterator[Table]:
    """Systems by datasets, ranked as Demšar (2006) advises. A system has a row for each setting that changes it."""
    rows = _rows_by_dataset(sweep)
    datasets = list(dict.fromkeys(dataset for row in rows.values() for dataset in row))
    keys = readable_keys(sweep.data_keys)
    columns = [
        _Column(dataset, {name: row[dataset] for name, row in rows.items() if dataset in row}, Heading("", dataset))
        for dataset in datasets
    ]
    contest = Contest.of(list(column.entries.values()) for column in columns)
    other_keys = [key for key in sweep.keys if key not in sweep.data_keys]
    index = pd.MultiIndex.from_tuples(list(rows), names=["System", *other_keys])
    title = f"{measure_name(sweep.measure)} by {keys}, %"
    note = sentences(
        "The best on each dataset is marked.",
        _SHARED_SEEDS * contest.has_unequal_seeds,
        "Rank 1 is the best; systems that lack a dataset are not ranked.",
    )
    table = _table("comparison", title, index, columns, contest, note)
    complete = table.frame[datasets].dropna()
    table.frame["Mean"] = complete.mean(axis=1)
    table.frame["Mean rank"] = complete.round(10).rank(ascending=False).mean(axis=1)
    yield table

    if contest.p_values:
        p_values = pd.DataFrame({column.name: _p_values(column, index, contest) for column in columns}, index)
        title = f"p-values against the best system, by {keys}"
        note = contest.note("the best system on that dataset, whose cell is empty")
        yield Table("comparison_tests", title, p_values, note, dict.fromkeys(p_values, P_VALUE))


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
    yield Table("scores", f"{readable(system)}: all scores by {readable_keys(sweep.keys)}, %", frame)


def transfer_matrix(sweep: Sweep) -> pd.DataFrame:
    """The headline system's accuracy by setting and further test part; empty if there are none."""
    rows = {}
    for group in sweep.groups.values():
        results = group.results
        name = label(tuple(value_of(group.latest, key) for key in sweep.keys))
        parts = [part for part in results.parts if part.startswith(TEST_ON)]
        rows[name] = {p.removeprefix(TEST_ON): results.percent(part=p).loc[results.headline].mean() for p in parts}
    matrix = pd.DataFrame.from_dict(rows, "index")
    on_both = [name for name in matrix if name in rows]
    order = [*on_both, *(name for name in matrix.index if name not in on_both)]
    trained = "Trained on" if sweep.keys == sweep.data_keys else ", ".join(sweep.keys)
    return matrix.loc[order].rename_axis(index=trained, columns="Tested on")


def transfer(sweep: Sweep) -> Iterator[Table]:
    matrix = transfer_matrix(sweep)
    if matrix.empty:
        return
    best = {(row, column) for column in matrix for row in matrix.index[matrix[column] == matrix[column].max()]}
    headings = {column: Heading("Tested on", column) for column in matrix}
    note = "The best for each test part is marked."
    yield Table("transfer", transfer_title(sweep), matrix, note, best=best, headings=headings)


def transfer_title(sweep: Sweep) -> str:
    systems = dict.fromkeys(readable(group.results.headline) for group in sweep.groups.values())
    return f"Accuracy of {' or '.join(systems)} by training and test data, %"


def _rows_by_dataset(sweep: Sweep) -> dict[Setting, dict[str, Entry]]:
    is_data = [key in sweep.data_keys for key in sweep.keys]
    rows: dict[Setting, dict[str, Entry]] = {}
    for system, entries in entries_of(sweep).items():
        own: dict[Setting, dict[str, Entry]] = {}
        for setting, entry in entries.items():
            dataset = label(tuple(value for value, data in zip(setting, is_data, strict=True) if data))
            others = tuple(value for value, data in zip(setting, is_data, strict=True) if not data)
            own.setdefault(others, {})[dataset] = entry
        means = [{dataset: entry.mean for dataset, entry in row.items()} for row in own.values()]
        if all(row == means[0] for row in means):
            others, row = next(iter(own.items()))
            own = {("any",) * len(others): row}
        rows |= {(system, *others): row for others, row in own.items()}
    return rows


def _is_constant(entries: Sequence[Entry]) -> bool:
    """Settings may have been run with different seeds."""
    by_seed = pd.DataFrame([entry.by_seed for entry in entries])
    return bool(by_seed.count().max() > 1 and by_seed.nunique().max() == 1)


def _p_values(column: _Column, index: pd.Index, contest: Contest) -> list[float]:
    by_row = {row: contest.p_values[entry] for row, entry in column.entries.items() if entry in contest.p_values}
    return [by_row.get(row, float("nan")) for row in index]


def _table(name: str, title: str, index: pd.Index, columns: Sequence[_Column], contest: Contest, note: str) -> Table:
    cells: dict[str, list[float]] = {}
    formats = {}
    spreads = {}
    headings = {}
    best = set()
    for column in columns:
        entries = [column.entries.get(row) for row in index]
        cells[column.name] = [entry.mean if entry else float("nan") for entry in entries]
        headings[column.name] = column.heading
        best |= {(row, column.name) for row, entry in column.entries.items() if entry in contest.best}
        if any(len(entry.by_seed) > 1 for entry in column.entries.values()):
            spreads[column.name] = f"{column.name} SD"
            cells[spreads[column.name]] = [entry.spread if entry else float("nan") for entry in entries]
        if column.p_heading and contest.p_values.keys() & set(entries):
            p_name = f"{column.name} p"
            cells[p_name] = _p_values(column, index, contest)
            formats[p_name] = P_VALUE
            headings[p_name] = column.p_heading
    note = sentences(_SPREAD * bool(spreads), note)
    return Table(name, title, pd.DataFrame(cells, index), note, formats, best, spreads, headings)
