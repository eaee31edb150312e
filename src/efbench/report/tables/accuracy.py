"""Tables of accuracy."""

from collections.abc import Iterator

import pandas as pd

from efbench.report.exhibits import COUNT, P_VALUE, SIGNED, Heading, Table, highest, sentences
from efbench.report.results import Results
from efbench.report.verdicts import citation

_ACCURACY_NOTES = {
    "SD": "SD is the standard deviation over seeds.",
    "Sentences": "Sentences: those without any error.",
    "Unknown": "Known and Unknown: words that the taggers did or did not see in training.",
    "Errors removed": "Errors removed: of the best tagger's.",
}
_BOUNDS = {"low": "From", "high": "To", "gain_low": "Gain from", "gain_high": "Gain to"}
_TEST_FORMATS = {"p": P_VALUE, "p on unknown words": P_VALUE, "Gain": SIGNED, "Gain from": SIGNED, "Gain to": SIGNED}


def mean_percent(results: Results, column: str = "accuracy", part: str = "test") -> pd.Series:
    """A score of each system, averaged over the seeds."""
    return results.percent(column, part).mean(axis=1)


def errors_removed(accuracies: pd.Series, baseline: float) -> pd.Series:
    """The share of a baseline's errors that each accuracy removes, in percent."""
    errors = 100 - baseline
    return 100 * (accuracies - baseline) / (errors or float("nan"))


def accuracy(results: Results) -> Iterator[Table]:
    """Each system's accuracy on words, sentences, and known and unknown words."""
    mean = mean_percent(results)
    best_tagger = mean[results.taggers].max()
    columns = {
        "Role": ["tagger" if system in results.taggers else "combiner" for system in results.systems],
        "Accuracy": mean,
        "SD": results.percent().std(axis=1),
        "Sentences": mean_percent(results, "sentence_accuracy"),
        "Known": mean_percent(results, "known_accuracy"),
        "Unknown": mean_percent(results, "unknown_accuracy"),
        "Errors removed": errors_removed(mean[results.combiners], best_tagger),
    }
    frame = pd.DataFrame(columns, index=mean.index).dropna(axis=1, how="all")
    note = sentences(*(text for column, text in _ACCURACY_NOTES.items() if column in frame))
    best = highest(frame[["Accuracy"]])
    yield Table("accuracy", "Accuracy on the test part, %", frame, note, {"Errors removed": "+.1f"}, best)


def baselines(results: Results) -> Iterator[Table]:
    """What picking among the taggers would reach, from the worst to an oracle."""
    taggers = mean_percent(results)[results.taggers]
    patterns = results.frame("patterns", part="test", system=results.systems[0])
    all_wrong = patterns[patterns.pattern.str.startswith("all_wrong")]
    hopeless = all_wrong.groupby("seed").tokens.sum() / patterns.groupby("seed").tokens.sum()
    rows = {
        "Worst tagger": taggers.min(),
        "Random pick": taggers.mean(),
        "Best tagger": taggers.max(),
        "Oracle": 100 * (1 - hopeless.mean()),
    }
    frame = pd.Series(rows).rename_axis("Baseline").to_frame("Accuracy")
    note = "A random pick takes any tagger's answer for each token; the oracle takes a right one if there is one."
    yield Table("baselines", "Baselines for combiners, %", frame, note)


def overfitting(results: Results) -> Iterator[Table]:
    """Accuracy on the training part beside that on the test part."""
    if results.frame("scores", part="train").empty:
        return
    train = mean_percent(results, part="train")
    test = mean_percent(results)
    frame = pd.DataFrame({"Train": train, "Test": test, "Drop": train - test})
    note = "Train is what the combiners learned from. Out of fold or held out, the taggers had not seen it."
    yield Table("overfitting", "Accuracy on the training and the test part, %", frame, note, {"Drop": SIGNED})


