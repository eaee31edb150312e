"""Lists of words with their tags and lemmas, as people and other tools save them."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from efbench.corpus.labels import Labels
from efbench.errors import InputError, require
from efbench.formats import headings
from efbench.formats.layout import are_lemmas, is_header
from efbench.formats.options import ReadOptions, heading
from efbench.formats.tables import read_table

_EXPECTED = "a lexicon has lines of word TAB tag, perhaps with TAB lemma"
_NO_VALUE = ("", "_")
_NUMBER = re.compile(r"\d+([.,]\d+)?(e-?\d+)?")
_SAMPLE_ROWS = 2_000
_MOST_CELLS = 4  # On average, in a file without tabs
_TAG_HEADINGS = (*headings.TAGS, *headings.LAYERS["feats"])

Rows = Mapping[int, list[str]]


class Entries(NamedTuple):
    """A value per entry, in the normal form. An entry may lack its tag or its lemma."""

    words: Labels
    tags: Labels
    lemmas: Labels


class _Places(NamedTuple):
    """Which cells of a row hold what."""

    word: int
    tags: list[int]
    lemma: int | None


def read_lexicon(path: str | Path) -> Entries:
    """From a table in any format. A header names its columns; without one, their content tells them apart."""
    rows = _rows(path)
    require(rows, f"The lexicon {path} is empty.")
    first = next(iter(rows))
    header = rows.pop(first) if _starts_with_header(rows) else None
    require(rows, f"The lexicon {path} is empty but for its header.")
    for number, row in rows.items():
        if len(row) < 2 and not header:
            raise InputError(f"{path}, line {number}: {_EXPECTED}.")

    sample = list(rows.values())[:: 1 + len(rows) // _SAMPLE_ROWS]
    if not header and _is_treetagger(sample):
        entries = list(chain.from_iterable(map(_treetagger_entries, rows.values())))
    else:
        places = (header and _named_places(header)) or _guessed_places(path, sample)
        entries = [entry for row in rows.values() for entry in _entries(row, places)]
    require(entries, f"{path} has no words: {_EXPECTED}.")
    return Entries(*(Labels.of(entry[place] for entry in entries).normalised() for place in range(3)))


def _rows(path: str | Path) -> dict[int, list[str]]:
    """Without comments. If the file has no tabs, its cells are parted by whatever most lines have."""
    try:
        rows = read_table(path)
    except InputError as error:
        if not isinstance(error.__cause__, UnicodeError):
            raise
        raise InputError(f"The lexicon {path} is not UTF-8 text. Save it as UTF-8.") from error
    rows = {number: row for number, row in rows.items() if "".join(row).strip() and not _is_comment(row)}
    if any(len(row) > 1 for row in rows.values()):
        return rows
    delimiter = next((sign for sign in ";," if all(sign in row[0] for row in rows.values())), None)
    parted = {number: row[0].split(delimiter) for number, row in rows.items()}
    is_prose = sum(map(len, parted.values())) > _MOST_CELLS * len(parted)
    return rows if is_prose else parted


def _is_comment(row: list[str]) -> bool:
    return len(row) == 1 and row[0].startswith("#") and len(row[0].split()) != 2


def _starts_with_header(rows: Rows) -> bool:
    """Its names may be of any language, if it has a plain word where all other rows have tags in capitals."""
    first, *body = rows.values()
    if is_header(first, ReadOptions()):
        return True
    for place in range(1, len(first)):
        name = first[place].strip()
        is_plain = name.replace(" ", "").isalpha() and name != name.upper()
        if is_plain and len(body) > 2 and "".join(_cell(row, place) or "" for row in body).isupper():
            return not are_lemmas([name], first[:1])
    return False


def _named_places(header: list[str]) -> _Places | None:
    names = list(map(heading, header))
    words = [names.index(name) for name in headings.WORDS if name in names]
    tags = [place for place, name in enumerate(names) if name in _TAG_HEADINGS]
    lemma = next((place for place, name in enumerate(names) if name in headings.LAYERS["lemma"]), None)
    return _Places(words[0], tags, lemma) if words and tags else None


def _guessed_places(path: str | Path, sample: list[list[str]]) -> _Places:
    """Counts are passed over. Lemmas may stand before the tags, or first of all."""
    columns = {place: [_cell(row, place) for row in sample] for place in range(max(map(len, sample)))}
    word, *others = [place for place, cells in columns.items() if any(cells)] or [0]
    others = [place for place in others if not all(map(_NUMBER.fullmatch, filter(None, columns[place])))] or others[:1]
    require(others, f"{path} has neither tags nor lemmas: {_EXPECTED}.")
    distinct = {place: set(cells) - {None} for place, cells in columns.items()}

    lemma = next((place for place in others if are_lemmas(columns[place], columns[word])), None)
    if lemma is None and len(others) == 2 and not distinct[others[0]] & distinct[others[1]]:
        lemma = others[0] if len(distinct[others[0]]) > 2 * len(distinct[others[1]]) + 10 else others[1]
    tags = [place for place in others if place != lemma]
    for place in tags[1:]:
        is_open_class = len(distinct[place]) > max(len(sample) / 2, 2 * len(distinct[tags[0]]))
        require(not is_open_class, f"{path}: what is in column {place + 1}? Add a header that says word, tag, lemma.")
    if lemma is not None and lemma < min(tags, default=0) and len(distinct[lemma]) > len(distinct[word]):
        return _Places(lemma, tags, word)
    return _Places(word, tags, lemma)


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


def _cell(row: list[str], place: int) -> str | None:
    cell = row[place].strip() if place < len(row) else ""
    return None if cell in _NO_VALUE else cell
