"""What re-decoding and reranking share: a model of tag sequences, and each word's hypotheses."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.combiners.contract import CombinerModel
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, merge_names
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.taggers.schmid.context_tree import grow_context_tree

HYPOTHESES = 4
SMALLEST_WEIGHT = 1e-6


@dataclass(frozen=True, eq=False)
class TagModel:
    """How much the two tags before raise or lower a tag's probability, to the power of some strength.

    Past the tagset come one number for any other tag, which changes nothing, and one for outside the sentence.
    """

    tagset: tuple[str, ...]
    context: Ints
    factors: Floats

    @classmethod
    def learn(cls, examples: GoldTable, strength: float) -> TagModel:
        tagset = examples.gold.names
        corpus = Corpus(examples.text, Labels(examples.gold.ids, (*tagset, "")))
        context, transitions = grow_context_tree(corpus, min_gain=20.0, smoothing=4.0)
        counts = np.append(np.bincount(corpus.gold.ids, minlength=len(tagset) + 1) + 1, examples.text.n_sentences)
        factors = (transitions / (counts / counts.sum())) ** strength
        factors[:, len(tagset)] = 1
        return cls(tagset, context, factors)

    def log_score(self, labellings: Ints) -> Floats:
        outside = len(self.context) - 1
        other = outside - 1
        tags = np.where(labellings < 0, other, labellings.clip(max=other))
        tags = np.pad(tags, [(0, 0), (2, 1)], constant_values=outside)
        contexts = self.context[tags[:, :-2], tags[:, 1:-1]]
        return np.log(self.factors[contexts, tags[:, 2:]]).sum(axis=1)


def hypotheses(model: CombinerModel, table: PredictionTable, tagset: tuple[str, ...]) -> Prediction:
    """A combiner's best few tags for each token, numbered as in this tagset."""
    prediction = model.predict(table, HYPOTHESES)
    return prediction.renumbered(merge_names(tagset, prediction.tags.names))
