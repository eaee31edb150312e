"""Composing configs with Hydra, and explaining its errors."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

from hydra import version
from hydra._internal.hydra import Hydra
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from efbench.cli.config.catalogue import GROUPS, bundled_configs, options, suggest
from efbench.cli.config.schema import Schema
from efbench.errors import InputError, require

CONFIG_NAME = "config"
_FREE_TEXT = r"(?:taggers|combiners)\.[\w.-]+\.(?:predictions|command|train_command|home|parameter_file|text|model)"
_PATH_OPTION = re.compile(
    rf"(\+*(?:dataset\.(?:train|test|dev|archive|alternatives)|results_dir|cache_dir|tag_map|{_FREE_TEXT}))=(.*)",
    re.DOTALL,
)


def start_hydra(config_dir: Path | None) -> Hydra:
    """Not `hydra.main`: that hides a sweep's results, exits by itself, and prefers our files to the user's."""
    version.setbase("1.3")
    ConfigStore.instance().store("schema", Schema)
    search_path = create_config_search_path(str(bundled_configs()))
    if config_dir:
        require(config_dir.is_dir(), f"There is no folder {config_dir}.")
        search_path.prepend("user", f"file://{config_dir.resolve()}", SearchPathQuery(provider="main"))
    GlobalHydra.instance().clear()
    return Hydra.create_main_hydra2("efbench", search_path)


def compose(hydra: Hydra, overrides: Sequence[str], mode: RunMode = RunMode.RUN) -> DictConfig:
    return hydra.compose_config(CONFIG_NAME, list(overrides), mode)


def quoted(text: str) -> str:
    """Any text as one value in Hydra's override grammar."""
    return "'" + re.sub(r"(\\*)('|\Z)", lambda m: m[1] * 2 + ("\\'" if m[2] else ""), text) + "'"


def as_hydra_reads(overrides: Sequence[str], multirun: bool) -> list[str]:
    """Let users type paths as they are, and leave out the `+` that Hydra wants before a new key.

    In a sweep, commas part the values, so only a path that exists is taken whole.
    """
    result = []
    for override in overrides:
        path = _PATH_OPTION.fullmatch(override)
        if path and not re.match(r"""['"]|null$|\$\{""", path[2]):
            values = path[2].split(",") if multirun and not Path(path[2]).exists() else [path[2]]
            override = f"{path[1]}={','.join(map(quoted, values))}"
        if re.match(r"(taggers|combiners)\.[^=]+=", override):
            override = f"++{override}"
        elif override.startswith("experiment="):
            override = f"+{override}"
        result.append(override)
    return result


@contextmanager
def explained(config_dir: Path | None) -> Iterator[None]:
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
    if isinstance(error, OverrideParseException):
        key, equals, value = error.override.partition("=")
        advice = f'Quote the value twice: "{key}={quoted(value)}"' if equals else "Write KEY=VALUE."
        return f"Cannot read the override {error.override}. {advice}"
    if unknown := re.match(r"Could not override '(.+?)'", text):
        parent = unknown[1].rpartition(".")[0]
        advice = "--cfg shows the options." if parent else suggest(unknown[1], (f.name for f in fields(Schema)))
        return f"There is no option {unknown[1]}. {advice}"
    if several := re.match(r"Ambiguous value for argument '(.+?)=(.*)'", text):
        key, values = several.groups()
        return f"{key} has several values. Add -m to sweep over them, or write the list '{key}=[{values}]'."
    cause = str(error.__cause__ or "").strip().partition("\n")[0]
    return " ".join(text.split()) if isinstance(error, YAMLError) else f"{text.splitlines()[0]} {cause}".strip()
