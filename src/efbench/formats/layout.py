"""Which rows are a table's title and header, which column holds its words, and which its tags."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

import numpy as np

from efbench.corpus.block import Columns
from efbench.errors import InputError, option
from efbench.formats import headings
from efbench.formats.cells import Cells
from efbench.formats.column_values import (
    are_capitals,
    are_chunk_tags,
    are_features,
    are_lemmas,
    are_numbers,
    are_tags_before_words,
    describe,
    is_running_text,
)
from efbench.formats.options import ReadOptions, heading
from efbench.formats.scores import kind_of

SAMPLE_ROWS = 500
HEADER_WITHIN = 30  # Rows.

Rows = Mapping[int, list[str]]


@dataclass(frozen=True)
class Layout:
    """The layout of a table. `header` is the cells of its header, if it has one. Else the names are 1, 2 and so on.

    `title` is the rows above the table. `is_text` says that the word column holds running text.
    """

    names: tuple[str, ...]
    columns: Columns
    header: list[str] | None = None
    header_row: int = -1
    title: tuple[int, ...] = ()
    usual_width: int = 1
    is_text: bool = False
    token_ids: int | None = None

    @classmethod
    def of(cls, cells: Cells, rows: Rows, options: ReadOptions, is_vertical: bool = False) -> Layout:
        """Judged by the file's first rows."""
        header_row = -1 if is_vertical and not options.header else _known_header(cells, rows, options)
        title = [number for number in rows if number < header_row]
        if header_row < 0 and (options.header or not is_vertical):
            title = _title(cells, rows, options)
            header_row = _other_header(cells, {n: row for n, row in rows.items() if n not in title}, options)
        body = [row for number, row in rows.items() if number > header_row and number not in title]
        refusal = partial(cells.error, next(iter(rows)))
        layout = cls.of_columns(rows.get(header_row), body, options, refusal, is_vertical)
        return replace(layout, header_row=header_row, title=tuple(title))

    @classmethod
    def of_columns(
        cls,
        header: list[str] | None,
        body: Sequence[Sequence[str]],
        options: ReadOptions,
        refusal: Callable[[str], InputError],
        is_vertical: bool = False,
    ) -> Layout:
        """Where the header is known. `refusal` makes an error that names the table."""
        width = max(map(len, [header or [""], *body]))
        table = [[row[place] if place < len(row) else "" for row in body] for place in range(width)]
        named = dict(zip(_names(header, table), table, strict=True))
        names = tuple(named)

        word = _word_column(named, options, refusal)
        tags = tuple(name for name in names if name in headings.TAGS) or _next_to_word(named, word, is_vertical)
        usual_width = len(header) if header else Counter(map(len, body)).most_common(1)[0][0]
        ids = next((place for place, name in enumerate(names) if name in headings.TOKEN_IDS), None)
        if not header and word != names[0] and are_numbers(table[0]):
            ids = 0
        is_text = is_running_text(named[word])
        return cls(names, Columns(word, tags), header, usual_width=usual_width, is_text=is_text, token_ids=ids)

    def place(self, wanted: Iterable[str]) -> int | None:
        """Of the first such column that the file has."""
        return next((self.names.index(name) for name in wanted if name in self.names), None)


def is_header(row: Sequence[str], options: ReadOptions) -> bool:
    """Whether the cells name a word column and some other column that we know."""
    names = set(map(heading, row))
    asked = {name for name in options.columns if not name.isdecimal()}
    words = _word_headings(options) - {name for name in names if name.isdecimal()}
    return bool(names & words and (names - words) & {*headings.KNOWN, *headings.OTHERS, *asked})


def _word_headings(options: ReadOptions) -> set[str]:
    return {*headings.WORDS, heading(str(options.word_column or ""))} - {""}


def _known_header(cells: Cells, rows: Rows, options: ReadOptions) -> int:
    """The first row whose names we know, or -1."""
    if options.header is False:
        return -1
    for number in list(rows)[:HEADER_WITHIN]:
        if is_header(rows[number], options):
            return number
        if len(rows[number]) > 1 and not cells.dialect.quoted:  # Only a title may stand above it.
            break
    return -1


def _title(cells: Cells, rows: Rows, options: ReadOptions) -> list[int]:
    """The first rows, if each has one cell, of several words or between blank rows, and the table has more."""
    if cells.dialect.or_spaces:
        return _title_of_spaced_columns(rows) if options.header is None else []
    narrow = list(takewhile(lambda number: len(rows[number]) == 1, rows))
    below = list(rows.values())[len(narrow) :]
    if options.header is False or not narrow or 2 * sum(len(row) > 1 for row in below) <= len(below):
        return []
    tags = {row[1] for row in below if len(row) > 1}

    def is_title(number: int) -> bool:
        _, *further_words = rows[number][0].split(" ")
        stands_alone = number - 1 not in rows and number + 1 not in rows
        return (stands_alone or bool(further_words)) and tags.isdisjoint(further_words[-1:])

    if options.header or all(map(is_title, narrow)):
        return narrow
    if len(narrow) == 1 and " " not in rows[narrow[0]][0] and len(below) > 2 and all(len(row) > 1 for row in below):
        advice = f"If so, put a blank line below it. If it is a word, give {option('header', False)}."
        raise cells.error(narrow[0], f"is `{rows[narrow[0]][0]}` a title? {advice}")
    return []


