"""Combining other taggers' files."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from efbench.combiners.boosted_forest import BoostedForest
from efbench.combiners.contract import Combiner
from efbench.combiners.dawid_skene import DawidSkene
from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.combiners.majvote import MajVote, MajVoteModel
from efbench.combiners.tagpair import TagPair
from efbench.combiners.tagpair_similar import TagPairSimilar
from efbench.combiners.weighted_vote import WeightedVote
from efbench.combiners.wpdv import Wpdv
from efbench.corpus.tagmap import TagMap
from efbench.errors import require
from efbench.evaluation.comparison import Comparison
from efbench.fitting.pool import Pool
from efbench.fitting.stack import COMBINER_N_BEST, cross_validate_combiners
from efbench.formats.options import ReadOptions
from efbench.model.saved_combiner import SavedCombiner
from efbench.predictions.outside import Aligned, Systems, align
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import PredictionTable
from efbench.workflows.train import provenance

log = logging.getLogger(__name__)


COMBINERS: dict[str, Combiner] = {
    "majvote": MajVote(),
    "weighted_vote": WeightedVote(),
    "dawid_skene": DawidSkene(),
    "tagpair_similar": TagPairSimilar(),
    "tagpair": TagPair(),
    "wpdv": Wpdv(),
    "ensemble_forest": EnsembleForest(),
    "boosted_forest": BoostedForest(),
}
WITHOUT_GOLD = ("dawid_skene", "majvote")


@dataclass(frozen=True, eq=False)
class Combination:
    """With gold, `prediction` is cross-validated, and `combiner` has learned from all of it."""

    aligned: Aligned
    method: str
    prediction: Prediction
    combiner: SavedCombiner
    comparison: Comparison | None = None


def combine(
    systems: Systems,
    gold: str | Path | None = None,
    *,
    method: str | None = None,
    tag_map: str | None = None,
    folds: int = 10,
    seed: int = 0,
    jobs: int = 1,
    **reading: Any,
) -> Combination:
    """With gold, cross-validate all combiners by sentence and keep the best, or `method`. Without, use Dawid-Skene.

    `reading` is as for `read_corpus`.
    """
    choices = COMBINERS if gold else WITHOUT_GOLD
    require(
        method in (None, *choices), f"{'With' if gold else 'Without'} gold, the method is one of {', '.join(choices)}."
    )
    require(seed >= 0, f"The seed cannot be negative: {seed}.")
    renamed = TagMap.load(tag_map) if tag_map else TagMap({})
    aligned = align(systems, gold, ReadOptions(**reading), renamed)
    table, column = aligned.table, aligned.options.column
    if not gold:
        method = method or WITHOUT_GOLD[0]
        model = DawidSkene().fit_without_gold(table) if method == "dawid_skene" else MajVoteModel(table.systems, False)
        saved = SavedCombiner(model, renamed.targets, {"system": method, "column": column})
        return Combination(aligned, method, model.predict(table, COMBINER_N_BEST), saved)

    # A file may well be called majvote.tsv, if an earlier run wrote it.
    labels = {name: name + " (combined)" * (name in table.systems) for name in COMBINERS}
    combiners = {labels[name]: combiner for name, combiner in COMBINERS.items()}
    columns = cross_validate_combiners(combiners, aligned.with_gold, folds, seed, Pool(jobs=jobs))
    tested = aligned.with_gold.with_columns(columns)
    comparison = Comparison.of(
        tested, len(table.systems), f"Combiners under {folds}-fold cross-validation on {Path(gold).name}", column
    )
    best = labels[method] if method else max(combiners, key=comparison.accuracies().__getitem__)
    record = provenance(combiners[best], tested, system=best, column=column, folds=folds, seed=seed)
    saved = SavedCombiner(combiners[best].fit(aligned.with_gold, seed), renamed.targets, record)
    return Combination(aligned, best, columns[best], saved, comparison)


def apply(saved: SavedCombiner, systems: Systems, **reading: Any) -> Combination:
    """Files are matched with the systems by name or, if they have other names, by order."""
    options = ReadOptions(**reading)
    aligned = align(
        systems, None, replace(options, column=options.column or saved.record["column"]), TagMap(saved.renamed)
    )
    given, wanted, table = aligned.table.systems, saved.model.systems, aligned.table
    if set(given) != set(wanted):
        require(
            len(given) == len(wanted) and all(a == b or a not in wanted for a, b in zip(given, wanted, strict=True)),
            f"The combiner needs files for {', '.join(wanted)}: in that order, or each as NAME=PATH.",
        )
        log.info("Taking %s", ", ".join(f"{a} as {b}" for a, b in zip(given, wanted, strict=True)))
        table = PredictionTable(table.text, dict(zip(wanted, table.columns.values(), strict=True)))
    return Combination(aligned, saved.record["system"], saved.model.predict(table, COMBINER_N_BEST), saved)
