"""The corpus files among some paths, and their blocks."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePath

from efbench.corpus.block import Block
from efbench.errors import require
from efbench.formats.detection import NOT_TEXT, formats_of
from efbench.formats.options import ReadOptions
from efbench.formats.registry import FORMATS
from efbench.formats.sources import Source, sources

log = logging.getLogger(__name__)

Paths = Sequence[str | Path]

_PAPERWORK = re.compile(
    r"(.*/)?(licen[cs]e|readme|contributing|changelog|copying|citation|authors|makefile|sha\d+sums)([.-][^/]*)?"
    r"|(.*/)?(stats\.xml|thumbs\.db|desktop\.ini|~\$[^/]*)"
    r"|(.*/)?(not-to-release|__macosx)/.*"
    r"|.*\.(md|rst|log|pdf|png|jpe?g|svg|html?|css|js|py|pl|sh|ya?ml|toml|bib|dtd|rng|xsd|xsl|ipynb|bak|model)"
)
_PART = re.compile(r"(?<![a-z])(?:(train)(?:ing)?|(dev(?:el(?:opment)?)?|valid(?:ation)?|val)|(test[ab]?))(?![a-z])")
PARTS = ("training", "development", "test")


@dataclass(frozen=True, eq=False)
class CorpusFile:
    source: Source
    format: str

    def blocks(self, options: ReadOptions) -> Iterator[Block]:
        is_text = options.format or self.source.extension not in NOT_TEXT
        require(is_text, f"{self.source.name} has no format that efbench reads. Save or unpack it as text.")
        return FORMATS[self.format].read(self.source, options)


def corpus_sources(paths: Paths) -> Iterator[Source]:
    """The files at these paths, without the licences, READMEs and scripts that lie among them."""
    for path in paths:
        require(
            isinstance(path, str | PathLike), f"Expected the path of a file or folder, not a {type(path).__name__}."
        )
        for source in sources(path):
            if not (source.relative and _PAPERWORK.fullmatch(source.relative.as_posix().lower())):
                yield source


def corpus_files(paths: Paths, options: ReadOptions, to_learn_from: bool = False) -> list[CorpusFile]:
    """Standard input if there are no paths. `to_learn_from` leaves out a folder's development and test files."""
    found = [] if paths else [Source.of_stream("standard input", sys.stdin.buffer)]
    for path in paths:
        own = list(corpus_sources([path]))
        require(own, f"{path} is empty: it has no corpus files.")
        found += _for_training(own) if to_learn_from else own
    if to_learn_from and {"training", "test"} <= set(map(part_of, found)):
        log.warning("The files that you named include a test file, on which the model can then not be tested")
    return list(map(CorpusFile, found, formats_of(found, options)))


def read_blocks(files: Iterable[CorpusFile], options: ReadOptions) -> Iterator[Block]:
    """Every file gives at least one, which may have no words."""
    return (block for file in files for block in file.blocks(options))


def part_of(source: Source) -> str | None:
    """Which part of a corpus a file says that it is, as `en_ewt-ud-test.conllu` and `test/1.tsv` do."""
    path = source.relative or PurePath(PurePath(source.name).name)
    for name in reversed(path.parts):
        if found := _PART.search(name.lower()):
            return PARTS[(found.lastindex or 0) - 1]
    return None


def _for_training(files: list[Source]) -> list[Source]:
    """If the files are of several parts: those of the first, and those of none."""
    parts = list(map(part_of, files))
    present = [part for part in PARTS if part in parts]
    if len(present) < 2:
        return files
    left_out = [file.name for file, part in zip(files, parts, strict=True) if part in present[1:]]
    listed = ", ".join(left_out[:4]) + (f" and {len(left_out) - 4:,} more" if len(left_out) > 4 else "")
    log.warning("Leaving out %s, so that you can test on them. To learn from such a file, name it", listed)
    return [file for file, part in zip(files, parts, strict=True) if part not in present[1:]]
