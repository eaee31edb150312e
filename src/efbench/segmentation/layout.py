"""What single line breaks tell: where list items, headings and lines of verse begin.

Any other line break within a paragraph is a space. All decisions depend on the paragraph alone.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import regex

from efbench.arrays import Bools, Ints
from efbench.segmentation.characters import FULL_STOP, UPPER, is_letter, is_punctuation
from efbench.segmentation.units import BREAK, Units, following, preceding

_MARKER = regex.compile(
    r"(?:(?P<bullet>[•◦▪▫‣\u2043●○■□►▸])|(?P<dash>[-*+–—·→⇒➢➤✓]|\p{Extended_Pictographic})\ufe0f?(?=\s)"
    r"|(?P<label>\(?(?:\d{1,3}(?:\.\d{1,3})*|\p{Ll}|[ivx]{1,4}|[IVX]{1,4})[.)])(?=\s)"
    r"|(?P<section>\d{1,2}(?:\.\d{1,2})+)(?=\s+\p{Lu}))\s*(?=\S)"
)
_ENDS_IN_PUNCTUATION = regex.compile(r"(?r)[\p{P}--\p{Pe}]", regex.V1)
_ENDS_SENTENCE = regex.compile(r"(?r)\p{Sentence_Terminal}[\p{Pe}\p{Quotation_Mark}]*")
_CAPITAL = regex.compile(r"\p{P}*[\p{Lu}\p{Lt}]")
_SMALL_LETTER = regex.compile(r"\p{P}*\p{Ll}")
_LONGEST_HEADING = 80
_LONGEST_TITLE_OF_LIST = 40  # Wrapped prose has longer lines.
_NONE = np.zeros(0, np.int64)


class Layout(NamedTuple):
    """`pieces` have a break before and after each heading, and before each list item.

    `markers` has a row for each item: its first piece, and the first piece after its marker.
    `verses` are the pieces that start a line of verse, whose capital says nothing.
    """

    pieces: Units
    markers: Ints = _NONE.reshape(0, 2)
    verses: Ints = _NONE


class _Lines(NamedTuple):
    """Line n is `text[starts[n]:ends[n]]`, and starts with the piece `firsts[n]`.

    It `opens` or `closes` its paragraph if it is the first or the last.
    """

    text: str
    firsts: Ints
    starts: Ints
    ends: Ints
    opens: Bools
    closes: Bools

    @classmethod
    def of(cls, pieces: Units) -> _Lines:
        ends_line = pieces.gaps == BREAK
        before_breaks = pieces.ends.searchsorted((pieces.codes == ord("\n")).nonzero()[0], side="right") - 1
        ends_line[before_breaks] = True
        lasts = ends_line.nonzero()[0]
        firsts = np.append(0, lasts[:-1] + 1)
        closes = pieces.gaps[lasts] == BREAK
        return cls(pieces.text, firsts, pieces.starts[firsts], pieces.ends[lasts], ~preceding(~closes), closes)

    def line(self, number: int) -> str:
        return self.text[self.starts[number] : self.ends[number]]


def layout_of(pieces: Units) -> Layout:
    """Find the list items, headings and lines of verse in a text."""
    if not len(pieces) or ("\n" not in pieces.text.strip() and not _MARKER.match(pieces.text, pieces.starts[0])):
        return Layout(pieces)
    lines = _Lines.of(pieces)
    lengths = lines.ends - lines.starts
    is_short = ~lines.closes & (lengths <= _LONGEST_HEADING) & (2 * lengths <= following(lengths))
    items = _list_items(lines, _may_have_marker(pieces, lines.firsts))
    headings = [
        number for number in is_short.nonzero()[0].tolist() if number not in items and _is_heading(lines, number)
    ]

    starts_unit = lines.opens.copy()
    starts_unit[[*items, *headings]] = True
    starts_unit[[number + 1 for number in headings]] = True
    starts_unit[[number + 1 for number in items if _is_followed_by_prose(lines, number)]] = True
    verses = lines.firsts[_is_verse(pieces, lines) & ~starts_unit]
    if len(new_starts := lines.firsts[starts_unit & ~lines.opens]):
        pieces = pieces.with_breaks_before(new_starts)
    numbers = np.array(list(items), np.int64)
    after_markers = pieces.starts.searchsorted(lines.starts[numbers] + np.array(list(items.values()), np.int64))
    return Layout(pieces, np.column_stack([lines.firsts[numbers], after_markers]), verses)


def _may_have_marker(pieces: Units, firsts: Ints) -> Bools:
    second = pieces.first.take(firsts + 1, mode="clip")
    return ~is_letter(pieces.first[firsts]) | (second == FULL_STOP) | (second == ord(")"))


def _list_items(lines: _Lines, may_have_marker: Bools) -> dict[int, int]:
    """The length of the marker of each line that has one.

    In wrapped prose too, a line may start with a dash or a number. So these count only at the start of a paragraph,
    after a colon, a stop or a short first line, or after an item with the same kind of marker.
    """
    items = {}
    kinds = set()
    paragraphs = lines.opens.cumsum()
    for number in may_have_marker.nonzero()[0].tolist():
        marker = _MARKER.match(lines.line(number))
        if not marker:
            continue
        kind = (paragraphs[number], marker["dash"] or marker.lastgroup)
        if marker["bullet"] or lines.opens[number] or kind in kinds or _introduces(lines, number - 1):
            items[number] = marker.end()
            kinds.add(kind)
    return items


def _introduces(lines: _Lines, number: int) -> bool:
    line = lines.line(number)
    is_title = lines.opens[number] and len(line) <= _LONGEST_TITLE_OF_LIST
    return is_title or line.endswith(":") or bool(_ENDS_SENTENCE.match(line))


def _is_followed_by_prose(lines: _Lines, number: int) -> bool:
    """Whether an item is over at the end of its line: the next has a capital, though its first word had room."""
    if lines.closes[number] or not _CAPITAL.match(next_line := lines.line(number + 1)):
        return False
    return len(lines.line(number)) + len(next_line.split(maxsplit=1)[0]) < len(next_line)


def _is_heading(lines: _Lines, number: int) -> bool:
    """Whether a short line stands between sentences, and ends without punctuation."""
    line = lines.line(number)
    if _ENDS_IN_PUNCTUATION.match(line) or _SMALL_LETTER.match(line) or _SMALL_LETTER.match(lines.line(number + 1)):
        return False
    return bool(lines.opens[number] or _ENDS_SENTENCE.match(lines.line(number - 1)))


def _is_verse(pieces: Units, lines: _Lines) -> Bools:
    """The lines of the paragraphs in which every line starts with a capital, and the last ends in punctuation."""
    symbols = pieces.first[lines.firsts]
    has_capital = np.where(is_punctuation(symbols), pieces.first.take(lines.firsts + 1, mode="clip"), symbols) == UPPER
    last_pieces = np.append(lines.firsts[1:], len(pieces))[lines.closes] - 1
    paragraphs = lines.opens.cumsum() - 1
    is_verse = (np.bincount(paragraphs, ~has_capital) == 0) & is_punctuation(pieces.first[last_pieces])
    return is_verse[paragraphs]
