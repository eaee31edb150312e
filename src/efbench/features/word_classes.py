"""Files of lines `word TAB class`."""

from pathlib import Path

from efbench.formats.sources import sources
from efbench.formats.tables import read_pairs


def read_word_classes(path: str | Path) -> dict[str, str]:
    return read_pairs(sources(path), "word TAB class")


def word_class_lines(classes: dict[str, str]) -> str:
    return "".join(f"{word}\t{name}\n" for word, name in classes.items())
