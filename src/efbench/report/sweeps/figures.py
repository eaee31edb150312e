"""The figure of a sweep: lines for a number, bars for a choice, and else a heat map.

No cell stays empty for a setting that was run, and a figure's note names every system that it leaves out.
"""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from efbench.report.answer import described
from efbench.report.entries import Entry, fair_means, is_constant
from efbench.report.exhibits import Figure, Table, sentences
from efbench.report.figures.bars import draw_bars
from efbench.report.figures.heat_map import heat_map
from efbench.report.figures.lines import draw_lines
from efbench.report.names import Names, measure_name
from efbench.report.ranking import Ranking
from efbench.report.sweeps.sweep import Setting, Sweep, as_number, label
from efbench.report.sweeps.tables import unchanged_note

MOST_LINES = 6
MOST_BARS_PER_SETTING = 3
MOST_NAMES_IN_A_NOTE = 12
_SPREAD = "Whiskers are one standard deviation over the seeds."


def comparison(ranking: Ranking) -> Figure:
    """The figure that suits the swept keys."""
    sweep = ranking.sweep
    if sweep.data_keys:
        return _by_dataset(ranking)
    values = [list(dict.fromkeys(column)) for column in zip(*sweep.groups, strict=True)]
    if len(values) == 2 and len(sweep.groups) == len(values[0]) * len(values[1]):
        return _by_two_keys(sweep, *values)

    measure = measure_name(sweep.measure)
    keys = sweep.names.of_keys(sweep.keys)
    everywhere = {name: row for name, row in sweep.varying_entries.items() if len(row) == len(sweep.groups)}
    entries = everywhere or {sweep.headline: sweep.entries[sweep.headline]}
    if len(values) == 1 and all(as_number(value) is not None for value in values[0]):
        systems = _by_interest(sweep, entries)[:MOST_LINES]
        frame = _points(entries, systems)
        draw = partial(draw_lines, names=sweep.names, x_label=keys, y_label=f"{measure} (%)")
        note = sentences(_SPREAD * bool(frame.spread.any()), _left_out(sweep, systems))
        return Figure("comparison", f"{measure} by {keys}", frame, draw, note)

    frame = _points(entries, list(entries))
    note = _left_out(sweep, list(entries))
    if len(entries) > MOST_BARS_PER_SETTING:
        grid = frame.pivot(index="system", columns="setting", values="score")
        grid = grid.loc[list(entries), [*map(label, sweep.groups)]].rename_axis(index=None, columns=keys)
        return heat_map("comparison", f"{measure} by {keys}, %", _named(grid, sweep.names), note)
    shortfall = "Errors" if sweep.measure == "accuracy" else f"100 − {measure}"
    draw = partial(draw_bars, names=sweep.names, x_label=f"{shortfall} (%)", y_label=keys)
    return Figure(
        "comparison", f"{shortfall} by {keys}", frame, draw, sentences(_SPREAD * bool(frame.spread.any()), note)
    )


def by_seed(table: Table, names: Names) -> Figure:
    """The table of systems by seeds as a heat map."""
    grid = table.frame.drop(columns=["Mean", "SD"]).rename(columns=lambda column: table.headings[column].own)
    grid = _named(grid, names).rename_axis(index=None, columns="Seed")
    return heat_map(table.name, table.title, grid, within="seed")


def transfer(table: Table, names: Names) -> Figure:
    """The table of training by test data as a heat map."""
    return heat_map(table.name, table.title, _named(table.frame, names))


def _by_dataset(ranking: Ranking) -> Figure:
    sweep = ranking.sweep
    keys = sweep.names.of_keys(sweep.data_keys)
    contenders = [*ranking.ranked, *(c for c in ranking.contenders if c not in ranking.scores)]
    rows = [{sweep.names(dataset): c.on(dataset).mean for dataset in c.entries} for c in contenders]
    grid = pd.DataFrame(rows, [described(contender, sweep.names) for contender in contenders])
    note = "A dash stands where a system was not run." * bool(grid.isna().any(axis=None))
    return heat_map("comparison", f"{measure_name(sweep.measure)} by {keys}, %", grid, note, within="dataset")


