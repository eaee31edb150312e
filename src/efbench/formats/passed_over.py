"""Counting and naming what a reader passes over."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

log = logging.getLogger(__name__)

_MOST_NAMED = 20


@dataclass
class PassedOver:
    """The names of files or sheets that are not read, by the reason for it."""

    what: str = "file"
    _names: dict[str, list[str]] = field(default_factory=dict)

    def add(self, name: str, reason: str) -> None:
        """Note one more. The reason is a few words, which stand in brackets after the names."""
        self._names.setdefault(reason, []).append(name)

    def __str__(self) -> str:
        count = sum(map(len, self._names.values()))
        groups = "; ".join(f"{listed(names)} ({reason})" for reason, names in self._names.items())
        return f"Passing over {count:,} {self.what}{'s' * (count > 1)}: {groups}." if count else ""

    def report(self, advice: str) -> None:
        """Warn of them all, if there are any."""
        if self._names:
            log.warning("%s %s", self, advice)


def listed(names: Sequence[str]) -> str:
    """The first names, and the number of the others, which the verbose log names."""
    for name in names[_MOST_NAMED:]:
        log.debug("Passing over %s", name)
    rest = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + rest
