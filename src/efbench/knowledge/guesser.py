"""Moved to unknown_words.py."""

from efbench.knowledge.unknown_words import GoldWords

__all__ = ["GoldWords"]
