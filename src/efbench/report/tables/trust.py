"""Tables about the combiners' confidence."""

from collections.abc import Iterator

import pandas as pd

from efbench.report.exhibits import Heading, Table
from efbench.report.results import Results
from efbench.report.tables.accuracy import mean_percent

_CASES = {
    "no_wrong": "No tagger wrong",
    "c_above_w": "c above w",
    "c_equals_w": "c equal to w",
    "c_below_w": "c below w",
    "no_correct": "No tagger right",
    "vote_correct": "Vote right, given right and wrong taggers",
    "changed_rightly": "Changer wins, given no tagger right",
    "changed_wrongly": "Changer wins, given a tagger right",
}


def trust(results: Results) -> Iterator[Table]:
    """How well each combiner's confidence is calibrated, and how much can be accepted unseen."""
    bins = results.frame("calibration", of="answers")
    if bins.empty:
        return
    bins = bins.assign(error=(bins.trust - bins.correct).abs())
    sums = bins.groupby(["system", "seed"], sort=False)[["error", "tokens"]].sum()
    errors = 100 * sums.error / sums.tokens
    frame = errors.groupby("system", sort=False).mean().rename_axis("System").to_frame("Calibration error")
    headings = {}
    for target, rows in results.frame("coverage").groupby("target"):
        column = f"Coverage at {target:.1%}"
        frame[column] = 100 * rows.groupby("system").coverage.mean()
        headings[column] = Heading("Coverage", f"{target:.1%}")
    note = (
        "Calibration error: the mean gap in points between confidence and accuracy, over 20 bins. Coverage: the "
        "share of tokens that can be accepted unseen at that accuracy, by a threshold on confidence set in hindsight."
    )
    yield Table("trust", "Calibration and coverage of the confidence, %", frame, note, headings=headings)


def n_best_shares(results: Results) -> pd.DataFrame:
    """Systems by n. The 1-best is the system's answer, which need not be its best-scored tag."""
    hits = results.frame("n_best")
    shares = 100 * hits.correct / hits.tokens
    frame = shares.groupby([hits.system, hits.n], sort=False).mean().unstack(sort=False)
    frame[1] = mean_percent(results)
    return frame.rename(columns="n = {}".format).rename_axis(index="System", columns=None)


def n_best(results: Results) -> Iterator[Table]:
    """How often the right tag is among each combiner's n best."""
    if results.frame("n_best").empty:
        return
    note = "n = 1 is the system's answer, which for a vote may be no answer. Longer lists hold its best-scored tags."
    yield Table("n_best", "How often the n best tags include the right one, %", n_best_shares(results), note)


def case_shares(results: Results, system: str) -> pd.Series:
    """The share of tokens in each of the thesis's trust patterns, in percent."""
    cases = results.frame("trust_patterns", system=system)
    shares = 100 * cases["count"] / cases.tokens
    return shares.groupby(cases.case, sort=False).mean().rename(_CASES)


def trust_patterns(results: Results) -> Iterator[Table]:
    """How often EnsembleForest trusts a right tagger more than a wrong one."""
    system = results.headline
    if results.frame("trust_patterns", system=system).empty:
        return
    frame = case_shares(results, system).rename_axis("Case").to_frame("Share")
    title = f"Trust patterns of {results.names(system)}, % of tokens"
    note = "c and w are the highest trust in a right and in a wrong tagger."
    yield Table("trust_patterns", title, frame, note, {"Share": ".3f"})
