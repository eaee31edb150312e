"""Combine part-of-speech taggers into a better one, and see where and why it is better.

The names below are imported on first use, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from efbench.corpus.corpus import Corpus
    from efbench.corpus.files import read_corpus
    from efbench.model.storage import load
    from efbench.workflows.audit import audit
    from efbench.workflows.combine import combine
    from efbench.workflows.correct import correct
    from efbench.workflows.evaluate import evaluate
    from efbench.workflows.select import select
    from efbench.workflows.train import train

_MODULES = {
    "Corpus": "corpus.corpus",
    "read_corpus": "corpus.files",
    "train": "workflows.train",
    "load": "model.storage",
    "evaluate": "workflows.evaluate",
    "combine": "workflows.combine",
    "audit": "workflows.audit",
    "correct": "workflows.correct",
    "select": "workflows.select",
}
__all__ = ["Corpus", "audit", "combine", "correct", "evaluate", "load", "read_corpus", "select", "train"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
