"""What an experiment consists of."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations

from efbench.combiners.contract import Combiner
from efbench.corpus.datasets.contract import Dataset
from efbench.corpus.split import Split
from efbench.errors import require
from efbench.experiment.protocols import OutOfFold, Protocol
from efbench.predictions.files import FIXED_COLUMNS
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


def check_systems(taggers: Mapping[str, Tagger], combiners: Mapping[str, Combiner]) -> None:
    require(any(not tagger.foreign for tagger in taggers.values()), "At least one tagger must use the corpus's tagset.")
    names = [*FIXED_COLUMNS, *taggers, *combiners]
    for name in names:
        require(names.count(name) == 1, f"Two columns would be called {name!r}.")
        require(re.fullmatch(r"[^\t\r\n]+", name), f"{name!r} cannot be the name of a system.")
    for name, combiner in combiners.items():
        missing = [tagger for tagger in combiner.inputs or () if tagger not in taggers]
        require(not missing, f"{name} combines {', '.join(missing)}, which is not among the taggers.")
