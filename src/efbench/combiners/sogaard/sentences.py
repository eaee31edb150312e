"""From an end classifier's weights for single words to whole sentences (Søgaard 2009, 3.5)."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels, merge_names
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.taggers.kernels.lattice import lattice_of
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.trigram_lattice import rank_candidates, viterbi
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
        tags = np.pad(
            np.where(labellings < 0, outside - 1, labellings.clip(max=outside - 1)),
            [(0, 0), (2, 1)],
            constant_values=outside,
        )
        return np.log(self.factors[self.context[tags[:, :-2], tags[:, 1:-1]], tags[:, 2:]]).sum(axis=1)


def _hypotheses(model: CombinerModel, table: PredictionTable, tagset: tuple[str, ...]) -> Prediction:
    prediction = model.predict(table, HYPOTHESES)
    return prediction.renumbered(merge_names(tagset, prediction.tags.names))


@dataclass(frozen=True, eq=False)
class RedecodedModel(CombinerModel):
    model: CombinerModel
    tag_model: TagModel

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        own, other = _hypotheses(self.model, table, self.tag_model.tagset), len(self.tag_model.tagset)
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


def sentence_labellings(text: Text, prediction: Prediction, tau: float, most: int) -> Iterator[tuple[Ints, Floats]]:
    """Each sentence's n best labellings as rows, with their log weights relative to the first.

    A word may take its second hypothesis if that weighs at least `tau` times its first.
    """
    tags, weights = prediction.scored()
    ratios = weights[:, 1] / weights[:, 0].clip(min=SMALLEST_WEIGHT) if tags.shape[1] > 1 else np.zeros(len(tags))
    for start, end in zip(text.offsets[:-1], text.offsets[1:], strict=True):
        doubtful = start + np.flatnonzero(ratios[start:end] >= tau)
        doubtful = doubtful[np.argsort(-ratios[doubtful], kind="stable")]
        cheapest = list(islice(_subsets_by_cost((-np.log(ratios[doubtful])).tolist()), most))
        labellings = np.tile(tags[start:end, 0], (len(cheapest), 1))
        for labelling, (_, changed) in zip(labellings, cheapest, strict=True):
            if changed:
                labelling[doubtful[list(changed)] - start] = tags[doubtful[list(changed)], 1]
        yield labellings, -np.array([cost for cost, _ in cheapest])


def _subsets_by_cost(costs: list[float]) -> Iterator[tuple[float, tuple[int, ...]]]:
    """All subsets of rising costs, cheapest first: each one extends or shifts the last item of an earlier one."""
    yield 0.0, ()
    heap: list[tuple[float, tuple[int, ...]]] = [(costs[0], (0,))] if costs else []
    while heap:
        cost, items = heapq.heappop(heap)
        yield cost, items
        if (following := items[-1] + 1) < len(costs):
            heapq.heappush(heap, (cost + costs[following], (*items, following)))
            heapq.heappush(heap, (cost - costs[items[-1]] + costs[following], (*items[:-1], following)))


@dataclass(frozen=True, eq=False)
class RerankedModel(CombinerModel):
    model: CombinerModel
    tag_model: TagModel
    tau: float
    most: int

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        own = _hypotheses(self.model, table, self.tag_model.tagset)
        lists = list(sentence_labellings(table.text, own, self.tau, self.most))
        winners = [
            labellings[np.argmax(weights + self.tag_model.log_score(labellings))] for labellings, weights in lists
        ]
        size = float(np.mean([len(labellings) for labellings, _ in lists] or [0]))
        tags = Labels(np.concatenate([own.tags.ids[:0], *winners]), own.tags.names)
        return Prediction(tags, facts=[{"fact": "labellings", "tau": self.tau, "per_sentence": size}])


@dataclass(frozen=True)
class Reranked(Redecoded):
    """Reranks each sentence's `most` best labellings with the tag model. A lower `tau` gives longer lists."""

    tau: float = 0.3
    most: int = 64

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 < self.tau < 1, "tau is between 0 and 1.")
        require(self.most > 0, "most must be at least 1.")

    def _fit(self, examples: GoldTable, seed: int) -> RerankedModel:  # type: ignore[override]
        parts = super()._fit(examples, seed)
        return RerankedModel(parts.systems, parts.model, parts.tag_model, self.tau, self.most)