def significance(results: Results) -> Iterator[Table]:
    """Each system's interval and its test against the best tagger, on all words and on unknown words."""
    if results.frame("significance", tokens="all").empty:
        return
    best = results.best_tagger
    frame = _intervals(results, "all", "accuracy")
    verdicts = [results.verdicts.on(system, best) for system in frame.index]
    frame["p"] = [verdict.p for verdict in verdicts]
    note = sentences(_intervals_note(results), f"Gain is over the best tagger, {results.names(best)}.")
    note = sentences(note, citation(verdicts, "that tagger"))
    yield Table("significance", "Accuracy with intervals and paired tests, %", frame, note, _TEST_FORMATS)

    tests = results.frame("significance", tokens="unknown")
    if tests.empty:
        return
    frame = _intervals(results, "unknown", "unknown_accuracy")
    note = sentences(_intervals_note(results), "Gain is over the tagger that is best on unknown words.")
    if len(results.seeds) == 1:
        frame["p on unknown words"] = tests[tests.system != tests.baseline].set_index("system").p
        note += " These paired tests say nothing of the other words, and have Holm's correction."
    yield Table("significance_unknown", "Accuracy on unknown words with intervals, %", frame, note, _TEST_FORMATS)


def _intervals(results: Results, tokens: str, score: str) -> pd.DataFrame:
    """A gain's interval is that of one test part, so with several seeds it would contradict their joint test."""
    bounds = 100 * results.frame("significance", tokens=tokens).groupby("system", sort=False)[list(_BOUNDS)].mean()
    frame = bounds.rename(columns=_BOUNDS).rename_axis("System")
    means = mean_percent(results, score)
    frame.insert(0, "Accuracy", means)
    frame.insert(3, "Gain", means - means[results.taggers].max())
    return frame if len(results.seeds) == 1 else frame.drop(columns=["Gain from", "Gain to"])


def _intervals_note(results: Results) -> str:
    several = " Their bounds are means over the seeds." * (len(results.seeds) > 1)
    return f"95% intervals are from 10,000 bootstrap samples of the sentences.{several}"


def mapped_accuracy(results: Results) -> Iterator[Table]:
    """Accuracy in the coarser tagset of `tag_map`."""
    mapped = results.frame("mapped_accuracy")
    if mapped.empty:
        return
    after = 100 * mapped.groupby("system", sort=False)[["sentence_accuracy", "accuracy"]].mean()
    columns = {
        "Sentences": mean_percent(results, "sentence_accuracy"),
        "Sentences, mapped": after.sentence_accuracy,
        "Tokens": mean_percent(results),
        "Tokens, mapped": after.accuracy,
    }
    headings = {}
    for unit in ("Sentences", "Tokens"):
        headings[unit] = Heading(unit, "Before")
        headings[f"{unit}, mapped"] = Heading(unit, "After")
    frame = pd.DataFrame(columns).rename_axis("System")
    title = "Accuracy before and after mapping the tags, %"
    yield Table("mapping", title, frame, "Tags are mapped after tagging.", headings=headings)
    yield from _unmapped_tags(results)


def _unmapped_tags(results: Results) -> Iterator[Table]:
    unmapped = results.frame("unmapped")
    if unmapped.empty:
        return
    counts = unmapped.groupby("tag")[["gold", "predicted"]].sum()
    counts = counts.sort_values("gold", ascending=False, kind="stable")
    frame = counts.set_axis(["In the gold", "In all systems"], axis=1).rename_axis("Tag")
    note = "They keep their own names. Test tokens, summed over the seeds."
    yield Table("unmapped_tags", "Tags that the map lacks", frame, note, dict.fromkeys(frame, COUNT))


def several_taggings(results: Results) -> Iterator[Table]:
    """Counts against a gold that allows several taggings of a sentence."""
    counts = results.frame("taggings")
    if counts.empty:
        return
    columns = {
        "true": "True (minimum)",
        "false": "False",
        "unclear": "Unclear",
        "maximum": "Maximum",
        "correct_sentences": "Correct sentences",
    }
    sums = counts.groupby("system", sort=False)[list(columns)].sum()
    frame = sums.rename(columns=columns).rename_axis("System")
    note = (
        "A tag is true if its sentence matches a tagging or all taggings have it, and false if none has. The maximum "
        "counts against the closest tagging. Summed over the seeds. The other tables count against the first tagging."
    )
    yield Table("taggings", "Tokens against several correct taggings", frame, note, dict.fromkeys(frame, COUNT))


def cost(results: Results) -> Iterator[Table]:
    """Each system's CPU time."""
    scores = results.frame("scores", part="test")
    if "fit_seconds" not in scores:
        return
    columns = {"fit_seconds": "Training", "predict_seconds": "Tagging the test part"}
    seconds = scores.groupby("system", sort=False)[list(columns)].mean()
    frame = seconds.rename(columns=columns).rename_axis("System")
    note = "Training covers all folds. A combiner's times leave out its taggers'."
    yield Table("time", "CPU seconds", frame, note)
