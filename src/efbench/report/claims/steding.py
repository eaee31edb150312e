"""The claims of Steding 2017, the main one first."""

import pandas as pd

from efbench.report.claims.claim import NEARLY, SIGNIFICANT, Finding, Paper, Study, Verdict, p_value
from efbench.report.grid import stated_p
from efbench.report.names import readable
from efbench.report.results import Results
from efbench.report.tables.accuracy import errors_removed, mean_percent
from efbench.report.tables.agreement import pattern_accuracies, pattern_shares
from efbench.report.tables.studies import subset_accuracies
from efbench.report.tables.tags import CLOSED_CLASSES, OPEN_CLASSES, tag_measures
from efbench.report.tables.trust import case_shares, n_best_shares

PAPER = Paper(
    "Steding 2017",
    "Schmid, our implementation of TreeTagger's algorithm, stands in for the program. It and today's perceptron are "
    "better than the thesis's, which leaves a combiner less to gain. Its DTA slices need the archive; our "
    "samples are too small to settle a claim about them.",
)
claim = PAPER.claim

FOREST = "ensemble_forest"
WEKA = ["j48", "adaboost_j48", "hoeffding"]
RIVALS = ["majvote", "tagpair_similar", *WEKA]
SIZES = (500, 1000, 2000, 5000, 7733, 20000, 57340)


def _named(accuracies: pd.Series, system: object) -> str:
    return f"{readable(str(system))} {accuracies.loc[str(system)]:.2f}"


def _best(accuracies: pd.Series) -> str:
    return _named(accuracies, accuracies.idxmax())


