"""What a set of named taggers and combiners must satisfy."""

import re
from collections.abc import Mapping

from efbench.combiners.contract import Combiner
from efbench.errors import require
from efbench.predictions.files import FIXED_COLUMNS
from efbench.taggers.contract import Tagger


def check_systems(taggers: Mapping[str, Tagger], combiners: Mapping[str, Combiner]) -> None:
    """Refuse taggers and combiners that cannot work together under these names."""
    require(any(not tagger.foreign for tagger in taggers.values()), "At least one tagger must use the corpus's tagset.")
    names = [*FIXED_COLUMNS, *taggers, *combiners]
    for name in names:
        require(names.count(name) == 1, f"Two columns would be called {name!r}.")
        require(re.fullmatch(r"[^\t\r\n]+", name), f"{name!r} cannot be the name of a system.")
    for name, combiner in combiners.items():
        missing = [tagger for tagger in combiner.inputs or () if tagger not in taggers]
        require(not missing, f"{name} combines {', '.join(missing)}, which is not among the taggers.")
