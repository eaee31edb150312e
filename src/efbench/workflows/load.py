"""Getting a model by its file or by the name of a treebank."""

from os import PathLike
from pathlib import Path

from efbench.errors import InputError, require
from efbench.fetching.treebank import Treebank
from efbench.fetching.ud_languages import language_named, name_after_prefix
from efbench.model.pipeline import Pipeline
from efbench.paths import checked_path
from efbench.workflows.treebank_model import treebank_model

ModelName = str | PathLike[str]


def load(model: ModelName | Pipeline) -> Pipeline:
    """The model in a file, or that of a treebank named as in `ud:Italian`. A model is returned as it is."""
    return model if isinstance(model, Pipeline) else Pipeline.load(model_file(model))


def model_file(name: ModelName) -> Path:
    """The file that holds this model. That of a treebank is trained when it is first asked for."""
    require(isinstance(name, str | PathLike), f"A model is a file's path or ud:NAME, not a {type(name).__name__}.")
    if (treebank := name_after_prefix(name)) is not None:
        return treebank_model(Treebank.named(treebank))
    path = checked_path(name, "a model")
    if not path.exists() and (language := language_named(path.name)):
        raise InputError(f"There is no model file {name}. For a ready model of {language.name}, write ud:{path.name}.")
    return path
