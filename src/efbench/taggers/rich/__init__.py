"""Linear taggers with a rich set of features."""

from efbench.taggers.rich.crf import RichCrf
from efbench.taggers.rich.perceptron import RichPerceptron

__all__ = ["RichCrf", "RichPerceptron"]
