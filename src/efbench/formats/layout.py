"""Which row is a table's header, which column holds its words, and which its tags."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from efbench.corpus.block import Columns
from efbench.formats import headings
from efbench.formats.cells import Cells, value_of
from efbench.formats.options import ReadOptions, heading
from efbench.formats.scores import kind_of

SAMPLE_ROWS = 500
_HEADER_WITHIN = 30  # Rows.
_NUMBER = re.compile(r"\d+([-.]\d+)?")
_CHUNK_TAG = re.compile(r"O|[BIES]-.+")

Rows = Mapping[int, list[str]]


@dataclass(frozen=True)
class Layout:
    """`header` is the cells of the header, if there is one. Without it, the names are 1, 2 and so on.

    `is_text` says that the word column holds running text.
    """

    names: tuple[str, ...]
    columns: Columns
    header: list[str] | None = None
    header_row: int = -1
    usual_width: int = 1
    is_text: bool = False
    token_ids: int | None = None

    @classmethod
    def of(cls, cells: Cells, rows: Rows, options: ReadOptions, is_vertical: bool = False) -> Layout:
        """Judged by the file's first rows."""
        header_row = -1 if is_vertical and not options.header else _header_row(cells, rows, options)
        header = rows.get(header_row)
        body = [row for number, row in rows.items() if number > header_row]
        width = max(map(len, [header or [""], *body]))
        table = [[row[place] if place < len(row) else "" for row in body] for place in range(width)]
        named = dict(zip(_names(header, table), table, strict=True))
        names = tuple(named)

        word = _word_column(cells, next(iter(rows)), named, options)
        tags = tuple(name for name in names if name in headings.TAGS)
        if not tags:
            tags = _next_to_word(named, word, is_vertical)
        usual_width = len(header) if header else Counter(map(len, body)).most_common(1)[0][0]
        ids = next((place for place, name in enumerate(names) if name in headings.TOKEN_IDS), None)
        if not header and word != names[0] and _are_numbers(table[0]):
            ids = 0
        return cls(names, Columns(word, tags), header, header_row, usual_width, is_running_text(named[word]), ids)

    def place(self, wanted: Iterable[str]) -> int | None:
        """Of the first such column that the file has."""
        return next((self.names.index(name) for name in wanted if name in self.names), None)


def is_header(row: Sequence[str], options: ReadOptions) -> bool:
    """Whether the cells name a word column and some other column that we know."""
    names = set(map(heading, row))
    asked = {name for name in options.columns if not name.isdecimal()}
    words = {*headings.WORDS, heading(options.word_column or "")} - {"", *filter(str.isdecimal, names)}
    return bool(names & words and (names - words) & {*headings.KNOWN, *asked})


