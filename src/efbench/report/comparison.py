"""A comparison of systems for the terminal, as a page with the error explorer, and as Markdown, LaTeX or CSV."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from efbench.corpus.layer_names import TAG, is_tag_layer
from efbench.errors import require
from efbench.evaluation.comparison import SIGNIFICANT, Comparison
from efbench.report.exhibits import COUNT, P_VALUE, SIGNED, Heading, Table, sentences
from efbench.report.latex import to_latex
from efbench.report.render import markdown_text, to_csv, to_markdown, to_text
from efbench.report.results import Results
from efbench.report.tables import accuracy, agreement, trust

MOST_TAGS_LISTED = 8
CONFUSIONS_IN_ALL = 10
FEWEST_CONFUSIONS = 3  # Of each system.


def comparison_text(comparison: Comparison) -> str:
    """The verdict and the main tables."""
    tables = [*_scores(comparison), *_agreement(comparison), *_confusions(comparison)]
    return "\n".join([comparison.verdict(), comparison.about, "", *(to_text(table, "") for table in tables)]).rstrip()


def _page(comparison: Comparison) -> str:
    from efbench.report.explorer import explorer_html
    from efbench.report.page import render_page, width_blocks

    return render_page(
        "comparison.html",
        title="Comparison" if len(comparison.accuracies()) > 1 else "Evaluation",
        comparison=comparison,
        scores=list(_scores(comparison)),
        explorer=explorer_html(comparison.analysis),
        details=[*_agreement(comparison), *_details(comparison)],
        width_blocks=width_blocks,
    )


def _all_tables(comparison: Comparison) -> list[Table]:
    return [
        *_scores(comparison),
        *_breakdown(comparison),
        *_agreement(comparison),
        *_details(comparison),
        *_confusions(comparison),
    ]


def _markdown(comparison: Comparison) -> str:
    opening = [comparison.verdict(), comparison.about, *(f"Warning: {warning}" for warning in comparison.warnings)]
    tables = [to_markdown(table, "") for table in _all_tables(comparison)]
    return "\n".join([*(f"{markdown_text(paragraph)}\n" for paragraph in opening), *tables])


def _latex(comparison: Comparison) -> str:
    ranking, *others = _all_tables(comparison)
    ranking = replace(ranking, note=sentences(comparison.verdict(), *comparison.warnings, ranking.note))
    return "\n".join(to_latex(table, comparison.about) for table in (ranking, *others))


def _csv(comparison: Comparison) -> str:
    """One table with a row per system, so that any program reads it."""
    ranking = _ranking(comparison)
    frames = [ranking.frame, _by_system(comparison.layers), _by_system(comparison.f1).add_prefix("F1 ")]
    frames = [frame.reindex(ranking.frame.index) for frame in frames]
    return to_csv(replace(ranking, frame=pd.concat(frames, axis=1)))


def _text_file(comparison: Comparison) -> str:
    return "\n".join([*(f"Warning: {warning}" for warning in comparison.warnings), comparison_text(comparison), ""])


_WRITERS = {
    ".html": _page,
    ".htm": _page,
    "": _page,
    ".md": _markdown,
    ".tex": _latex,
    ".csv": _csv,
    ".txt": _text_file,
}


def report_writer(path: Path) -> Callable[[Comparison], str]:
    """What makes the report in the format that the file's extension names."""
    writer = _WRITERS.get(path.suffix.lower())
    require(writer, f"A report cannot be written as {path.suffix}. Name a .html, .md, .tex, .csv or .txt file.")
    assert writer
    return writer


def is_page(path: Path) -> bool:
    """Whether a report of this name is HTML."""
    return report_writer(path) is _page


def _scores(comparison: Comparison) -> Iterator[Table]:
    yield _ranking(comparison)
    yield from _all_layers(comparison)
    yield from _tags_outside_gold(comparison)


