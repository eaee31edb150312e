"""Words as arrays of characters, with what Python's `str` knows about each, for kernels to read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.features.hashing import code_points

DIGIT, DECIMAL, UPPER, LETTER, ALPHANUMERIC, CASED, IGNORABLE, KNOWN = (1 << bit for bit in range(8))

# By code point. Rows are filled when a character first occurs, and memory is used only for those.
_kinds = np.zeros(0x110000, np.uint8)
_lower = np.zeros(0x110000, np.int32)


class Characters(NamedTuple):
    """Word w is `codes[starts[w]:starts[w + 1]]`. `kinds` are bits, and `lower` starts each one's lower case."""

    starts: Ints
    codes: Ints
    kinds: Ints
    lower: Ints


def characters_of(words: Sequence[str]) -> Characters:
    """These words as arrays of characters."""
    codes = code_points("".join(words))
    kinds = _kinds.take(codes)
    if not kinds.all():
        for code in set(codes[kinds == 0].tolist()):
            _lower[code] = ord(chr(code).lower()[0])
            _kinds[code] = _kind(chr(code))
        kinds = _kinds.take(codes)
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    return Characters(offsets_of(lengths), codes, kinds, _lower.take(codes))


def _kind(character: str) -> int:
    # Python shows Unicode's "cased" and "case-ignorable" only through its rule for the final sigma.
    cased = f"{character}Σ".lower().endswith("ς")
    ignorable = not cased and f"a{character}Σ".lower().endswith("ς")
    bits = {
        DIGIT: character.isdigit(),
        DECIMAL: character.isdecimal(),
        UPPER: character.isupper(),
        LETTER: character.isalpha(),
        ALPHANUMERIC: character.isalnum(),
        CASED: cased,
        IGNORABLE: ignorable,
        KNOWN: True,
    }
    return sum(bit for bit, applies in bits.items() if applies)
