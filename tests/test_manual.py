"""The manual's examples, links and reference, and the notebooks."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from manual import has_examples, run_page
from markdown_it import MarkdownIt
from support import ROOT

import efbench
from efbench.cli.app import app

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
# Their own tests run these, and check what they print.
CHECKED_ELSEWHERE = {*ROOT.glob("docs/tutorials/*.md"), ROOT / "docs/guides/tei-to-corpus.md"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [p for p in PAGES if has_examples(p) and p not in CHECKED_ELSEWHERE], ids=name_of)
def test_the_examples_work(page, tmp_path, request):
    if "konvens2019/" in page.read_text("utf-8"):
        (tmp_path / "konvens2019").symlink_to(request.getfixturevalue("data_dir") / "systems/konvens2019")
    run_page(page, tmp_path)


def anchors_of(page):
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    headings = [tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor and target.suffix == ".md" and target.parent.name != "reference":
            assert anchor in anchors_of(target), f"{path}#{anchor}"


def test_every_page_is_in_the_contents():
    navigation = (ROOT / "mkdocs.yml").read_text("utf-8")
    contents = (ROOT / "docs/index.md").read_text("utf-8")
    for page in sorted(ROOT.glob("docs/**/*.md")):
        name = page.relative_to(ROOT / "docs").as_posix()
        assert name in navigation
        assert name == "index.md" or f"({name})" in contents


def test_the_reference_has_every_command_and_every_public_name(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr[-3000:]
    commands, api = ((tmp_path / f"reference/{name}.html").read_text("utf-8") for name in ("commands", "api"))
    assert [name for name in app.commands if f"efbench {name}" not in commands] == []
    assert [name for name in efbench.__all__ if f'id="efbench.{name}"' not in api] == []


@pytest.mark.parametrize("notebook", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_notebooks_run(notebook, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    executed = nbclient.execute(nbformat.read(notebook, 4), cwd=notebook.parent, timeout=300)
    assert any("image/png" in output.get("data", {}) for cell in executed.cells for output in cell.get("outputs", []))
