"""URLs and e-mail addresses, which stay whole whatever a corpus does with them."""

import re
from collections.abc import Iterator

import numpy as np
import regex

from efbench.arrays import Bools, spans
from efbench.segmentation.units import NO_GAP, Units

CLUES = ("://", "www.", "WWW.", "@")

_WORD = r"[\w--[\p{Line_Break=SA}\p{Han}\p{scx=Hiragana}\p{scx=Katakana}]]"
_LAST = rf"[{_WORD}/#=&%~+@$-]"
_PART = rf"(?:{_LAST}|(?<=[/=_%])\w++|[.,;:!?'*|]|\([\w.,%+-]{{0,99}}\))"
_URL = rf"(?:[a-z]{{2,10}}://|(?<!{_WORD})www\.){_PART}{{1,2000}}(?<=[\w/#=&%~+)-])"
_MAIL = rf"(?:mailto:)?{_WORD}(?:[{_WORD}.+%-]|(?<=\w)'){{0,63}}@[{_WORD}-]{{1,63}}(?:\.[{_WORD}-]{{1,63}}){{1,8}}"
ADDRESS = regex.compile(f"{_URL}|{_MAIL}", regex.V1 | regex.IGNORECASE)


def keep_addresses(pieces: Units, cuts: Bools) -> None:
    """Leave no cut within an address, and make one at each of its ends."""
    bounds = np.array(list(_addresses(pieces)), np.int64).reshape(-1, 2)
    firsts = np.searchsorted(pieces.ends, bounds[:, 0], side="right")
    lasts = np.searchsorted(pieces.ends, bounds[:, 1])
    cuts[spans(firsts, lasts - firsts)] = False
    cuts[firsts - 1] = True
    cuts[lasts] = True


def _addresses(pieces: Units) -> Iterator[tuple[int, int]]:
    """Only the stretches between spaces that hold a clue are searched, which is many times faster."""
    clues = [match.start() for clue in CLUES for match in re.finditer(re.escape(clue), pieces.text)]
    stretches = pieces.joined(pieces.gaps != NO_GAP)
    for stretch in np.unique(np.searchsorted(stretches.ends, clues, side="right")):
        for match in ADDRESS.finditer(pieces.text, stretches.starts[stretch], stretches.ends[stretch]):
            yield match.span()
