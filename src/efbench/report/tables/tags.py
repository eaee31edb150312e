"""Tables about single tags. Counts are pooled over the seeds, since rare tags are missing from some."""

from collections.abc import Iterator, Sequence

import pandas as pd

from efbench.report.exhibits import COUNT, Heading, Table, sentences
from efbench.report.results import Results

MEASURES = ["Precision", "Recall", "F1"]
CLOSED_CLASSES = {"ADP", "PRON", "CONJ", "DET", "."}
OPEN_CLASSES = {"X", "ADJ", "ADV", "PRT", "NUM", "NOUN", "VERB"}
N_CONFUSIONS = 10


def tag_measures(counts: pd.DataFrame) -> pd.DataFrame:
    """The summed counts, precision, recall and F1 of each system and tag."""
    sums = counts.groupby(["system", "tag"], sort=False)[["gold", "predicted", "correct"]].sum()
    return sums.assign(
        Precision=100 * sums.correct / sums.predicted,
        Recall=100 * sums.correct / sums.gold,
        F1=200 * sums.correct / (sums.gold + sums.predicted),
    )


def _pooled(results: Results) -> str:
    return "Counts are summed over the seeds." if len(results.seeds) > 1 else ""


def per_tag(results: Results) -> Iterator[Table]:
    """The headline system's precision, recall and F1 for each tag."""
    if results.frame("tags").empty:
        return
    measures = tag_measures(results.frame("tags"))
    system = results.headline
    own = measures.xs(system)
    own = own[own.gold > 0].sort_values("gold", ascending=False, kind="stable")
    frame = pd.DataFrame({"Tokens": own.gold, **own[MEASURES]}).rename_axis("Tag")
    headings = {}
    for other in results.main_systems:
        if other != system:
            frame[f"F1 of {other}"] = measures.xs(other).F1
            headings[f"F1 of {other}"] = Heading("F1 of the others", other)
    title = f"Precision, recall and F1 of {results.names(system)} per tag, %"
    note = sentences(_pooled(results), f"{(own.F1 == 100).mean():.0%} of the {len(own)} tags have a perfect F1.")
    formats = {**dict.fromkeys(frame, ".1f"), "Tokens": COUNT}
    yield Table("per_tag", title, frame, note, formats, headings=headings)


def chosen_tags(results: Results, tags: Sequence[str] = ()) -> Iterator[Table]:
    """By default, the three tags that the headline system misses most often."""
    if results.frame("tags").empty:
        return
    measures = tag_measures(results.frame("tags"))
    own = measures.xs(results.headline)
    missed = own.gold - own.correct
    chosen = list(tags or missed.nlargest(3).index)
    rows = pd.MultiIndex.from_product([chosen, results.main_systems], names=["Tag", "System"])
    frame = measures.swaplevel().reindex(rows)[MEASURES]
    yield Table("chosen_tags", "Precision, recall and F1 on three tags, %", frame, _pooled(results))


def mapped_tags(results: Results) -> Iterator[Table]:
    """The scores for each tag of the coarser tagset."""
    system = results.headline
    counts = results.frame("mapped_tags", system=system)
    if counts.empty:
        return
    own = tag_measures(counts).xs(system)
    own = own[own.gold > 0].sort_values("F1", kind="stable")
    frame = pd.DataFrame({"Tokens": own.gold, **own[MEASURES], "Rank": own.F1.rank()}).rename_axis("Tag")
    if set(frame.index) <= OPEN_CLASSES | CLOSED_CLASSES:
        frame.insert(0, "Class", ["closed" if tag in CLOSED_CLASSES else "open" for tag in frame.index])
    title = f"Mapped tags from the lowest F1 of {results.names(system)} to the highest, %"
    yield Table("mapped_tags", title, frame, _pooled(results), {"Tokens": COUNT, "Rank": COUNT})


def confusions(results: Results) -> Iterator[Table]:
    """The headline system's commonest errors."""
    system = results.headline
    counts = results.frame("confusions", system=system)
    if counts.empty:
        return
    scores = results.frame("scores", part="test", system=system)
    n_errors = (scores.tokens - scores.correct).sum()
    pairs = counts.fillna("(no answer)").groupby(["gold", "predicted"], sort=False).tokens.sum()
    commonest = pairs.nlargest(N_CONFUSIONS).rename_axis(["Gold", "Predicted"])
    frame = pd.DataFrame({"Tokens": commonest, "% of errors": 100 * commonest / n_errors})
    note = "Summed over the seeds, from each seed's twenty commonest." if len(results.seeds) > 1 else ""
    yield Table("confusions", f"The commonest errors of {results.names(system)}", frame, note, {"Tokens": COUNT})
