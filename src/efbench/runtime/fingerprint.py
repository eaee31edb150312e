"""A checksum of the code that a module's behaviour depends on. Comments, docstrings and layout do not count."""

import ast
import importlib.metadata
import importlib.util
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from efbench.runtime.digest import digest

OWN_PACKAGE = __name__.partition(".")[0]


class _Module(NamedTuple):
    checksum: str
    imports: list[str]


class _Closure(NamedTuple):
    """All that some modules import, however indirectly."""

    modules: frozenset[str]
    libraries: frozenset[str]

    def checksum(self) -> str:
        return digest([(name, _parse(name).checksum) for name in sorted(self.modules)])


def source_checksum(*modules: str) -> str:
    """Covers these modules and all that they import, however indirectly, but for installed libraries."""
    return _closure(modules).checksum()


def own_source_checksum(module: str) -> str:
    """Like `source_checksum` within the module's package and efbench, and quicker: it looks at no library."""
    return _closure((module,), beyond=False).checksum()


def library_versions(*modules: str) -> dict[str, str]:
    """The installed libraries that the code under `source_checksum` imports."""
    names = {name for package in _closure(modules).libraries for name in _distributions()[package]}
    return {name: _version(name) for name in sorted(names)}


@cache
def _closure(modules: tuple[str, ...], beyond: bool = True) -> _Closure:
    roots = {OWN_PACKAGE, *(name.partition(".")[0] for name in modules)}
    followed: set[str] = set()
    libraries: set[str] = set()
    pending = list(modules)
    while pending:
        name = pending.pop()
        package = name.partition(".")[0]
        is_foreign = package not in roots
        if name in followed or (is_foreign and (package in sys.stdlib_module_names or not beyond)):
            continue
        # Editable installs and loose scripts have no listed files: they change without a new version.
        if is_foreign and package in _distributions():
            libraries.add(package)
        elif _source_file(name):
            followed.add(name)
            pending += _parse(name).imports
    return _Closure(frozenset(followed), frozenset(libraries))


@cache
def _distributions() -> dict[str, list[str]]:
    return dict(importlib.metadata.packages_distributions())


@cache
def _version(distribution: str) -> str:
    return importlib.metadata.version(distribution)


def _source_file(name: str) -> Path | None:
    """Where a module's source is, found without importing it."""
    package, *rest = name.split(".")
    loaded = sys.modules.get(package)
    if not rest and (file := getattr(loaded, "__file__", None)):
        return Path(file) if Path(file).is_file() else None
    folders = getattr(loaded, "__path__", None) or [Path(folder, package) for folder in sys.path]
    for folder in folders:
        stem = Path(folder, *rest)
        for candidate in (stem / "__init__.py", stem.with_suffix(".py")):
            if candidate.is_file():
                return candidate
    return None


@cache
def _parse(name: str) -> _Module:
    """Read once: a running process keeps its old code."""
    file = _source_file(name)
    assert file
    tree = ast.parse(file.read_bytes())
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    imports = []
    for block in _blocks(tree.body):
        block[:] = [kept for statement in block for kept in _with_effect(statement)]
        for statement in block:
            imports += _imported_by(statement, package)
    return _Module(digest(ast.dump(tree, annotate_fields=False)), imports)


def _blocks(block: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
    """A list of statements, then all those within it. That is a small part of the tree."""
    yield block
    for statement in block:
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            if inner := getattr(statement, field, None):
                yield from _blocks(inner)


def _with_effect(statement: ast.stmt) -> list[ast.stmt]:
    """What runs of a statement: nothing of a docstring, or of what only a type checker reads."""
    match statement:
        case ast.Expr(ast.Constant()) | ast.Pass():
            return []
        case ast.If(ast.Name("TYPE_CHECKING"), orelse=at_run_time):
            return at_run_time
    return [statement]


def _imported_by(statement: ast.stmt, package: str) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom):
        module = importlib.util.resolve_name("." * statement.level + (statement.module or ""), package)
        return [module, *(f"{module}.{alias.name}" for alias in statement.names)]
    return []
