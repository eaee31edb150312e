"""Experiments that are not taggers under combiners."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from efbench.combiners.contract import Combiner
from efbench.corpus.datasets.contract import Dataset
from efbench.corpus.split import Parts, Split
from efbench.evaluation.scored import Record
from efbench.experiment.knowledge import MoreKnowledge
from efbench.experiment.protocols import OutOfFold, Protocol
from efbench.taggers.contract import Tagger
from efbench.training.pool import Pool


@dataclass(frozen=True, eq=False)
class Trial:
    """What a study has to work with in one run. Under `split.development`, `parts.test` is the development part."""

    dataset: Dataset
    split: Split
    parts: Parts
    taggers: Mapping[str, Tagger]
    combiners: Mapping[str, Combiner]
    seed: int
    workers: Pool
    protocol: Protocol = field(default_factory=OutOfFold)
    knowledge: MoreKnowledge = field(default_factory=MoreKnowledge)


class Study(ABC):
    """An experiment that gives its own scores. Subclasses are frozen dataclasses whose fields are their settings."""

    # The score that sweeps compare, on the part `test`. Higher is better.
    measure: ClassVar[str] = "accuracy"
    # If the other parts are numbers, they are drawn as a curve with this under its axis.
    steps: ClassVar[str] = ""
    # If its scores are one score under several conditions, the condition from which reports count the losses.
    reference: ClassVar[str] = ""

    def describe(self) -> dict[str, str]:
        """What a run's record keeps for the report."""
        return {"measure": self.measure, "steps": self.steps, "reference": self.reference}

    @abstractmethod
    def run(self, trial: Trial) -> list[Record]:
        """A record per `system` and `part`, with any scores as fractions. The part is `test` unless stated."""
