"""Composing configs with Hydra, and explaining its errors."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from itertools import product
from pathlib import Path
from typing import cast

from hydra import version
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from efbench.config.catalogue import GROUPS, options, suggest
from efbench.config.hydra_internals import Hydra, create_hydra
from efbench.config.schema import Schema
from efbench.errors import InputError, require
from efbench.runtime.locations import bundled_configs

CONFIG_NAME = "config"
TEST_ON = "dataset@test_on."
# Hydra takes one choice per group and package. This spelling of the same package counts as another.
ADDED = "@_global_."
_NAME = re.compile(r"[^][,\s]+")
_CHOICE = re.compile(r"\[.*?\]|[^,]+")
_AS_IN_YAML = {"True": "true", "False": "false", "None": "null"}  # Sweepers spell them as Python does.
_FREE_TEXT = (
    r"(?:taggers|combiners)\.[\w.-]+\.(?:predictions|words|command|train_command|home|parameter_file|text|model)"
)
_SOURCES = r"knowledge\.(?:lexicon|raw|also)"
_PATH_OPTION = re.compile(
    rf"(\+*(?:dataset\.(?:train|test|dev|archive|alternatives)|{_SOURCES}|results_dir|cache_dir|tag_map|{_FREE_TEXT}))=(.*)",
    re.DOTALL,
)


def start_hydra(config_dir: Path | None) -> Hydra:
    """A fresh Hydra with our configs, and before them those in the user's folder."""
    require(not config_dir or config_dir.is_dir(), f"There is no folder {config_dir}.")
    version.setbase("1.3")
    ConfigStore.instance().store("schema", Schema)
    GlobalHydra.instance().clear()
    return create_hydra(bundled_configs(), config_dir)


def compose(hydra: Hydra, overrides: Sequence[str], name: str = CONFIG_NAME) -> DictConfig:
    """The config of one run."""
    return hydra.compose_config(name, list(overrides), RunMode.RUN)


def typed_overrides(hydra: DictConfig) -> list[str]:
    """A run's overrides with any `${...}` left in them, so that they are the same in all jobs of a sweep."""
    return cast(list[str], OmegaConf.to_container(hydra.overrides.task, resolve=False))


def quoted(text: str) -> str:
    """Any text as one value in Hydra's override grammar."""
    return "'" + re.sub(r"(\\*)('|\Z)", lambda m: m[1] * 2 + ("\\'" if m[2] else ""), text) + "'"


def as_hydra_reads(overrides: Sequence[str], multirun: bool) -> list[str]:
    """Let users type paths as they are, add to a list of systems, and leave out the `+` before a new key."""
    result = []
    additions: dict[str, list[str]] = {}
    for override in overrides:
        override = _with_quoted_paths(override, multirun)
        key, _, value = override.partition("=")
        if key in ("+taggers", "+combiners"):
            additions.setdefault(key[1:], []).append(value)
        elif key == "test_on":
            result += [f"+{TEST_ON}{name}={name}" for name in _NAME.findall(value)]
        elif key.startswith(("taggers.", "combiners.", "study.", "test_on.")):
            result.append(f"++{override}")
        elif key == "experiment":
            result.append(f"+{override}")
        else:
            result.append(override)
    for group, values in additions.items():
        # Hydra would let a typed choice replace the additions too.
        chosen = [override.partition("=")[2] for override in result if override.startswith(f"{group}=")]
        result = [override for override in result if not override.startswith(f"{group}=")]
        key = group if chosen else f"+{group}{ADDED}{group}"
        result.append(f"{key}={_as_lists([*chosen[-1:], *values], multirun)}")
    return result


def _as_lists(values: Sequence[str], multirun: bool) -> str:
    """All additions to a group as one list, since Hydra refuses a second single choice. A sweep has several lists."""
    choices = [_CHOICE.findall(value) if multirun else [value] for value in values]
    lists = [",".join(_NAME.findall(",".join(combination))) for combination in product(*choices)]
    return ",".join(f"[{names}]" for names in lists)


def _with_quoted_paths(override: str, multirun: bool) -> str:
    """In a sweep, commas part the values, so only a path that exists is taken whole."""
    path = _PATH_OPTION.fullmatch(override)
    if not path or re.match(r"""['"]|null$|\$\{""", path[2]):
        return override
    values = path[2].split(",") if multirun and not Path(path[2]).exists() else [path[2]]
    return f"{path[1]}={','.join(map(quoted, values))}"


def as_typed(overrides: Sequence[str]) -> dict[str, str]:
    """The values of Hydra's overrides, by the keys that users type."""
    values: dict[str, str] = {}
    tested_on = []
    for override in overrides:
        key, _, value = override.lstrip("+").partition("=")
        if key.startswith(TEST_ON):
            tested_on.append(value)
            values["test_on"] = f"[{','.join(tested_on)}]"
        elif ADDED in key:
            group, _, _ = key.partition(ADDED)
            values[f"+{group}"] = value if "," in value else value.strip("[]")
        else:
            values[key] = _AS_IN_YAML.get(value, value.strip("'\""))
    return values


@contextmanager
def explained(config_dir: Path | None) -> Iterator[None]:
    """Within this, Hydra's errors become an `InputError` that says what to type instead."""
    try:
        yield
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        raise InputError(_explain(error, config_dir)) from error


def _explain(error: BaseException, config_dir: Path | None) -> str:
    text = str(error).strip()
    if isinstance(error, MissingConfigException) and error.missing_cfg_file:
        group, _, name = error.missing_cfg_file.rpartition("/")
        if group in GROUPS:
            return f"There is no {group.removesuffix('s')} {name!r}. {suggest(name, options(group, config_dir))}"
        if group == "hydra/launcher" and name.startswith(("submitit", "ray")):
            return f"The launcher {name} needs the extra `{'ray' if name.startswith('ray') else 'slurm'}`."
        if error.missing_cfg_file == "hydra/sweeper/optuna":
            return "The sweeper optuna needs the extra `optuna`."
    if isinstance(error, OverrideParseException):
        key, equals, value = error.override.partition("=")
        if equals and not key.isascii():
            return f"Hydra takes only ASCII in a key such as {key.lstrip('+')}. In a config file, any name works."
        advice = f'Quote the value twice: "{key}={quoted(value)}"' if equals else "Write KEY=VALUE."
        return f"Cannot read the override {error.override}. {advice}"
    if unknown := re.match(r"Could not override '(.+?)'", text):
        parent = unknown[1].rpartition(".")[0]
        advice = "--cfg shows the options." if parent else suggest(unknown[1], (f.name for f in fields(Schema)))
        return f"There is no option {unknown[1]}. {advice}"
    if twice := re.match(r"Multiple values for (\w+)", text):
        return f"A run has one {twice[1]}. Write {twice[1]}=NAME, without the +."
    if several := re.match(r"Ambiguous value for argument '(.+?)=(.*)'", text):
        key, values = several.groups()
        return f"{key} has several values. Add -m to sweep over them, or write the list '{key}=[{values}]'."
    cause = str(error.__cause__ or "").strip().partition("\n")[0]
    return " ".join(text.split()) if isinstance(error, YAMLError) else f"{text.splitlines()[0]} {cause}".strip()
