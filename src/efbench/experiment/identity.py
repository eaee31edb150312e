"""A run's id, which follows from its settings and data, and from no code."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from efbench.corpus.alternatives import taggings
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data
from efbench.experiment.experiment import Experiment
from efbench.runtime.digest import digest
from efbench.runtime.signature import settings

ID_LENGTH = 12


class Identity(NamedTuple):
    """A run's id and that of its group. The runs of a `group` differ in nothing but the seed."""

    id: str
    group: str


def identify(experiment: Experiment, datasets: Iterable[Data], other_inputs: Any) -> Identity:
    """A run's identity. `other_inputs` stand for the other files and programs that the result depends on."""
    corpora = [part for data in datasets for part in (data.corpus, data.test, data.development)]
    contents = [corpus and _content(corpus, experiment.split.by_document) for corpus in corpora]
    group = digest([_essentials(replace(experiment, seed=0)), contents, other_inputs])
    return Identity(digest([group, experiment.seed])[:ID_LENGTH], group[:ID_LENGTH])


def _essentials(value: Any) -> Any:
    """Settings without module paths and defaults, so that neither moving a class nor adding an option changes them."""
    if isinstance(value, Mapping):
        return {name: _essentials(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_essentials(item) for item in value]
    if not is_dataclass(value):
        return settings(value)
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    changed = sorted(field.name for field in fields(value) if getattr(value, field.name) != _default(field))
    return [package, kind.__name__, {name: _essentials(getattr(value, name)) for name in changed}]


def _default(field: Field[Any]) -> Any:
    return field.default if field.default_factory is MISSING else field.default_factory()


def _content(corpus: Corpus, by_document: bool) -> str:
    """Only the layers that are scored or that decide the split, however the reader has numbered their values."""
    text = corpus.grouped_by_document().text if by_document else corpus.text
    groups = [] if text.groups is None else text.groups.tolist()
    tokens = np.arange(text.n_tokens)
    words, *tags = (labels.take(tokens).checksum() for labels in [text.words, *taggings(corpus)])
    return digest([words, tags, groups], text.offsets.astype("<i8").tobytes())
