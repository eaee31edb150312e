"""Finding what an override's key refers to in a run's recorded settings."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any


def path_of(key: str) -> list[str]:
    """The steps into the settings. The option `no_answer_votes` reaches them through the combiners."""
    key = key.lstrip("+~")
    return ["combiners"] if key == "no_answer_votes" else key.split(".")


def setting_at(settings: Any, key: str) -> Any:
    """None if there is no such setting."""
    for step in path_of(key):
        settings = settings.get(step) if isinstance(settings, dict) else None
    return settings


def value_of(record: Mapping[str, Any], key: str) -> str:
    """What a run has for a key, whether or not it was typed."""
    typed = {**record["sweep"], **record["overrides"]}
    if key in typed:
        return typed[key]
    if key == "dataset":
        return record["data"]["title"]
    if key == "protocol":
        return protocol_name(record)
    value = setting_at(record["config"], key)
    if key == "no_answer_votes":
        value = any(combiner.get(key) for combiner in value.values())
    if key.startswith(("+", "~")):
        return "none"
    if isinstance(value, dict | list):
        return f"[{','.join(map(str, value))}]"
    return value if isinstance(value, str) else json.dumps(value)


def protocol_name(record: Mapping[str, Any]) -> str:
    """The name of a run's protocol, as its config option spells it."""
    class_name = record["config"]["protocol"]["_target_"].rpartition(".")[2]
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


def without(settings: Any, keys: Iterable[str]) -> Any:
    """A copy that lacks these settings."""
    for key in keys:
        settings = _without(settings, path_of(key))
    return settings


def _without(node: Any, path: list[str]) -> Any:
    first, *rest = path
    if not isinstance(node, dict) or first not in node:
        return node
    if rest:
        return {**node, first: _without(node[first], rest)}
    return {name: value for name, value in node.items() if name != first}
