"""A second-order Markov tagger with Schmid's estimates."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.kernels.lattice import lattice_of
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.trigram_lattice import rank_candidates, viterbi
from efbench.taggers.schmid.context_tree import grow_context_tree
from efbench.taggers.schmid.lexicon import Lexicon

BEAM = 1e-4


@dataclass(frozen=True, eq=False)
class SecondOrderModel(TaggerModel):
    tagset: tuple[str, ...]
    lexicon: Lexicon
    emissions: csr_array
    context: Ints
    transitions: Floats

    @classmethod
    def of(cls, corpus: Corpus, lexicon: Lexicon, context: Ints, transitions: Floats) -> Self:
        # By Bayes' rule, P(word | tag) is proportional to P(tag | word) / P(tag).
        emissions = lexicon.probabilities.copy()
        emissions.data /= (np.bincount(corpus.gold.ids) / corpus.text.n_tokens)[emissions.indices]
        return cls(corpus.gold.names, lexicon, emissions, context, transitions)

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        lattice = lattice_of(text.offsets, self.lexicon.rows(text), self.emissions)
        ranking = empty_ranking(text.n_tokens, n_best)
        if n_best:
            rank_candidates(lattice, self.context, self.transitions, *ranking)
        tags = viterbi(lattice, self.context, self.transitions, BEAM)
        return ranked(Labels(tags, self.tagset), *ranking)


@dataclass(frozen=True)
class Schmid(Tagger):
    """TreeTagger's algorithm (Schmid 1994, 1995), not the program.

    Departures from the papers: both trees smooth each node towards its parent; the context tree stops
    growing where the papers prune it afterwards; rare words stand in for a list of open classes; numbers
    have a suffix tree of their own. Ties go to the tag first seen in training.
    """

    context_gain: float = 20.0
    context_smoothing: float = 4.0
    class_weight: float = 0.5
    suffix_length: int = 5
    suffix_gain: float = 1.2
    suffix_smoothing: float = 2.0

    def __post_init__(self) -> None:
        positive = (self.context_gain, self.context_smoothing, self.suffix_smoothing)
        require(min(positive) > 0, "context_gain, context_smoothing and suffix_smoothing must be above 0.")
        require(
            min(self.class_weight, self.suffix_length) >= 0,
            "class_weight and suffix_length cannot be negative.",
        )

    def _fit(self, corpus: Corpus, seed: int) -> SecondOrderModel:
        lexicon = Lexicon.learn(corpus, self.class_weight, self.suffix_length, self.suffix_gain, self.suffix_smoothing)
        tree = grow_context_tree(corpus, self.context_gain, self.context_smoothing)
        return SecondOrderModel.of(corpus, lexicon, *tree)
