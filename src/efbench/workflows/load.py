"""Getting a model by its file or by the name of a treebank."""

from os import PathLike
from pathlib import Path

from efbench.errors import require
from efbench.model.pipeline import Pipeline

ModelName = str | PathLike[str]


def load(model: ModelName | Pipeline) -> Pipeline:
    """The model in a file, or that of a treebank named as in `ud:Italian`. A model is returned as it is."""
    return model if isinstance(model, Pipeline) else Pipeline.load(model_file(model))


def model_file(name: ModelName) -> Path:
    """The file that holds this model."""
    require(isinstance(name, str | PathLike), f"A model is a file's path or ud:NAME, not a {type(name).__name__}.")
    return Path(name).expanduser()
