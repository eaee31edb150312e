"""Between CoNLL-U Plus, which names its own columns, and CoNLL-U."""

import re
from collections.abc import Sequence

from efbench.formats.cells import UNTAGGED
from efbench.formats.conllu import COLUMN_NAMES, STANDARD_COLUMNS


def standardised(data: bytes, names: Sequence[str]) -> bytes:
    """Whole sentences of CoNLL-U Plus with these columns, as CoNLL-U. Further columns go into MISC."""
    lines: list[str] = []
    n_words = 0
    for raw_line in data.splitlines():
        line = raw_line.decode().removeprefix("\ufeff").rstrip(" ")
        if not line.strip():
            lines += [""] * bool(n_words)
            n_words = 0
        elif line.startswith("#") and (names[0] == "id" or "\t" not in line):
            lines += [] if COLUMN_NAMES.match(line) else [line]
        else:
            n_words += 1
            cells = line.split("\t" if "\t" in line else None)
            lines.append(_standard_line({"id": str(n_words), **dict(zip(names, cells, strict=False))}))
    lines += [""] * bool(n_words)
    return "".join(f"{line}\n" for line in lines).encode()


def without_columns_line(data: bytes) -> bytes:
    """The text without a first line that names its columns."""
    return re.sub(rb"\A\s*#\s*global\.columns\s*=.*\n", b"", data)


def with_columns_line(names: Sequence[str], data: bytes) -> bytes:
    """The text after a line that names its columns."""
    return f"# global.columns = {' '.join(names).upper()}\n".encode() + data


def _standard_line(fields: dict[str, str]) -> str:
    cells = [fields.pop(name, "").strip(" ") or UNTAGGED for name in STANDARD_COLUMNS]
    items = [cells.pop()]
    for name, value in fields.items():
        if value.strip(" ") not in ("", UNTAGGED, "*"):
            items.append(f"{name.title()}={value.strip(' ').replace('|', '%7C')}")
    return "\t".join([*cells, "|".join(item for item in items if item != UNTAGGED) or UNTAGGED])
