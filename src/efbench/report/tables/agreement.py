"""Tables of how the taggers agree."""

from collections.abc import Iterator

import pandas as pd

from efbench.report.exhibits import Table
from efbench.report.results import Results
from efbench.report.tables.accuracy import mean_percent

_PATTERNS = {
    "all_right": "All right",
    "majority_right": "Majority right",
    "tied": "Tied",
    "minority_right": "Minority right",
    "all_wrong": "All wrong, differing",
    "all_wrong_alike": "All wrong, alike",
}
_MEANING = (
    "A majority has strictly the most votes; Tied: the right tag shares the most. No answer is one more wrong answer."
)


def pattern_shares(results: Results, part: str = "test") -> pd.Series:
    """The percentage of tokens in each pattern, from all taggers right to all wrong."""
    counts = results.frame("patterns", part=part)
    counts = counts[counts.system == counts.system[0]]  # The patterns are the same for every system.
    shares = 100 * counts.tokens / counts.groupby("seed").tokens.transform("sum")
    return shares.groupby(counts.pattern, sort=False).mean().rename(_PATTERNS)


def pattern_accuracies(results: Results) -> pd.DataFrame:
    """Systems by patterns, on the test part."""
    counts = results.frame("patterns", part="test")
    accuracies = 100 * counts.correct / counts.tokens
    means = accuracies.groupby([counts.system, counts.pattern]).mean().unstack()
    means = means.loc[results.systems, list(_PATTERNS)]
    return means.rename(columns=_PATTERNS).rename_axis(index="System", columns=None)


def patterns(results: Results) -> Iterator[Table]:
    """How often all, most, few or none of the taggers are right."""
    for part, part_name in [("test", "test"), ("train", "training")]:
        if results.frame("patterns", part=part).empty:
            continue
        shares = pattern_shares(results, part)
        levels = shares.cumsum()
        frame = pd.DataFrame({"Share": shares, "Cumulative": levels}).rename_axis("Pattern")
        if part == "train":
            frame.loc["Random pick", "Share"] = mean_percent(results, part=part)[results.taggers].mean()
        title = f"Agreement patterns of the taggers on the {part_name} part, % of tokens"
        benchmark = f"{levels['Majority right']:.2f} to {levels['Tied']:.2f}"
        yield Table(f"agreement_{part}", title, frame, f"{_MEANING} The benchmark level for a combiner is {benchmark}.")


def accuracy_by_pattern(results: Results) -> Iterator[Table]:
    """Each system's accuracy under each pattern of agreement."""
    frame = pattern_accuracies(results).assign(Overall=mean_percent(results))
    yield Table("accuracy_by_pattern", "Accuracy per agreement pattern on the test part, %", frame, _MEANING)


def diversity(results: Results) -> Iterator[Table]:
    """How the errors of each pair of taggers differ."""
    pairs = results.frame("pairs", part="test")
    if pairs.empty:
        return
    both_right = pairs.tokens - pairs.only_first - pairs.only_second - pairs.neither
    alike = both_right * pairs.neither
    unlike = pairs.only_first * pairs.only_second
    measures = {
        "Differ": 100 * pairs.differ / pairs.tokens,
        "Then first right": 100 * pairs.only_first / pairs.differ,
        "Then second right": 100 * pairs.only_second / pairs.differ,
        "Both wrong": 100 * pairs.neither / pairs.tokens,
        "Q": (alike - unlike) / (alike + unlike),
    }
    means = pd.DataFrame(measures).groupby([pairs["first"], pairs["second"]], sort=False).mean()
    frame = means.rename_axis(["First", "Second"])
    note = (
        "Then: of the tokens on which they differ. "
        "Yule's Q is 1 if one errs only where the other does, and 0 if they err independently."
    )
    yield Table("diversity", "Pairs of taggers on the test part, %", frame, note, {"Q": ".3f"})


def brill_against_unigram(results: Results) -> Iterator[Table]:
    """How often Brill's rules improve on the tagger that they start from."""
    pairs = results.frame("pairs", first="unigram")
    if pairs.empty:
        return
    pairs = pairs[pairs.second.isin(["brill", "nltk_brill"])]
    if pairs.empty:
        return
    shares = 100 * pairs.only_second / pairs.differ
    means = shares.groupby([pairs.second, pairs.part], sort=False).mean().unstack()
    frame = means.rename(columns=str.title).rename_axis(index="System", columns=None)
    yield Table("brill_corrections", "How often Brill is right where it changes Unigram's tag, %", frame)
