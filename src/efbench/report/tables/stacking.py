"""The tables of Søgaard 2009: TA is accuracy on all tokens, and UWTA on unknown words."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from efbench.report.exhibits import COUNT, P_VALUE, Table
from efbench.report.groups import Results
from efbench.report.tables.accuracy import errors_removed

_MEASURES = {"TA": ("accuracy", "all"), "UWTA": ("unknown_accuracy", "unknown")}
_MEANING = "TA is accuracy on all tokens, UWTA on words unknown to the taggers."


def excerpts(results: Results, published: Mapping[str, Any]) -> Iterator[Table]:
    """A table for each published one that has a title of its own, with the systems of its rows."""
    for name, entry in published.items():
        if "title" in entry:
            frame = pd.DataFrame(
                {m: results.percent(column, entry["part"]).mean(axis=1) for m, (column, _) in _MEASURES.items()}
            )
            yield Table(name, f"{entry['title']}, %", frame.reindex(list(entry["rows"])), _MEANING)


def error_reduction(results: Results, system: str) -> Iterator[Table]:
    rows = {}
    for measure, (column, tokens) in _MEASURES.items():
        accuracy = results.percent(column).mean(axis=1)
        tests = results.frame("significance", tokens=tokens, system=system)
        if not tests.empty:
            best = accuracy[results.taggers].idxmax()
            rows[measure] = [
                best,
                accuracy[best],
                accuracy[system],
                tests.p.max(),
                errors_removed(accuracy, accuracy[best])[system],
            ]
    frame = pd.DataFrame.from_dict(rows, "index", columns=["Best input", "Its accuracy", system, "p", "Errors removed"])
    note = f"{_MEANING} p is from the paired test, corrected for all systems of the run."
    yield Table(
        "error_reduction",
        f"{system} against the best input tagger, %",
        frame.rename_axis("Measure"),
        note,
        {"p": P_VALUE, "Errors removed": ".1f"},
    )


def selection(results: Results) -> Iterator[Table]:
    trials = results.frame("selection")
    if not trials.empty:
        grouped = trials.groupby(["system", "candidate"], sort=False)
        frame = pd.DataFrame({"Accuracy": 100 * grouped.accuracy.mean(), "Times chosen": grouped.chosen.sum()})
        title = "Candidates under cross-validation on the combiners' training data, %"
        yield Table("selection", title, frame.rename_axis(["System", "Candidate"]), formats={"Times chosen": COUNT})


def cotraining(results: Results) -> Iterator[Table]:
    rounds = results.frame("cotraining")
    for number, (system, rows) in enumerate(rounds.groupby("system", sort=False) if not rounds.empty else ()):
        rows, suffix = rows.assign(accuracy=100 * rows.accuracy), f"_{number + 1}" * bool(number)
        by_seed = rows.groupby(["classifier", "seed"], sort=False)[["accuracy", "labelled"]]
        frame = pd.concat([by_seed.first(), by_seed.last()], axis=1).groupby("classifier", sort=False).mean()
        frame.columns = pd.Index(["First round", "Labelled at first", "Last round", "Labelled at last"])
        frame.loc["Average"] = frame.mean()
        counts = {column: COUNT for column in frame if column.startswith("Labelled")}
        title = f"Accuracy in % and labelled tokens of the classifiers of {system}"
        yield Table(
            f"cotraining{suffix}",
            title,
            frame.rename_axis("Classifier"),
            f"It ran {rows['round'].max()} rounds.",
            counts,
        )
        every = rows.groupby(["classifier", rows["round"].astype(str)], sort=False)[["accuracy", "labelled"]].mean()
        every = every.rename(columns=str.title).rename_axis(["Classifier", "Round"]).loc[frame.index[:-1]]
        yield Table(f"cotraining_rounds{suffix}", f"{title}, round by round", every, formats={"Labelled": COUNT})


def labellings(results: Results) -> Iterator[Table]:
    lists = results.frame("labellings")
    if not lists.empty:
        frame = (
            lists.groupby("system", sort=False)[["tau", "per_sentence"]]
            .mean()
            .set_axis(["Tau", "Labellings per sentence"], axis=1)
        )
        frame["Accuracy"] = results.percent().mean(axis=1)
        yield Table("labellings", "Reranking lists of sentence labellings", frame.rename_axis("System"))
