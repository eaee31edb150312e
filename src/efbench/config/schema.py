"""The config's keys and types, and turning a config into the library's objects."""

import importlib
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from efbench.combiners.contract import Combiner
from efbench.config.catalogue import suggest
from efbench.corpus.datasets.contract import Dataset
from efbench.corpus.split import Split
from efbench.errors import InputError, require
from efbench.experiment.experiment import Experiment
from efbench.experiment.knowledge import MoreKnowledge
from efbench.experiment.protocols import Protocol
from efbench.experiment.study import Study
from efbench.taggers.contract import Tagger

# `taggers.NAME.predictions=PATH` is enough to add a member.
_IMPLIED_TAGGERS = {
    "predictions": "efbench.taggers.prediction_file.PredictionFile",
    "command": "efbench.taggers.command.Command",
}
_KIND_NAMES = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


@dataclass
class Schema:
    """The keys of a config. conf/config.yaml gives the defaults and explains them."""

    dataset: dict[str, Any] = field(default_factory=dict)
    taggers: dict[str, Any] = field(default_factory=dict)
    combiners: dict[str, Any] = field(default_factory=dict)
    protocol: dict[str, Any] = field(default_factory=dict)
    split: dict[str, Any] = field(default_factory=dict)
    test_on: dict[str, Any] = field(default_factory=dict)
    study: dict[str, Any] = field(default_factory=dict)
    knowledge: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    tag_map: str | None = None
    every_subset: bool = False
    no_answer_votes: bool = False
    results_dir: str = "results"
    cache_dir: str | None = None
    jobs: int | None = None
    weka_heap: str | None = None


def build_experiment(config: DictConfig) -> Experiment:
    """The experiment that a composed config describes, with every option checked."""
    plain = _resolved(config)
    return Experiment(
        dataset=_component(plain["dataset"], "dataset", Dataset),
        taggers={name: _component(node, f"taggers.{name}", Tagger) for name, node in plain["taggers"].items()},
        combiners={name: _component(node, f"combiners.{name}", Combiner) for name, node in plain["combiners"].items()},
        protocol=_component(plain["protocol"], "protocol", Protocol),
        split=_construct(Split, plain["split"], "split"),
        seed=plain["seed"],
        tag_map=plain["tag_map"],
        every_subset=plain["every_subset"],
        test_on=_other_datasets(plain["test_on"], plain["dataset"]),
        study=_component(plain["study"], "study", Study) if plain["study"] else None,
        knowledge=_construct(MoreKnowledge, plain["knowledge"], "knowledge"),
    )


def _resolved(config: DictConfig) -> Any:
    keys = [f.name for f in fields(Schema)]
    for key in map(str, config):
        require(key in (*keys, "hydra"), f"There is no option {key}. {suggest(key, keys)}")
    require(all(key in config for key in keys), "A config of your own must start with `defaults: [config, _self_]`.")
    try:
        return OmegaConf.to_container(OmegaConf.masked_copy(config, keys), resolve=True, throw_on_missing=True)
    except OmegaConfBaseException as error:
        cause = "needs a value" if "Missing mandatory" in str(error) else f"is wrong: {str(error).splitlines()[0]}"
        raise InputError(f"The option {error.full_key} {cause}.") from error


def _other_datasets(test_on: dict[str, Any], own: dict[str, Any]) -> dict[str, Dataset]:
    """An entry is a whole dataset, or values for one setting of the experiment's own."""
    nodes = {}
    for key, entry in test_on.items():
        if isinstance(entry, dict):
            nodes[key] = entry
            continue
        for value in entry if isinstance(entry, list) else [entry]:
            nodes[str(value)] = {**own, key: value}
    return {name: _component(node, "test_on", Dataset) for name, node in nodes.items()}


def _component(node: Any, path: str, base: type = object) -> Any:
    if base is Tagger and isinstance(node, dict):
        implied = [target for key, target in _IMPLIED_TAGGERS.items() if key in node]
        node = {"_target_": implied[0], **node} if implied else node
    require(isinstance(node, dict) and "_target_" in node, f"{path} is not among the selected options.")
    module, _, name = str(node["_target_"]).rpartition(".")
    try:
        kind = getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{path}: cannot load {node['_target_']}: {error}") from error
    valid = isinstance(kind, type) and issubclass(kind, base) and is_dataclass(kind)
    require(valid, f"{path}: {node['_target_']} must be a dataclass that derives from {base.__name__}.")
    return _construct(kind, {key: value for key, value in node.items() if key != "_target_"}, path)


def _construct(kind: Any, node: dict[str, Any], path: str) -> Any:
    types = get_type_hints(kind)
    known = {f.name: f for f in fields(kind)}
    for key in node:
        require(key in known, f"There is no option {path}.{key}. {suggest(key, known)}")
    for key, declared in known.items():
        optional = declared.default is not MISSING or declared.default_factory is not MISSING
        require(optional or key in node, f"The option {path}.{key} needs a value.")
    values = {key: _value(value, types[key], f"{path}.{key}") for key, value in node.items()}
    try:
        return kind(**values)
    except InputError as error:
        raise InputError(str(error) if str(error).startswith(path) else f"{path}: {error}") from error


def _value(value: Any, hint: Any, path: str) -> Any:
    """Nested components are built, and other values checked against the field's type."""
    kinds = get_args(hint) if isinstance(hint, UnionType) else (hint,)
    if value is None:
        require(NoneType in kinds or hint is Any, f"The option {path} cannot be null.")
        return None
    kind = kinds[0]
    if get_origin(kind) is tuple:
        items = value if isinstance(value, list) else [value]
        return tuple(_value(item, get_args(kind)[0], path) for item in items)
    if get_origin(kind) in (dict, Mapping) and isinstance(value, dict):
        return {name: _value(item, get_args(kind)[1], f"{path}.{name}") for name, item in value.items()}
    if isinstance(kind, type) and issubclass(kind, Tagger | Combiner):
        return _component(value, path, kind)
    if kind not in _KIND_NAMES:
        return _component(value, path) if isinstance(value, dict) and "_target_" in value else value
    # A file may well be called 2024, and 1 is as good a number as 1.0.
    fits = type(value) is kind or (type(value) is int and kind in (float, str))
    require(fits, f"The option {path} takes {_KIND_NAMES[kind]}, not {value!r}.")
    return kind(value)
