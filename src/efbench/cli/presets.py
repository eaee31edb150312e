"""Moved to workflows/presets.py."""

from efbench.workflows.presets import find_preset

__all__ = ["find_preset"]