def _ranking(comparison: Comparison) -> Table:
    ranking = comparison.to_frame().rename_axis("System")
    columns = {
        "accuracy": "Accuracy",
        "low": "From",
        "high": "To",
        "known_accuracy": "Known",
        "unknown_accuracy": "Unknown",
        "sentence_accuracy": "Sentences",
    }
    frame = 100 * ranking[[key for key in columns if key in ranking]].rename(columns=columns)
    notes = [
        "From and To bound the 95% interval, from 10,000 resamples of the sentences.",
        "Known and Unknown are the words that training did and did not see." * ("Known" in frame),
        "Sentences is the share without any error.",
    ]
    best = set()
    if ranking.role.nunique() > 1:
        frame.insert(0, "Role", ranking.role)
    if len(ranking) > 1:
        baseline = ranking.baseline.iloc[0]
        frame["Gain"] = (100 * ranking.gain).drop(baseline)
        frame["p"] = ranking.p.drop(baseline)
        best = {(system, "Accuracy") for system in ranking.index[ranking.correct == ranking.correct.max()]}
        correction = f", with Holm's correction for all {len(comparison.p_values)} pairs" * (len(ranking) > 2)
        notes.append(
            f"Gain is over {'the best tagger, ' * ('Role' in frame)}{baseline}. The test to cite for p is the exact "
            f"paired permutation test on sentences, two-sided{correction}."
        )
    title = f"Accuracy{f' in {comparison.column}' if comparison.column else ''}, %"
    return Table("ranking", title, frame, sentences(*notes), {"Gain": SIGNED, "p": P_VALUE}, best, verbatim=True)


def _by_system(scores: object) -> pd.DataFrame:
    return 100 * pd.DataFrame(scores).T.rename_axis("System")


def _all_layers(comparison: Comparison) -> Iterator[Table]:
    if not comparison.layers:
        return
    accuracies = _by_system(comparison.layers)
    others = f"The other tables are about {comparison.column or 'the tags'}"
    if comparison.same_words:
        yield _with_best_marked("layers", "Accuracy in each layer, %", accuracies, f"{others}.")
        return
    has_all_tags = {"upos", "feats"} <= set(accuracies)
    shown = ["tokens", "sentences", "words", *accuracies, *["alltags"] * has_all_tags]
    note = f"{others}, on the gold's words: one that a system lacks counts as wrong."
    yield _with_best_marked("f1", "F1 as the CoNLL 2018 scorer has it, %", _by_system(comparison.f1)[shown], note)


def _with_best_marked(name: str, title: str, frame: pd.DataFrame, note: str) -> Table:
    """The rows are in the order of the first layer, and a column in which all are equal has no best."""
    differing = [column for column in frame if frame[column].nunique() > 1]
    best = {(system, column) for column in differing for system in frame.index[frame[column] == frame[column].max()]}
    first_layer = next((column for column in frame if column not in ("tokens", "sentences", "words")), frame.columns[0])
    return Table(
        name, title, frame.sort_values(first_layer, ascending=False, kind="stable"), note, best=best, verbatim=True
    )


def _tags_outside_gold(comparison: Comparison) -> Iterator[Table]:
    rows = {}
    for system, counts in comparison.tags_outside_gold().items():
        listed = [f"{tag} ({n})" for tag, n in sorted(counts.items(), key=lambda item: -item[1])]
        if len(listed) > MOST_TAGS_LISTED:
            listed[MOST_TAGS_LISTED:] = [f"and {len(listed) - MOST_TAGS_LISTED} more"]
        rows[system] = "  ".join(listed)
    # A lemma or a set of features that the gold lacks is an ordinary error.
    if rows and is_tag_layer(comparison.column or TAG):
        note = "If they are other names for gold tags, rename them with --map FILE (tag_map in Python): old TAB new."
        outside = (tag for tags in comparison.tags_outside_gold().values() for tag in tags)
        if any(tag.removeprefix("LABEL_").isdecimal() for tag in outside):
            note = "To name numbered labels, give --labels FILE (labels in Python), such as a model's config.json."
        frame = pd.Series(rows).rename_axis("System").to_frame("Tags")
        yield Table("tags_outside_gold", "Tags that the gold never uses", frame, note, verbatim=True)


