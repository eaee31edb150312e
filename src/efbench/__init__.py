"""Combine part-of-speech taggers into a better one, and see where and why it is better.

The names below are imported on first use, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from efbench.corpus.corpus import Corpus
    from efbench.corpus.files import read_corpus
    from efbench.evaluation.comparison import evaluate
    from efbench.model.auditing import audit
    from efbench.model.combination import combine
    from efbench.model.storage import load
    from efbench.model.training import train

_MODULES = {
    "Corpus": "corpus.corpus",
    "read_corpus": "corpus.files",
    "train": "model.training",
    "load": "model.storage",
    "evaluate": "evaluation.comparison",
    "combine": "model.combination",
    "audit": "model.auditing",
}
__all__ = ["Corpus", "audit", "combine", "evaluate", "load", "read_corpus", "train"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
