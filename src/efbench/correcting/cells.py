"""Telling what a table's cell held before a spreadsheet opened and saved it."""

import re
import unicodedata

from efbench.formats.spreadsheet import unguarded

_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_NUMBER = re.compile(r"[-+$€£]?[\d.,]*\d[\d.,]*%?")
_DATE_OR_TIME = re.compile(r"\d+([-/:]\d+)+|\d+(\.\d+){2}")
_DATE_IN_WORDS = re.compile(r"(?=.*\d)\w+( ,)?( \w+( ,)?){1,2}")
_RETYPED_DATE = re.compile(r"(?=.*\d)\w+([-/.]\w+){1,2}")
_FAILED_FORMULA = re.compile(r"#[\w/]+[?!]|Err:\d+")


def plain(cell: str) -> str:
    """A cell's text without the spaces, quotation marks and leading apostrophe that a spreadsheet may leave on it."""
    cell = cell.strip()
    quoted = _QUOTED.fullmatch(cell)
    return unguarded(quoted[1].replace('""', '"') if quoted else cell)


def composed(text: str) -> str:
    """The text in Unicode's normal form NFC."""
    return unicodedata.normalize("NFC", text)


def stands_for(cell: str, text: str) -> bool:
    """Whether a cell holds this text, or what a spreadsheet makes of it: `007` becomes 7, and `1/2` a date."""
    cell = composed(cell)
    text = composed(text)
    if text in (cell, plain(cell)):
        return True
    if text.startswith(("=", "+", "-", "@")) and _FAILED_FORMULA.fullmatch(cell):
        return True
    if _NUMBER.fullmatch(text) and _NUMBER.fullmatch(cell):
        return re.sub(r"\D", "", cell).strip("0") == re.sub(r"\D", "", text).strip("0")
    if _DATE_OR_TIME.fullmatch(text):
        return bool(re.search(r"\d[-/:.]|[-/:.]\d", cell))
    return text.upper() == cell in ("TRUE", "FALSE")


def stands_for_words(cell: str, words: str) -> bool:
    """The same for several words, of which a spreadsheet makes `$40` from `$ 40` and `5-May` from `May 5`."""
    if stands_for(cell, words) or stands_for(cell, words.replace(" ", "")):
        return True
    return bool(_DATE_IN_WORDS.fullmatch(words) and _RETYPED_DATE.fullmatch(cell))
