"""Tables of how the taggers agree."""

from collections.abc import Iterator

import pandas as pd

from efbench.evaluation.agreement import PATTERNS
from efbench.report.exhibits import Table
from efbench.report.groups import Results

_NAMES = dict(
    zip(
        PATTERNS,
        ["All right", "Majority right", "Tied", "Minority right", "All wrong, differing", "All wrong, alike"],
        strict=True,
    )
)
_MEANING = (
    "A majority has strictly the most votes; Tied: the right tag shares the most. No answer is one more wrong answer."
)


def patterns(results: Results) -> Iterator[Table]:
    for part, words in [("test", "test"), ("train", "training")]:
        counts = results.frame("patterns", part=part, system=results.systems[0])
        if counts.empty:
            continue
        shares = 100 * counts.tokens / counts.groupby("seed").tokens.transform("sum")
        frame = (
            shares.groupby(counts.pattern, sort=False).mean().rename(_NAMES).rename_axis("Pattern").to_frame("Share")
        )
        frame["Cumulative"] = frame.Share.cumsum()
        low, high = frame.Cumulative.iloc[1:3]
        note = f"{_MEANING} The benchmark level for a combiner is {low:.2f} to {high:.2f}."
        if part == "train":
            frame.loc["Random pick", "Share"] = results.percent(part=part).loc[results.taggers].mean(axis=None)
        yield Table(
            f"agreement_{part}", f"Agreement patterns of the taggers on the {words} part, % of tokens", frame, note
        )


def accuracy_by_pattern(results: Results) -> Iterator[Table]:
    counts = results.frame("patterns", part="test")
    counts["accuracy"] = 100 * counts.correct / counts.tokens
    frame = counts.groupby(["system", "pattern"]).accuracy.mean().unstack().loc[results.systems, list(PATTERNS)]
    frame = frame.rename(columns=_NAMES).rename_axis(index="System", columns=None)
    frame["Overall"] = results.percent().mean(axis=1)
    yield Table("accuracy_by_pattern", "Accuracy per agreement pattern on the test part, %", frame, _MEANING)


def diversity(results: Results) -> Iterator[Table]:
    pairs = results.frame("pairs", part="test")
    if pairs.empty:
        return
    alike = (pairs.tokens - pairs.only_first - pairs.only_second - pairs.neither) * pairs.neither
    unlike = pairs.only_first * pairs.only_second
    measures = {
        "Differ": 100 * pairs.differ / pairs.tokens,
        "Then first right": 100 * pairs.only_first / pairs.differ,
        "Then second right": 100 * pairs.only_second / pairs.differ,
        "Both wrong": 100 * pairs.neither / pairs.tokens,
        "Q": (alike - unlike) / (alike + unlike),
    }
    frame = pd.DataFrame(measures).groupby([pairs["first"], pairs.second], sort=False).mean()
    note = (
        "Then: of the tokens on which they differ. "
        "Yule's Q is 1 if one errs only where the other does, and 0 if they err independently."
    )
    yield Table(
        "diversity", "Pairs of taggers on the test part, %", frame.rename_axis(["First", "Second"]), note, {"Q": ".3f"}
    )


def brill_against_unigram(results: Results) -> Iterator[Table]:
    pairs = results.frame("pairs", first="unigram")
    if pairs.empty or (pairs := pairs[pairs.second.isin(["brill", "nltk_brill"])]).empty:
        return
    shares = (100 * pairs.only_second / pairs.differ).groupby([pairs.second, pairs.part], sort=False).mean()
    frame = shares.unstack().rename(columns=str.title).rename_axis(index="System", columns=None)
    yield Table("brill_corrections", "How often Brill is right where it changes Unigram's tag, %", frame)
