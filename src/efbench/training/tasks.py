"""One unit of work: train a system, and let it predict."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from efbench.errors import EfbenchError
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import Examples, Learner
from efbench.runtime.clock import clock
from efbench.runtime.digest import digest
from efbench.runtime.fingerprint import own_source_checksum
from efbench.runtime.signature import code, components, settings


@dataclass(frozen=True, eq=False)
class Outcome:
    """A prediction and its CPU seconds for each of a task's inputs."""

    predictions: list[Prediction]
    fit_seconds: float
    predict_seconds: list[float]
    model: Any = None


@dataclass(frozen=True, eq=False)
class Task:
    """One fit and its predictions.

    `inputs` are texts for a tagger and prediction tables for a combiner, each with the n-best size wanted.
    """

    label: str
    learner: Learner
    examples: Examples
    seed: int
    inputs: list[tuple[Any, int]]
    keep_model: bool = False  # Models are not cached, so such a task always runs.

    @property
    def is_large(self) -> bool:
        """Whether it needs so much memory that it must not run beside another such task."""
        sizes = (getattr(part, "large_from", None) for part in components(self.learner))
        return any(size is not None and self.examples.text.n_tokens >= size for size in sizes)

    def key(self) -> str:
        """A checksum of all that its outcome depends on."""
        inputs = [(item.checksum, n_best) for item, n_best in self.inputs]
        return digest([settings(self.learner), code(self.learner, __name__), self.examples.checksum, self.seed, inputs])

    def source(self) -> str:
        """A checksum of our own code behind the learner, as this process has it."""
        modules = sorted({type(part).__module__ for part in components(self.learner)})
        return digest([own_source_checksum(module) for module in modules if module.startswith("efbench.")])

    def run(self, beside_workers: bool = False) -> Outcome:
        """Train the learner and predict each input, on the clock."""
        # A worker that ends is booked as a child, so beside workers children count only for an outside program.
        now = partial(clock.seconds, with_children=not beside_workers or bool(code(self.learner)["outside"]))
        times = [now()]
        predictions = []
        try:
            model = self.learner.fit(self.examples, self.seed)
            times.append(now())
            for item, n_best in self.inputs:
                predictions.append(model.predict(item, n_best))
                times.append(now())
        except EfbenchError as error:
            raise type(error)(f"{self.label}: {error}") from error
        fit, *predict = (later - earlier for earlier, later in pairwise(times))
        return Outcome(predictions, fit, predict, model if self.keep_model else None)
