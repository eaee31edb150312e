"""Which tables and figures an experiment's runs give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from efbench.experiment.gaps import Gap
from efbench.report import answer, conditions, designs, figures
from efbench.report.exhibits import Figure, Section, Table, sentences
from efbench.report.folders import folder_name
from efbench.report.groups import Group, about, heading
from efbench.report.published import Published
from efbench.report.ranking import Ranking
from efbench.report.results import Results
from efbench.report.sweeps import figures as sweep_figures
from efbench.report.sweeps import tables as sweep_tables
from efbench.report.sweeps.sweep import label
from efbench.report.tables import accuracy, agreement, stacking, studies, tags, trust

SIZE_KEYS = ("split.sentences", "split.train_sentences")
MOST_COMBINERS_IN_DETAIL = 16
# The tables that a run prints, and that an experiment's committed page shows.
MAIN_TABLES = (
    *("comparison", "comparison_tests", "transfer", "accuracy", "folds", "test_parts", "tagger_selection"),
    *("error_reduction", "cotraining", "scores", "scores_2", "curve"),
)
_SCHMID = "Schmid is our implementation of TreeTagger's algorithm"


def all_exhibits(results: Results, chosen_tags: Sequence[str] = ()) -> Iterator[Table | Figure]:
    """Every table and figure that the counts of taggers and combiners give."""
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


def of_sweep(ranking: Ranking, paper: Published | None) -> Section:
    """The comparison in which a sweep ends. Published figures stand only beside the experiment's own settings."""
    sweep = ranking.sweep
    exhibits: list[Table | Figure] = []
    for matrix in sweep_tables.transfer(sweep):
        exhibits += [matrix, sweep_figures.transfer(matrix, sweep.names)]
    if groups := conditions.groups_in(sweep):
        exhibits += conditions.losses(groups)
    if sweep.data_keys:
        exhibits += [*sweep_tables.by_dataset(ranking), *sweep_tables.all_scores(sweep)]
    else:
        exhibits += sweep_tables.comparison(ranking)
    is_learning_curve = len(sweep.keys) == 1 and sweep.keys[0] in SIZE_KEYS and sweep.measure == "accuracy"
    if not is_learning_curve:  # That has a section and a figure of its own.
        exhibits.append(sweep_figures.comparison(ranking))

    over = {} if sweep.is_the_experiment_s_own else {"over": ",".join(sweep.keys)}
    folder = folder_name({**over, **sweep.shared})
    paper = None if folder else paper
    if paper and "comparison" in paper.tables:
        as_published = studies.comparison({label(setting): group.results for setting, group in sweep.groups.items()})
        exhibits = [
            *as_published,
            *(replace(e, name=f"{e.name}_tests") if isinstance(e, Table) else e for e in exhibits),
        ]
    exhibits.insert(0, answer.ranking_table(ranking, "comparison_ranking"))
    title = _title(f"Comparison over {', '.join(sweep.keys)}", sweep.shared)
    section = _section(title, folder, list(sweep.groups.values()), sweep.gaps, exhibits, paper)
    return replace(section, subject=sweep, verdict=verdict_on(ranking, ranking.names))


def of_group(group: Group, ranking: Ranking, paper: Published | None) -> Section:
    """All that the runs with one setting show."""
    paper = None if group.folder else paper
    exhibits: list[Table | Figure] = [answer.ranking_table(ranking, "ranking")]
    if group.set_apart:  # The experiment's committed page has the rest.
        exhibits += accuracy.accuracy(group.results) if "study" not in group.record else []
    elif "study" not in group.record:
        exhibits += _of_systems(group, paper)
    elif conditions.reference_of(group):
        exhibits += chain(conditions.losses([group]), conditions.scores(group))
    else:
        exhibits += designs.study(group)
    if group.runs[0].on_development:
        exhibits = [replace(e, title=e.title.replace("test part", "development part")) for e in exhibits]
    section = _section(group.heading, group.folder, [group], group.gaps, exhibits, paper)
    return replace(section, subject=group, verdict=verdict_on(ranking, ranking.names))


