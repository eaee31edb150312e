"""Sentences with several correct taggings (Steding 2017, 2.2)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

import numpy as np

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.errors import require


def split_taggings(corpus: Corpus, separator: str) -> Corpus:
    """Read a tag like `NN|VB` as NN in the sentence's first tagging and VB in its second.

    A plain tag holds in all taggings. The first becomes the gold; the others become layers.
    """
    choices = [name.split(separator) for name in corpus.gold.names]
    for name, tags in zip(corpus.gold.names, choices, strict=True):
        require(all(tags), f"The tag {name!r} has an empty alternative beside the separator {separator!r}.")
    widths = np.array([len(tags) for tags in choices])[corpus.gold.ids]
    sentence_of = corpus.text.sentence_of_token()
    uneven = (widths > 1) & (widths < np.maximum.reduceat(widths, corpus.text.offsets[:-1])[sentence_of])
    require(
        not uneven.any(),
        f"The words of sentence {sentence_of[uneven.argmax()] + 1} list different numbers of tags. "
        "Give each word one tag, or one for each tagging of its sentence.",
    )
    renamed = (Labels.of(tags[min(k, len(tags) - 1)] for tags in choices) for k in range(widths.max()))
    first, *others = (Labels(names.ids[corpus.gold.ids], names.names) for names in renamed)
    return replace(corpus, gold=first, layers={**corpus.layers, **dict(zip(_layer_names(), others, strict=False))})


def taggings(corpus: Corpus) -> list[Labels]:
    """All correct taggings, the gold first. A sentence with fewer than the others repeats its last."""
    return [corpus.gold, *(corpus.layers[name] for name in takewhile(corpus.layers.__contains__, _layer_names()))]


def _layer_names() -> Iterator[str]:
    return map("tagging {}".format, count(2))
