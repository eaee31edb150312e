"""CoNLL-U and CoNLL-U Plus (https://universaldependencies.org/format.html)."""

import re
from collections.abc import Iterator

from efbench.corpus.corpus import TaggedSentence
from efbench.corpus.formats.options import UNTAGGED, ReadOptions
from efbench.corpus.sources import Source
from efbench.errors import InputError, require

STANDARD_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
TAG_COLUMNS = ("upos", "xpos")
UNFILLED = (UNTAGGED, "")
_COLUMN_NAMES = re.compile(r"#\s*global\.columns\s*=(.*)")
_TOKEN_ID = re.compile(r"\d+([-.]\d+)?")

Token = tuple[int, dict[str, str]]


def read_conllu(source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    """Syntactic words with the tags of one column, which may go unnamed if only one is filled."""
    column = (options.column or only_filled_column(source, options.encoding)).lower()
    require(column in TAG_COLUMNS, f"The tag column is upos or xpos, not {column!r}.")
    for sentence in _read_tokens(source, options.encoding):
        yield [options.token(source, line, fields["form"], fields.get(column)) for line, fields in sentence]


def only_filled_column(source: Source, encoding: str) -> str:
    filled: set[str] = set()
    for sentence in _read_tokens(source, encoding):
        filled |= {c for _, fields in sentence for c in TAG_COLUMNS if fields.get(c, "") not in UNFILLED}
        if len(filled) > 1:
            advice = "Choose with dataset.column=upos or dataset.column=xpos."
            raise InputError(f"{source.name} has both UPOS and XPOS tags. {advice}")
    require(filled, f"{source.name} has no words with a UPOS or XPOS tag.")
    return filled.pop()


def _read_tokens(source: Source, encoding: str) -> Iterator[list[Token]]:
    """Each sentence's words as (line, fields by lower-case name), without ranges and empty nodes."""
    names = STANDARD_COLUMNS
    sentence: list[Token] = []
    for number, line in source.lines(encoding):
        if not line.strip():
            if sentence:
                yield sentence
            sentence = []
        elif declared := _COLUMN_NAMES.match(line):
            names = tuple(declared[1].lower().split())
            if "form" not in names:
                raise source.error(number, "global.columns names no FORM column.")
        elif not (line.startswith("#") and (names[0] == "id" or "\t" not in line)):
            fields = _fields(source, number, line, names)
            if fields.get("id") == "1" and sentence:
                raise source.error(number, "a new sentence starts without a blank line before it.")
            if fields.get("id", "0").isdigit():
                sentence.append((number, fields))
    if sentence:
        yield sentence


def _fields(source: Source, number: int, line: str, names: tuple[str, ...]) -> dict[str, str]:
    cells = line.split("\t") if "\t" in line else re.split(" +", line.strip(" "))
    if len(cells) < len(names) or any(cells[len(names) :]):
        raise source.error(number, f"expected {len(names)} tab-separated columns, found {len(cells)}.")
    fields = {name: cell.strip(" ") for name, cell in zip(names, cells, strict=False)}
    if not _TOKEN_ID.fullmatch(fields.get("id", "0")):
        raise source.error(number, f"{fields['id']!r} is not a token ID.")
    return fields
