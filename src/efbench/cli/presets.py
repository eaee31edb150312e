"""A preset by name, changed by any overrides."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from efbench.errors import require

if TYPE_CHECKING:
    from efbench.model.presets import Preset


def find_preset(name: str, overrides: Sequence[str], config_dir: Path | None) -> Preset:
    """The name is a preset's or an experiment's. Only an experiment or a change needs Hydra."""
    from efbench.model.presets import PRESETS, Preset

    if name in PRESETS and not (overrides or config_dir):
        return PRESETS[name]
    from efbench.config.compose import as_hydra_reads, compose, explained, start_hydra
    from efbench.config.schema import build_experiment

    with explained(config_dir):
        hydra = start_hydra(config_dir)
        arguments = [*_as_overrides(name, config_dir), "dataset=sample", *overrides]
        experiment = build_experiment(compose(hydra, as_hydra_reads(arguments, multirun=False)))
    return Preset(experiment.taggers, experiment.combiners, distilled=name in PRESETS and PRESETS[name].distilled)


def _as_overrides(name: str, config_dir: Path | None) -> list[str]:
    from efbench.config.catalogue import options
    from efbench.model.presets import PRESET_OPTIONS

    if name in PRESET_OPTIONS:
        return [f"{group}=[{','.join(names)}]" for group, names in PRESET_OPTIONS[name]._asdict().items()]
    require(
        name in options("experiment", config_dir),
        f"There is no preset {name!r}. Choose from: {', '.join(PRESET_OPTIONS)}, or an experiment from `efbench list`.",
    )
    return [f"+experiment={name}"]
