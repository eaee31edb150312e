"""The names of the folders that hold the tables and figures of each setting. LaTeX labels are made from them too."""

import re
from collections.abc import Mapping

from efbench.runtime.digest import digest

LONGEST_NAME = 32
_CHECKSUM_LENGTH = 6
_SAFE = re.compile(r"[a-z0-9_=,.+-]*")


def folder_name(overrides: Mapping[str, str]) -> str:
    """A short name that is safe on any file system, and different for different overrides.

    It is the overrides themselves if they fit, and else their first words with a checksum.
    """
    name = ",".join(f"{key}={value.strip('[]').replace(',', '+')}" for key, value in overrides.items())
    if len(name) <= LONGEST_NAME and _SAFE.fullmatch(name):
        return name
    room = LONGEST_NAME - _CHECKSUM_LENGTH - 1
    words: list[str] = []
    for word in filter(None, (_word(key, value) for key, value in overrides.items())):
        if not words or len("-".join([*words, word])) <= room:
            words.append(word[:room])
    return "-".join([*words, digest(dict(overrides))[:_CHECKSUM_LENGTH]])


def _word(key: str, value: str) -> str:
    """A value that is a name stands for itself, and any other needs its key."""
    if key == "over":
        return "over_" + "_".join(_plain(swept.rpartition(".")[2]) for swept in value.split(","))
    if re.fullmatch(r"[\[\]\d.,-]*|true|false|null", value) or key == "earlier":
        return _plain(f"{key.rpartition('.')[2]}_{value}")
    return _plain(re.split(r"[/\\]", value.rstrip("/\\"))[-1])


def _plain(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")