def of_seeds(group: Group) -> list[Section]:
    """The comparison in which a sweep over seeds alone ends."""
    is_alone = any(not (run.record["sweep"] or run.record["swept"]) for run in group.runs)
    if len(group.runs) == 1 or group.superseded or not is_alone:
        return []
    table = sweep_tables.by_seed(group)
    exhibits: list[Table | Figure] = [table, sweep_figures.by_seed(table, group.results.names)]
    folder = folder_name({"over": "seed", **group.overrides})
    return [_section(_title("Comparison over seed", group.overrides), folder, [group], group.gaps, exhibits, None)]


def of_runs(groups: Sequence[Group], gaps: Sequence[Gap]) -> Section:
    """The list of the runs, and of the jobs that gave none."""
    return Section("Runs", "", "", list(studies.runs(groups, gaps)))


def verdict_on(ranking: Ranking, name_of: answer.NameOf) -> list[str]:
    """The answer of a group or a sweep in sentences."""
    return [*conditions.verdict(ranking.sweep, name_of), *answer.verdict(ranking, name_of)]


def ranking_in(section: Section) -> Table:
    """The ranking with which the section of a group or a sweep starts."""
    return section.tables[0]


def has_own_section(group: Group) -> bool:
    """Whether a group is more than a point of the experiment's own learning curve or a trial of a search."""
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
        yield from chain(studies.subsets(results), figures.accuracy(results), accuracy.significance(results))
    elif group.record["swept"] or len(results.combiners) > MOST_COMBINERS_IN_DETAIL:
        yield from chain(accuracy.accuracy(results), figures.accuracy(results))
        yield from chain(accuracy.significance(results), trust.trust(results))
    else:
        rows = published.get("chosen_tags", {}).get("rows", ())
        chosen_tags = dict.fromkeys(row.partition(" / ")[0] for row in rows)
        yield from all_exhibits(results, list(chosen_tags))
    yield from chain(designs.folds(results), designs.test_parts(results), designs.pairwise(results))
    yield from studies.data(group)


def _section(
    title: str,
    folder: str,
    groups: Sequence[Group],
    gaps: Iterable[Gap],
    exhibits: Iterable[Table | Figure],
    paper: Published | None,
) -> Section:
    own_names = frozenset(name for group in groups for name in group.results.names.own)
    finished = []
    for exhibit in exhibits:
        is_heat_map = isinstance(exhibit, Figure) and exhibit.name == "comparison"  # It has no place for a paper's.
        compared = paper is not None and exhibit.name in paper.tables and not is_heat_map
        if paper and not is_heat_map:
            exhibit = paper.beside(exhibit)
        if isinstance(exhibit, Table):
            exhibit = replace(exhibit, own_names=own_names)
        if "schmid" not in own_names and "schmid" in f"{list(exhibit.frame.index)} {list(exhibit.frame)}".lower():
            difference = "; the published figure is the real program's." if compared else ", not the program."
            exhibit = replace(exhibit, note=sentences(exhibit.note, _SCHMID + difference))
        finished.append(exhibit)
    return Section(title, folder, about(groups, gaps), finished, frozenset(groups))


def _title(subject: str, shared: Mapping[str, str]) -> str:
    return f"{subject}, with {heading(shared)}" if shared else subject


def of_learning_curves(groups: Sequence[Group], gaps: Sequence[Gap], paper: Published | None) -> Iterator[Section]:
    """The learning curves, also from runs that were started one by one."""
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
    folder = folder_name(shared if key == SIZE_KEYS[0] else {"over": key, **shared})
    title = _title(f"Learning curve over {key}", shared)
    yield _section(title, folder, family, missing, exhibits, None if folder else paper)


def _without(overrides: Mapping[str, str], left_out: str) -> dict[str, str]:
    return {key: value for key, value in overrides.items() if key != left_out}
