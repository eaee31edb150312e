"""Our implementation of TreeTagger's algorithm. The real program is `efbench.taggers.treetagger`."""

from efbench.taggers.schmid.tagger import Schmid

__all__ = ["Schmid"]
