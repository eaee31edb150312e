"""What the tags of a fine tagset have in common, as far as their names tell."""

from collections.abc import Iterator, Sequence

import numpy as np

from efbench.arrays import Floats
from efbench.corpus.labels import Labels

MOST_COARSE_TAGS = 25


def shared_parts(tagset: Sequence[str]) -> Floats:
    """Parts by tags: 1 where the tag has the part. Only parts of several tags count, and a coarse tagset has none."""
    if len(tagset) <= MOST_COARSE_TAGS:
        return np.zeros((0, len(tagset)), np.float32)
    pairs = [(part, number) for number, tag in enumerate(tagset) for part in _parts(tag)]
    parts = Labels.of(part for part, _ in pairs)
    matrix = np.zeros((len(parts.names), len(tagset)), np.float32)
    matrix[parts.ids, [number for _, number in pairs]] = 1
    return matrix[matrix.sum(axis=1) > 1]


def _parts(tag: str) -> Iterator[str]:
    """For each layer of a joint tag: its features, or else its value and each character in its place, as in `VVFIN`."""
    for layer, value in enumerate(tag.split("\t")):
        if "=" in value:
            yield from (f"{layer} {feature}" for feature in value.split("|"))
        else:
            yield f"{layer} {value}"
            yield from (f"{layer}.{place} {character}" for place, character in enumerate(value))
