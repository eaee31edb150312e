"""Words that the end of a line, a column or a page cuts in two."""

import re
from collections.abc import Iterable

from efbench.formats.xml_events import TEXT, Event, tidied

BREAKS = frozenset(["lb", "pb", "cb", "gb"])
WITHIN_WORD = "\0"  # Stands for a break within a word. No XML holds this character.
HYPHENS = "-¬⸗\xad‐"
UNSPACED = "\u3041-\u30ff\u3400-\u9fff"  # Chinese and Japanese lines end anywhere, without a hyphen.

_SPACE = r"[ \t\r\n\v]"
_TAG = "\1"
_LAYOUT = re.compile(rf"(?<={_TAG})[ \t]*\n[ \t\n]*(?={_TAG})")
_BREAK = re.compile(rf"([{HYPHENS}]?){_SPACE}*\0(?:{_SPACE}|\0)*(?=(.?))")
_END_OF_SOURCE_LINE = re.compile(rf"(?<=[{HYPHENS}{UNSPACED}])[ \t]*\n(?={_SPACE}*\w)")


def spelling(inner: Iterable[Event]) -> str:
    """The text within a word's element, with its breaks marked. A new line between two of its tags is only layout."""
    pieces = (event.name if event.kind is TEXT else WITHIN_WORD if event.name in BREAKS else _TAG for event in inner)
    return _LAYOUT.sub("", "".join(pieces)).replace(_TAG, "")


def unseen(text: str) -> list[tuple[int, int]]:
    """The breaks within words, each with its hyphen unless a capital follows as in `Nord-Amerika`."""
    if WITHIN_WORD not in text:
        return []
    return [
        (found.end(1) if found[2].isupper() or not found[2] else found.start(), found.end())
        for found in _BREAK.finditer(text)
    ]


def whole(form: str) -> str:
    """A word's text without its breaks."""
    if form.isalnum():
        return form
    form = _END_OF_SOURCE_LINE.sub(WITHIN_WORD, form)
    for start, end in reversed(unseen(form)):
        form = form[:start] + form[end:]
    return tidied(form)
