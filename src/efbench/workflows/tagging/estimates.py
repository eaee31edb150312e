"""Adding up the accuracy that a model expects, for each file and for them all."""

from dataclasses import dataclass, field
from functools import reduce
from operator import add

import numpy as np

from efbench.corpus.text import Text
from efbench.model.estimate import Estimate, standing_out
from efbench.model.pipeline import Pipeline

_SAMPLE_WORDS = 3_000  # At least so many are looked at in all,
_SAMPLE_WORDS_PER_FILE = 100  # so many of each file,
_SAMPLE_SHARE = 1 / 400  # and this share of each block.
_WORDS_AT_ONCE = 20_000


@dataclass
class Estimates:
    """The estimates of one call of `tag`. Where the annotation has no confidences, they come from a sample."""

    model: Pipeline
    layers: tuple[str, ...]
    n_files: int
    _looked_at: dict[str, Estimate] = field(default_factory=dict)
    _by_file: dict[str, Estimate] = field(default_factory=dict)
    _sampled: set[str] = field(default_factory=set)
    _waiting: list[tuple[str, Text, float]] = field(default_factory=list)
    _n_waiting: int = 0

    def add(self, file: str, text: Text, estimate: Estimate | None) -> None:
        """Count a block of a file, by its own estimate or else by a sample of its sentences."""
        if estimate:
            self._count(file, estimate, 1)
            return
        least = 0 if file in self._sampled else max(_SAMPLE_WORDS // self.n_files, _SAMPLE_WORDS_PER_FILE)
        self._sampled.add(file)
        share = min(max(least / text.n_tokens, _SAMPLE_SHARE), 1)
        n_chosen = int(np.ceil(share * text.n_sentences))
        sample = text.select(((np.arange(n_chosen) + 0.5) * text.n_sentences / n_chosen).astype(np.int64))
        self._waiting.append((file, sample, text.n_tokens / sample.n_tokens))
        self._n_waiting += sample.n_tokens
        if self._n_waiting > _WORDS_AT_ONCE:
            self._annotate_samples()

    def by_file(self) -> dict[str, Estimate]:
        """The estimate for each file that has words."""
        self._annotate_samples()
        return self._by_file

    def total(self) -> Estimate | None:
        """The estimate for all files together, unless there were no words."""
        estimates = self.by_file().values()
        return reduce(add, estimates) if estimates else None

    def standing_out(self) -> list[str]:
        """The files on which the model expects to do clearly worse than on the others, the worst first."""
        self._annotate_samples()
        return standing_out(self._looked_at)

    def _annotate_samples(self) -> None:
        if not self._waiting:
            return
        predictions = self.model.annotate(Text.join([sample for _, sample, _ in self._waiting]), 1, layers=self.layers)
        start = 0
        for file, sample, weight in self._waiting:
            words = np.arange(start, start + sample.n_tokens)
            own = {layer: prediction.take(words) for layer, prediction in predictions.items()}
            self._count(file, self.model.estimate(sample, own), weight)
            start += sample.n_tokens
        self._waiting = []
        self._n_waiting = 0

    def _count(self, file: str, estimate: Estimate, weight: float) -> None:
        for sums, term in ((self._looked_at, estimate), (self._by_file, estimate.scaled(weight))):
            sums[file] = sums[file] + term if file in sums else term
