"""Marks that stand for each other, and which of them a corpus has."""

from collections.abc import Container, Sequence

DOUBLE_QUOTES = ('"', "“", "”", "„", "«", "»", "``", "''")
ALIKE = (("...", "…"), ("—", "–", "--", "-"))
_OPENING_QUOTES = ('"', "``", "“", "«", "„")
_CLOSING_QUOTES = ('"', "''", "”", "»", "“")


def first_known(words: Sequence[str], known: Container[str]) -> str | None:
    """The first of these words that the corpus has."""
    return next((word for word in words if word in known), None)


def facing_quotes(known: Container[str]) -> tuple[str, ...]:
    """The corpus's opening and its closing double quote, or nothing if it has neither."""
    found = (first_known((*quotes, *DOUBLE_QUOTES), known) for quotes in (_OPENING_QUOTES, _CLOSING_QUOTES))
    return tuple(filter(None, found))
