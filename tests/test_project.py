"""The shape of the code, and its packaging."""

import ast
import os
import shutil
import subprocess
import sys

import pytest
from support import QUICK, ROOT

# A package may import those on lower rows, and the plain modules at the top level.
LAYERS = [
    ["cli"],
    ["config"],
    ["adapters"],
    ["workflows"],
    ["config.compose"],
    ["config.schema", "config.hydra_internals"],
    ["config.catalogue"],
    ["report"],
    ["experiment"],
    ["output"],
    ["correcting"],
    ["auditing", "selection"],
    ["training"],
    ["model", "estimator"],
    ["knowledge"],
    ["segmentation", "lemmas"],
    ["normalising"],
    ["lexicon"],
    ["evaluation"],
    ["combiners"],
    ["taggers"],
    ["features"],
    ["predictions"],
    ["datasets"],
    ["corpus.datasets"],
    ["corpus.files", "corpus.tagmap"],
    ["formats"],
    ["fetching"],
    ["corpus"],
    ["runtime"],
]
SOURCE = ROOT / "src/efbench"


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from [node.module] if isinstance(node, ast.ImportFrom) else (alias.name for alias in node.names)


def test_imports_point_one_way():
    depth = {unit: row for row, units in enumerate(LAYERS) for unit in units}

    def unit_of(names):
        return both if (both := ".".join(names[:2])) in depth else names[0]

    files = [file for file in SOURCE.rglob("*.py") if not (file.parent == SOURCE and file.name.startswith("__"))]
    assert len(files) > 100
    for file in files:
        own = unit_of(file.relative_to(SOURCE).with_suffix("").parts)
        for top, *names in (f"{name}.".split(".") for name in imports(file)):
            assert own.startswith("config") or top not in ("hydra", "omegaconf"), file
            if top == "efbench" and (unit := unit_of(names)) in depth and unit != own:
                assert depth[unit] > depth.get(own, len(LAYERS)), f"{file} imports {unit}"


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """An sdist, and the wheel built from it."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return folder


def test_the_wheel_runs_outside_the_checkout(dist, tmp_path):
    shutil.unpack_archive(next(dist.glob("*.whl")), tmp_path / "site", "zip")
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site")}}
    assert str(tmp_path) in run(
        sys.executable, "-c", "from efbench.config.catalogue import *; print(bundled_configs())", **options
    )
    assert "majvote" in run(sys.executable, "-m", "efbench", "run", "+experiment=sample", *QUICK, **options)


@pytest.mark.install
@pytest.mark.parametrize(
    ("source", "version"),
    [(source, version) for source in ("*.whl", "*.tar.gz", "git") for version in ("3.11", "3.14")],
)
def test_installing_in_a_new_environment(dist, tmp_path, source, version):
    python = shutil.which(f"python{version}") or pytest.skip(f"needs python{version} on the PATH")
    run(python, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", f"git+{ROOT.as_uri()}" if source == "git" else next(dist.glob(source)))
    assert "adaboost_j48" in run(
        tmp_path / "venv/bin/efbench", "run", "+experiment=sample", "cache_dir=cache", cwd=tmp_path
    )
