"""A preset by name, changed by any overrides."""

from pathlib import Path
from typing import Any


def find_preset(name: str, overrides: list[str] | None, config_dir: Path | None) -> Any:
    from efbench.model.presets import PRESETS, Preset

    if name in PRESETS and not (overrides or config_dir):
        return PRESETS[name]
    from efbench.cli.config.compose import as_hydra_reads, compose, explained, start_hydra
    from efbench.cli.config.schema import build_experiment

    base = {
        "best": ["taggers=strong", "combiners=boosted_forest"],
        "fast": ["taggers=lean_perceptron", "combiners=[]"],
        "thesis": ["taggers=thesis", "combiners=ensemble_forest"],
    }.get(name, [f"+experiment={name}"])
    with explained(config_dir):
        arguments = as_hydra_reads([*base, "dataset=sample", *(overrides or [])], multirun=False)
        experiment = build_experiment(compose(start_hydra(config_dir), arguments))
    return Preset(experiment.taggers, experiment.combiners)
