"""The reranker, which settles each word's tags and lemma together."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.memo import Memo
from efbench.features.tally import Tally
from efbench.lexicon.lexicon import Lexicon
from efbench.model.joint_tags import JointTags
from efbench.model.reranker.analyses import THOROUGH, Analyses, Effort
from efbench.model.reranker.caches import CandidateCache
from efbench.model.reranker.features import score
from efbench.model.reranker.memory import Memory
from efbench.model.reranker.verdict import decide
from efbench.predictions.calibration import Calibration
from efbench.predictions.prediction import Prediction

REMEMBERED_SCORES = 1 << 21


@dataclass(frozen=True, eq=False, repr=False)
class Reranker:
    """Re-ranks the ensemble's best tags together with the lemmatiser's lemmas, much as Müller et al. (2015) do.

    So a tag helps to find the lemma, and a known lemma helps to find the tag of an unknown word.
    """

    memory: Memory
    lexicon: Lexicon
    effort: Effort
    weights: Tally
    calibrations: dict[str, Calibration]

    @classmethod
    def untrained(cls, layer: str, tags: Iterable[str], vocabulary: Iterable[str]) -> Reranker:
        """It follows the ensemble, until a lexicon speaks for another tag."""
        tagset = Labels.of(tags)
        words = Labels.of(vocabulary)
        nothing = Labels.missing(len(words))
        memory = Memory.of(JointTags({layer: tagset}, tagset), Lexicon.of(words, nothing, nothing))
        unchanged = np.array([[0.0, 1.0]] * 2)
        no_weights = Tally.count(np.zeros(0, np.int64), np.zeros(0))
        return cls(memory, Lexicon.empty(), THOROUGH, no_weights, {layer: Calibration(unchanged, unchanged)})

    def analyses(self, text: Text, tags: Prediction, wanted: Ints | None) -> Analyses:
        """Each word's analyses, from the ensemble's `tags` and any joint tag that is `wanted` for it."""
        return Analyses.of(text, tags, self.memory, self.lexicon, self.effort, wanted, self._candidates)

    def choose(self, analyses: Analyses, given: Mapping[str, Labels], n_best: int) -> dict[str, Prediction]:
        """Each layer's values. Only the analyses that agree best with the given values can win."""
        chosen = decide(
            analyses, score(analyses, self.weights, memo=self._scores), list(self.calibrations), n_best, given
        )
        seen = analyses.seen
        return {layer: calibration.apply(chosen[layer], seen) for layer, calibration in self.calibrations.items()}

    @cached_property
    def _candidates(self) -> CandidateCache:
        return CandidateCache()

    @cached_property
    def _scores(self) -> Memo:
        return Memo(REMEMBERED_SCORES, float)
