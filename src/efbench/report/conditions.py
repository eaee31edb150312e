"""The exhibits of a study that measures one score under several conditions, such as changes of spelling."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from efbench.report.answer import NameOf
from efbench.report.designs import with_spreads
from efbench.report.exhibits import Figure, Table, highest, listing
from efbench.report.figures.losses import draw_losses
from efbench.report.groups import Group
from efbench.report.names import measure_name
from efbench.report.results import Results

_LOSS = "A loss is the accuracy under “{}” minus that under the condition, in points."


def reference_of(group: Group) -> str:
    """The condition from which losses are counted, if the group is of such a study."""
    return group.record.get("study", {}).get("reference", "")


def exhibits(group: Group) -> Iterator[Table | Figure]:
    """For each part a table of scores and one of losses, and one figure of all losses."""
    results = group.results
    reference = reference_of(group)
    note = _LOSS.format(measure_name(reference))
    losses = {part: _losses(results, reference, part) for part in results.parts}
    titles = {part: _title(group, part) for part in results.parts}
    by_part = {titles[part]: frame.rename(columns=measure_name) for part, frame in losses.items()}
    frame = pd.concat(by_part, names=["part", "system"])
    title = "Accuracy lost under each condition"
    yield Figure("losses", title, frame, partial(draw_losses, names=results.names), note, wide=len(losses) > 1)

    for number, part in enumerate(results.parts, 1):
        suffix = f"_{number}" * (number > 1)
        subtitle = f", {titles[part].lower()}" * bool(titles[part])
        scores = {measure_name(measure): results.percent(measure, part) for measure in results.measures}
        by_seed = pd.concat(scores, names=["Condition", "System"]).dropna(how="all")
        by_system = {system: by_seed.xs(system, level="System") for system in results.systems}
        table = with_spreads(f"scores{suffix}", f"Accuracy under each condition{subtitle}, %", by_system)
        yield replace(table, best=_highest_in_each_row(table.frame[results.systems]))
        frame = by_part[titles[part]].T.rename_axis(index="Condition", columns=None)
        best = _highest_in_each_row(-frame.round(9))
        yield Table(f"losses{suffix}", title + subtitle, frame, f"{note} The least is marked.", best=best)


def verdict(group: Group, name_of: NameOf) -> list[str]:
    """For each part, whether the best combiner loses less than the taggers."""
    results = group.results
    if not reference_of(group) or not results.combiners:
        return []
    combiner = results.means[results.combiners].idxmax()
    text = []
    for part in results.parts:
        losses = _losses(results, reference_of(group), part)[results.measure]
        own = losses[combiner]
        sturdier = [name_of(tagger) for tagger in results.taggers if losses[tagger] <= own]
        amounts = " to ".join(dict.fromkeys(f"{loss:.2f}" for loss in losses[results.taggers].agg(["min", "max"])))
        subject = ", ".join(filter(None, [_title(group, part), name_of(combiner)]))
        comparison = f"{listing(sturdier)} lose{'s' * (len(sturdier) == 1)} less" if sturdier else "it loses least"
        text.append(f"{subject} loses {own:.2f} points and the taggers {amounts}, so {comparison}.")
    return text


def _highest_in_each_row(frame: pd.DataFrame) -> set[tuple[str, str]]:
    return {(row, column) for column, row in highest(frame.T)}


def _title(group: Group, part: str) -> str:
    """The part `test` needs a name only beside others."""
    return (group.record["study"].get("test_part", "") if part == "test" else part).capitalize()


def _losses(results: Results, reference: str, part: str) -> pd.DataFrame:
    scores = pd.DataFrame({measure: results.percent(measure, part).mean(axis=1) for measure in results.measures})
    return scores.drop(columns=reference).rsub(scores[reference], axis=0)
