"""Files of two columns, such as tag maps and word classes."""

from collections.abc import Iterable

from efbench.formats.sources import Source


def read_pairs(files: Iterable[Source], expected: str) -> dict[str, str]:
    """A tab parts the columns, or else spaces do. A key that is listed twice keeps its first value."""
    pairs: dict[str, str] = {}
    for source in files:
        for number, line in source.lines():
            cells = [cell.strip(" ") for cell in line.split("\t" if "\t" in line else " ") if cell.strip(" ")]
            if len(cells) not in (0, 2):
                raise source.error(number, f"expected {expected}, found {len(cells)} columns.")
            if cells:
                pairs.setdefault(*cells)
    return pairs
