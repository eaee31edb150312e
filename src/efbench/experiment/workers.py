"""`Workers`, as studies know the pool that runs their tasks."""

from efbench.training.cache import PredictionCache
from efbench.training.pool import Pool


class Workers(Pool):
    """The pool, with its cache first."""

    def __init__(self, cache: PredictionCache | None = None, jobs: int = 1) -> None:
        super().__init__(jobs, cache)
