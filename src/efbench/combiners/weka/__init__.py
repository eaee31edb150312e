"""Weka's tree learners as combiners (Steding 2017, 5.3.3 to 5.3.5)."""

from efbench.combiners.weka.adaboost import AdaBoostJ48
from efbench.combiners.weka.hoeffding import Hoeffding
from efbench.combiners.weka.learners import J48, RandomForest

__all__ = ["J48", "AdaBoostJ48", "Hoeffding", "RandomForest"]
