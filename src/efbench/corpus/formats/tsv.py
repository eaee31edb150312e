"""Word TAB tag, a token a line, with a blank line after each sentence. Nothing is quoted or a comment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from efbench.corpus.corpus import TaggedSentence
from efbench.corpus.formats.options import ReadOptions
from efbench.corpus.sources import Source

WORD_HEADINGS = ("word", "token", "form")
TAG_HEADINGS = ("tag", "pos", "gold", "label", "upos", "xpos")


@dataclass(frozen=True)
class _Layout:
    width: int = 2
    word: int = 0
    tag: int = 1


def read_tsv(source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    """A first line that names the columns is a header; `column` then chooses among several tag columns."""
    separator, layout = None, _Layout()
    sentence: list[tuple[str, str]] = []
    for number, line in source.lines(options.encoding):
        if not line.strip(" \t"):
            if sentence:
                yield sentence
            sentence = []
            continue
        first = separator is None
        # Decided once: in a file with tabs, a line without one is a word that lacks its tag.
        separator = separator or re.compile("\t" if "\t" in line else " +")
        cells = [cell.strip(" ") for cell in separator.split(line.strip(" "))]
        if first and (header := _header(source, number, cells, options.column)):
            layout = header
        else:
            sentence.append(options.token(source, number, *_cells(source, number, cells, layout)))
    if sentence:
        yield sentence


def _header(source: Source, number: int, cells: list[str], column: str | None) -> _Layout | None:
    names = [cell.lower() for cell in cells]
    wanted = column.lower() if column else None
    words = [i for i, name in enumerate(names) if name in WORD_HEADINGS]
    tags = [i for i, name in enumerate(names) if name in (*TAG_HEADINGS, wanted)]
    if not (words and tags):
        return None
    if wanted and wanted not in names:
        raise source.error(number, f"the header names no column {column!r}.")
    if not wanted and len(tags) > 1:
        choices = " or ".join(f"dataset.column={names[i]}" for i in tags)
        raise source.error(number, f"the header names several tag columns. Choose with {choices}.")
    return _Layout(len(names), words[0], names.index(wanted) if wanted else tags[0])


def _cells(source: Source, number: int, cells: list[str], layout: _Layout) -> tuple[str, str]:
    if any(cells[layout.width :]):
        raise source.error(number, f"expected {layout.width} tab-separated columns, found {len(cells)}.")
    cells += [""] * layout.width
    return cells[layout.word], cells[layout.tag]
