"""Lists of words with their tags and lemmas, as people and other tools save them."""

import csv
import logging
import re
from collections.abc import Iterator, Mapping
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple

from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import FEATS, LEMMA, NAMES
from efbench.errors import InputError, require
from efbench.formats import headings
from efbench.formats.column_values import are_capitals, are_lemmas, are_tags_before_words, describe
from efbench.formats.layout import HEADER_WITHIN, is_header
from efbench.formats.lemma_order import LONG_LIST, is_lemma_first
from efbench.formats.options import ReadOptions, heading
from efbench.formats.tables import read_table

log = logging.getLogger(__name__)

_EXPECTED = "a lexicon has lines of word TAB tag, perhaps with TAB lemma"
_ADD_HEADER = "Add a first line that names each column as word, tag or lemma."
_NO_VALUE = ("", "_")
_NUMBER = re.compile(r"-?\d[\d.,]*(e-?\d+)?")
_SAMPLE_ROWS = 2_000
_MOST_CELLS = 4  # On average, in a file without tabs
_TAG_HEADINGS = (*headings.TAGS, *NAMES[FEATS])

Rows = Mapping[int, list[str]]
Column = list[str | None]


class Entries(NamedTuple):
    """The entries of a lexicon, with a value per entry, in the normal form. An entry may lack its tag or its lemma."""

    words: Labels
    tags: Labels
    lemmas: Labels


class _Places(NamedTuple):
    """Which cells of a row hold what."""

    word: int
    tags: list[int]
    lemma: int | None


