"""Everything that decides how a tagger, combiner, dataset or protocol behaves."""

import sys
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from efbench.errors import require
from efbench.runtime.fingerprint import library_versions, source_checksum

# A class typed into a notebook matches only itself: nothing else can tell when it has changed.
_TOKENS: dict[type, str] = defaultdict(lambda: uuid.uuid4().hex)


def settings(value: Any) -> Any:
    """A component's class and fields as plain data, in the form of a config."""
    if isinstance(value, Mapping):
        return {name: settings(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [settings(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    kind = type(value)
    require(is_dataclass(value), f"{kind.__name__} must be a dataclass, so that its settings can be recorded.")
    names = [field.name for field in fields(value)]
    unrecorded = {name for name in vars(value) if not name.startswith("_")} - set(names)
    require(not unrecorded, f"{kind.__name__} must declare {', '.join(sorted(unrecorded))} as dataclass fields.")
    return {"_target_": f"{kind.__module__}.{kind.__qualname__}", **{n: settings(getattr(value, n)) for n in names}}


def code(value: Any, *modules: str) -> dict[str, Any]:
    """The code, libraries and outside programs or files behind a component, and behind further modules."""
    parts = list(components(value))
    names = sorted({*modules, *(type(part).__module__ for part in parts)})
    outside = [part.outside_state() for part in parts if hasattr(part, "outside_state")]
    outside += [_TOKENS[type(part)] for part in parts if not _has_source(type(part))]
    return {
        "source": source_checksum(*names),
        "versions": library_versions(*names),
        "outside": [*filter(None, outside)],
    }


def components(value: Any) -> Iterator[Any]:
    """All dataclasses within a value, the value itself included."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from components(item)
    elif is_dataclass(value):
        yield value
        yield from components([getattr(value, field.name) for field in fields(value)])


def _has_source(kind: type) -> bool:
    return Path(getattr(sys.modules.get(kind.__module__), "__file__", None) or "").is_file()
