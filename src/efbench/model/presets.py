"""Ready-made choices of taggers and combiners. Their settings are those in conf/, which is read here without Hydra."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, NamedTuple

import yaml

from efbench.combiners.contract import Combiner
from efbench.errors import require
from efbench.model.systems import check_systems
from efbench.runtime.locations import bundled_configs
from efbench.taggers.contract import Tagger


class Options(NamedTuple):
    """Names of files in conf/taggers and conf/combiners."""

    taggers: Sequence[str]
    combiners: Sequence[str]


PRESET_OPTIONS = {
    "best": Options(taggers=["best"], combiners=["boosted_forest"]),
    "fast": Options(taggers=["lean_perceptron"], combiners=[]),
    "neural": Options(taggers=["neural"], combiners=["boosted_forest"]),
    "distilled": Options(taggers=["best"], combiners=["boosted_forest"]),
    "thesis": Options(taggers=["thesis"], combiners=["ensemble_forest"]),
}


@dataclass(frozen=True)
class Preset:
    """The taggers and combiners to train, by name.

    Of several combiners, cross-validation keeps the best, and likewise of taggers if `keeps_best_tagger`.
    If `distilled`, they only teach a fast tagger.
    """

    taggers: Mapping[str, Tagger]
    combiners: Mapping[str, Combiner] = field(default_factory=dict)
    distilled: bool = False
    name: str = "custom"
    keeps_best_tagger: bool = False

    def __post_init__(self) -> None:
        check_systems(self.taggers, self.combiners)
        require(self.combiners or self.keeps_best_tagger or len(self.taggers) == 1, "Several taggers need a combiner.")


def _systems(group: str, options: Sequence[str]) -> dict[str, Any]:
    """An option's file lists other options under `defaults`, or gives systems by name."""
    systems = {}
    for option in options:
        config = yaml.safe_load((bundled_configs() / group / f"{option}.yaml").read_bytes())
        included = [name for name in config.pop("defaults", []) if name != "_self_"]
        systems.update(_systems(group, included))
        systems.update({name: _built(node) for name, node in config.items()})
    return systems


def _built(node: Any) -> Any:
    if isinstance(node, list):
        return tuple(map(_built, node))
    if not isinstance(node, dict):
        return node
    settings = {key: _built(value) for key, value in node.items() if key != "_target_"}
    return resolve_name(node["_target_"])(**settings)


PRESETS = {
    name: Preset(
        _systems("taggers", options.taggers), _systems("combiners", options.combiners), name == "distilled", name
    )
    for name, options in PRESET_OPTIONS.items()
}


def preset_of(preset: str | Preset) -> Preset:
    """The bundled preset of this name. A preset is returned as it is."""
    if isinstance(preset, Preset):
        return preset
    require(
        isinstance(preset, str) and preset in PRESETS,
        f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.",
    )
    return PRESETS[preset]
