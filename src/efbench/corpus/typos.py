"""Tags that look like slips of the hand."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from efbench.corpus.block import Block

_RARE = 3
_MUCH_COMMONER = 100
_FEW_TAGS = 30  # Larger tagsets have many rare tags that differ in one letter.


class Typo(NamedTuple):
    """A rare tag, the common one that was probably meant, and where it stands."""

    tag: str
    meant: str
    places: list[str]


def likely_typos(block: Block, layer: str) -> list[Typo]:
    """Rare tags that differ from a commoner one only in case or spaces; in a small tagset, also in one letter."""
    tags = block.layers[layer]
    counts = tags.counts()
    commonest: dict[str, str] = {}
    for tag in sorted(counts, key=counts.__getitem__, reverse=True):
        commonest.setdefault(_plain(tag), tag)
    typos = []
    for number, tag in enumerate(tags.names):
        meant: str | None = commonest[_plain(tag)]
        if meant == tag or counts[tag] > max(_RARE, counts[commonest[_plain(tag)]] // _MUCH_COMMONER):
            meant = _one_letter_off(tag, counts) if counts[tag] <= _RARE and len(counts) <= _FEW_TAGS else None
        if meant:
            typos.append(Typo(tag, meant, [block.place(word) for word in np.flatnonzero(tags.ids == number)[:_RARE]]))
    return typos


def _plain(tag: str) -> str:
    return "".join(filter(str.isprintable, "".join(tag.split()))).casefold()


def _one_letter_off(tag: str, counts: Mapping[str, int]) -> str | None:
    """A much commoner tag from which one letter is dropped, added or changed, or two are swapped."""

    def shortened(name: str) -> set[str]:
        return {name, *(name[:place] + name[place + 1 :] for place in range(len(name)))}

    is_known = tag in ("CCONJ", "SCONJ", "PROPN", "PRON", "PUNCT", "NOUN", "NUM", "ADJ", "ADP", "ADV")
    for other, count in counts.items():
        is_near = len(other) > 3 and len(tag) > 2 and shortened(tag) & shortened(other)
        if is_near and not is_known and count >= 10 * counts[tag]:
            return other
    return None
