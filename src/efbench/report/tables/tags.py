"""Tables about single tags. Counts are pooled over the seeds, since rare tags are missing from some."""

from collections.abc import Iterator, Sequence

import pandas as pd

from efbench.report.exhibits import COUNT, Table
from efbench.report.groups import Results

MEASURES = ["Precision", "Recall", "F1"]
_CLOSED_CLASSES = {"ADP", "PRON", "CONJ", "DET", "."}
_OPEN_CLASSES = {"X", "ADJ", "ADV", "PRT", "NUM", "NOUN", "VERB"}


def _pooled(results: Results) -> str:
    return "Counts are summed over the seeds." * (len(results.seeds) > 1)


def _measures(counts: pd.DataFrame) -> pd.DataFrame:
    sums = counts.groupby(["system", "tag"], sort=False)[["gold", "predicted", "correct"]].sum()
    return sums.assign(
        Precision=100 * sums.correct / sums.predicted,
        Recall=100 * sums.correct / sums.gold,
        F1=200 * sums.correct / (sums.gold + sums.predicted),
    )


def per_tag(results: Results) -> Iterator[Table]:
    measures, system = _measures(results.frame("tags")), results.headline
    own = measures.xs(system).sort_values("gold", ascending=False, kind="stable").query("gold > 0")
    frame = pd.DataFrame({"Tokens": own.gold, **own[MEASURES]})
    for other in results.main_systems:
        if other != system:
            frame[f"F1 of {other}"] = measures.xs(other).F1
    note = f"{_pooled(results)} {(own.F1 == 100).mean():.0%} of the {len(own)} tags have a perfect F1."
    formats = {**dict.fromkeys(frame, ".1f"), "Tokens": COUNT}
    yield Table("per_tag", f"Precision, recall and F1 of {system} per tag, %", frame.rename_axis("Tag"), note, formats)


def chosen_tags(results: Results, tags: Sequence[str] = ()) -> Iterator[Table]:
    """By default, the three tags that the headline system misses most often."""
    measures = _measures(results.frame("tags"))
    own = measures.xs(results.headline)
    chosen = list(tags or (own.gold - own.correct).nlargest(3).index)
    rows = pd.MultiIndex.from_product([chosen, results.main_systems], names=["Tag", "System"])
    frame = measures.swaplevel().reindex(rows)[MEASURES]
    yield Table("chosen_tags", "Precision, recall and F1 on three tags, %", frame, _pooled(results))


def mapped_tags(results: Results) -> Iterator[Table]:
    counts = results.frame("mapped_tags", system=results.headline)
    if counts.empty:
        return
    own = _measures(counts).xs(results.headline).query("gold > 0").sort_values("F1", kind="stable")
    frame = pd.DataFrame({"Tokens": own.gold, **own[MEASURES], "Rank": own.F1.rank()}).rename_axis("Tag")
    if set(frame.index) <= _OPEN_CLASSES | _CLOSED_CLASSES:
        frame.insert(0, "Class", ["closed" if tag in _CLOSED_CLASSES else "open" for tag in frame.index])
    title = f"Mapped tags from the lowest F1 of {results.headline} to the highest, %"
    yield Table("mapped_tags", title, frame, _pooled(results), {"Tokens": COUNT, "Rank": COUNT})


def confusions(results: Results) -> Iterator[Table]:
    counts = results.frame("confusions", system=results.headline)
    if counts.empty:
        return
    scores = results.frame("scores", part="test", system=results.headline)
    top = counts.fillna("(no answer)").groupby(["gold", "predicted"], sort=False).tokens.sum().nlargest(10)
    frame = pd.DataFrame({"Tokens": top, "% of errors": 100 * top / (scores.tokens - scores.correct).sum()})
    note = "Summed over the seeds, from each seed's twenty commonest." * (len(results.seeds) > 1)
    title = f"The commonest errors of {results.headline}"
    yield Table("confusions", title, frame.rename_axis(["Gold", "Predicted"]), note, {"Tokens": COUNT})
