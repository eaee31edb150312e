"""Which tables and figures an experiment's runs give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import Any

from efbench.experiment.gaps import Gap
from efbench.report import figures
from efbench.report.exhibits import Figure, Section, Table
from efbench.report.groups import Group, Results, folder_name, gap_note, heading, protocol_name
from efbench.report.published import Published, published_for
from efbench.report.tables import accuracy, agreement, stacking, studies, tags, trust

SIZE_KEYS = ("split.sentences", "split.train_sentences")
MOST_COMBINERS_IN_DETAIL = 16
_BASELINES = ("in_sample", "held_out", "thesis")  # The papers' own settings come first in a comparison.
_SCHMID = "Schmid is our implementation of TreeTagger's algorithm"


def all_exhibits(results: Results, chosen_tags: Sequence[str] = ()) -> Iterator[Table | Figure]:
    return chain(
        accuracy.accuracy(results),
        figures.accuracy(results),
        accuracy.significance(results),
        accuracy.baselines(results),
        accuracy.several_taggings(results),
        agreement.patterns(results),
        agreement.accuracy_by_pattern(results),
        accuracy.overfitting(results),
        agreement.diversity(results),
        agreement.brill_against_unigram(results),
        accuracy.mapped_accuracy(results),
        tags.mapped_tags(results),
        tags.confusions(results),
        tags.chosen_tags(results, chosen_tags),
        tags.per_tag(results),
        figures.sentence_length(results),
        trust.trust(results),
        figures.calibration(results),
        trust.trust_patterns(results),
        trust.n_best(results),
        accuracy.cost(results),
    )


def sections(experiment: str, groups: Sequence[Group], gaps: Sequence[Gap]) -> list[Section]:
    """Published figures stand only beside runs with the experiment's own settings."""
    paper, current = published_for(experiment), [group for group in groups if not group.superseded]
    gaps = [
        gap for gap in gaps if not any(g.overrides == gap.overrides and gap.seed in g.results.seeds for g in current)
    ]
    found = [*_learning_curves(current, gaps, paper), *_comparisons(current, gaps, paper)]
    for group in groups:
        if not set(group.record["swept"]) & set(SIZE_KEYS):
            found.append(_of_group(group, None if group.folder else paper))
    found.sort(key=lambda section: bool(section.folder))
    return [*found, Section("Runs", "", "", list(studies.runs(groups, gaps)))]


def _of_group(group: Group, paper: Published | None) -> Section:
    """A run that only compares many settings gets only the tables of accuracy."""
    results, published = group.results, paper.tables if paper else {}
    exhibits: list[Table | Figure] = [*stacking.excerpts(results, published)]
    if "error_reduction" in published:
        exhibits += stacking.error_reduction(results)
    exhibits += [*stacking.selection(results), *stacking.cotraining(results), *stacking.labellings(results)]
    if group.record["config"]["every_subset"]:
        exhibits += [*studies.subsets(results), *accuracy.significance(results)]
    elif group.record["swept"] or len(results.combiners) > MOST_COMBINERS_IN_DETAIL:
        exhibits += [
            *accuracy.accuracy(results),
            *figures.accuracy(results),
            *accuracy.significance(results),
            *trust.trust(results),
        ]
    else:
        rows = published.get("chosen_tags", {}).get("rows", ())
        exhibits += all_exhibits(results, list(dict.fromkeys(row.partition(" / ")[0] for row in rows)))
    return _section(group.heading, group.folder, group.about, [*exhibits, *studies.data(group)], paper)


def _section(
    title: str, folder: str, about: str, exhibits: Iterable[Table | Figure], paper: Published | None
) -> Section:
    finished = []
    for exhibit in exhibits:
        compared = paper is not None and exhibit.name in paper.tables
        if paper:
            exhibit = paper.beside(exhibit)
        if "schmid" in f"{list(exhibit.frame.index)} {list(exhibit.frame)}":
            difference = "; the published figure is the real program's." if compared else ", not the program."
            exhibit = replace(exhibit, note=f"{exhibit.note} {_SCHMID}{difference}".strip())
        finished.append(exhibit)
    return Section(title, folder, about, finished)


