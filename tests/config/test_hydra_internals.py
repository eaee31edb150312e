"""If one of these fails after an upgrade, Hydra has changed a private part that config/hydra_internals.py relies on."""

import inspect

import pytest
from support import ROOT

from efbench.config.compose import compose, start_hydra
from efbench.config.hydra_internals import Hydra, completions


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        ("compose_config", ["config_name", "overrides", "run_mode"]),
        ("multirun", ["config_name", "task_function", "overrides", "with_log_configuration"]),
        ("get_sanitized_cfg", ["cfg", "cfg_type"]),
        ("show_info", ["info", "config_name", "overrides"]),
    ],
)
def test_hydra_takes_the_arguments_that_we_pass(method, parameters):
    assert list(inspect.signature(getattr(Hydra, method)).parameters)[1 : len(parameters) + 1] == parameters


def test_hydra_looks_in_the_user_s_folder_first_and_completes_overrides(write):
    file = write("mine/protocol/out_of_fold.yaml", "{_target_: efbench.experiment.protocols.OutOfFold, folds: 7}")
    hydra = start_hydra(file.parents[1])
    assert compose(hydra, []).protocol.folds == 7
    assert completions(hydra, "config", "seed=1 protocol=held") == ["protocol=held_out"]


def test_no_other_module_imports_hydra_s_private_parts():
    users = [file.name for file in (ROOT / "src").rglob("*.py") if "hydra._internal" in file.read_text("utf-8")]
    assert users == ["hydra_internals.py"]
