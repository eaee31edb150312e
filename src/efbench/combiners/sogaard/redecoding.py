"""Decoding each sentence again with an end classifier's weights (Søgaard 2009, 3.5)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from efbench.combiners.contract import Combiner, CombinerModel
from efbench.combiners.sogaard.tag_model import SMALLEST_WEIGHT, TagModel, hypotheses
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.taggers.kernels.lattice import lattice_of
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.trigram_lattice import rank_candidates, viterbi


@dataclass(frozen=True, eq=False)
class RedecodedModel(CombinerModel):
    model: CombinerModel
    tag_model: TagModel

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        own, other = hypotheses(self.model, table, self.tag_model.tagset), len(self.tag_model.tagset)
        tags, weights = own.scored()
        # A token whose best tag the tag model does not know keeps that tag.
        fixed = (tags[:, 0] == NO_ANSWER) | (tags[:, 0] >= other)
        tags = np.where(fixed[:, None], NO_ANSWER, np.where(tags >= other, NO_ANSWER, tags))
        tags[fixed, 0] = other
        rows, ranks = np.nonzero(tags != NO_ANSWER)
        entries = weights[rows, ranks].astype(float).clip(min=SMALLEST_WEIGHT), (rows, tags[rows, ranks])
        lattice = lattice_of(table.text.offsets, np.arange(len(tags)), csr_array(entries, (len(tags), other + 1)))
        chain = lattice, self.tag_model.context, self.tag_model.factors
        best_tags, best_scores = empty_ranking(len(tags), n_best)
        if n_best:
            rank_candidates(*chain, best_tags, best_scores)
            best_tags[fixed, 0], best_scores[fixed, 0] = own.tags.ids[fixed], weights[fixed, 0]
        return ranked(
            Labels(np.where(fixed, own.tags.ids, viterbi(*chain, 0.0)), own.tags.names), best_tags, best_scores
        )


@dataclass(frozen=True)
class Redecoded(Combiner):
    """Viterbi over a combiner's weights and a tag trigram model, whose say is `strength`: 0 is none."""

    combiner: Combiner
    strength: float = 0.3

    def __post_init__(self) -> None:
        require(0 <= self.strength <= 2, "strength is between 0 and 2.")

    def _fit(self, examples: GoldTable, seed: int) -> RedecodedModel:
        return RedecodedModel(
            examples.inputs.systems, self.combiner.fit(examples, seed), TagModel.learn(examples, self.strength)
        )