def _without(overrides: dict[str, str], keys: Iterable[str]) -> dict[str, str]:
    return {key: value for key, value in overrides.items() if key not in keys}


def _families(groups: Iterable[Group], keys: Sequence[str]) -> Iterator[tuple[dict[str, str], list[Group]]]:
    """Groups that differ only in these overrides, with the overrides that they share."""
    families: dict[str, list[Group]] = {}
    for group in groups:
        families.setdefault(heading(_without(group.overrides, keys)), []).append(group)
    return ((_without(family[0].overrides, keys), family) for family in families.values())


def _same_systems_other_code(a: Mapping[str, Any], b: Mapping[str, Any]) -> bool:
    """Other taggers or combiners bring other source files with them, which is no change of code."""
    same_systems = all(a["config"][kind] == b["config"][kind] for kind in ("taggers", "combiners"))
    return same_systems and a["code"]["source"] != b["code"]["source"]


def _about(family: Sequence[Group], labels: Sequence[str], gaps: Iterable[Gap]) -> str:
    seeds = [group.seeds for group in family]
    by_column = "; ".join(f"{own} for {label}" for label, own in zip(labels, seeds, strict=True))
    listed = seeds[0] if len(set(seeds)) == 1 else by_column
    data = " and ".join(dict.fromkeys(group.record["data"]["title"] for group in family))
    protocols = " and ".join(dict.fromkeys(protocol_name(group.record) for group in family))
    mixed = any(_same_systems_other_code(a.record, b.record) for a, b in combinations(family, 2))
    return (
        f"Data: {data}; protocol {protocols}; {listed}."
        + " The columns come from different code." * mixed
        + gap_note(gaps)
    )


def _learning_curves(groups: Sequence[Group], gaps: Sequence[Gap], paper: Published | None) -> Iterator[Section]:
    for key in SIZE_KEYS:
        for shared, family in _families((g for g in groups if g.overrides.get(key, "").isdigit()), [key]):
            sizes = {int(group.overrides[key]): group.results for group in family}
            missing = [g for g in gaps if g.overrides.get(key, "").isdigit() and _without(g.overrides, [key]) == shared]
            wanted = sorted({*sizes, *(int(gap.overrides[key]) for gap in missing)})
            if len(wanted) > 1 or key in family[0].record["swept"]:
                exhibits: Iterable[Table | Figure] = chain(
                    figures.learning_curve(sizes), studies.learning_curve({n: sizes.get(n) for n in wanted})
                )
                about = _about(family, [*map(str, sizes)], missing)
                folder = folder_name(shared if key == SIZE_KEYS[0] else {**shared, "over": key})
                title = f"Learning curve over {key}" + f", {heading(shared)}" * bool(shared)
                yield _section(title, folder, about, exhibits, None if folder else paper)


def _comparisons(groups: Sequence[Group], gaps: Sequence[Gap], paper: Published | None) -> Iterator[Section]:
    """Side by side: the settings that the experiment itself varies."""
    keys = sorted({key for group in groups for key in group.record["swept"]})
    if not keys or set(keys) & set(SIZE_KEYS):
        return
    for shared, family in _families((group for group in groups if group.record["swept"]), keys):
        family.sort(key=lambda group: [value not in _BASELINES for value in reversed(group.overrides.values())])
        labels = [", ".join(group.overrides.get(key, "default") for key in keys) for group in family]
        exhibits = studies.comparison({label: group.results for label, group in zip(labels, family, strict=True)})
        about = _about(family, labels, (gap for gap in gaps if _without(gap.overrides, keys) == shared))
        title = f"Comparison over {', '.join(keys)}" + f", {heading(shared)}" * bool(shared)
        yield _section(title, folder_name(shared), about, exhibits, None if shared else paper)
