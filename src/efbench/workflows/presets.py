"""A preset by name, changed by any overrides."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from efbench.errors import option, require
from efbench.model.presets import PRESET_OPTIONS, PRESETS, Preset
from efbench.runtime.signature import settings


def find_preset(preset: str | Preset, overrides: Sequence[str] = (), config_dir: str | Path | None = None) -> Preset:
    """The systems of a preset or of an experiment, changed by overrides as in `efbench run`."""
    overrides = [overrides] if isinstance(overrides, str) else overrides or ()
    are_strings = isinstance(overrides, Sequence) and all(isinstance(override, str) for override in overrides)
    require(are_strings, f"{option('overrides')} takes strings such as 'combiners=[tagpair]'.")
    if isinstance(preset, Preset):
        require(not overrides, "Overrides change a preset that is given by name.")
        return preset
    require(isinstance(preset, str), f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    if preset in PRESETS and not (overrides or config_dir):
        return PRESETS[preset]
    return _composed(preset, overrides, Path(config_dir) if config_dir else None)


def _composed(name: str, overrides: Sequence[str], config_dir: Path | None) -> Preset:
    # Late, since Hydra is slow to import.
    from efbench.config.compose import as_hydra_reads, compose, explained, start_hydra
    from efbench.config.schema import build_experiment

    with explained(config_dir):
        hydra = start_hydra(config_dir)
        arguments = [*_as_overrides(name, config_dir), "dataset=sample", *overrides]
        experiment = build_experiment(compose(hydra, as_hydra_reads(arguments, multirun=False)))
    if name not in PRESETS:
        return Preset(experiment.taggers, experiment.combiners, name=f"{name}, changed" if overrides else name)
    preset = replace(PRESETS[name], taggers=experiment.taggers, combiners=experiment.combiners)
    return preset if settings(preset) == settings(PRESETS[name]) else replace(preset, name=f"{name}, changed")


def _as_overrides(name: str, config_dir: Path | None) -> list[str]:
    from efbench.config.catalogue import options

    if name in PRESET_OPTIONS:
        return [f"{group}=[{','.join(names)}]" for group, names in PRESET_OPTIONS[name]._asdict().items()]
    require(
        name in options("experiment", config_dir),
        f"There is no preset {name!r}. Choose from: {', '.join(PRESET_OPTIONS)}, or an experiment from `efbench list`.",
    )
    return [f"+experiment={name}"]
