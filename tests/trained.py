"""Models as `train` writes them today, each trained once for all the tests that import it."""

from functools import cache

import pytest
from support import SAMPLE

import efbench


@cache
def _trained(folder, name, column):
    efbench.train(SAMPLE, "fast", column=column, folds=2, jobs=1, output=folder / name)
    return folder / name


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """The file of a model with the one layer XPOS."""
    return _trained(tmp_path_factory.getbasetemp(), "xpos.model", "xpos")


@pytest.fixture(scope="session")
def layered_model(tmp_path_factory):
    """The file of a model with UPOS and XPOS, and so with a reranker."""
    return _trained(tmp_path_factory.getbasetemp(), "layered.model", "upos,xpos")
