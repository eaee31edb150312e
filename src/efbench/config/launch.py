"""Running a config: once, or as a sweep with any of Hydra's launchers and sweepers."""

import importlib.metadata
import logging
import os
import shutil
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import IntervalSweep, Override
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from efbench.config.compose import CONFIG_NAME, as_hydra_reads, as_typed, compose, quoted, start_hydra
from efbench.config.hydra_internals import Hydra
from efbench.config.job import UNNAMED_KEYS, Finished, Job, Sweep, experiment_folder, own_sweep_keys
from efbench.config.schema import build_experiment
from efbench.errors import InputError, require
from efbench.runtime.processes import warm_up
from efbench.runtime.signature import settings

# Hydra's options for its own folders, as conf/config.yaml sets them.
_FIXED = {"run.dir": ".", "sweep.dir": ".", "sweep.subdir": ".", "job.chdir": False, "output_subdir": None}
_SEARCH = ["split.development=true", "hydra.sweeper.direction=maximize"]
_DECIDE_THE_PARTS = ("seed", "dataset", "split", "test_on")


@dataclass(frozen=True)
class Launch:
    """What was asked for on the command line. `overrides` are in Hydra's own grammar."""

    hydra: Hydra
    overrides: Sequence[str]
    config_name: str = CONFIG_NAME

    @classmethod
    def of(cls, typed: Sequence[str], multirun: bool, config_dir: Path | None, config_name: str) -> Self:
        """From overrides as users type them."""
        for override in typed:
            require(isinstance(override, str), f"An override is one string such as 'seed=1', not {override!r}.")
        overrides = [*as_hydra_reads(typed, multirun), *["hydra.mode=MULTIRUN"] * bool(multirun)]
        return cls(start_hydra(config_dir), overrides, config_name)

    @cached_property
    def first_config(self) -> DictConfig:
        """With the first value of each sweep, whether it is typed or stands in a file."""
        require("experiment" not in self._typed_keys, "A sweep varies one experiment. Run each of them on its own.")
        typed = [_with_first_value(override) for override in self._parse(self.overrides)]
        config = compose(self.hydra, typed, self.config_name)
        sweeps = config.hydra.sweeper.get("params") or {}
        if not (sweeps and _is_sweep(config)):
            return config
        from_file = self._parse([f"{key}={values}" for key, values in sweeps.items()])
        return compose(self.hydra, [*map(_with_first_value, from_file), *typed], self.config_name)

    @property
    def is_search(self) -> bool:
        """Whether the sweeper chooses settings by their scores."""
        return _is_search(self.first_config)

    @property
    def is_sweep(self) -> bool:
        """Whether it runs through a sweeper and a launcher."""
        return _is_sweep(self.first_config)

    def run_once(self, place_in_sweep: Mapping[str, str] | None = None) -> Finished:
        """Run the config as one job, in this process."""
        config = compose(self.hydra, self.overrides, self.config_name)
        _check_folders(config.hydra)
        HydraConfig.instance().set_config(config)  # For `${hydra:...}`, as a launcher does.
        warm_up(config.jobs or -1, "efbench.training.pool", "efbench.taggers.perceptron")
        return Job(self._own_settings()).run(config, config.hydra, place_in_sweep)

    def run_sweep(self) -> list[Finished]:
        """A job that fails leaves a gap, and the others go on."""
        config = self.first_config
        _check_folders(config.hydra)
        HydraConfig.instance().set_config(config)
        build_experiment(config)  # A mistake that all jobs share is reported once.
        if config.hydra.runtime.choices["hydra/sweeper"] == "optuna":
            _prepare_optuna(config.hydra.sweeper.storage)
        # After Ctrl-C, a helper process frees the stopped workers' locks, and need not list them.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning")
        # Launchers keep their own files here, where a cluster's nodes can see them.
        scratch = Path(config.results_dir).expanduser().resolve() / ".hydra" / uuid.uuid4().hex[:12]
        sweep = Sweep(self._compared_keys(), scratch / "finished")
        arguments = [*self.overrides, f"hydra.sweep.dir={quoted(str(scratch))}", "hydra.mode=MULTIRUN"]
        arguments += _SEARCH if self.is_search else []
        try:
            self.hydra.multirun(self.config_name, Job(self._own_settings(), sweep), arguments, False)
            return sweep.finished()
        except RuntimeError as error:
            # A launcher gives up when a worker dies; the jobs that finished are stored all the same.
            cause = " ".join(str(error).split())
            folder = experiment_folder(config, config.hydra)
            return [*sweep.finished(), Finished(str(folder), error=f"The launcher stopped: {cause}")]
        finally:
            _tidy(sweep, scratch)

    def _parse(self, overrides: Sequence[str]) -> list[Override]:
        return OverridesParser.create(self.hydra.config_loader).parse_overrides(list(overrides))

    @property
    def _typed_keys(self) -> list[str]:
        """The keys that the command line sweeps."""
        sweeps = [override for override in self._parse(self.overrides) if override.is_sweep_override()]
        return list(as_typed([f"{sweep.get_key_element()}=" for sweep in sweeps]))

    def _compared_keys(self) -> tuple[str, ...]:
        keys = dict.fromkeys([*own_sweep_keys(self.first_config.hydra), *self._typed_keys])
        for key in keys if self.is_search else ():
            require(
                key.partition(".")[0] not in _DECIDE_THE_PARTS,
                f"A search cannot vary {key}: all trials must be scored on the same sentences.",
            )
        return tuple(key for key in keys if key not in UNNAMED_KEYS)

    def _own_settings(self) -> dict[str, Any] | None:
        """None if the experiment does not stand alone, as when it leaves its data to the user."""
        experiment = [override for override in self.overrides if override.lstrip("+").startswith("experiment=")]
        with suppress(InputError):
            return settings(build_experiment(compose(self.hydra, experiment, self.config_name)))
        return None


