"""Which tables and figures an experiment's runs give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from efbench.experiment.gaps import Gap
from efbench.report import designs, figures
from efbench.report.exhibits import Figure, Section, Table, sentences
from efbench.report.groups import Group, Results, about, folder_name, heading
from efbench.report.published import Published, published_for
from efbench.report.sweeps import figures as sweep_figures
from efbench.report.sweeps import tables as sweep_tables
from efbench.report.sweeps.sweep import Sweep, find_sweeps
from efbench.report.tables import accuracy, agreement, stacking, studies, tags, trust

SIZE_KEYS = ("split.sentences", "split.train_sentences")
MOST_COMBINERS_IN_DETAIL = 16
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
    paper = published_for(experiment)
    current = [group for group in groups if not group.superseded]
    gaps = still_open(gaps, current)
    found = [*_learning_curves(current, gaps, paper)]
    found += [sweep_section(sweep, paper) for sweep in find_sweeps(current, gaps)]
    found += [group_section(group, paper) for group in groups if _has_own_section(group)]
    found.sort(key=lambda section: bool(section.folder))
    return [*found, Section("Runs", "", "", list(studies.runs(groups, gaps)))]


def still_open(gaps: Iterable[Gap], groups: Sequence[Group]) -> list[Gap]:
    def is_filled(gap: Gap) -> bool:
        return any(group.overrides == gap.overrides and gap.seed in group.results.seeds for group in groups)

    return [gap for gap in gaps if not is_filled(gap)]


def sweep_section(sweep: Sweep, paper: Published | None) -> Section:
    exhibits: list[Table | Figure] = [*sweep_tables.transfer(sweep), *sweep_figures.transfer(sweep)]
    exhibits += sweep_tables.by_dataset(sweep) if sweep.data_keys else sweep_tables.comparison(sweep)
    if sweep.data_keys:
        exhibits += sweep_tables.all_scores(sweep)
    is_learning_curve = len(sweep.keys) == 1 and sweep.keys[0] in SIZE_KEYS and sweep.measure == "accuracy"
    if not is_learning_curve:  # That has a section and a figure of its own.
        exhibits += sweep_figures.comparison(sweep)

    over = {} if sweep.is_the_experiment_s_own else {"over": ",".join(sweep.keys)}
    folder = folder_name({**sweep.shared, **over})
    paper = None if folder else paper
    if paper and "comparison" in paper.tables:
        as_published = studies.comparison({sweep_tables.label(s): group.results for s, group in sweep.groups.items()})
        exhibits = [*as_published, *(replace(exhibit, name=f"{exhibit.name}_tests") for exhibit in exhibits)]
    title = _title(f"Comparison over {', '.join(sweep.keys)}", sweep.shared)
    return _section(title, folder, about(list(sweep.groups.values()), sweep.gaps), exhibits, paper)


def group_section(group: Group, paper: Published | None) -> Section:
    paper = None if group.folder else paper
    exhibits = list(designs.study(group) if "study" in group.record else _of_systems(group, paper))
    if group.runs[0].on_development:
        exhibits = [replace(e, title=e.title.replace("test part", "development part")) for e in exhibits]
    return _section(group.heading, group.folder, group.about, exhibits, paper)


def _has_own_section(group: Group) -> bool:
    """The points of an experiment's own learning curve and the trials of a search are only compared."""
    is_point = set(group.record["swept"]) & set(SIZE_KEYS)
    is_trial = group.runs[0].on_development and group.latest["sweep"]
    return not (is_point or is_trial)


def _of_systems(group: Group, paper: Published | None) -> Iterator[Table | Figure]:
    """A run that only compares many settings gets only the tables of accuracy."""
    results = group.results
    published = paper.tables if paper else {}
    yield from stacking.excerpts(results, published)
    if "error_reduction" in published:
        yield from stacking.error_reduction(results)
    yield from chain(stacking.selection(results), stacking.cotraining(results), stacking.labellings(results))
    if group.record["config"]["every_subset"]:
        yield from chain(studies.subsets(results), accuracy.significance(results))
    elif group.record["swept"] or len(results.combiners) > MOST_COMBINERS_IN_DETAIL:
        yield from chain(accuracy.accuracy(results), figures.accuracy(results))
        yield from chain(accuracy.significance(results), trust.trust(results))
    else:
        rows = published.get("chosen_tags", {}).get("rows", ())
        chosen_tags = dict.fromkeys(row.partition(" / ")[0] for row in rows)
        yield from all_exhibits(results, list(chosen_tags))
    yield from chain(designs.folds(results), designs.test_parts(results), designs.pairwise(group))
    yield from studies.data(group)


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
            exhibit = replace(exhibit, note=sentences(exhibit.note, _SCHMID + difference))
        finished.append(exhibit)
    return Section(title, folder, about, finished)


def _title(subject: str, shared: Mapping[str, str]) -> str:
    return f"{subject}, with {heading(shared)}" if shared else subject


def _learning_curves(groups: Sequence[Group], gaps: Sequence[Gap], paper: Published | None) -> Iterator[Section]:
    """Also from runs that were started one by one."""
    for key in SIZE_KEYS:
        families: dict[str, list[Group]] = {}
        for group in groups:
            if group.overrides.get(key, "").isdigit() and "study" not in group.record:
                families.setdefault(heading(_without(group.overrides, key)), []).append(group)
        for family in families.values():
            yield from _learning_curve(key, family, gaps, paper)


def _learning_curve(
    key: str, family: Sequence[Group], gaps: Sequence[Gap], paper: Published | None
) -> Iterator[Section]:
    shared = _without(family[0].overrides, key)
    sizes = {int(group.overrides[key]): group.results for group in family}
    missing = [gap for gap in gaps if gap.overrides.get(key, "").isdigit() and _without(gap.overrides, key) == shared]
    wanted = sorted({*sizes, *(int(gap.overrides[key]) for gap in missing)})
    if len(wanted) == 1 and key not in family[0].record["swept"]:
        return
    exhibits: list[Table | Figure] = [*figures.learning_curve(sizes)]
    exhibits += studies.learning_curve({size: sizes.get(size) for size in wanted})
    folder = folder_name(shared if key == SIZE_KEYS[0] else {**shared, "over": key})
    title = _title(f"Learning curve over {key}", shared)
    yield _section(title, folder, about(family, missing), exhibits, None if folder else paper)


def _without(overrides: Mapping[str, str], left_out: str) -> dict[str, str]:
    return {key: value for key, value in overrides.items() if key != left_out}