def read_lexicon(path: str | Path) -> Entries:
    """Read a table in any format. A header names its columns; without one, their content tells them apart."""
    rows = _without_title(path, _rows(path))
    require(rows, f"The lexicon {path} is empty.")
    header = rows.pop(next(iter(rows))) if _starts_with_header(rows) else None
    if header and not _is_known_header(header):
        log.info("Taking `%s` for the header of %s", " ".join(header), path)
    require(rows, f"The lexicon {path} is empty but for its header.")
    for number, row in rows.items():
        if len(row) < 2 and not header:
            raise InputError(f"{path}, line {number}: {_EXPECTED}.")

    body = list(rows.values())
    sample = body[:: 1 + len(body) // _SAMPLE_ROWS]
    if not header and _is_treetagger(sample):
        entries = list(chain.from_iterable(map(_treetagger_entries, body)))
    else:
        places = _places(path, list(map(heading, header or ())), sample, body)
        entries = [entry for row in body for entry in _entries(row, places)]
    require(entries, f"{path} has no words: {_EXPECTED}.")
    return Entries(*(Labels.of(entry[place] for entry in entries).normalised() for place in range(3)))


def _rows(path: str | Path) -> dict[int, list[str]]:
    """Without comments. If the file has no tabs, its cells are parted by whatever nearly all lines have."""
    try:
        rows = read_table(path)
    except InputError as error:
        if not isinstance(error.__cause__, UnicodeError):
            raise
        raise InputError(f"The lexicon {path} is not UTF-8 text. Save it as UTF-8.") from error
    rows = {number: row for number, row in rows.items() if "".join(row).strip() and not _is_comment(row)}
    if any(len(row) > 1 for row in rows.values()):
        return rows
    below_title = list(rows.values())[min(1, len(rows) - 1) :]
    delimiter = next((sign for sign in ";," if all(sign in row[0] for row in below_title)), None)
    parted = {number: _parted(row[0], delimiter) for number, row in rows.items()}
    if first := _set_apart(parted):
        parted[first] = rows[first]
    is_prose = sum(map(len, parted.values())) > _MOST_CELLS * len(parted)
    return rows if is_prose else parted


def _parted(line: str, delimiter: str | None) -> list[str]:
    is_quoted = delimiter and line.count('"') > 1 and len(line) < csv.field_size_limit()
    return next(csv.reader([line], delimiter=str(delimiter))) if is_quoted else line.split(delimiter)


def _set_apart(rows: Rows) -> int | None:
    """The first row, if the only blank line follows it and it has none of the tags below. Its spaces part no cells."""
    numbers = list(rows)
    if len(numbers) < 4 or numbers[1] == numbers[0] + 1 or numbers[-1] - numbers[1] != len(numbers) - 2:
        return None
    first, *below = rows.values()
    return numbers[0] if set(first[1:]).isdisjoint(chain.from_iterable(row[1:] for row in below)) else None


def _is_comment(row: list[str]) -> bool:
    return len(row) == 1 and row[0].startswith("#") and len(row[0].split()) != 2


def _without_title(path: str | Path, rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """A title is what stands above the header, or else the first rows that have one cell."""
    numbers = list(rows)
    first = numbers[:HEADER_WITHIN]
    header = next((place for place, number in enumerate(first) if _is_known_header(rows[number])), None)
    if header is not None:
        title = first[:header]
    else:
        title = list(takewhile(lambda number: sum(bool(cell.strip()) for cell in rows[number]) == 1, first))
    if not title or len(title) == len(first):
        return rows
    shown = " ".join(" ".join(rows[number]).strip() for number in title)
    log.warning("%s: passing over %d line%s above the table, `%.80s`", path, len(title), "s" * (len(title) > 1), shown)
    return {number: rows[number] for number in numbers[len(title) :]}


def _is_known_header(row: list[str]) -> bool:
    """An entry for the word `word` is none, whatever its tag."""
    names = [heading(cell) for cell in row if cell.strip()]
    return is_header(row, ReadOptions()) and len(set(names)) == len(names)


def _starts_with_header(rows: Rows) -> bool:
    """Its names may be of any language, if it has a plain word where all other rows have numbers or capitals."""
    first, *body = rows.values()
    names_lemmas = any(heading(name) in NAMES[LEMMA] for name in first) and not any(map(str.isupper, first))
    if _is_known_header(first) or (names_lemmas and len(set(first)) == len(first)):
        return True
    for place in range(1, len(first)):
        name = first[place].strip()
        if name.replace(" ", "").isalpha() and name != name.upper() and len(body) > 2:
            below = _column(body[:_SAMPLE_ROWS], place)
            if _are_counts(below) or are_capitals(below):
                return not are_lemmas([name], first[:1])
    return False


def _places(path: str | Path, names: list[str], sample: list[list[str]], body: list[list[str]]) -> _Places:
    """By the header's `names`, and where those say nothing by the values. Counts are passed over."""
    word = next((names.index(name) for name in headings.WORDS if name in names), None)
    lemma = next((names.index(name) for name in NAMES[LEMMA] if name in names), None)
    tags = [place for place, name in enumerate(names) if name in _TAG_HEADINGS]

    columns = {place: _column(sample, place) for place in range(max(map(len, sample)))}
    described = describe({str(place + 1): cells for place, cells in columns.items()})
    distinct = {place: len(set(cells) - {None}) for place, cells in columns.items()}
    named = {place for place, name in enumerate(names) if name in headings.KNOWN | headings.OTHERS} | {word}
    others = [place for place in columns if distinct[place] and place not in named and not _are_counts(columns[place])]
    if word is None:
        has_tags_first = len(others) > 1 and are_tags_before_words(columns[others[0]], columns[others[1]])
        word = others[has_tags_first] if others else lemma
        others = [place for place in others if place != word]
    has_more = others or tags or lemma not in (None, word)
    if word is None or not has_more:
        raise InputError(f"{path} has neither tags nor lemmas: {_EXPECTED}. {_ADD_HEADER} {described}")

    is_named = lemma is not None or word in named
    if lemma is None:
        spellings = {place for place, name in enumerate(names) if name in headings.SPELLINGS}
        lemma = _lemma_place(columns, distinct, word, [place for place in others if place not in spellings])
    tags = tags or [place for place in others if place != lemma]
    for place in tags:
        is_open_class = distinct[place] > len(sample) / 2 and place not in named
        rivals = distinct[place] > 2 * distinct[tags[0]] or (
            len(sample) >= LONG_LIST and _are_plain_words(columns[place])
        )
        require(not (is_open_class and rivals), f"{path}: what is in column {place + 1}? {_ADD_HEADER} {described}")
    if unread := [
        name for place, name in enumerate(names) if distinct.get(place) and place not in (word, lemma, *tags)
    ]:
        log.warning("%s: leaving out the column%s %s", path, "s" * (len(unread) > 1), ", ".join(unread))
    if lemma is None or is_named:
        return _Places(word, tags, lemma)

    is_as_documented = word < min(tags, default=word) < lemma
    first_tags = _column(body, tags[0]) if tags else [None] * len(body)
    is_first = is_lemma_first(_column(body, word), _column(body, lemma), first_tags, is_as_documented)
    question = f"{path}: which of the columns {word + 1} and {lemma + 1} holds the lemmas?"
    require(is_first is not None, f"{question} {_ADD_HEADER} {described}")
    if is_first:
        log.info("Reading column %d of %s as the lemmas, and column %d as the words", word + 1, path, lemma + 1)
        return _Places(lemma, tags, word)
    return _Places(word, tags, lemma)


def _lemma_place(
    columns: Mapping[int, Column], distinct: Mapping[int, int], word: int, others: list[int]
) -> int | None:
    """The column that looks like the words; or of two that have no value in common, the one that is no tagset."""
    lemma = next((place for place in others if are_lemmas(columns[place], columns[word])), None)
    if lemma is None and len(others) == 2:
        first, second = others
        if are_capitals(columns[first]) != are_capitals(columns[second]):
            return second if are_capitals(columns[first]) else first
        if not set(columns[first]) & set(columns[second]) - {None}:
            return first if distinct[first] > 2 * distinct[second] + 10 else second
    return lemma


def _are_counts(cells: Column) -> bool:
    return any(cells) and all(map(_NUMBER.fullmatch, filter(None, cells)))


def _are_plain_words(cells: Column) -> bool:
    return 2 * sum(cell.isalpha() and not cell.isupper() for cell in cells if cell) > len(cells)


def _entries(row: list[str], places: _Places) -> Iterator[tuple[str, str | None, str | None]]:
    """One for each of the row's tags."""
    word = row[places.word].strip() if places.word < len(row) else ""
    lemma = None if places.lemma is None else _cell(row, places.lemma)
    tags = [_cell(row, place) for place in places.tags if _cell(row, place)]
    if word:
        yield from ((word, tag, lemma) for tag in tags or [None])


def _is_treetagger(sample: list[list[str]]) -> bool:
    """Its lexicons have word TAB tag SPACE lemma, and any number of further such pairs."""
    pairs = [cell.split() for row in sample for cell in row[1:] if cell.strip()]
    if not pairs or any(len(pair) < 2 for pair in pairs):
        return False
    lemmas = [row[1].split()[-1] if row[1].strip() else None for row in sample]
    return set(lemmas) == {"-"} or are_lemmas(lemmas, [row[0] for row in sample])


def _treetagger_entries(row: list[str]) -> Iterator[tuple[str, str | None, str | None]]:
    for pair in filter(str.strip, row[1:]):
        tag, _, lemma = pair.strip().partition(" ")
        yield row[0].strip(), tag, None if lemma in ("", "-") else lemma


def _column(rows: list[list[str]], place: int) -> Column:
    return [_cell(row, place) for row in rows]


def _cell(row: list[str], place: int) -> str | None:
    cell = row[place].strip() if place < len(row) else ""
    return None if cell in _NO_VALUE else cell
