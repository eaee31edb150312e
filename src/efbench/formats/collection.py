"""The corpus files among some paths, and their blocks."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from efbench.corpus.block import Block
from efbench.errors import require
from efbench.fetching.treebank import treebank_files
from efbench.formats.detection import announce, formats_of
from efbench.formats.options import ReadOptions
from efbench.formats.passed_over import PassedOver, listed
from efbench.formats.registry import FORMATS
from efbench.formats.sources import Source, sources

log = logging.getLogger(__name__)

Paths = Sequence[str | Path]

# Whole names, so that `authors.txt` and `license-to-kill.txt` are texts like any other.
_PAPERWORK = re.compile(
    r"(?i:(readme|licen[cs]e)(\.\w+)?|makefile|sha\d+sums|citation\.cff|thumbs\.db|desktop\.ini|~\$.*)"
    r"|(README|LICEN[CS]E|CONTRIBUTING|CHANGELOG|COPYING|CITATION|AUTHORS)([._-].*)?"
    r"|stats\.xml|eval\.log"  # Those of a UD treebank.
)
_PAPERWORK_FOLDERS = ("not-to-release", "__MACOSX")
_NO_TEXTS = re.compile(
    "pdf|png|jpe?g|gif|tiff?|svg|wav|mp[34]|css|js|py|sh|ya?ml|toml|bib|dtd|rng|xsd|xsl|ipynb|bak|model"
)
_PART = re.compile(r"(?<![a-z])(?:(train)(?:ing)?|(dev(?:el(?:opment)?)?|valid(?:ation)?|val)|(test[ab]?))(?![a-z])")
PARTS = ("training", "development", "test")


@dataclass(frozen=True, eq=False)
class CorpusFile:
    """A file and the name of its format."""

    source: Source
    format: str

    def blocks(self, options: ReadOptions) -> Iterator[Block]:
        """Its blocks in order. There is at least one, which may have no words."""
        return FORMATS[self.format].read(self.source, options)


def corpus_sources(paths: Paths, passed_over: PassedOver | None = None) -> Iterator[Source]:
    """The files at these paths, without the licences, READMEs, pictures and scripts that lie among them."""
    passed_over = passed_over or PassedOver()
    for path in paths:
        for source in sources(path, passed_over):
            if source.relative and _is_paperwork(source.relative):
                passed_over.add(source.name, "documentation")
            elif source.relative and _NO_TEXTS.fullmatch(source.extension):
                passed_over.add(source.name, "not text, by the extension")
            else:
                yield source


def _is_paperwork(path: PurePath) -> bool:
    return bool(_PAPERWORK.fullmatch(path.name)) or any(part in _PAPERWORK_FOLDERS for part in path.parts[:-1])


def corpus_files(
    paths: Paths, options: ReadOptions, to_learn_from: bool = False, needs_tags: bool = False
) -> list[CorpusFile]:
    """The files to read, or standard input if there are no paths. A warning names all that is passed over.

    `to_learn_from` leaves out a folder's development and test files, and `needs_tags` its running text.
    """
    passed_over = PassedOver()
    found = [] if paths else [Source.of_stream("standard input", sys.stdin.buffer)]
    for path in paths:
        own = list(corpus_sources(treebank_files(path, to_learn_from) or [path], passed_over))
        require(own, f"{path} is empty: it has no corpus files. {passed_over}".strip())
        found += _for_training(own, options) if to_learn_from else own
    if to_learn_from and not options.quiet and {"training", "test"} <= set(map(part_of, found)):
        log.warning("The files that you named include a test file, on which the model can then not be tested")
    files = list(map(CorpusFile, found, formats_of(found, options)))
    if needs_tags:
        files = _without_running_text(files, passed_over)
    if not options.quiet:
        passed_over.report("To read such a file, name it")
        announce([(file.source, file.format) for file in files], options)
    return files


def read_blocks(files: Iterable[CorpusFile], options: ReadOptions) -> Iterator[Block]:
    """The blocks of all these files. Every file gives at least one, which may have no words."""
    return (block for file in files for block in file.blocks(options))


def part_of(source: Source) -> str | None:
    """Which part of a corpus a file says that it is, as `en_ewt-ud-test.conllu` and `test/1.tsv` do."""
    path = source.relative or PurePath(PurePath(source.name).name)
    for name in reversed(path.parts):
        if found := _PART.search(name.lower()):
            return PARTS[(found.lastindex or 0) - 1]
    return None


def _for_training(files: list[Source], options: ReadOptions) -> list[Source]:
    """If the files are of several parts: those of the first, and those of none."""
    parts = list(map(part_of, files))
    present = [part for part in PARTS if part in parts]
    if len(present) < 2:
        return files
    left_out = [file.name for file, part in zip(files, parts, strict=True) if part in present[1:]]
    if not options.quiet:
        log.warning(
            "Leaving out %s, so that you can test on them. To learn from such a file, name it", listed(left_out)
        )
    return [file for file, part in zip(files, parts, strict=True) if part not in present[1:]]


def _without_running_text(files: list[CorpusFile], passed_over: PassedOver) -> list[CorpusFile]:
    """Such as the notes in a corpus's folder. Where there is nothing else, its reader says what is wrong."""
    texts = {file for file in files if file.source.relative and FORMATS[file.format].is_running_text}
    if len(texts) == len(files):
        return files
    for file in files:
        if file in texts:
            passed_over.add(file.source.name, "running text, without tags")
    return [file for file in files if file not in texts]
