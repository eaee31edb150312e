"""Where annotated text is to go, and in which format."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from efbench.errors import option, require
from efbench.formats.collection import CorpusFile
from efbench.formats.registry import BY_EXTENSION, FORMATS, format_named
from efbench.formats.sources import extension_of, uncompressed
from efbench.output.overwriting import PathName, as_path

WRITABLE = [name for name, entry in FORMATS.items() if entry.writer]
_PLAIN_TEXT = ("raw", "lines", "sentences")


@dataclass(frozen=True)
class Output:
    """A file, a folder with a file for each input, or standard output if there is no path."""

    path: Path | None = None
    format: str | None = None
    is_folder: bool = False

    @classmethod
    def of(cls, path: PathName | None, format: str | None = None) -> Output:
        """The output that a user named. A path that ends in a slash is a folder, and `-` is standard output."""
        require(isinstance(format, str | None), f"{option('output_format', format)} is no name of a format.")
        if path is None or str(path) == "-":
            return cls(None, format)
        return cls(as_path(path), format, str(path).endswith(("/", os.sep)) or as_path(path).is_dir())

    @property
    def extension(self) -> str:
        """The extension of the one output file, if it has one."""
        return "" if self.is_folder else extension_of(self.path or "")

    def format_for(self, files: Sequence[CorpusFile]) -> str | None:
        """The format of one output of these files. None leaves the choice to the writer."""
        own = files[0].format if len(files) == 1 and FORMATS[files[0].format].in_place else None
        extension = self.extension
        if not self.format and own and (self.is_folder or (extension and extension == files[0].source.extension)):
            return own
        if not self.format and extension in ("", "txt"):
            if not self.is_folder or files[0].format in _PLAIN_TEXT:
                return None
            return "csv" if files[0].format == "xlsx" else "conllu"
        format = format_named(self.format) if self.format else BY_EXTENSION.get(extension)
        if extension == "xml" and own == "tcf" and not self.format:
            return own
        extensions = ", ".join(f".{FORMATS[name].names[0]}" for name in WRITABLE)
        require(
            format in WRITABLE or (own and format == own),
            f"This output cannot be written as {self.format or f'.{extension}'}. Choose from {extensions}, "
            "or give one input and its own format.",
        )
        return format

    def path_for(self, file: CorpusFile) -> Path:
        """The file's output in the folder: under its name, with another extension if it gets another format."""
        assert self.path
        require(not file.source.pipe, "A folder gets a file for each input file. For a pipe, name one output file.")
        name = file.source.relative or PurePath(PurePath(file.source.name).name)
        format = self.format_for([file])
        if format and format != file.format:
            plain = uncompressed(name)
            name = plain.with_suffix(f".{FORMATS[format].names[0]}{name.suffix if name != plain else ''}")
        return self.path / name

    @property
    def keeps_further_columns(self) -> bool:
        """Whether CoNLL-U Plus is asked for by name."""
        return "conllup" in ((self.format or "").lower(), self.extension)

    @property
    def wants_ten_columns(self) -> bool:
        """Whether plain CoNLL-U is asked for by name."""
        return (self.format or self.extension).lower() == "conllu"
