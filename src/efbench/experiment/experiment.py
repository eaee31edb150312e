"""What an experiment consists of."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations

from efbench.combiners.contract import Combiner
from efbench.corpus.datasets.contract import Dataset
from efbench.corpus.split import Split
from efbench.errors import require
from efbench.experiment.protocols import OutOfFold, Protocol
from efbench.fitting.systems import check_systems
from efbench.taggers.contract import Tagger


@dataclass(frozen=True)
class Experiment:
    """Taggers and combiners are given by name, in order; ties among taggers go to the earlier.

    `tag_map` adds scores in a coarser tagset. `every_subset` runs each combiner on each subset of the taggers.
    """

    dataset: Dataset
    taggers: Mapping[str, Tagger]
    combiners: Mapping[str, Combiner] = field(default_factory=dict)
    protocol: Protocol = field(default_factory=OutOfFold)
    split: Split = field(default_factory=Split)
    seed: int = 0
    tag_map: str | None = None
    every_subset: bool = False

    def __post_init__(self) -> None:
        require(self.seed >= 0, f"seed cannot be negative: {self.seed}.")
        check_systems(self.taggers, self.combiners)

    def all_combiners(self) -> dict[str, Combiner]:
        if not self.every_subset:
            return dict(self.combiners)
        subsets = (subset for size in range(len(self.taggers)) for subset in combinations(self.taggers, size + 1))
        return {
            f"{name}[{'+'.join(subset)}]": replace(combiner, inputs=subset)
            for subset in subsets
            for name, combiner in self.combiners.items()
            if not all(self.taggers[tagger].foreign for tagger in subset)
        }
