"""All that efbench takes from Hydra's private modules. They are the reason for the pin to Hydra 1.3.

The public `hydra.main` would hide a sweep's results, exit by itself, and prefer our config files to the user's.
"""

from pathlib import Path

from hydra._internal.core_plugins.bash_completion import BashCompletion
from hydra._internal.hydra import Hydra as Hydra
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery


def create_hydra(own_configs: Path, user_configs: Path | None) -> Hydra:
    """A Hydra that looks for each config in the user's folder first."""
    search_path = create_config_search_path(str(own_configs))
    if user_configs:
        search_path.prepend("user", f"file://{user_configs.resolve()}", SearchPathQuery(provider="main"))
    return Hydra.create_main_hydra2("efbench", search_path)


def completions(hydra: Hydra, config_name: str, typed: str) -> list[str]:
    """The overrides that could complete the last of those typed so far."""
    return BashCompletion(hydra.config_loader)._query(config_name, typed)
