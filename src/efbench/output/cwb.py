"""The `cwb-encode` command that indexes vertical text for the Corpus Workbench.

Every element must be declared there, or it becomes a token.
"""

import codecs
import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from efbench.formats.sources import sources, uncompressed
from efbench.formats.vertical_writer import COLUMNS_COMMENT, identifier

_START_TAG = re.compile(rb"\n(<[\w:.-][^\t\r\n]*>)(?=[ \r]*\n)")
_VALUE = re.compile(rb"""=\s*("[^"\n]*"|'[^'\n]*'|[^\s>]*)""")
_NAMED_COLUMNS = re.compile(COLUMNS_COMMENT.format("(.+?)").encode())
_TOKEN_LINE = re.compile(rb"\n([^<\s][^\r\n]*)")
_CHARSETS = {"utf-8": "utf8", "iso8859-1": "latin1", "iso8859-2": "latin2", "iso8859-15": "latin9", "ascii": "ascii"}
_MOST_FILES_LISTED = 3


class CwbDeclarations:
    """The columns and structures of some vertical text, as they are seen in its bytes.

    `columns` may be set to the names of the columns, for a file that does not name them.
    """

    def __init__(self) -> None:
        self.columns: Sequence[str] = ()
        self._named: list[str] = []
        self._width = 0
        self._structures: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._empty: set[str] = set()

    def see(self, data: bytes) -> None:
        """Take note of some whole lines."""
        data = b"\n" + data.removeprefix(codecs.BOM_UTF8) + b"\n"
        if not self._width:
            if comment := _NAMED_COLUMNS.search(data):
                self._named = comment[1].decode().split()
            if token := _TOKEN_LINE.search(data):
                self._width = token[1].count(b"\t") + 1
        bare_tags = _VALUE.sub(b"", b"\n".join(_START_TAG.findall(data)))
        for tag in dict.fromkeys(bare_tags.decode(errors="replace").splitlines()):
            element, *attributes = tag.strip("</> ").split()
            self._structures[element] |= dict.fromkeys(attributes)
            if tag.endswith("/>"):
                self._empty.add(element)

    def see_file(self, path: Path) -> None:
        """Take note of an output that an earlier call wrote."""
        for source in sources(path):
            with source.open() as file:
                while lines := file.readlines(1 << 20):
                    self.see(b"".join(lines))

    def command(self, output: Path | None, files: Sequence[Path], encoding: str) -> str:
        """The command for these files. The index goes into a folder `cwb` beside the output."""
        name = identifier(uncompressed(output.resolve()).stem) if output else "corpus"
        home = (output.absolute().parent if output else Path.cwd()) / "cwb"
        is_flat = all(file.parent == output and uncompressed(file).suffix == ".vrt" for file in files)
        if is_flat and len(files) > _MOST_FILES_LISTED:
            inputs = ["-F", str(output)]
        else:
            inputs = [part for file in files for part in ("-f", str(file))]
        charset = _CHARSETS.get(codecs.lookup(encoding).name, encoding)
        places = ["-d", str(home / name), "-R", str(home / "registry" / name)]
        encode = ["cwb-encode", "-xsB", "-c", charset, *inputs, *places, *self._positional(), *self._structural()]
        make_folders = ["mkdir", "-p", str(home / name), str(home / "registry")]
        make_index = ["cwb-makeall", "-r", str(home / "registry"), name.upper()]
        return "\n".join(map(shlex.join, (make_folders, encode, make_index)))

    def _positional(self) -> list[str]:
        names = self._named or [*self.columns] or ["word", "pos"][: self._width]
        names += [str(place + 1) for place in range(len(names), self._width)]
        names = [identifier(name) + "/" * name.endswith("/") for name in names]
        if "word" in names[1:]:  # Else CWB calls the first column so.
            return ["-p", "-", *(part for name in names for part in ("-P", name))]
        return [part for name in names[1:] for part in ("-P", name)]

    def _structural(self) -> list[str]:
        """An empty element such as `<pb n="3"/>` lasts until the next, and one without attributes is dropped."""
        parts = []
        for element, attributes in self._structures.items():
            if element in self._empty:
                parts += ["-V" if attributes else "-0", element]
            else:
                parts += ["-S", "+".join([f"{element}:0", *attributes])]
        return parts
