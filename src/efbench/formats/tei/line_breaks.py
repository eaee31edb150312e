"""Words that the end of a line, a column or a page cuts in two."""

import re

from efbench.formats.xml_events import tidied

BREAKS = frozenset(["lb", "pb", "cb", "gb"])
WITHIN_WORD = "\0"  # Stands for a break within a word. No XML holds this character.
HYPHENS = "-¬⸗\xad‐"
UNSPACED = "\u3041-\u30ff\u3400-\u9fff"  # Chinese and Japanese lines end anywhere, without a hyphen.

_SPACE = r"[ \t\r\n\v]"
_BREAK = re.compile(rf"([{HYPHENS}]?){_SPACE}*\0(?:{_SPACE}|\0)*(?=(.?))")
_END_OF_SOURCE_LINE = re.compile(rf"(?<=[{HYPHENS}{UNSPACED}])[ \t]*\n(?={_SPACE}*\w)")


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
