"""The shape of the code, its packaging, and the manual's examples."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from support import QUICK, ROOT, SAMPLE

# A package may import those on lower rows, and the plain modules at the top level.
LAYERS = [
    ["cli"],
    ["config"],
    ["adapters"],
    ["workflows"],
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
            assert own == "config" or top not in ("hydra", "omegaconf"), file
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


@pytest.mark.parametrize("notebook", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_notebooks_run(notebook, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    executed = nbclient.execute(nbformat.read(notebook, 4), cwd=notebook.parent, timeout=300)
    assert any("image/png" in output.get("data", {}) for cell in executed.cells for output in cell.get("outputs", []))


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(sh|python|yaml|text(?= title))(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_manual_s_examples_work(page, tmp_path, request):
    """A page's `sh` and `python` blocks run in order in one folder; a block with a title is a file.

    Commands that need large corpora or a cluster stand in `console` blocks.
    """
    text = page.read_text("utf-8")
    if "konvens2019/" in text:
        (tmp_path / "konvens2019").symlink_to(request.getfixturevalue("data_dir") / "systems/konvens2019")
    shutil.copy(SAMPLE, tmp_path / "sample.conllu")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, title, code in BLOCK.findall(text):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(code, "utf-8")
        else:
            run(
                *{"sh": ["bash", "-eo", "pipefail"], "python": [sys.executable]}[language],
                "-c",
                code,
                cwd=tmp_path,
                env=environment,
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]
