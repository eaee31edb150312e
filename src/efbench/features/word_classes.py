"""Files of lines `word TAB class`."""

from pathlib import Path

from efbench.atomic import write_atomically
from efbench.corpus.sources import sources


def read_word_classes(path: str | Path) -> dict[str, str]:
    """A word that is listed twice keeps its first class."""
    classes: dict[str, str] = {}
    for source in sources(path):
        for number, line in source.lines():
            cells = [cell.strip(" ") for cell in line.split("\t" if "\t" in line else " ") if cell.strip(" ")]
            if len(cells) not in (0, 2):
                raise source.error(number, f"expected word TAB class, found {len(cells)} columns.")
            if cells:
                classes.setdefault(*cells)
    return classes


def write_word_classes(classes: dict[str, str], path: Path) -> None:
    write_atomically(path, "".join(f"{word}\t{name}\n" for word, name in classes.items()))