def _breakdown(comparison: Comparison) -> Iterator[Table]:
    analysis = comparison.analysis
    layer = next(iter(analysis.tables))
    records = comparison.breakdown()
    systems = [row["system"] for row in comparison.ranking()]
    for kind, grouping in analysis.groupings(layer).items():
        own = records[(records.column == layer) & (records.by == kind)]
        by_group = own.groupby("group", sort=False)
        accuracies = 100 * own.pivot(index="group", columns="system", values="accuracy")
        frame = by_group.words.first().rename_axis("Group").to_frame("Words")
        headings = {f"Accuracy of {system}": Heading("Accuracy", system) for system in systems if system in accuracies}
        frame = frame.assign(**{column: accuracies[heading.own] for column, heading in headings.items()})
        yield Table(f"by_{kind}", f"{grouping.title}, %", frame, "", {"Words": COUNT}, headings=headings, verbatim=True)


def _agreement(comparison: Comparison) -> Iterator[Table]:
    results = Results({0: comparison.counts})
    if len(results.taggers) > 1:
        yield from map(_as_ours, [*accuracy.baselines(results), *agreement.patterns(results)])


def _details(comparison: Comparison) -> Iterator[Table]:
    yield from _pairs(comparison)
    results = Results({0: comparison.counts})
    yield from map(_as_ours, [*agreement.diversity(results), *trust.trust(results)])


def _pairs(comparison: Comparison) -> Iterator[Table]:
    systems = [row["system"] for row in comparison.ranking()]
    if len(systems) < 3:
        return
    ranks = {f"p against {rank}": rank for rank in range(1, len(systems))}
    rows = {
        system: {column: comparison.p_value(system, systems[rank - 1]) for column, rank in ranks.items() if rank < own}
        for own, system in enumerate(systems, 1)
    }
    frame = pd.DataFrame(list(rows.values()), pd.Index(systems, name="System"), list(ranks))
    significant = {(system, column) for column in ranks for system in frame.index[frame[column] < SIGNIFICANT]}
    frame.insert(0, "Rank", range(1, len(systems) + 1))
    headings = {column: Heading("p against the system of rank", str(rank)) for column, rank in ranks.items()}
    note = f"The test is that of the ranking. Those below {SIGNIFICANT} are marked."
    formats = {"Rank": COUNT, **dict.fromkeys(ranks, P_VALUE)}
    title = "Every system against every other"
    yield Table("pairwise", title, frame, note, formats, significant, headings=headings, verbatim=True)


def _as_ours(table: Table) -> Table:
    """A table of a run's report, for systems that the user has named and a gold that is no part of a split."""
    return replace(table, title=table.title.replace(" on the test part", ""), verbatim=True)


def _confusions(comparison: Comparison) -> Iterator[Table]:
    """Of all taggers and the best combiner."""
    counts = pd.DataFrame(comparison.counts["confusions"])
    if counts.empty:
        return
    ranking = comparison.to_frame()
    shown = ranking.index[(ranking.role == "tagger") | ~ranking.role.duplicated()]
    most = max(FEWEST_CONFUSIONS, CONFUSIONS_IN_ALL // len(shown))
    commonest = pd.concat([counts[counts.system == system].head(most) for system in shown]).fillna("(no answer)")
    n_errors = comparison.counts["scores"][0]["tokens"] - commonest.system.map(ranking.correct)
    frame = pd.DataFrame({"Words": commonest.tokens, "% of its errors": 100 * commonest.tokens / n_errors})
    frame.index = pd.MultiIndex.from_frame(commonest[["system", "gold", "predicted"]].rename(columns=str.title))
    note = "The page of --report FILE.html has all of them, with their sentences."
    yield Table("confusions", "The commonest errors", frame, note, {"Words": COUNT}, verbatim=True)
