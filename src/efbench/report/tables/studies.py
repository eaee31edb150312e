"""Tables about the runs themselves, and across different settings."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from efbench.experiment.gaps import Gap
from efbench.report.exhibits import COUNT, P_VALUE, SIGNED, Heading, Table
from efbench.report.groups import Group, heading
from efbench.report.results import Results
from efbench.report.tables.accuracy import mean_percent


def data(group: Group) -> Iterator[Table]:
    """The sizes of the corpus and its parts."""
    first = group.record["data"]
    parts = {"Corpus": first["corpus"], "Training part": first["train"], "Test part": first["test"]}
    sizes = pd.DataFrame.from_dict(parts, "index").drop(columns="checksum")
    frame = sizes.rename(columns=str.title).rename_axis("Part")
    note = (
        f"The parts are those of seed {group.record['config']['seed']}. "
        f"Of the test tokens, {first['unknown_test_tokens']:,} are unknown words; "
        f"of the test sentences, {first['shared_sentences']:,} also occur in the training part."
    )
    yield Table("data", "The data", frame, note, dict.fromkeys(frame, COUNT))


def runs(groups: Sequence[Group], gaps: Sequence[Gap]) -> Iterator[Table]:
    """The stored runs, and the jobs that gave none."""
    rows = [(group.heading, ", ".join(map(str, group.results.seeds)), "done") for group in groups]
    rows += [(heading(gap.overrides), str(gap.seed), f"MISSING: {gap.cause}") for gap in gaps]
    frame = pd.DataFrame(rows, columns=["Settings", "Seeds", "State"]).set_index("Settings")
    yield Table("runs", "Stored runs", frame)


def subset_accuracies(results: Results) -> pd.DataFrame:
    """Subsets of the taggers by their best tagger and the combiners, from systems named `combiner[tagger+tagger]`."""
    accuracies = mean_percent(results)
    rows: dict[str, dict[str, float]] = {}
    for system in results.combiners:
        combiner, _, subset = system.removesuffix("]").rpartition("[")
        members = subset.split("+")
        row = rows.setdefault(" + ".join(members), {"Best tagger": accuracies.reindex(members).max()})
        row[combiner] = accuracies[system]
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Taggers")


def subsets(results: Results) -> Iterator[Table]:
    """Each combiner on each subset of the taggers."""
    title = "Accuracy of the combiners on every subset of the taggers, %"
    yield Table("tagger_selection", title, subset_accuracies(results))


def comparison(groups: Mapping[str, Results]) -> Iterator[Table]:
    """Two settings get their difference, and more get their paired tests."""
    taggers = [tagger for results in groups.values() for tagger in results.taggers]
    combiners = [combiner for results in groups.values() for combiner in results.combiners]
    systems = pd.Index(taggers + combiners, name="System").unique()
    frame = pd.DataFrame({label: mean_percent(results) for label, results in groups.items()}, index=systems)
    title = "Accuracy under each setting, %"
    if len(groups) == 2:
        frame["Change"] = frame.iloc[:, 1] - frame.iloc[:, 0]
        yield Table("comparison", title, frame, formats={"Change": SIGNED})
        return
    formats = {}
    headings = {}
    for number, (label, results) in enumerate(groups.items(), 1):
        column = f"p ({number})"
        p_values = pd.Series({system: results.verdicts.on(system, results.best_tagger).p for system in results.systems})
        frame.insert(list(frame).index(label) + 1, column, p_values)
        formats[column] = P_VALUE
        headings[label] = Heading(label, "Accuracy")
        headings[column] = Heading(label, "p")
    note = "Each p tests the column before it against its best tagger: paired, two-sided, with Holm's correction."
    yield Table("comparison", title, frame, note, formats, headings=headings)


def learning_curve(sizes: Mapping[int, Results | None]) -> Iterator[Table]:
    """A size without results is an empty column."""
    by_size = {str(size): results.percent() for size, results in sizes.items() if results}
    headings = {str(size): Heading("", f"{size:,}") for size in sizes}

    def table(name: str, title: str, columns: dict[str, pd.Series], form: str) -> Iterator[Table]:
        frame = pd.DataFrame(columns, columns=list(headings)).astype(float).rename_axis("System")
        if frame.notna().any(axis=None):
            yield Table(name, title, frame, formats=dict.fromkeys(frame, form), headings=headings)

    means = {size: seeds.mean(axis=1) for size, seeds in by_size.items()}
    yield from table("learning_curve", "Accuracy by number of sentences, %", means, ".2f")
    variances = {size: seeds.var(axis=1) for size, seeds in by_size.items()}
    title = "Variance over seeds of the accuracy in %, by number of sentences"
    yield from table("learning_curve_variance", title, variances, ".3f")
