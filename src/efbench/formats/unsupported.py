"""Formats that efbench does not read. It knows them so as to say so, and never to take them for something else."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from efbench.corpus.block import Block
from efbench.errors import InputError
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source

BINARY_EXTENSIONS = ("doc", "odt", "rtf", "pdf", "epub", "7z", "rar", "zst", "zip", "tar", "tgz", "parquet", "model")


class _Foreign(NamedTuple):
    """A file has this format if one of its lines is `telling`, or most of them are `usual`."""

    name: str
    advice: str
    telling: str | None = None
    usual: str | None = None

    def fits(self, lines: Sequence[str]) -> bool:
        text = "\n".join(lines)
        if self.telling and re.search(f"^({self.telling})$", text, re.MULTILINE):
            return True
        return bool(self.usual) and 2 * len(re.findall(f"{self.usual}.*", text, re.MULTILINE)) > len(lines)


_TO_A_TABLE = "Convert it to CoNLL-U, or to a table with a row per word."
_FOREIGN = (
    _Foreign(
        "Toolbox (Shoebox)",
        f"FLEx can import it, and efbench reads FLEx's export. {_TO_A_TABLE}",
        telling=r"\\_sh +v\d.*",
        usual=r"^\\[a-zA-Z][\w-]*(?:[ \t]|$)",
    ),
    _Foreign(
        "CHAT (CHILDES)",
        _TO_A_TABLE,
        telling=r"@UTF8|@Begin|@Participants:\t.*",
        usual=r"^(?:\*[A-Z\d]{3}|%[a-z]{3,4}):\t",
    ),
    _Foreign(
        "NEGRA export",
        f"efbench reads the same trees as TIGER-XML. {_TO_A_TABLE}",
        telling=r"#BOS[ \t]+\d+([ \t].*)?|#BOT +[A-Z]+|#FORMAT +[34]",
    ),
    _Foreign("Apertium stream", _TO_A_TABLE, usual=r"\^[^$^\n]*(?:<[\w@→←.-]+>|/\*)[^$^\n]*\$"),
    _Foreign("CG3 (Constraint Grammar)", _TO_A_TABLE, telling=r'"<[^\t\n]+>"'),
)


def is_unsupported(lines: Sequence[str]) -> bool:
    """Whether these first lines of a file, none of them blank, are of such a format."""
    return any(foreign.fits(lines) for foreign in _FOREIGN)


def refuse(source: Source, options: ReadOptions) -> Iterator[Block]:
    """A reader that raises. A file is refused only when it is read, so that it stops no other file of its folder."""
    if source.extension not in BINARY_EXTENSIONS:
        lines = source.first_lines(options.encoding)
        for foreign in _FOREIGN:
            if foreign.fits(lines):
                found = f"{source.name} is in the {foreign.name} format, which efbench does not read."
                raise InputError(f"{found} {foreign.advice}")
    raise InputError(f"{source.name} has no format that efbench reads. Save or unpack it as text.")