def _title_of_spaced_columns(rows: Rows) -> list[int]:
    """Where spaces part the cells, a title is a first row with more of them than any other, and no tag at its end."""
    (number, first), *others = rows.items()
    is_title = len(others) > 2 and all(len(first) > len(row) and first[-1] != row[-1] for _, row in others)
    return [number] if is_title and not first[-1].isupper() else []


def _other_header(cells: Cells, rows: Rows, options: ReadOptions) -> int:
    """The first row if it is a header with names that we do not know, or -1."""
    if options.header is False:
        return -1
    number, first = next(iter(rows.items()))
    names = set(map(heading, first))
    body = list(rows.values())[1:]
    names_words = bool(names & _word_headings(options)) and not any(map(str.isdecimal, names))
    only_heading = len(first) == 1 and names_words and cells.dialect.quoted
    if options.header or only_heading or (len(names) > 1 and names <= headings.KNOWN and first[1].islower()):
        return number
    if names_words and any(is_running_text([row[place] for row in body if place < len(row)]) for place in (0, 1, 2)):
        return number
    if names_words and _are_names(first, body):
        return number
    if _stands_out(first, body):
        if names_words or names & set(options.columns):
            return number
        advice = f"Say so with {option('header', True)}, or else give {option('header', False)}."
        raise cells.error(number, f"is `{' | '.join(first)}` a header? {advice}")
    return -1


def _are_names(first: list[str], body: list[list[str]]) -> bool:
    """Whether the cells are different plain names, none of which is a value of its column below."""
    are_plain = all(re.fullmatch(r"[^\W\d][\w .:-]+", cell) and not cell.isupper() for cell in first)
    recur = any(cell == name for row in body for cell, name in zip(row[1:], first[1:], strict=False))
    return 1 < len(first) == len(set(map(heading, first))) and are_plain and bool(body) and not recur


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


def _word_column(named: Mapping[str, list[str]], options: ReadOptions, refusal: Callable[[str], InputError]) -> str:
    names = list(named)
    if options.word_column:
        name = heading(str(options.word_column))
        if name.isdecimal() and 0 < int(name) <= len(names):
            return names[int(name) - 1]
        if name not in names:
            raise refusal(f"there is no column {name!r}. {describe(named)}")
        return name
    if known := [name for name in headings.WORDS if name in names]:
        return known[0]
    texts = [name for name in names if is_running_text(named[name])]
    # Beside an id a text is what is meant. Beside a name, as in a play, it may be a word's example or gloss.
    has_ids = all(any(map(str.isdecimal, cell)) for cell in named[names[0]])
    is_pair = len(names) == 2 and (has_ids or names[0] in texts)
    if len(texts) == 1 and (is_pair or are_numbers(named[names[0]])):
        return texts[0]
    is_doubtful = are_numbers(named[names[0]]) or names[0] in headings.KNOWN or names[0] in texts or names[1:] == texts
    if len(names) > 1 and (is_doubtful or are_tags_before_words(named[names[0]], named[names[1]])):
        raise refusal(f"which column holds the words? Name it with {option('word_column')}. {describe(named)}")
    return names[0]


def _next_to_word(named: Mapping[str, list[str]], word: str, is_vertical: bool) -> tuple[str, ...]:
    """The column after the words, if that is plainly where the tags are."""
    names = list(named)
    following = names.index(word) + 1
    if names == [word, "2"] and are_capitals(named["2"]):
        return ("2",)
    possible = [name for name in names if name != word and _may_be_tags(name, named[name], named[word])]
    if following == len(names) or names[following] not in possible:
        return ()
    others = [named[name] for name in possible if name != names[following]]
    rivals = [cells for cells in others if not (are_chunk_tags(cells) or are_features(cells))]
    is_treetagger = is_vertical and len(names) == 3
    return (names[following],) if is_treetagger or not rivals else ()


def _may_be_tags(name: str, cells: list[str], words: list[str]) -> bool:
    return not (name in headings.KNOWN or _are_running_numbers(cells) or are_lemmas(cells, words))


def _are_running_numbers(cells: list[str]) -> bool:
    """Those of words or sentences, unlike numbered tags, start at 0 or 1 and mostly stay or rise by one."""
    if not are_numbers(cells) or cells[0] not in ("0", "1") or len(set(cells)) == 1:
        return False
    steps = np.diff([int(cell[:9]) for cell in cells if cell.isdecimal()])
    return 2 * np.isin(steps, (0, 1)).sum() > len(steps)
