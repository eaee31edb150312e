"""Every use of a private part of scikit-learn. A test fails if a new version has changed one of them."""

from typing import Any

from sklearn.ensemble._base import _BaseHeterogeneousEnsemble

from efbench.arrays import Floats


class NamedEstimators(_BaseHeterogeneousEnsemble):  # type: ignore[misc]
    """The base of scikit-learn's own ensembles, which lets `set_params` reach the members by their names."""

    def checked_members(self) -> list[Any]:
        """The estimators that are not dropped."""
        return [member for member in self._validate_estimators()[1] if member != "drop"]


def boosted_trees_of(learner: Any) -> tuple[float, list[Floats]]:
    """A fitted binary `HistGradientBoostingClassifier`'s baseline log-odds, and each tree's nodes as records."""
    return learner._baseline_prediction.item(), [predictors[0].nodes for predictors in learner._predictors]
