"""Brill's transformation-based tagger."""

from efbench.taggers.brill.tagger import Brill, BrillModel

__all__ = ["Brill", "BrillModel"]
