"""EnsembleForest (Steding 2017, chapter 4)."""

from efbench.combiners.ensemble_forest.forest import EnsembleForest, EnsembleForestModel

__all__ = ["EnsembleForest", "EnsembleForestModel"]
