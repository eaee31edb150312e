"""Where annotated text is to go, and in which format."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from efbench.errors import require
from efbench.formats.collection import CorpusFile
from efbench.formats.registry import BY_EXTENSION, FORMATS, format_named
from efbench.formats.sources import extension_of, uncompressed

WRITABLE = [name for name, entry in FORMATS.items() if entry.write]
_NO_PLACE_FOR_TAGS = ("xlsx", "raw", "lines", "sentences")


@dataclass(frozen=True)
class Output:
    """A file, a folder with a file for each input, or standard output if there is no path."""

    path: Path | None = None
    format: str | None = None
    is_folder: bool = False

    @classmethod
    def of(cls, path: str | Path | None, format: str | None = None) -> Output:
        """A path that ends in a slash is a folder, and `-` is standard output."""
        if path is None or str(path) == "-":
            return cls(None, format)
        is_folder = str(path).endswith(("/", os.sep)) or Path(path).is_dir()
        return cls(Path(path).expanduser(), format, is_folder)

    def format_for(self, files: Sequence[CorpusFile]) -> str | None:
        """For one output of these files. None leaves the choice to the writer."""
        own = files[0].format if len(files) == 1 and files[0].format not in _NO_PLACE_FOR_TAGS else None
        extension = "" if self.is_folder else extension_of(self.path or "")
        if not self.format and own and (self.is_folder or (extension and extension == files[0].source.extension)):
            return own
        if not self.format and extension in ("", "txt"):
            return "csv" if self.is_folder and files[0].format == "xlsx" else None
        format = format_named(self.format) if self.format else BY_EXTENSION.get(extension)
        if format == "tei" and own == "tcf" and not self.format:
            return own
        extensions = ", ".join(f".{FORMATS[name].names[0]}" for name in WRITABLE)
        require(
            format in WRITABLE or (own and format == own),
            f"This output cannot be written as {self.format or f'.{extension}'}. Choose from {extensions}, "
            "or give one input and its own format.",
        )
        return format

    def path_for(self, file: CorpusFile) -> Path:
        """In the folder, under the input's name; with another extension if it gets another format."""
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
        return "conllup" in ((self.format or "").lower(), extension_of(self.path or ""))

    @property
    def wants_ten_columns(self) -> bool:
        return (self.format or extension_of(self.path or "")).lower() == "conllu"