def is_running_text(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    n_long = sum(cell.count(" ") > 1 or (len(cell) > 30 and "/" not in cell) for cell in filled)
    return 2 * n_long > len(filled)


def describe(columns: Mapping[str, Iterable[str | None]]) -> str:
    """Each column's first values, for a message."""
    lines = []
    for name, cells in columns.items():
        values = [cell for cell in dict.fromkeys(cells) if cell][:4]
        shown = ", ".join(value if len(value) < 30 else f"{value[:27]}..." for value in values)
        lines.append(f"\n  {name}: {shown or '(empty)'}")
    return f"Its columns start so:{''.join(lines[:20])}"


def _header_row(cells: Cells, rows: Rows, options: ReadOptions) -> int:
    if options.header is False:
        return -1
    for number in list(rows)[:_HEADER_WITHIN]:
        if is_header(rows[number], options):
            return number
        if len(rows[number]) > 1 and not cells.dialect.quoted:  # Only a title may stand above it.
            break
    number, first = next(iter(rows.items()))
    names = set(map(heading, first))
    body = list(rows.values())[1:]
    names_words = bool(names & {*headings.WORDS, heading(options.word_column or "")} - {""})
    names_words &= not any(map(str.isdecimal, names))
    only_heading = len(first) == 1 and names_words and cells.dialect.quoted
    if options.header or only_heading or (len(names) > 1 and names <= headings.KNOWN and first[1].islower()):
        return number
    if names_words and any(is_running_text([row[place] for row in body if place < len(row)]) for place in (0, 1, 2)):
        return number
    if _stands_out(first, body):
        if names_words or names & set(options.columns):
            return number
        found = " | ".join(first)
        raise cells.error(number, f"is `{found}` a header? Say so with --header, or else give --no-header.")
    return -1


def _stands_out(first: list[str], body: list[list[str]]) -> bool:
    """Whether the first row has a plain word where all the others have tags in capitals."""
    for place, cell in enumerate(first[1:], 1):
        below = [row[place] for row in body if place < len(row) and any(map(str.isalpha, row[place]))]
        is_plain = bool(re.fullmatch(r"[^\W\d][\w -]+", cell)) and not cell.isupper()
        if is_plain and below and cell not in below and 20 * sum(map(str.isupper, below)) > 19 * len(below):
            return True
    return False


def _names(header: list[str] | None, table: list[list[str]]) -> list[str]:
    names: list[str] = []
    for place, cells in enumerate(table):
        name = heading(header[place]) if header and place < len(header) else kind_of(cells) if place > 1 else None
        names.append(name if name and name not in names else str(place + 1))
    return names


def _word_column(cells: Cells, row: int, named: Mapping[str, list[str]], options: ReadOptions) -> str:
    names = list(named)
    if options.word_column:
        name = heading(str(options.word_column))
        if name.isdecimal() and 0 < int(name) <= len(names):
            return names[int(name) - 1]
        if name not in names:
            raise cells.error(row, f"there is no column {name!r}. {describe(named)}")
        return name
    if known := [name for name in headings.WORDS if name in names]:
        return known[0]
    texts = [name for name in names if is_running_text(named[name])]
    if len(texts) == 1 and (len(names) < 3 or _are_numbers(named[names[0]])):
        return texts[0]
    if len(names) > 1 and (_are_numbers(named[names[0]]) or names[0] in headings.KNOWN or names[0] in texts):
        raise cells.error(row, f"which column holds the words? Name it with --word-column. {describe(named)}")
    return names[0]


def _next_to_word(named: Mapping[str, list[str]], word: str, is_vertical: bool) -> tuple[str, ...]:
    """The column after the words, if that is plainly where the tags are."""
    names = list(named)
    following = names.index(word) + 1
    possible = [name for name in names if name != word and _may_be_tags(name, named[name], named[word])]
    if following == len(names) or names[following] not in possible:
        return ()
    others = [name for name in possible if name != names[following] and any(map(value_of, named[name]))]
    others = [name for name in others if not all(map(_CHUNK_TAG.fullmatch, filter(value_of, named[name])))]
    is_treetagger = is_vertical and len(names) == 3
    return (names[following],) if is_treetagger or not others else ()


def _may_be_tags(name: str, cells: list[str], words: list[str]) -> bool:
    is_running_number = _are_numbers(cells) and len(set(cells)) > min(len(cells) - 1, 1) and cells[0] in ("0", "1")
    return not (name in headings.KNOWN or is_running_number or are_lemmas(cells, words))


def are_lemmas(cells: Sequence[str | None], words: Sequence[str | None]) -> bool:
    """Or other spellings of the words: most begin as their word does."""
    pairs = [(cell, word) for cell, word in zip(cells, words, strict=True) if cell and word and value_of(cell)]
    pairs = [(cell, word) for cell, word in pairs if word[0].isalpha()]
    alike = sum(cell[:2].lower() == word[:2].lower() and not cell.isupper() for cell, word in pairs)
    return 5 * alike > 2 * len(pairs)


def _are_numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) > 1 and all(map(_NUMBER.fullmatch, filled))