def _is_search(config: DictConfig) -> bool:
    return config.hydra.runtime.choices["hydra/sweeper"] != "basic"


def _is_sweep(config: DictConfig) -> bool:
    return _is_search(config) or config.hydra.mode == RunMode.MULTIRUN


def _prepare_optuna(storage: object) -> None:
    import optuna

    if not logging.getLogger("efbench").isEnabledFor(logging.DEBUG):
        optuna.logging.set_verbosity(logging.WARNING)
    # Optuna 2, which the sweeper needs, relies on SQLAlchemy's autocommit, and fails an assertion without it.
    optuna_major, sqlalchemy_major = (
        importlib.metadata.version(name).split(".")[0] for name in ("optuna", "sqlalchemy")
    )
    require(
        not storage or optuna_major != "2" or sqlalchemy_major == "1",
        "hydra.sweeper.storage needs SQLAlchemy 1, as the extra `optuna` installs it: pip install 'sqlalchemy<2'",
    )


def _with_first_value(override: Override) -> str:
    if not override.is_sweep_override():
        return str(override.input_line)
    values = override.value()
    first = values.start if isinstance(values, IntervalSweep) else next(override.sweep_string_iterator(), None)
    require(first is not None, f"{override.input_line} has no values.")
    return f"{override.get_key_element()}={first}"


def _check_folders(hydra: DictConfig) -> None:
    for key, value in _FIXED.items():
        require(
            OmegaConf.select(hydra, key, throw_on_resolution_failure=False, default=value) == value,
            f"hydra.{key} cannot be set. Runs go in RESULTS_DIR/EXPERIMENT/runs/ID: choose with results_dir=FOLDER.",
        )


def _tidy(sweep: Sweep, scratch: Path) -> None:
    """A launcher's logs stay."""
    shutil.rmtree(sweep.scratch, ignore_errors=True)
    with suppress(OSError):
        for file in scratch.glob("*.yaml"):
            file.unlink()
        scratch.rmdir()
        scratch.parent.rmdir()
