"""Tables about the runs themselves, and across different settings."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from efbench.experiment.gaps import Gap
from efbench.report.exhibits import COUNT, P_VALUE, SIGNED, Table
from efbench.report.groups import Group, Results, heading


def data(group: Group) -> Iterator[Table]:
    first = group.record["data"]
    parts = {"Corpus": first["corpus"], "Training part": first["train"], "Test part": first["test"]}
    frame = pd.DataFrame(parts).T.drop(columns="checksum").astype(int).rename(columns=str.title).rename_axis("Part")
    note = (
        f"The parts are those of seed {group.record['config']['seed']}. "
        f"Of the test tokens, {first['unknown_test_tokens']:,} are unknown words; "
        f"of the test sentences, {first['shared_sentences']:,} also occur in the training part."
    )
    yield Table("data", "The data", frame, note, dict.fromkeys(frame, COUNT))


def runs(groups: Sequence[Group], gaps: Sequence[Gap]) -> Iterator[Table]:
    rows = [(g.heading, ", ".join(map(str, g.results.seeds)), "done") for g in groups]
    rows += [(heading(gap.overrides), str(gap.seed), f"MISSING: {gap.cause}") for gap in gaps]
    yield Table("runs", "Stored runs", pd.DataFrame(rows, columns=["Settings", "Seeds", "State"]).set_index("Settings"))


def subsets(results: Results) -> Iterator[Table]:
    """From systems named `combiner[tagger+tagger]`."""
    accuracy = results.percent().mean(axis=1)
    rows: dict[str, dict[str, float]] = {}
    for system in results.combiners:
        combiner, _, members = system.removesuffix("]").rpartition("[")
        best = accuracy.reindex(members.split("+")).max()
        rows.setdefault(members.replace("+", " + "), {"Best tagger": best})[combiner] = accuracy[system]
    frame = pd.DataFrame.from_dict(rows, orient="index").rename_axis("Taggers")
    yield Table("tagger_selection", "Accuracy of the combiners on every subset of the taggers, %", frame)


def comparison(groups: Mapping[str, Results]) -> Iterator[Table]:
    """Two settings get their difference, and more get their paired tests."""
    frame, formats, note = (
        pd.DataFrame({label: r.percent().mean(axis=1) for label, r in groups.items()}),
        {"Change": SIGNED},
        "",
    )
    systems = (
        system for role in ("taggers", "combiners") for results in groups.values() for system in getattr(results, role)
    )
    frame = frame.loc[list(dict.fromkeys(systems))]
    if len(groups) == 2:
        frame["Change"] = frame.iloc[:, 1] - frame.iloc[:, 0]
    else:
        for number, results in enumerate(groups.values(), 1):
            frame.insert(
                2 * number - 1, f"p ({number})", results.frame("significance", tokens="all").groupby("system").p.max()
            )
            formats[f"p ({number})"] = P_VALUE
        note = "Each p tests the column before it against its best tagger: paired, two-sided, with Holm's correction."
    yield Table("comparison", "Accuracy under each setting, %", frame.rename_axis("System"), note, formats)


def learning_curve(sizes: Mapping[int, Results | None]) -> Iterator[Table]:
    """A size without results is an empty column."""
    by_size = {str(size): results.percent() for size, results in sizes.items() if results}
    for name, title, statistic, form in [
        ("learning_curve", "Accuracy by number of sentences, %", pd.DataFrame.mean, ".2f"),
        (
            "learning_curve_variance",
            "Variance over seeds of the accuracy in %, by number of sentences",
            pd.DataFrame.var,
            ".3f",
        ),
    ]:
        frame = pd.DataFrame(
            {size: statistic(seeds, axis=1) for size, seeds in by_size.items()}, columns=[*map(str, sizes)]
        )
        if frame.notna().any(axis=None):
            yield Table(name, title, frame.astype(float).rename_axis("System"), formats=dict.fromkeys(frame, form))
