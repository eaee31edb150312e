"""Changing a few of many labels, without numbering them all again."""

from itertools import compress

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels, look_up


def replaced(labels: Labels, places: Ints, others: Labels) -> Labels:
    """The labels with these others in these places. All old names keep their numbers, even if no token has them now."""
    wanted = set(others.names)
    is_wanted = map(wanted.__contains__, labels.names)
    index = {labels.names[number]: number for number in compress(range(len(labels.names)), is_wanted)}
    new = tuple(name for name in dict.fromkeys(others.names) if name not in index)
    index |= {name: number for number, name in enumerate(new, len(labels.names))}
    ids = labels.ids.astype(np.int32)
    ids[places] = look_up([*others.names, None], index)[others.ids]
    return Labels(ids, labels.names + new)
