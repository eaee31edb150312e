"""Changing some values in a line of JSON, so that all else keeps its spelling and spacing."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")


Edit = tuple[int, int, str]  # The characters from a start up to an end become a text.


class Member(NamedTuple):
    """Where a key of an object and its value stand."""

    key: str
    key_start: int
    key_end: int
    start: int
    end: int


def items(line: str, start: int) -> list[tuple[int, int]]:
    """The spans of the values in the list that starts there, or of the keys and values in the object."""
    spans = []
    end = start + 1
    while line[start := _past_gap(line, end)] not in "]}":
        end = _DECODER.raw_decode(line, start)[1]
        spans.append((start, end))
    return spans


def _past_gap(line: str, place: int) -> int:
    gap = _GAP.match(line, place)
    return gap.end() if gap else place


def members(line: str, start: int) -> list[Member]:
    """The members of the object that starts there."""
    spans = items(line, start)
    pairs = zip(spans[::2], spans[1::2], strict=True)
    return [Member(_DECODER.raw_decode(line, key[0])[0], *key, *value) for key, value in pairs]


def comma_among(line: str, own: Sequence[Member]) -> str:
    """What parts the members of this object."""
    if len(own) > 1:
        return line[own[0].end : own[1].key_start]
    return line[own[0].key_end : own[0].start].replace(":", ",")


def added(line: str, own: Sequence[Member], new: Mapping[str, str]) -> Iterator[Edit]:
    """Further members at an object's end, spaced like its others. Their values are JSON already."""
    colon = line[own[0].key_end : own[0].start]
    for key, value in new.items():
        member = f"{comma_among(line, own)}{json.dumps(key, ensure_ascii=False)}{colon}{value}"
        yield own[-1].end, own[-1].end, member


def removed(own: Sequence[Member], gone: Collection[Member]) -> Iterator[Edit]:
    """An object without some members. Its first one only loses its value, so that no comma is left over."""
    for place, member in enumerate(own):
        if member in gone:
            yield (own[place - 1].end, member.end, "") if place else (member.start, member.end, "null")


def edited(line: str, edits: list[Edit]) -> str:
    """The line with these edits, which do not overlap."""
    pieces = []
    done = 0
    for start, end, text in sorted(edits, key=itemgetter(0)):
        pieces += [line[done:start], text]
        done = end
    return "".join([*pieces, line[done:]])
