"""A model of its own for unknown words."""

from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Bools
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable


def _known(table: PredictionTable) -> Bools:
    if table.known is None:
        raise InputError("This combiner must be told which words the taggers know, and outside files do not say.")
    return table.known


@dataclass(frozen=True, eq=False)
class ByKnowledgeModel(CombinerModel):
    known: CombinerModel
    unknown: CombinerModel

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        both = (model.predict(table, n_best) for model in (self.known, self.unknown))
        joined = Prediction.join([replace(p, member_tags=None, member_trust=None) for p in both])
        return joined.take(np.arange(table.text.n_tokens) + table.text.n_tokens * ~_known(table))


@dataclass(frozen=True)
class ByKnowledge(Combiner):
    """Søgaard 2009, 3.5: `unknown`, best a simple combiner with few `inputs`, tags words that the taggers never saw.

    It learns from those tokens alone, each standing as a sentence; from all tokens if there are none.
    """

    known: Combiner
    unknown: Combiner

    def _fit(self, examples: GoldTable, seed: int) -> ByKnowledgeModel:
        unknown = np.flatnonzero(~_known(examples.inputs))
        single_words = Text(examples.text.words, np.arange(examples.text.n_tokens + 1))
        own = GoldTable(replace(examples.inputs, text=single_words), examples.gold).select(unknown)
        models = self.known.fit(examples, seed), self.unknown.fit(own if len(unknown) else examples, seed)
        return ByKnowledgeModel(examples.inputs.systems, *models)
