"""Slices of the Deutsches Textarchiv by year (Steding 2017, 5.1)."""

import logging
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import layered_blocks
from efbench.errors import InputError, require
from efbench.fetching.lookup import Resource
from efbench.formats.cells import UNTAGGED
from efbench.formats.collection import CorpusFile, Paths, corpus_sources
from efbench.formats.ddc import ddc_year
from efbench.formats.detection import formats_of
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.xml_stream import publication_year

log = logging.getLogger(__name__)

DOWNLOAD_PAGE = "https://www.deutschestextarchiv.de/download"
_YEAR_IN_HEADER: dict[str, Callable[[Source], int | None]] = {
    "tcf": publication_year,
    "tei": publication_year,
    "ddc": ddc_year,
}
_COLUMN = "xpos"
_YEAR_IN_NAME = re.compile(r"_(\d{4})(?!\d)")
_SAMPLES_URL = "https://raw.githubusercontent.com/rubcompling/C6Samples/6f7623d45fe329e5df4d01f608fbb6ee536e1b2d"
_SAMPLES = {
    "DTAmedical/blumenbach_anatomie_1824": "a56f478150c4c5137d436a3cb8b13e0621f97d5d73ff3661d28c487e4ac80145",
    "DTAmedical/braeuner_pest_1714": "1d7b74a2c3ce23ccf35b789a142ceb7e90968e825b5ceea84bb323bb70eedaab",
    "DTAmedical/carus_gynaekologie02_1820_1": "0afd538ec5a52ec4848b0d31f5457d1981b8c3c3d0ce0833888c4808be55ecd7",
    "DTAmedical/reil_curmethode_1803": "10ebb198454178080797f2fea18c66a50131e9fe041e5ed3c96b6ce993e8b38d",
    "DTAtheological/niviandts_schwerd_1708": "794c1ed2607ef7adfdd30cf3645c2976a998394591c639ae65e30c534db770cd",
}


@dataclass(frozen=True)
class Dta(Dataset):
    """The first `sentences` sentences of the texts printed in some years, taking files in order of their paths.

    `archive` is a folder or a zip, and defaults to $EFBENCH_DTA. One text is in memory at a time.
    """

    first_year: int
    last_year: int
    archive: str | None = None
    sentences: int | None = 57_339
    skip_malformed: bool = False

    def load(self) -> Data:
        archive = self.archive or os.environ.get("EFBENCH_DTA", "")
        require(
            archive,
            f"This dataset needs the DTA. Get its TCF or tagged TEI archive from {DOWNLOAD_PAGE} and name it with "
            "dataset.archive or EFBENCH_DTA. The datasets dta_18th_sample and dta_19th_sample are small excerpts.",
        )
        years = range(self.first_year, self.last_year + 1)
        blocks = _read([archive], years, self.sentences, self.skip_malformed)
        require(blocks, f"{archive} has no text from {self.first_year} to {self.last_year}.")
        corpus = _corpus(blocks)
        title = f"DTA {self.first_year}–{self.last_year}"
        found = corpus.text.n_sentences
        complete = self.sentences in (None, found)
        return Data(title if complete else f"{title}, only {found:,} of {self.sentences:,} sentences", corpus)


@dataclass(frozen=True)
class DtaSample(Dataset):
    """The excerpts of the thesis's two periods in C6Samples (Project C6 of SFB 1102; K. Ortmann)."""

    first_year: int
    last_year: int

    def load(self) -> Data:
        years = range(self.first_year, self.last_year + 1)
        files: list[Path] = [
            Resource(
                f"the DTA excerpt {name}", f"dta/c6samples/{name}.conllup", f"{_SAMPLES_URL}/{name}.conllup", sha
            ).locate()
            for name, sha in _SAMPLES.items()
            if _year_in_name(name) in years
        ]
        require(files, "The DTA excerpts cover 1700 to 1729 and 1800 to 1829.")
        title = f"a sample of the DTA {self.first_year}–{self.last_year} ({len(files)} excerpts)"
        return Data(title, _corpus(_read(files, years)))


def _year_in_name(name: str) -> int | None:
    year = _YEAR_IN_NAME.search(PurePath(name).name)
    return int(year[1]) if year else None


def _read(paths: Paths, years: range, wanted: int | None = None, skip_malformed: bool = False) -> list[Block]:
    """The texts of these years, until there are enough sentences."""
    blocks: list[Block] = []
    n_sentences = 0
    for source in corpus_sources(paths):
        try:
            text = _text(source, years)
        except InputError as error:
            if not skip_malformed:
                raise InputError(f"{error} To go on without this file, set dataset.skip_malformed=true.") from error
            log.warning("Skipped: %s", error)
            continue
        for block in text:
            n_taken = min(block.text.n_sentences, (wanted or sys.maxsize) - n_sentences)
            blocks.append(block.select(np.arange(n_taken)))
            n_sentences += n_taken
            if n_sentences == wanted:
                return blocks
    return blocks


def _text(source: Source, years: range) -> list[Block]:
    """Read whole before any of it is used, so that a skipped file leaves nothing behind."""
    options = ReadOptions(_COLUMN, quiet=True)
    (format,) = formats_of([source], options)
    year = (_YEAR_IN_HEADER[format](source) if format in _YEAR_IN_HEADER else None) or _year_in_name(source.name)
    require(year, f"{source.name} has no year of publication, in its header or in its name.")
    return list(layered_blocks(CorpusFile(source, format), options)) if year in years else []


def _corpus(blocks: list[Block]) -> Corpus:
    """As in the thesis's data, `_` counts as a tag."""
    corpus = Block.join(blocks).corpus(_COLUMN)
    return replace(corpus, gold=corpus.gold.filled(UNTAGGED).take(np.arange(corpus.text.n_tokens)))
