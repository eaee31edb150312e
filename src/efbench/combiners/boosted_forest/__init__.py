"""EnsembleForest's successor: gradient-boosted trees validate each candidate tag."""

from efbench.combiners.boosted_forest.combiner import BoostedForest

__all__ = ["BoostedForest"]
