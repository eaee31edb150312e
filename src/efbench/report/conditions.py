"""The exhibits of a study that measures one score under several conditions, such as changes of spelling.

Where a function takes several groups, they are one study on several datasets, and their losses are averaged.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from efbench.report.answer import NameOf
from efbench.report.designs import with_spreads
from efbench.report.exhibits import Figure, Table, highest, listing, sentences
from efbench.report.figures.losses import draw_losses
from efbench.report.groups import Group
from efbench.report.names import measure_name
from efbench.report.sweeps.sweep import Sweep

_TITLE = "Accuracy lost under each condition"


def reference_of(group: Group) -> str:
    """The condition from which losses are counted, if the group is of such a study."""
    return group.record.get("study", {}).get("reference", "")


def groups_in(sweep: Sweep) -> list[Group]:
    """A sweep's groups, if they are of such a study and differ in nothing but the dataset."""
    groups = list(sweep.groups.values())
    return groups if sweep.keys == sweep.data_keys and all(map(reference_of, groups)) else []


def scores(group: Group) -> Iterator[Table]:
    """For each part, a table of conditions by systems."""
    results = group.results
    for number, (part, title) in enumerate(_part_titles(group).items(), 1):
        by_measure = {measure_name(measure): results.percent(measure, part) for measure in results.measures}
        by_seed = pd.concat(by_measure, names=["Condition", "System"]).dropna(how="all")
        by_system = {system: by_seed.xs(system, level="System") for system in results.systems}
        table = with_spreads(
            _numbered("scores", number), _of("Accuracy under each condition", title) + ", %", by_system
        )
        yield replace(table, best=_highest_in_each_row(table.frame[results.systems]))


def losses(groups: Sequence[Group]) -> Iterator[Table | Figure]:
    """One figure of all losses, and a table of them for each part."""
    first = groups[0]
    note = sentences(
        f"A loss is the accuracy “{measure_name(reference_of(first))}” minus that under the condition, in points.",
        "It is the mean over the datasets on which the condition changes anything." * (len(groups) > 1),
    )
    by_part = {title: _losses(groups, part).rename(columns=measure_name) for part, title in _part_titles(first).items()}
    draw = partial(draw_losses, names=first.results.names)
    yield Figure("losses", _TITLE, pd.concat(by_part, names=["part", "system"]), draw, note, wide=len(by_part) > 1)
    for number, (title, by_system) in enumerate(by_part.items(), 1):
        frame = by_system.T.rename_axis(index="Condition", columns=None)
        least = _highest_in_each_row(-frame.round(9))
        yield Table(_numbered("losses", number), _of(_TITLE, title), frame, f"{note} The least is marked.", best=least)


def verdict(sweep: Sweep, name_of: NameOf) -> list[str]:
    """For each part, whether the best combiner loses less than the taggers. Nothing for other kinds of run."""
    groups = groups_in(sweep)
    if not groups or not groups[0].results.combiners:
        return []
    results = groups[0].results
    combiner = pd.concat([group.results.means for group in groups], axis=1).mean(axis=1)[results.combiners].idxmax()
    text = []
    for part, title in _part_titles(groups[0]).items():
        lost = _losses(groups, part)[results.measure].round(9)
        sturdier = [name_of(tagger) for tagger in results.taggers if lost[tagger] < lost[combiner]]
        amounts = " to ".join(dict.fromkeys(f"{loss:.2f}" for loss in lost[results.taggers].agg(["min", "max"])))
        subject = ", ".join(filter(None, [title, name_of(combiner)]))
        result = f"{listing(sturdier)} lose{'s' * (len(sturdier) == 1)} less" if sturdier else "no tagger loses less"
        text.append(f"{subject} loses {lost[combiner]:.2f} points and the taggers {amounts}, so {result}.")
    return text


def _part_titles(group: Group) -> dict[str, str]:
    """A study may have a name for its part `test`."""
    test_part = group.record["study"].get("test_part", "")
    return {part: (test_part if part == "test" else part).capitalize() for part in group.results.parts}


def _losses(groups: Sequence[Group], part: str) -> pd.DataFrame:
    """Systems by conditions, with their mean last."""
    frames = []
    for group in groups:
        results = group.results
        means = pd.DataFrame({measure: results.percent(measure, part).mean(axis=1) for measure in results.measures})
        frames.append(means.drop(columns=reference_of(group)).rsub(means[reference_of(group)], axis=0))
    mean = pd.concat(frames).groupby(level="System", sort=False).mean()
    return mean[sorted(mean, key=lambda condition: condition == groups[0].results.measure)]


def _highest_in_each_row(frame: pd.DataFrame) -> set[tuple[str, str]]:
    return {(row, column) for column, row in highest(frame.T)}


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name}_{number}"


def _of(title: str, part_title: str) -> str:
    return f"{title}, {part_title.lower()}" if part_title else title
