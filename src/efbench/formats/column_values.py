"""What the values of a column say about it, where its name does not."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from efbench.formats.cells import value_of

_NUMBER = re.compile(r"\d+([-.]\d+)?")
_CHUNK_TAG = re.compile(r"O|[BIES]-.+")
_FEATURES = re.compile(r"(?!SpaceAfter=)[^\s|=]+=[^\s|=]+(\|[^\s|=]+=[^\s|=]+)*")
_LIKE_A_SENTENCE = re.compile(r"\S +\S.*( |[.!?]$)|\w\w[!?]$")
_WORDS_TO_JUDGE_BY = 150
_STEM = 3  # Letters.

Values = Sequence[str | None]


def filled(cells: Iterable[str | None]) -> list[str]:
    """The cells that hold a value."""
    return [cell for cell in cells if cell and value_of(cell)]


def are_lemmas(cells: Values, words: Values) -> bool:
    """Whether the cells are lemmas or other spellings of the words: many share a stem with their word."""
    pairs = [(cell, word) for cell, word in zip(cells, words, strict=True) if cell and word and word[0].isalpha()]
    sample = pairs[:: len(pairs) // _WORDS_TO_JUDGE_BY + 1]
    sample = [(cell, word) for cell, word in sample if value_of(cell)]
    return 5 * sum(_share_stem(cell, word) for cell, word in sample) > 2 * len(sample)


def _share_stem(cell: str, word: str) -> bool:
    """The stem may follow a prefix. Tags are in capitals, and so two letters prove nothing there."""
    lemma = _bare(cell)
    word = _bare(word)
    return (lemma[:2] == word[:2] and not cell.isupper()) or (len(lemma) >= _STEM and lemma[:_STEM] in word)


def _bare(text: str) -> str:
    """In lower case and without accents or vowel marks, which a lemma often has and its word lacks."""
    if text.isascii():
        return text.lower()
    return "".join(letter for letter in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(letter))


def are_features(cells: Values) -> bool:
    """Whether most values are like `Case=Nom|Number=Sing`."""
    values = filled(cells)
    return 2 * sum(bool(_FEATURES.fullmatch(value)) for value in values) > len(values)


def are_chunk_tags(cells: Values) -> bool:
    """Whether all values are like `B-LOC` or `O`."""
    return all(map(_CHUNK_TAG.fullmatch, filled(cells)))


def are_numbers(cells: Values) -> bool:
    """Whether there are several values, and all are numbers or ids such as `3-4`."""
    values = [cell for cell in cells if cell]
    return len(values) > 1 and all(map(_NUMBER.fullmatch, values))


def are_capitals(cells: Values) -> bool:
    """Whether the values have letters, and all are capitals, as in most tagsets."""
    return "".join(filled(cells)).isupper()


def are_tags_before_words(first: Values, second: Values) -> bool:
    """Whether the first of two columns has a few values in capitals, and the second has more that are not."""
    return are_capitals(first) and not are_capitals(second) and len(set(first)) < len(set(second))


def is_running_text(cells: Sequence[str]) -> bool:
    """Whether most cells are sentences, and not words or tags."""
    values = [cell for cell in cells if cell.strip()]
    return 2 * sum(_is_sentence(cell) for cell in values if len(cell) > 30 or not cell.isalnum()) > len(values)


def _is_sentence(cell: str) -> bool:
    """Some scripts have no spaces. Web addresses and features are long too."""
    return bool(_LIKE_A_SENTENCE.search(cell)) or (len(cell) > 30 and not {"/", "|"} & set(cell))


def describe(columns: Mapping[str, Iterable[str | None]]) -> str:
    """Each column's first values, for a message."""
    lines = []
    for name, cells in columns.items():
        values = [cell for cell in dict.fromkeys(cells) if cell][:4]
        shown = ", ".join(value if len(value) < 30 else f"{value[:27]}..." for value in values)
        lines.append(f"\n  {name}: {shown or '(empty)'}")
    return f"Its columns start so:{''.join(lines[:20])}"
