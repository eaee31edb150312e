"""Which cell of a row is the word, and which the tag: for all formats with a token a line."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from efbench.corpus.corpus import NEW_DOCUMENT, TaggedSentence
from efbench.formats.options import COLUMN_OPTION, ReadOptions
from efbench.formats.sources import Source

WORD_HEADINGS = ("word", "token", "form")
TAG_HEADINGS = ("tag", "pos", "gold", "label", "upos", "xpos")
_SENTENCE_HEADINGS = ("sentence", "sentence_id", "sent_id", "sent", "sentence_#")
_DOCUMENT_HEADINGS = ("document", "document_id", "doc_id", "doc")

Row = tuple[int, list[str]]


def headings(cells: Iterable[str]) -> list[str]:
    return [cell.strip().lower().replace(" ", "_") for cell in cells]


def is_header(cells: list[str], options: ReadOptions) -> bool:
    """Whether the cells name a word column and a tag column."""
    names = set(headings(cells))
    words, tags = (
        {*usual, *headings([chosen] if chosen and not chosen.isdecimal() else [])}
        for usual, chosen in [(WORD_HEADINGS, options.word_column), (TAG_HEADINGS, options.column)]
    )
    if options.words_only:
        tags |= {*_SENTENCE_HEADINGS, *_DOCUMENT_HEADINGS}
    return bool(names & words and names & tags)


@dataclass(frozen=True)
class Layout:
    """Rows may not have more than `width` filled cells. A new value in `sentence` or `document` starts a new one."""

    word: int
    tag: int
    width: int
    sentence: int | None = None
    document: int | None = None

    @classmethod
    def without_header(
        cls, source: Source, number: int, cells: list[str], options: ReadOptions, usual_width: int = 2
    ) -> Layout:
        """Word and tag come first. A wider file needs its tag column named."""
        word, tag = (
            int(name) - 1 if name and name.isdecimal() else None for name in (options.word_column, options.column)
        )
        for name in (options.word_column, options.column):
            if name and ((name.lower() not in TAG_HEADINGS and not name.isdecimal()) or name == "0"):
                raise source.error(number, f"the file has no header, so its columns are 1, 2 and so on, not {name!r}.")
        if options.words_only:
            return cls(word or 0, word or 0, sys.maxsize)
        if len(cells) > 1 and set(headings(cells)) <= {*_SENTENCE_HEADINGS, *TAG_HEADINGS} and cells[1].islower():
            raise source.error(number, "the header names no word column.")
        if tag is None and any(cells[usual_width:]):
            advice = f"Give the tag's, counted from 1, with {COLUMN_OPTION}; the word's with --word-column."
            raise source.error(number, f"there are {len(cells)} columns. {advice}")
        return cls(word or 0, 1 if tag is None else tag, usual_width if tag is None else max(len(cells), tag + 1))

    @classmethod
    def from_header(cls, source: Source, number: int, cells: list[str], options: ReadOptions) -> Layout:
        names = headings(cells)

        def first(wanted: Iterable[str]) -> int | None:
            return next((names.index(name) for name in wanted if name in names), None)

        def chosen(name: str) -> int:
            place = int(name) - 1 if name.isdecimal() else first(headings([name]))
            if place is None or not 0 <= place < len(names):
                raise source.error(number, f"the header has no column {name!r}.")
            return place

        tags = [name for name in names if name in TAG_HEADINGS]
        # `--column upos` is meant for the CoNLL-U files beside a file whose one tag column has a neutral name.
        neutral = (
            len(tags) == 1 and tags[0] not in ("upos", "xpos") and (options.column or "").lower() in ("upos", "xpos")
        )
        if not (options.column or options.words_only) and len(tags) > 1:
            raise source.error(
                number, f"the header has the tag columns {', '.join(tags)}. Choose with {COLUMN_OPTION}."
            )
        word = chosen(options.word_column) if options.word_column else first(("word", "form", "token")) or 0
        tag = word if options.words_only else chosen(tags[0] if neutral or not options.column else options.column)
        return cls(word, tag, len(names), first(_SENTENCE_HEADINGS), first(_DOCUMENT_HEADINGS))

    def token(self, source: Source, number: int, cells: list[str], options: ReadOptions) -> tuple[str, str]:
        if any(cells[self.width :]):
            raise source.error(number, f"expected {self.width} columns, found {len(cells)}.")
        return options.token(source, number, _cell(cells, self.word), _cell(cells, self.tag))

    def sentences(self, source: Source, rows: Iterable[Row], options: ReadOptions) -> Iterator[TaggedSentence]:
        """An empty row ends a sentence, unless a column numbers the sentences."""
        sentence: list[tuple[str, str]] = []
        sentence_id = document_id = ""
        for number, cells in rows:
            filled = any(cells)
            new_document = _cell(cells, self.document) not in ("", document_id)
            ends = _cell(cells, self.sentence) not in ("", sentence_id) if self.sentence is not None else not filled
            if sentence and (ends or new_document):
                yield sentence
                sentence = []
            if new_document:
                yield NEW_DOCUMENT
            if filled:
                sentence.append(self.token(source, number, cells, options))
                sentence_id = _cell(cells, self.sentence) or sentence_id
                document_id = _cell(cells, self.document) or document_id
        if sentence:
            yield sentence


def _cell(cells: list[str], place: int | None) -> str:
    return cells[place] if place is not None and place < len(cells) else ""
