"""Linear taggers with a rich set of features."""

from efbench.taggers.linear.crf import RichCrf
from efbench.taggers.linear.perceptron import RichPerceptron

__all__ = ["RichCrf", "RichPerceptron"]
