"""Tables of accuracy."""

from collections.abc import Iterator

import pandas as pd

from efbench.report.exhibits import COUNT, P_VALUE, SIGNED, Table
from efbench.report.groups import Results


def accuracy(results: Results) -> Iterator[Table]:
    by_seed = results.percent()
    mean = by_seed.mean(axis=1)
    frame = pd.DataFrame(
        {
            "Role": ["tagger" if system in results.taggers else "combiner" for system in results.systems],
            "Accuracy": mean,
            "SD": by_seed.std(axis=1),
            "Sentences": results.percent("sentence_accuracy").mean(axis=1),
            "Known": results.percent("known_accuracy").mean(axis=1),
            "Unknown": results.percent("unknown_accuracy").mean(axis=1),
            "Errors removed": errors_removed(mean, mean[results.taggers].max())[results.combiners],
        },
        index=mean.index,
    ).dropna(axis=1, how="all")
    notes = {
        "SD": "SD is the standard deviation over seeds.",
        "Sentences": "Sentences: those without any error.",
        "Unknown": "Known and Unknown: words that the taggers did or did not see in training.",
        "Errors removed": "Errors removed: of the best tagger's.",
    }
    note = " ".join(text for column, text in notes.items() if column in frame)
    yield Table("accuracy", "Accuracy on the test part, %", frame, note, {"Errors removed": "+.1f"})


def errors_removed(accuracies: pd.Series, baseline: float) -> pd.Series:
    return 100 * (accuracies - baseline) / ((100 - baseline) or float("nan"))


def baselines(results: Results) -> Iterator[Table]:
    taggers = results.percent().loc[results.taggers].mean(axis=1)
    patterns = results.frame("patterns", part="test", system=results.systems[0])
    wrong = patterns.tokens[patterns.pattern.str.startswith("all_wrong")].groupby(patterns.seed).sum()
    rows = {
        "Worst tagger": taggers.min(),
        "Random pick": taggers.mean(),
        "Best tagger": taggers.max(),
        "Oracle": 100 * (1 - wrong / patterns.groupby("seed").tokens.sum()).mean(),
    }
    note = "A random pick takes any tagger's answer for each token; the oracle takes a right one if there is one."
    yield Table(
        "baselines", "Baselines for combiners, %", pd.Series(rows).rename_axis("Baseline").to_frame("Accuracy"), note
    )


def overfitting(results: Results) -> Iterator[Table]:
    if results.frame("scores", part="train").empty:
        return
    frame = pd.DataFrame({part.title(): results.percent(part=part).mean(axis=1) for part in ("train", "test")})
    frame["Drop"] = frame["Train"] - frame["Test"]
    note = "Train is what the combiners learned from. Under out_of_fold and held_out, the taggers had not seen it."
    yield Table("overfitting", "Accuracy on the training and the test part, %", frame, note, {"Drop": SIGNED})


def significance(results: Results) -> Iterator[Table]:
    for tokens, name, words in [
        ("all", "significance", "Accuracy"),
        ("unknown", "significance_unknown", "Accuracy on unknown words"),
    ]:
        tests = results.frame("significance", tokens=tokens)
        if tests.empty:
            continue
        by_system = tests.groupby("system", sort=False)
        mean = 100 * by_system[["low", "high", "gain", "gain_low", "gain_high"]].mean()
        mean.columns = pd.Index(["From", "To", "Gain", "Gain from", "Gain to"])
        mean.insert(0, "Accuracy", results.percent("accuracy" if tokens == "all" else "unknown_accuracy").mean(axis=1))
        mean["p"] = by_system.p.max()
        note = (
            f"95% intervals and two-sided paired tests from 10,000 resamples of the sentences. Gain is over the best "
            f"tagger ({' or '.join(tests.baseline.unique())}); p has Holm's correction for {len(mean) - 1} tests."
        ) + " Bounds are means over the seeds, and p is the largest of any seed." * (len(results.seeds) > 1)
        formats = {"p": P_VALUE, **dict.fromkeys(["Gain", "Gain from", "Gain to"], SIGNED)}
        yield Table(name, f"{words} with intervals and paired tests, %", mean.rename_axis("System"), note, formats)


def mapped_accuracy(results: Results) -> Iterator[Table]:
    mapped = results.frame("mapped_accuracy")
    if mapped.empty:
        return
    after = 100 * mapped.groupby("system", sort=False)[["sentence_accuracy", "accuracy"]].mean()
    columns = {
        "Sentences": results.percent("sentence_accuracy").mean(axis=1),
        "Sentences, mapped": after.sentence_accuracy,
        "Tokens": results.percent().mean(axis=1),
        "Tokens, mapped": after.accuracy,
    }
    frame = pd.DataFrame(columns).rename_axis("System")
    yield Table("mapping", "Accuracy before and after mapping the tags, %", frame, "Tags are mapped after tagging.")
    if not (unmapped := results.frame("unmapped")).empty:
        counts = (
            unmapped.groupby("tag")[["gold", "predicted"]].sum().sort_values("gold", ascending=False, kind="stable")
        )
        counts = counts.set_axis(["In the gold", "In all systems"], axis=1).rename_axis("Tag")
        note = "They keep their own names. Test tokens, summed over the seeds."
        yield Table("unmapped_tags", "Tags that the map lacks", counts, note, dict.fromkeys(counts, COUNT))


def several_taggings(results: Results) -> Iterator[Table]:
    counts = results.frame("taggings")
    if counts.empty:
        return
    frame = counts.drop(columns="seed").groupby("system", sort=False).sum().rename_axis("System")
    frame.columns = pd.Index(["True (minimum)", "False", "Unclear", "Maximum", "Correct sentences"])
    note = (
        "A tag is true if its sentence matches a tagging or all taggings have it, and false if none has. The maximum "
        "counts against the closest tagging. Summed over the seeds. The other tables count against the first tagging."
    )
    yield Table("taggings", "Tokens against several correct taggings", frame, note, dict.fromkeys(frame, COUNT))


def cost(results: Results) -> Iterator[Table]:
    scores = results.frame("scores", part="test")
    if "fit_seconds" in scores:
        frame = scores.groupby("system", sort=False)[["fit_seconds", "predict_seconds"]].mean().rename_axis("System")
        note = "Training covers all folds. A combiner's times leave out its taggers'."
        yield Table("time", "CPU seconds", frame.set_axis(["Training", "Tagging the test part"], axis=1), note)
