"""Feature templates such as `tag-1 lower`: up to three traits of tokens near the current one.

`tag` is the tag already given to an earlier token. Past the sentence, every trait is its distance from it.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.text import Text
from efbench.features.hashing import mix
from efbench.runtime.compiled import kernel

MOST_PARTS = 3
TAG, UNUSED = -1, -2
_PART = re.compile(r"(\w+?)([+-]\d)?")


class Tokens(NamedTuple):
    """A text as the kernels read it. A template is a row of (column of `traits`, offset) pairs.

    Tokens whose `kinds` differ share no features, and so in effect have models of their own.
    """

    offsets: Ints
    traits: Ints
    templates: Ints
    kinds: Bools


def tokens_of(text: Text, templates: Sequence[str], trait: Callable[[str], Ints], kinds: Bools | None = None) -> Tokens:
    columns: dict[str, int] = {}
    table = np.full((len(templates), MOST_PARTS, 2), UNUSED, np.int64)
    for t, template in enumerate(templates):
        for p, part in enumerate(template.split()):
            name, offset = _PART.fullmatch(part).groups("0")  # type: ignore[union-attr]
            table[t, p] = TAG if name == "tag" else columns.setdefault(name, len(columns)), int(offset)
    traits = np.empty((text.n_tokens, len(columns)), np.int64)
    for name, column in columns.items():
        traits[:, column] = trait(name)
    return Tokens(text.offsets, traits, table, np.zeros(text.n_tokens, bool) if kinds is None else kinds)


@kernel
def extract(tokens: Tokens, tags: Ints, start: int, end: int, i: int, features: Ints) -> None:
    """Write the features of token i, in the sentence from `start` to `end`, into `features`."""
    _, traits, templates, kinds = tokens
    for t in range(len(templates)):
        key = 2 * t + kinds[i] + 1
        for p in range(MOST_PARTS):
            column, place = templates[t, p, 0], i + templates[t, p, 1]
            if column == UNUSED:
                break
            if place < start:
                key = mix(key, place - start)
            elif place >= end:
                key = mix(key, end - place - 1)
            else:
                key = mix(key, tags[place] if column == TAG else traits[place, column])
        features[t] = key
