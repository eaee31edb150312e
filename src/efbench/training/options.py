"""The options that all steps of training share."""

from dataclasses import dataclass, field
from numbers import Integral

from efbench.errors import option, require
from efbench.training.pool import Pool


@dataclass(frozen=True)
class TrainingOptions:
    """How to cross-validate, and where the work runs. With `by_document`, even large documents stay in one fold."""

    folds: int = 5
    seed: int = 0
    pool: Pool = field(default_factory=Pool)
    by_document: bool = False

    def __post_init__(self) -> None:
        for name, least in (("folds", 2), ("seed", 0)):
            value = getattr(self, name)
            is_valid = isinstance(value, Integral) and int(value) >= least
            require(is_valid, f"{option(name)} takes a whole number of at least {least}, not {value!r}.")
