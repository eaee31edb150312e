"""What `import efbench` offers."""

import ast
import inspect
from pathlib import Path

import pytest

import efbench
from efbench.cli.app import app
from efbench.errors import option, spelling_options_as_flags

# These commands look after the installation, and have no result for a program to use.
HOUSEKEEPING = {"list", "fetch", "cache"}
FUNCTION_OF = {"report": "write_reports"}  # `efbench.report` is a package.
ONLY_ABOUT_PRINTING = {"quiet", "verbose", "as_json"}
HYDRA_S_OWN = {"shown", "resolve", "package", "info", "completion"}  # They show a config, and run nothing.


def test_type_checkers_see_the_names_that_python_finds():
    tree = ast.parse(Path(efbench.__file__).read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.module != "typing"]
    typed = {alias.name: node.module for node in imports for alias in node.names}
    assert typed == {name: f"efbench.{module}" for name, module in efbench._MODULES.items()}


@pytest.mark.parametrize("name", efbench.__all__)
def test_a_public_name_has_a_docstring(name):
    assert getattr(efbench, name).__doc__


@pytest.mark.parametrize("name", sorted(set(app.commands) - HOUSEKEEPING))
def test_a_command_s_options_are_its_function_s_keywords(name):
    keywords = inspect.signature(getattr(efbench, FUNCTION_OF.get(name, name))).parameters
    options = {parameter.name for parameter in app.commands[name].params if parameter.param_type_name == "option"}
    assert options - ONLY_ABOUT_PRINTING - HYDRA_S_OWN <= set(keywords)


def test_an_option_is_spelt_as_the_user_would_type_it():
    def spellings():
        return [option("word_column"), option("preset", "fast"), option("force", True), option("header", False)]

    assert spellings() == ["`word_column=`", "preset='fast'", "force=True", "header=False"]
    with spelling_options_as_flags():
        assert spellings() == ["--word-column", "--preset fast", "--force", "--no-header"]
