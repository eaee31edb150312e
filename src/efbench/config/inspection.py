"""Showing configs, and completing overrides in the shell."""

import os
import re

from hydra.core.hydra_config import HydraConfig
from omegaconf import Container, OmegaConf

from efbench.config.compose import typed_overrides
from efbench.config.hydra_internals import completions
from efbench.config.launch import Launch
from efbench.errors import require

# Hydra's own script would ask `efbench`, not `efbench run`.
_INSTALL = """\
_efbench_run() {
    case $COMP_LINE in *" run "*) ;; *) return ;; esac
    COMPREPLY=($(COMP_LINE=${COMP_LINE:0:$COMP_POINT} "$1" run -sc query=bash 2>/dev/null))
}
COMP_WORDBREAKS=${COMP_WORDBREAKS//=}
complete -o nospace -o default -F _efbench_run efbench"""
_SCRIPTS = {
    "install=bash": _INSTALL,
    "install=zsh": f"autoload -Uz bashcompinit && bashcompinit\n{_INSTALL}",
    "uninstall=bash": "complete -r efbench",
    "uninstall=zsh": "compdef -d efbench",
}
_MISSING = object()


def config_text(launch: Launch, kind: str, package: str | None, resolve: bool) -> str:
    """As Hydra's --cfg, but a sweep shows its first job."""
    config = launch.first_config
    HydraConfig.instance().set_config(config)
    OmegaConf.set_readonly(config.hydra, None)
    shown = launch.hydra.get_sanitized_cfg(config, kind)
    heading = ""
    if package not in (None, "_global_"):
        shown = OmegaConf.select(shown, str(package), default=_MISSING)
        require(shown is not _MISSING, f"There is no option {package}. --cfg shows the options.")
        heading = f"# @package {package}\n"
    return heading + OmegaConf.to_yaml(shown, resolve=resolve) if isinstance(shown, Container) else f"{shown}\n"


def show_info(launch: Launch, kind: str) -> None:
    """Let Hydra print how it composes the config, as its --info does."""
    launch.hydra.show_info(kind, launch.config_name, typed_overrides(launch.first_config.hydra))


def completion_text(launch: Launch, request: str) -> str:
    """A script that installs or removes completion in a shell, or the completions that the shell asks for."""
    if request != "query=bash":
        require(request in _SCRIPTS, f"--shell-completion takes one of {', '.join(_SCRIPTS)}.")
        return _SCRIPTS[request]
    typed = re.sub(r"^.*?\srun\s+", "", os.environ.get("COMP_LINE", ""))
    return " ".join(completions(launch.hydra, launch.config_name, typed))
