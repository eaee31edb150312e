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
from efbench.taggers.kernels.trigram_lattice import Trigrams, rank_candidates, viterbi


@dataclass(frozen=True, eq=False)
class RedecodedModel(CombinerModel):
    """A trained `Redecoded`."""

    model: CombinerModel
    tag_model: TagModel

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        own = hypotheses(self.model, table, self.tag_model.tagset)
        tags, weights = own.scored()
        other = len(self.tag_model.tagset)
        # A token whose best tag the tag model does not know keeps that tag.
        fixed = (tags[:, 0] == NO_ANSWER) | (tags[:, 0] >= other)
        tags = np.where(fixed[:, None] | (tags >= other), NO_ANSWER, tags)
        tags[fixed, 0] = other
        rows, ranks = np.nonzero(tags != NO_ANSWER)
        entries = weights[rows, ranks].astype(float).clip(min=SMALLEST_WEIGHT)
        candidates = csr_array((entries, (rows, tags[rows, ranks])), (len(tags), other + 1))
        lattice = lattice_of(table.text.offsets, np.arange(len(tags)), candidates)
        trigrams = Trigrams(self.tag_model.context, self.tag_model.factors)

        ranking = empty_ranking(len(tags), n_best)
        rank_candidates(lattice, trigrams, ranking)
        if n_best:
            ranking.tags[fixed, 0] = own.tags.ids[fixed]
            ranking.scores[fixed, 0] = weights[fixed, 0]
        path = np.where(fixed, own.tags.ids, viterbi(lattice, trigrams, 0.0))
        return ranked(Labels(path, own.tags.names), ranking)


@dataclass(frozen=True)
class Redecoded(Combiner):
    """Viterbi over a combiner's weights and a tag trigram model, whose say is `strength`: 0 is none."""

    combiner: Combiner
    strength: float = 0.3

    def __post_init__(self) -> None:
        require(0 <= self.strength <= 2, "strength is between 0 and 2.")

    def _fit(self, examples: GoldTable, seed: int) -> RedecodedModel:
        model = self.combiner.fit(examples, seed)
        return RedecodedModel(examples.inputs.systems, model, TagModel.learn(examples, self.strength))
