"""A second-order Markov tagger with Schmid's estimates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.sparse import Packed
from efbench.features.suffixes import MAX_GUESSES
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import GuidedModel, Tagger
from efbench.taggers.kernels.lattice import lattice_of
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.trigram_lattice import Trigrams, rank_candidates, viterbi
from efbench.taggers.schmid.context_tree import grow_context_tree
from efbench.taggers.schmid.lexicon import LexicalModel

BEAM = 1e-4


class Emitted(NamedTuple):
    """Token i's word comes from each state with the weights `emissions[rows[i]]`."""

    rows: Ints
    emissions: Packed


@dataclass(frozen=True, eq=False)
class SecondOrderModel(GuidedModel):
    """A trained Markov tagger of the second order, as `Schmid` and `Trigram` make it."""

    tagset: tuple[str, ...]
    lexicon: LexicalModel
    emissions: csr_array
    context: Ints
    transitions: Floats

    @classmethod
    def of(cls, corpus: Corpus, lexicon: LexicalModel, context: Ints, transitions: Floats) -> Self:
        # By Bayes' rule, P(word | tag) is proportional to P(tag | word) / P(tag).
        emissions = lexicon.probabilities.copy()
        priors = np.bincount(corpus.gold.ids) / corpus.text.n_tokens
        emissions.data /= priors[emissions.indices]
        return cls(corpus.gold.names, lexicon, emissions, context, transitions)

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        return self.decode_states(text, self.emitted(text), allowed, self.tagset, n_best)

    def emitted(self, text: Text) -> Emitted:
        return Emitted(self.lexicon.rows(text), self._packed)

    @cached_property
    def _packed(self) -> Packed:
        return Packed.of(self.emissions)

    def decode_states(
        self, text: Text, emitted: Emitted, allowed: Allowed | None, tags: Sequence[str], n_best: int
    ) -> Prediction:
        """The model's own tags are states, which `allowed` knows by the names in `tags`."""
        narrowed = allowed and allowed.narrow(emitted.rows, emitted.emissions.matrix, tags, most=MAX_GUESSES)
        lattice = lattice_of(text.offsets, *(narrowed or emitted))
        trigrams = Trigrams(self.context, self.transitions)
        ranking = empty_ranking(text.n_tokens, n_best)
        rank_candidates(lattice, trigrams, ranking)
        return ranked(Labels(viterbi(lattice, trigrams, BEAM), self.tagset), ranking)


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
        require(min(self.class_weight, self.suffix_length) >= 0, "class_weight and suffix_length cannot be negative.")

    def _fit(self, corpus: Corpus, seed: int) -> SecondOrderModel:
        lexicon = LexicalModel.learn(
            corpus, self.class_weight, self.suffix_length, self.suffix_gain, self.suffix_smoothing
        )
        tree = grow_context_tree(corpus, self.context_gain, self.context_smoothing)
        return SecondOrderModel.of(corpus, lexicon, *tree)
