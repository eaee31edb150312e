"""Each sentence's n best labellings, and their reranking (Søgaard 2009, 3.5)."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.combiners.contract import CombinerModel
from efbench.combiners.sogaard.redecoding import Redecoded
from efbench.combiners.sogaard.tag_model import SMALLEST_WEIGHT, TagModel, hypotheses
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable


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
                tokens = doubtful[list(changed)]
                labelling[tokens - start] = tags[tokens, 1]
        yield labellings, -np.array([cost for cost, _ in cheapest])


def _subsets_by_cost(costs: list[float]) -> Iterator[tuple[float, tuple[int, ...]]]:
    """All subsets of rising costs, cheapest first: each one extends or shifts the last item of an earlier one."""
    yield 0.0, ()
    heap: list[tuple[float, tuple[int, ...]]] = [(costs[0], (0,))] if costs else []
    while heap:
        cost, items = heapq.heappop(heap)
        yield cost, items
        following = items[-1] + 1
        if following < len(costs):
            heapq.heappush(heap, (cost + costs[following], (*items, following)))
            heapq.heappush(heap, (cost - costs[items[-1]] + costs[following], (*items[:-1], following)))


@dataclass(frozen=True, eq=False)
class RerankedModel(CombinerModel):
    """A trained `Reranked`."""

    model: CombinerModel
    tag_model: TagModel
    tau: float
    most: int

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        own = hypotheses(self.model, table, self.tag_model.tagset)
        winners = []
        sizes = []
        for labellings, weights in sentence_labellings(table.text, own, self.tau, self.most):
            scores = weights + self.tag_model.log_score(labellings)
            winners.append(labellings[scores.argmax()])
            sizes.append(len(labellings))
        size = float(np.mean(sizes or [0]))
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
