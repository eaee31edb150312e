"""The tables of Søgaard 2009: TA is accuracy on all tokens, and UWTA on unknown words."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from efbench.report.exhibits import COUNT, P_VALUE, Table, sentences
from efbench.report.results import Results
from efbench.report.tables.accuracy import errors_removed, mean_percent


class Measure(NamedTuple):
    """One of the paper's two measures: its name, its column of scores, and the tokens that it counts."""

    name: str
    score: str
    tokens: str


_MEASURES = (Measure("TA", "accuracy", "all"), Measure("UWTA", "unknown_accuracy", "unknown"))
_MEANING = "TA is accuracy on all tokens, UWTA on words unknown to the taggers."
_SELECTED = "sogaard_best"


def excerpts(results: Results, published: Mapping[str, Any]) -> Iterator[Table]:
    """A table for each published one that has a title of its own, with the systems of its rows."""
    for name, entry in published.items():
        if "title" in entry:
            columns = {measure.name: mean_percent(results, measure.score, entry["part"]) for measure in _MEASURES}
            frame = pd.DataFrame(columns).reindex(list(entry["rows"]))
            yield Table(name, f"{entry['title']}, %", frame, _MEANING)


def error_reduction(results: Results) -> Iterator[Table]:
    """His kNN after one and two rounds and, in a row of its own, the stack that cross-validation chose."""
    systems = [system for system in ("knn", "knn_round1", _SELECTED) if system in results.combiners]
    rows = {}
    for measure in _MEASURES:
        tests = results.frame("significance", tokens=measure.tokens)
        if tests.empty:
            continue
        accuracies = mean_percent(results, measure.score)
        best = accuracies[results.taggers].idxmax()
        stored = tests.groupby("system").p.max()
        removed = errors_removed(accuracies, accuracies[best])
        for system in systems:
            rows[measure.name, system] = {
                "Accuracy": accuracies[system],
                "Best input": best,
                "Its accuracy": accuracies[best],
                "p": results.verdicts.on(system, best).p if measure.tokens == "all" else stored[system],
                "Errors removed": removed[system],
            }
    if not rows:
        return
    frame = pd.DataFrame.from_dict(rows, "index").rename_axis(["Measure", "System"])
    note = sentences(_MEANING, "p is from the paired test, corrected for all systems of the run.", _choice(results))
    formats = {"p": P_VALUE, "Errors removed": ".1f"}
    yield Table("error_reduction", "End classifiers against the best input tagger, %", frame, note, formats)


def _choice(results: Results) -> str:
    chosen = results.frame("selection", system=_SELECTED, chosen=True)
    if chosen.empty:
        return ""
    names = " or ".join(map(results.names, chosen.candidate.unique()))
    return f"The selected stack is our addition, not his method: cross-validation chose {names}."


def selection(results: Results) -> Iterator[Table]:
    """The candidates among which a combiner chose by cross-validation."""
    trials = results.frame("selection")
    if trials.empty:
        return
    grouped = trials.groupby(["system", "candidate"], sort=False)
    frame = pd.DataFrame({"Accuracy": 100 * grouped.accuracy.mean(), "Times chosen": grouped.chosen.sum()})
    title = "Candidates under cross-validation on the combiners' training data, %"
    yield Table("selection", title, frame.rename_axis(["System", "Candidate"]), formats={"Times chosen": COUNT})


def cotraining(results: Results) -> Iterator[Table]:
    """The classifiers of co-training, round by round."""
    rounds = results.frame("cotraining")
    if rounds.empty:
        return
    rounds = rounds.assign(accuracy=100 * rounds.accuracy)
    for number, (system, own_rounds) in enumerate(rounds.groupby("system", sort=False), 1):
        suffix = f"_{number}" if number > 1 else ""
        title = f"{results.names(str(system))}: accuracy in % and labelled tokens of its classifiers"
        yield _first_and_last_round(own_rounds, f"cotraining{suffix}", title)
        yield _every_round(own_rounds, f"cotraining_rounds{suffix}", f"{title}, round by round")


def _first_and_last_round(rounds: pd.DataFrame, name: str, title: str) -> Table:
    by_seed = rounds.groupby(["classifier", "seed"], sort=False)
    columns = {
        "First round": by_seed.accuracy.first(),
        "Labelled at first": by_seed.labelled.first(),
        "Last round": by_seed.accuracy.last(),
        "Labelled at last": by_seed.labelled.last(),
    }
    frame = pd.DataFrame(columns).groupby("classifier", sort=False).mean()
    frame.loc["Average"] = frame.mean()
    formats = {"Labelled at first": COUNT, "Labelled at last": COUNT}
    return Table(name, title, frame.rename_axis("Classifier"), f"It ran {rounds['round'].max()} rounds.", formats)


def _every_round(rounds: pd.DataFrame, name: str, title: str) -> Table:
    keys = [rounds.classifier, rounds["round"].astype(str)]
    means = rounds.groupby(keys, sort=False)[["accuracy", "labelled"]].mean()
    frame = means.loc[list(rounds.classifier.unique())]
    frame = frame.rename(columns=str.title).rename_axis(["Classifier", "Round"])
    return Table(name, title, frame, formats={"Labelled": COUNT})


def labellings(results: Results) -> Iterator[Table]:
    """The lists of labellings that a combiner reranked."""
    lists = results.frame("labellings")
    if lists.empty:
        return
    columns = {"tau": "Tau", "per_sentence": "Labellings per sentence"}
    frame = lists.groupby("system", sort=False)[list(columns)].mean().rename(columns=columns)
    frame["Accuracy"] = mean_percent(results)
    yield Table("labellings", "Reranking lists of sentence labellings", frame.rename_axis("System"))
