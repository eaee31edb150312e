"""A checksum of the code that a module's behaviour depends on."""

import ast
import importlib.metadata
import importlib.util
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from efbench.runtime.digest import digest

OWN_PACKAGE = __name__.partition(".")[0]


def source_checksum(*modules: str) -> str:
    """Covers these modules and all that they import, however indirectly, but for installed libraries."""
    return digest(sorted((name, _parse(name)[0]) for name in _closure(modules)[0]))


def own_source_checksum(module: str) -> str:
    """Like `source_checksum` within the module's package and efbench, and quick: it looks at no library."""
    return digest(sorted((name, _parse(name)[0]) for name in _closure((module,), beyond=False)[0]))


def library_versions(*modules: str) -> dict[str, str]:
    """The installed libraries that the code under `source_checksum` imports."""
    names = {name for package in _closure(modules)[1] for name in _distributions()[package]}
    return {name: importlib.metadata.version(name) for name in sorted(names)}


@cache
def _closure(modules: tuple[str, ...], beyond: bool = True) -> tuple[frozenset[str], frozenset[str]]:
    roots = {OWN_PACKAGE, *(name.partition(".")[0] for name in modules)}
    followed: set[str] = set()
    libraries: set[str] = set()
    pending = list(modules)
    while pending:
        name = pending.pop()
        package = name.partition(".")[0]
        if name in followed or (package not in roots and (package in sys.stdlib_module_names or not beyond)):
            continue
        # Editable installs and loose scripts have no listed files: they change without a new version.
        if package not in roots and package in _distributions():
            libraries.add(package)
        elif _source_file(name):
            followed.add(name)
            pending += _parse(name)[1]
    return frozenset(followed), frozenset(libraries)


@cache
def _distributions() -> dict[str, list[str]]:
    return dict(importlib.metadata.packages_distributions())


def _source_file(name: str) -> Path | None:
    """Where a module's source is, found without importing it."""
    package, *rest = name.split(".")
    loaded = sys.modules.get(package)
    if not rest and (file := getattr(loaded, "__file__", None)):
        return Path(file) if Path(file).is_file() else None
    folders = getattr(loaded, "__path__", None) or [Path(folder, package) for folder in sys.path]
    stems = (Path(folder, *rest) for folder in folders)
    files = (file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")))
    return next((file for file in files if file.is_file()), None)


@cache
def _parse(name: str) -> tuple[str, list[str]]:
    """A module's checksum and what it imports. Read once: a running process keeps its old code."""
    file = _source_file(name)
    assert file
    source = file.read_text("utf-8-sig")
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    return digest(source), list(_imports(ast.parse(source), package))


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)
