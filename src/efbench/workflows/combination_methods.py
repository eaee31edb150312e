"""The combiners that `combine` tries, and how it chooses one for a layer."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from efbench.combiners.boosted_forest import BoostedForest
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.combiners.dawid_skene import DawidSkene
from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.combiners.majvote import MajVote
from efbench.combiners.tagpair import TagPair
from efbench.combiners.tagpair_similar import TagPairSimilar
from efbench.combiners.weighted_vote import WeightedVote
from efbench.combiners.wpdv import Wpdv
from efbench.corpus.labels import NO_ANSWER
from efbench.corpus.layer_names import LEMMA, TAG
from efbench.errors import option, require
from efbench.model import storage
from efbench.model.saved_combiner import SavedCombiner
from efbench.output.overwriting import PathName
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import accuracy
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.training.options import TrainingOptions
from efbench.training.record import provenance
from efbench.training.stack import COMBINER_N_BEST, cross_validate_combiners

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
# Lemmas, and tags past this many, are too rare each for anything to be learned about them.
_VOTES = ("majvote", "weighted_vote")
_MOST_LEARNED_TAGS = 1_000
# Where two systems disagree, nothing but a third can tell which of them is the more reliable.
_FEWEST_FOR_DAWID_SKENE = 3


class Fitted(NamedTuple):
    """One layer's combiner and its values. With gold, `tested` has every combiner's cross-validated values."""

    prediction: Prediction
    combiner: SavedCombiner
    tested: GoldTable | None = None


@dataclass(frozen=True)
class Methods:
    """The combiners that the user wants. If there are none, any of ours may be kept."""

    wanted: Mapping[str, Combiner]

    @classmethod
    def chosen(
        cls, method: object, has_gold: bool, overrides: Sequence[str], config_dir: PathName | None, to_save: bool
    ) -> Methods:
        """From a name, a combiner, named combiners or None."""
        require(isinstance(method, str) or not overrides, f"Name the combiner to change with {option('method')}.")
        if isinstance(method, str):
            method = _named(method, overrides, config_dir)
        elif isinstance(method, Combiner):
            own = next((name for name, ours in COMBINERS.items() if type(ours) is type(method)), None)
            method = {own or type(method).__name__: method}
        wanted = {} if method is None else method
        is_valid = isinstance(wanted, Mapping) and all(isinstance(one, Combiner) for one in wanted.values())
        require(is_valid, f"{option('method')} takes a name, a Combiner or a dictionary of them, not {method!r:.60}.")
        assert isinstance(wanted, Mapping)
        needs_no_gold = len(wanted) < 2 and all(isinstance(c, DawidSkene) or not c.learns for c in wanted.values())
        choices = "dawid_skene, majvote or another that learns nothing"
        require(has_gold or needs_no_gold, f"Without gold, the method is {choices}.")
        if to_save:
            storage.check_savable(wanted)
        return cls(wanted)

    def with_gold(self, table: GoldTable, layer: str, options: TrainingOptions) -> Fitted:
        """Cross-validate ours and the wanted ones, and keep the best of those that may be kept."""
        combiners = {**COMBINERS, **self.wanted}
        if _only_votes(table.inputs, layer):
            combiners = {name: combiners[name] for name in _VOTES}
        # A file may well be called majvote.tsv, if an earlier run wrote it.
        labels = {name: name + " (combined)" * (name in table.inputs.systems) for name in combiners}
        labelled = {labels[name]: combiner for name, combiner in combiners.items()}
        columns = cross_validate_combiners(labelled, table, options.folds, options.seed, options.pool)
        eligible = [labels[name] for name in self.wanted if name in labels] or list(labelled)
        best = max(eligible, key=lambda label: accuracy(columns[label], table.gold))
        tested = table.with_columns(columns)
        settings = {"system": best, "column": _column(layer), "folds": options.folds, "seed": options.seed}
        record = provenance(labelled[best], tested, **settings)
        return Fitted(columns[best], SavedCombiner(labelled[best].fit(table, options.seed), {}, record), tested)

    def without_gold(self, table: PredictionTable, layer: str) -> Fitted:
        """By default the method of Dawid and Skene. Where that cannot work, a vote takes its place."""
        name, combiner = next(iter(self.wanted.items()), ("dawid_skene", COMBINERS["dawid_skene"]))
        are_too_few = len(table.systems) < _FEWEST_FOR_DAWID_SKENE
        if isinstance(combiner, DawidSkene) and (are_too_few or _only_votes(table, layer)):
            name, combiner = "majvote", COMBINERS["majvote"]
        if isinstance(combiner, MajVote) and are_too_few:
            _tell_of_ties(table, layer)
        model: CombinerModel
        if isinstance(combiner, DawidSkene):
            model = combiner.fit_without_gold(table)
        else:  # It learns nothing, so any values will do as its gold.
            model = combiner.fit(GoldTable(table, table.columns[table.systems[0]].tags))
        saved = SavedCombiner(model, {}, {"system": name, "column": _column(layer)})
        return Fitted(model.predict(table, COMBINER_N_BEST), saved)


def _named(name: str, overrides: Sequence[str], config_dir: PathName | None) -> Mapping[str, Combiner]:
    """An option of the group `combiners`, as `run` builds it."""
    if name in COMBINERS and not (overrides or config_dir):
        return {name: COMBINERS[name]}
    from efbench.config.catalogue import options, suggest
    from efbench.workflows.presets import find_preset

    folder = Path(config_dir) if config_dir else None
    known = options("combiners", folder)
    require(name in known, f"There is no combiner {name!r}. {suggest(name, known)}")
    changes = [overrides] if isinstance(overrides, str) else overrides
    return find_preset("fast", [f"combiners=[{name}]", *changes], folder).combiners


def _only_votes(table: PredictionTable, layer: str) -> bool:
    return layer == LEMMA or len(table.encode()[1]) > _MOST_LEARNED_TAGS


def _column(layer: str) -> str | None:
    return None if layer == TAG else layer


def _tell_of_ties(table: PredictionTable, layer: str) -> None:
    votes, _ = table.encode()
    if n_ties := int(((votes != NO_ANSWER).all(axis=1) & (votes[:, 0] != votes[:, -1])).sum()):
        log.warning(
            "%s and %s differ on %s of %s words%s. Without gold or a third system these are ties, which go to %s",
            *table.systems,
            f"{n_ties:,}",
            f"{len(votes):,}",
            "" if layer == TAG else f" in {layer}",
            table.systems[0],
        )
