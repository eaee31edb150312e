"""A model of its own for unknown words."""

from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Bools
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.predictions.blanks import with_text
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import originals_of
from efbench.predictions.table import GoldTable, PredictionTable


def _known(table: PredictionTable) -> Bools:
    if table.known is None:
        raise InputError("This combiner must be told which words the taggers know, and outside files do not say.")
    return table.known


@dataclass(frozen=True, eq=False)
class ByKnowledgeModel(CombinerModel):
    """A trained `ByKnowledge`."""

    known: CombinerModel
    unknown: CombinerModel

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        both = [self.known.predict(table, n_best), self.unknown.predict(table, n_best)]
        joined = Prediction.join([replace(prediction, member_tags=None, member_trust=None) for prediction in both])
        n_tokens = table.text.n_tokens
        return joined.take(np.arange(n_tokens) + np.where(_known(table), 0, n_tokens))


def _word_by_word(text: Text) -> Text:
    """Each word is a sentence, and shares a fold only with itself in the repeats of its sentence."""
    return Text(text.words, np.arange(text.n_tokens + 1), groups=text.tokens_of(originals_of(text)))


@dataclass(frozen=True)
class ByKnowledge(Combiner):
    """Søgaard 2009, 3.5: `unknown`, best a simple combiner with few `inputs`, tags words that the taggers never saw.

    It learns from those tokens alone, each standing as a sentence; from all tokens if there are none.
    """

    known: Combiner
    unknown: Combiner

    def _fit(self, examples: GoldTable, seed: int) -> ByKnowledgeModel:
        unknown = np.flatnonzero(~_known(examples.inputs))
        own = with_text(examples, _word_by_word(examples.text)).select(unknown) if len(unknown) else examples
        return ByKnowledgeModel(examples.inputs.systems, self.known.fit(examples, seed), self.unknown.fit(own, seed))