@claim("EnsembleForest beats its best tagger on Brown.", "Table 6.5", "96.35; TreeTagger 95.70", "brown")
def _beats_the_best_tagger(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    taggers = accuracies[study.own.taggers]
    p = p_value(study.own, FOREST)
    ours = f"{accuracies[FOREST]:.2f}; {_best(taggers)}; {stated_p(p)}"
    return Finding.of(ours, accuracies[FOREST] > taggers.max() and p < SIGNIFICANT)


@claim("It removes about 15% of that tagger's errors.", "Abstract", "15.35", "brown")
def _removes_errors(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    removed = errors_removed(accuracies, accuracies[study.own.taggers].max())[FOREST]
    return Finding.of(f"{removed:.2f}", removed >= NEARLY * 15.35)


@claim("It beats its best tagger on the DTA of 1800–1829.", "Table A.2", "96.95; TreeTagger 96.65", "dta_19th")
@claim("It beats its best tagger on the DTA of 1700–1729.", "Table A.1", "95.52; TreeTagger 94.94", "dta_18th")
def _beats_it_on_the_dta(study: Study) -> Finding:
    return _beats_the_best_tagger(study)


@claim("The same, from our sample of 1800–1829.", "Table A.2", "96.95; TreeTagger 96.65", "dta_19th_sample")
@claim("The same, from our sample of 1700–1729.", "Table A.1", "95.52; TreeTagger 94.94", "dta_18th_sample")
def _beats_it_on_a_sample(study: Study) -> Finding:
    return _beats_the_best_tagger(study)._replace(verdict=Verdict.OPEN)


def _learning_curves(study: Study) -> pd.DataFrame:
    """Sizes by systems."""
    return pd.DataFrame({size: mean_percent(study.at("split.sentences", size)) for size in SIZES}).T


@claim("It beats every tagger at every size.", "Table A.3", "Ahead at all 7 sizes", "brown_learning_curve")
def _beats_the_taggers_at_every_size(study: Study) -> Finding:
    curves = _learning_curves(study)
    taggers = study.at("split.sentences", SIZES[0]).taggers
    return _ahead_at_every_size(curves, taggers)


@claim(
    "It beats every other combiner from 2,000 sentences on.",
    "Table A.3",
    "Ahead at all 5 sizes",
    "brown_learning_curve",
)
def _beats_the_combiners_at_every_size(study: Study) -> Finding:
    return _ahead_at_every_size(_learning_curves(study).loc[2000:], RIVALS)


def _ahead_at_every_size(curves: pd.DataFrame, others: list[str]) -> Finding:
    leads = curves[FOREST] - curves[others].max(axis=1)
    ours = f"Ahead at {(leads > 0).sum()} of {len(leads)} sizes."
    for size, accuracies in curves[leads <= 0].iterrows():
        ours += f" At {size:,}: {accuracies[FOREST]:.2f}, {_best(accuracies[others])}."
    return Finding.of(ours, *(leads > 0))


@claim(
    "It beats the other combiners on Brown learned (7,734 sentences).",
    "Section 6.1",
    "Implied, not measured",
    "brown_learned",
)
def _beats_the_combiners(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    rivals = accuracies[RIVALS]
    return Finding.of(f"{accuracies[FOREST]:.2f}; {_best(rivals)}", accuracies[FOREST] > rivals.max())


@claim("On Brown, EnsembleForest leads Weka's trees by 0.78.", "Table 6.5", "96.35; J48 95.57", "brown")
def _leads_the_trees(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    lead = accuracies[FOREST] - accuracies[WEKA].max()
    return Finding.of(f"{accuracies[FOREST]:.2f}; {_best(accuracies[WEKA])}", lead >= NEARLY * 0.78)


@claim("Weka's trees lose tokens that every tagger got right.", "Table 6.5", "They miss 0.88 of those", "brown")
def _trees_lose_easy_tokens(study: Study) -> Finding:
    missed = 100 - pattern_accuracies(study.own)["All right"][WEKA]
    return Finding.of(f"They miss {missed.max():.3f} at most", *(missed >= NEARLY * 0.88))


@claim(
    "EnsembleForest passes the benchmark level, and no other system does.", "Chapter 7", "96.35; level 95.70", "brown"
)
def _passes_the_benchmark_level(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    level = pattern_shares(study.own).cumsum()["Tied"]
    others = accuracies[[*study.own.taggers, *RIVALS]]
    n_above = (others > level).sum()
    ours = f"{accuracies[FOREST]:.2f}; level {level:.2f}, which {n_above} of the {len(others)} others pass"
    return Finding.of(ours, accuracies[FOREST] > level, n_above == 0)


def _subsets(study: Study) -> pd.DataFrame:
    """Those of two or more taggers."""
    subsets = subset_accuracies(study.own)
    return subsets[subsets.index.str.contains(" + ", regex=False)]


@claim(
    "EnsembleForest beats the best of its taggers on most subsets.",
    "Table 6.1",
    "Above on 16 of 18, below on 2",
    "tagger_selection",
)
def _beats_most_subsets(study: Study) -> Finding:
    subsets = _subsets(study)
    leads = subsets[FOREST] - subsets["Best tagger"]
    ours = f"Above on {(leads > 0).sum()} of {len(leads)}, below on {(leads < 0).sum()}"
    return Finding.of(ours, (leads > 0).mean() > 0.5)


@claim(
    "MajVote never beats the best of its taggers.",
    "Section 6.1",
    "Said of 41 subsets, though one row of Table 6.1 does",
    "tagger_selection",
)
def _the_vote_never_wins(study: Study) -> Finding:
    subsets = _subsets(study)
    wins = subsets["majvote"] > subsets["Best tagger"]
    ours = (
        f"It does on {wins.sum()} of {len(wins)} subsets. Its best is {subsets['majvote'].max():.2f}, "
        f"and EnsembleForest's {subsets[FOREST].max():.2f}."
    )
    return Finding.of(ours, not wins.any())


@claim("On Brown, MajVote stays below the best tagger.", "Table 6.5", "94.74; TreeTagger 95.70", "brown")
def _the_vote_stays_below(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    taggers = accuracies[study.own.taggers]
    return Finding.of(f"{accuracies['majvote']:.2f}; {_best(taggers)}", accuracies["majvote"] < taggers.max())


@claim(
    "All taggers but the CRF are the best subset.", "Section 6.1", "95.45, though a row has 95.50", "tagger_selection"
)
def _five_taggers_are_best(study: Study) -> Finding:
    forests = _subsets(study)[FOREST]
    chosen = forests["unigram + brill + hmm + perceptron + schmid"]
    return Finding.of(f"{chosen:.2f}; {_best(forests)}", chosen == forests.max())


@claim("TagPairSimilar is the worst combiner.", "Table 6.5", "91.36", "brown")
def _tagpair_is_worst(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    combiners = accuracies[[FOREST, *RIVALS]]
    ours = (
        f"{accuracies['tagpair_similar']:.2f}; the worst is {_named(combiners, combiners.idxmin())}. "
        f"Unigram with the perceptron on unknown words gives {unigram_with_fallback(study.own):.2f}."
    )
    return Finding.of(ours, combiners.idxmin() == "tagpair_similar")


def unigram_with_fallback(results: Results) -> float:
    """Unigram's accuracy if the perceptron tagged the unknown words.

    Unigram is never right on those, so their share follows from its accuracies on all and on known words.
    """
    unigram = results.percent().loc["unigram"]
    unknown_share = 1 - unigram / results.percent("known_accuracy").loc["unigram"]
    perceptron = results.percent("unknown_accuracy").loc["perceptron"]
    return float((unigram + unknown_share * perceptron).to_numpy().mean())


@claim("AdaBoost changes J48 by less than 0.1 on Brown.", "Table 6.5", "0.00", "brown")
def _boosting_adds_nothing(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    change = accuracies["adaboost_j48"] - accuracies["j48"]
    return Finding.of(f"{change:.2f}", abs(change) < 0.1)


@claim("Positional features change less than 0.1.", "Table 6.5", "0.01 at most", "brown")
def _positions_change_little(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    changes = (accuracies[[f"{FOREST}_pf{n}" for n in (1, 2, 3)]] - accuracies[FOREST]).abs()
    return Finding.of(f"{changes.max():.2f} at most", *(changes < 0.1))


@claim("The best of ten folds gains less than 0.2 over plain training.", "Table 6.2", "−0.35 to +0.16", "best_fold")
def _folds_gain_nothing(study: Study) -> Finding:
    changes = mean_percent(study.at("protocol", "best_fold")) - mean_percent(study.at("protocol", "in_sample"))
    return Finding.of(f"{changes.min():+.2f} to {changes.max():+.2f}", *(changes < 0.2))


@claim("The validators' settings matter less than 0.5.", "Section 5.3.2", "No figure", "validator_settings")
def _settings_matter_little(study: Study) -> Finding:
    forests = mean_percent(study.own)[study.own.combiners]
    spread = forests.max() - forests.min()
    return Finding.of(f"All {len(forests)} lie within {spread:.2f}", spread < 0.5)


@claim("A random forest is a point behind J48, with 1 tree or 100.", "Section 5.3.5", "About −1", "random_forest")
def _the_random_forest_trails(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    one_tree = accuracies["random_forest_1"] - accuracies["j48"]
    all_trees = accuracies["random_forest"] - accuracies["j48"]
    return Finding.of(f"{one_tree:+.2f} and {all_trees:+.2f}", one_tree <= -NEARLY, all_trees <= -NEARLY)


@claim(
    "Mapping the tags as well removes about 60% of the best tagger's errors (on an easier task).",
    "Table 6.11",
    "98.30; 60.74 removed",
    "brown",
)
def _mapping_helps(study: Study) -> Finding:
    mapped = 100 * study.own.frame("mapped_accuracy").groupby("system")["accuracy"].mean()
    removed = errors_removed(mapped, mean_percent(study.own)[study.own.taggers].max())[FOREST]
    return Finding.of(f"{mapped[FOREST]:.2f}; {removed:.2f} removed", removed >= NEARLY * 60.74)


@claim("Each closed class is easier than all open ones.", "Table 6.10", "5 of 5", "brown")
def _closed_classes_are_easier(study: Study) -> Finding:
    scores = tag_measures(study.own.frame("mapped_tags")).xs(FOREST)["F1"]
    easier = scores[sorted(CLOSED_CLASSES)] > scores[sorted(OPEN_CLASSES)].max()
    return Finding.of(f"{easier.sum()} of {len(easier)}", *easier)


def _errors_by_length(study: Study) -> tuple[float, float, float]:
    """In the shortest tenth of the sentences, in the eight middle ones, and in the longest."""
    tenths = study.own.frame("lengths", system=FOREST).groupby("bucket")[["tokens", "correct"]].sum()
    errors = 100 * (1 - tenths.correct / tenths.tokens)
    return errors.iloc[0], errors.iloc[1:-1].mean(), errors.iloc[-1]


@claim("The shortest sentences have at least 5 points more errors.", "Figure 6.3", "About +5", "brown")
def _short_sentences_are_harder(study: Study) -> Finding:
    shortest, middle, _ = _errors_by_length(study)
    return Finding.of(f"{shortest:.1f} against {middle:.1f}", shortest - middle >= 5)


@claim("The longest sentences are three times easier.", "Figure 6.3", "About a third of 3", "brown")
def _long_sentences_are_easier(study: Study) -> Finding:
    _, middle, longest = _errors_by_length(study)
    return Finding.of(f"{longest:.1f} against {middle:.1f}", middle >= NEARLY * 3 * longest)


@claim("Trust below 0.6 understates how often a tag is right.", "Figure 6.4", "No figure", "brown")
def _low_trust_is_too_low(study: Study) -> Finding:
    bins = study.own.frame("calibration", system=FOREST, of="level1")
    low = bins[bins["trust"] < 0.6 * bins["tokens"]]
    trust = 100 * low.trust.sum() / low.tokens.sum()
    accuracy = 100 * low.correct.sum() / low.tokens.sum()
    return Finding.of(f"Mean trust {trust:.1f}, accuracy {accuracy:.1f}", trust < accuracy)


@claim("Trust settles about 85% of disputes rightly (within 1).", "Table 6.12", "85.01 to 85.21", "brown")
def _trust_settles_disputes(study: Study) -> Finding:
    share = case_shares(study.own, FOREST)["Vote right, given right and wrong taggers"]
    return Finding.of(f"{share:.2f}", share >= 85.11 - 1)


@claim("The second-best tag adds over 2 points.", "Table 6.13", "96.35 to 98.64", "brown")
def _two_tags_help(study: Study) -> Finding:
    shares = n_best_shares(study.own)
    one = shares["n = 1"][FOREST]
    two = shares["n = 2"][FOREST]
    return Finding.of(f"{one:.2f} to {two:.2f}", two - one > 2)
