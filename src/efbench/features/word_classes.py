"""Files of lines `word TAB class`."""

from pathlib import Path

from efbench.formats.sources import sources
from efbench.formats.tables import read_pairs


def read_word_classes(path: str | Path) -> dict[str, str]:
    """Each word's class, from a file."""
    return read_pairs(sources(path), "word TAB class")


def word_class_lines(classes: dict[str, str]) -> str:
    """The text of a file with these classes."""
    return "".join(f"{word}\t{name}\n" for word, name in classes.items())
