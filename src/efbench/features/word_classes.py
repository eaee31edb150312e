"""Files of lines `word TAB class`."""

from pathlib import Path

from efbench.formats.sources import sources
from efbench.formats.tables import read_pairs
from efbench.runtime.atomic import write_atomically


def read_word_classes(path: str | Path) -> dict[str, str]:
    return read_pairs(sources(path), "word TAB class")


def write_word_classes(classes: dict[str, str], path: Path) -> None:
    write_atomically(path, "".join(f"{word}\t{name}\n" for word, name in classes.items()))