def _by_two_keys(sweep: Sweep, rows: Sequence[str], columns: Sequence[str]) -> Figure:
    """Each cell has the best of the systems that both keys change, or else of those that either does."""
    varying = sweep.varying_entries
    candidates = {name: row for name, row in varying.items() if _changes_with_both_keys(row)} or varying
    changed = [entry for row in candidates.values() for entry in row.values()]
    headlines = [Entry(group, group.results.headline) for group in sweep.groups.values()]
    means = fair_means([*changed, *headlines])
    best = {
        setting: max([entry for entry in changed if entry.group is group] or [headline], key=means.__getitem__)
        for (setting, group), headline in zip(sweep.groups.items(), headlines, strict=True)
    }
    grid = pd.DataFrame([[means[best[row, column]] for column in columns] for row in rows], rows, columns)
    grid = grid.rename_axis(index=sweep.names.of_keys(sweep.keys[:1]), columns=sweep.names.of_keys(sweep.keys[1:]))

    systems = list(dict.fromkeys(sweep.names(entry.system) for entry in best.values()))
    subject = systems[0] if len(systems) == 1 else "each setting's best system"
    title = f"{measure_name(sweep.measure)} of {subject} by {sweep.names.of_keys(sweep.keys)}, %"
    is_evident = len(systems) == 1 or all(entry.system in setting for setting, entry in best.items())
    captions = [] if is_evident else [[sweep.names(best[row, column].system) for column in columns] for row in rows]
    note = _left_out(sweep, [name for name, row in varying.items() if {*row.values()} & {*best.values()}])
    if len(systems) > 1 and len(candidates) < len(varying):
        note = sentences("Only the systems that both keys change compete here.", note)
    return heat_map("comparison", title, _named(grid, sweep.names), note, captions=captions)


def _changes_with_both_keys(row: Mapping[Setting, Entry]) -> bool:
    """A system that only some values of a key have counts as changed by that key."""
    for place in (0, 1):
        lines: dict[str, list[Entry]] = {}
        for setting, entry in row.items():
            lines.setdefault(setting[place], []).append(entry)
        if all(map(is_constant, lines.values())):
            return False
    return True


def _by_interest(sweep: Sweep, entries: Mapping[str, Mapping[Setting, Entry]]) -> list[str]:
    """The headline system, the user's own, the best tagger, and then the others from the best."""
    ranked = sorted(entries, key=lambda system: -sum(entry.mean for entry in entries[system].values()))
    taggers = {tagger for group in sweep.groups.values() for tagger in group.results.taggers}
    own = [system for system in ranked if system in sweep.names.own]
    best_tagger = [system for system in ranked if system in taggers][:1]
    first = [system for system in [sweep.headline, *ranked[:1], *own, *best_tagger] if system in entries]
    return list(dict.fromkeys([*first, *ranked]))


def _left_out(sweep: Sweep, drawn: Sequence[str]) -> str:
    names = [sweep.names(system) for system in sweep.varying_entries if system not in drawn]
    others = ", ".join(names) if len(names) <= MOST_NAMES_IN_A_NOTE else f"{len(names)} other systems"
    return sentences(f"Only in the table: {others}." * bool(others), unchanged_note(sweep))


def _points(entries: Mapping[str, Mapping[Setting, Entry]], systems: Sequence[str]) -> pd.DataFrame:
    rows = [
        (system, label(setting), entry.mean, entry.spread)
        for system in entries
        if system in systems
        for setting, entry in entries[system].items()
    ]
    return pd.DataFrame(rows, columns=["system", "setting", "score", "spread"])


def _named(grid: pd.DataFrame, names: Names) -> pd.DataFrame:
    return grid.rename(index=names, columns=names)
