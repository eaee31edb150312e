"""CoNLL-U and CoNLL-U Plus (https://universaldependencies.org/format.html), and CoNLL-X.

CoNLL-X's coarse and fine tags stand where CoNLL-U has UPOS and XPOS, and go by those names.
"""

import re
from collections.abc import Iterator

from efbench.corpus.corpus import NEW_DOCUMENT, TaggedSentence
from efbench.errors import InputError, require
from efbench.formats.options import COLUMN_OPTION, UNTAGGED, ReadOptions
from efbench.formats.sources import Source

STANDARD_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
TAG_COLUMNS = ("upos", "xpos")
_UNFILLED = (UNTAGGED, "")
_COLUMN_NAMES = re.compile(r"#\s*global\.columns\s*=(.*)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")


class Lines:
    """Takes a file's lines in order, and knows its columns by their lower-case names."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.names: tuple[str, ...] = STANDARD_COLUMNS
        self._in_sentence = False

    def word(self, number: int, line: str) -> dict[str, str] | None:
        """The fields of a syntactic word. None for a blank line, a comment, a range or an empty node."""
        if not line.strip():
            self._in_sentence = False
        elif declared := _COLUMN_NAMES.match(line):
            self.names = tuple(declared[1].lower().split())
            if "form" not in self.names:
                raise self.source.error(number, "global.columns names no FORM column.")
        elif not (line.startswith("#") and (self.names[0] == "id" or "\t" not in line)):
            return self._fields(number, line)
        return None

    def _fields(self, number: int, line: str) -> dict[str, str] | None:
        cells, n = split_cells(line), len(self.names)
        if len(cells) < n or any(cells[n:]):
            advice = "For other column files, give --format columns."
            raise self.source.error(number, f"expected {n} tab-separated columns, found {len(cells)}. {advice}")
        fields = dict(zip(self.names, [cell.strip(" ") for cell in cells] if " " in line else cells, strict=False))
        token_id = fields.get("id", "0")
        if not token_id.isdecimal():
            if _NOT_A_WORD.fullmatch(token_id):
                return None
            raise self.source.error(number, f"{token_id!r} is not a token ID.")
        if token_id == "1" and self._in_sentence:
            raise self.source.error(number, "a new sentence starts without a blank line before it.")
        self._in_sentence = True
        return fields


def split_cells(line: str) -> list[str]:
    return line.split("\t") if "\t" in line else re.split(" +", line.strip(" "))


def tag_column(name: str) -> str:
    column = {"4": "upos", "5": "xpos"}.get(name, name.lower())
    require(column in TAG_COLUMNS, f"In CoNLL-U, the tag column is upos or xpos, not {name!r}.")
    return column


def read_conllu(source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    """Syntactic words with the tags of one column, which may go unnamed if only one is filled."""
    column, lines = tag_column(options.column or only_filled_column(source, options.encoding) or "upos"), Lines(source)
    sentence: list[tuple[str, str]] = []
    for number, line in source.lines(options.encoding):
        if fields := lines.word(number, line):
            sentence.append(options.token(source, number, fields["form"], fields.get(column)))
        elif _NEW_DOCUMENT.match(line):
            yield NEW_DOCUMENT
        elif sentence and not line.strip():
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def only_filled_column(source: Source, encoding: str) -> str | None:
    """None if the file has no tags."""
    lines, filled = Lines(source), set[str]()
    for number, line in source.lines(encoding):
        fields = lines.word(number, line) or {}
        filled.update(column for column in TAG_COLUMNS if fields.get(column, "") not in _UNFILLED)
        if len(filled) > 1:
            raise InputError(f"{source.name} has both UPOS and XPOS tags. Choose upos or xpos with {COLUMN_OPTION}.")
    return next(iter(filled), None)
