"""Which of two columns of a word list holds the lemmas, and which the words."""

from collections.abc import Sequence
from itertools import takewhile

LONG_LIST = 20  # Entries, from which on it tells something how many words and lemmas there are.
_FEWEST_TO_DOUBT = 4
_MOST_COMPARED = 2_000

Rows = Sequence[tuple[str, str, str | None]]


def is_lemma_first(
    first: Sequence[str | None], second: Sequence[str | None], tags: Sequence[str | None], is_as_documented: bool
) -> bool | None:
    """Whether the first column holds the lemmas, or None if the user must say.

    Three things tell lemmas from words in most languages: they are fewer, they are the stems of their words, and
    those of one tag end alike. The signs that are clear must agree. The documented order of word, tag and lemma
    needs no sign, and is given up only for two, since an analyser may give each word many lemmas.
    """
    rows = [(a.lower(), b.lower(), tag) for a, b, tag in zip(first, second, tags, strict=True) if a and b]
    differing = [row for row in rows if row[0] != row[1]]
    if len(differing) < (_FEWEST_TO_DOUBT if is_as_documented else 1):
        return False
    differing = differing[:: len(differing) // _MOST_COMPARED + 1]
    endings = [(*_endings(one, other), tag) for one, other, tag in differing]
    # A faint sign is enough to ask about a long list in the documented order, but not to decide anything.
    by_chance = max(0.03 * len(endings), 0 if is_as_documented and len(rows) >= LONG_LIST else 2)
    signs = [
        sign for sign in (_are_fewer(rows), _are_stems(endings), _end_alike(endings, by_chance)) if sign is not None
    ]
    if is_as_documented:
        return False if 2 * sum(signs) <= len(signs) else True if sum(signs) == len(signs) > 1 else None
    return signs[0] if len(set(signs)) == 1 else None


def _endings(one: str, other: str) -> tuple[str, str]:
    """What is left of each after their common beginning."""
    shared = sum(takewhile(bool, map(str.__eq__, one, other)))
    return one[shared:], other[shared:]


def _are_fewer(rows: Rows) -> bool | None:
    n_first, n_second = (len({row[place] for row in rows}) for place in (0, 1))
    is_clear = len(rows) >= LONG_LIST and abs(n_first - n_second) > 0.1 * max(n_first, n_second)
    return n_first < n_second if is_clear else None


def _are_stems(endings: Rows) -> bool | None:
    n_first, n_second = (sum(not row[place] for row in endings) for place in (0, 1))
    return n_first > n_second if 4 * max(n_first, n_second) >= 3 * len(endings) else None


def _end_alike(endings: Rows, by_chance: float) -> bool | None:
    """By the number of different endings that go with each tag."""
    n_first, n_second = (len({(row[place], row[2]) for row in endings}) for place in (0, 1))
    return n_first < n_second if abs(n_first - n_second) > by_chance else None
