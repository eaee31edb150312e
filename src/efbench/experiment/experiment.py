"""What an experiment consists of."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations

from efbench.combiners.contract import Combiner
from efbench.corpus.datasets.contract import Dataset
from efbench.corpus.split import Split
from efbench.errors import require
from efbench.experiment.knowledge import MoreKnowledge
from efbench.experiment.protocols import OutOfFold, Protocol
from efbench.experiment.study import Study
from efbench.model.systems import check_systems
from efbench.taggers.contract import Tagger


@dataclass(frozen=True)
class Experiment:
    """One run's data, systems and protocol. Systems are given by name, and ties among taggers go to the earlier.

    `tag_map` adds scores in a coarser tagset. `every_subset` runs each combiner on each subset of the taggers.
    The same models are also scored on the test part of each dataset in `test_on`.
    A `study` takes the place of training and scoring the taggers and combiners.
    """

    dataset: Dataset
    taggers: Mapping[str, Tagger]
    combiners: Mapping[str, Combiner] = field(default_factory=dict)
    protocol: Protocol = field(default_factory=OutOfFold)
    split: Split = field(default_factory=Split)
    seed: int = 0
    tag_map: str | None = None
    every_subset: bool = False
    test_on: Mapping[str, Dataset] = field(default_factory=dict)
    study: Study | None = None
    knowledge: MoreKnowledge = field(default_factory=MoreKnowledge)

    def __post_init__(self) -> None:
        require(self.seed >= 0, f"seed cannot be negative: {self.seed}.")
        require(not (self.test_on and self.split.folds), "test_on needs one training part: leave out split.folds.")
        if self.study:
            require(not (self.test_on or self.split.folds), "A study takes neither test_on nor split.folds.")
        else:
            check_systems(self.taggers, self.combiners)

    def all_combiners(self) -> dict[str, Combiner]:
        """The combiners, with a copy for each subset of the taggers under `every_subset`."""
        if not self.every_subset:
            return dict(self.combiners)
        return {
            f"{name}[{'+'.join(subset)}]": replace(combiner, inputs=subset)
            for subset in self._subsets()
            for name, combiner in self.combiners.items()
        }

    def _subsets(self) -> Iterator[tuple[str, ...]]:
        for size in range(1, len(self.taggers) + 1):
            for subset in combinations(self.taggers, size):
                if not all(self.taggers[name].foreign for name in subset):
                    yield subset
