"""Tables about the combiners' trust values."""

from collections.abc import Iterator

import pandas as pd

from efbench.report.exhibits import Table
from efbench.report.groups import Results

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
    bins = results.frame("calibration", of="answers")
    if bins.empty:
        return
    sums = (
        bins.assign(error=(bins.trust - bins.correct).abs())
        .groupby(["system", "seed"], sort=False)[["error", "tokens"]]
        .sum()
    )
    frame = (100 * sums.error / sums.tokens).groupby("system", sort=False).mean().to_frame("Calibration error")
    for target, rows in results.frame("coverage").groupby("target"):
        frame[f"Coverage at {target:.1%}"] = 100 * rows.groupby("system").coverage.mean()
    note = (
        "Calibration error: the mean gap in points between trust and accuracy, over 20 bins of trust. Coverage: the "
        "share of tokens that can be accepted unseen at that accuracy, by a threshold on trust set in hindsight."
    )
    yield Table("trust", "Calibration and coverage of the trust values, %", frame.rename_axis("System"), note)


def n_best(results: Results) -> Iterator[Table]:
    hits = results.frame("n_best")
    if hits.empty:
        return
    shares = (100 * hits.correct / hits.tokens).groupby([hits.system, hits.n], sort=False).mean().unstack(sort=False)
    frame = shares.rename(columns="n = {}".format).rename_axis(index="System", columns=None)
    yield Table("n_best", "How often the n best tags include the right one, %", frame)


def trust_patterns(results: Results) -> Iterator[Table]:
    cases = results.frame("trust_patterns", system=results.headline)
    if cases.empty:
        return
    shares: pd.Series = (100 * cases["count"] / cases.tokens).groupby(cases.case, sort=False).mean()
    frame = shares.rename(_CASES).rename_axis("Case").to_frame("Share")
    note = "c and w are the highest trust in a right and in a wrong tagger."
    yield Table("trust_patterns", f"Trust patterns of {results.headline}, % of tokens", frame, note, {"Share": ".3f"})
