"""The figures: what each shows, and how it is drawn. Each function yields nothing where the runs have no counts for it.

A frame may gain the column `published` from a paper, which is then drawn as hollow points.
"""

from efbench.report.figures.intervals import accuracy
from efbench.report.figures.lengths import sentence_length
from efbench.report.figures.reliability import calibration
from efbench.report.figures.sizes import learning_curve

__all__ = ["accuracy", "calibration", "learning_curve", "sentence_length"]
