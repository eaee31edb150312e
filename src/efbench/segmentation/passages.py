"""A corpus as passages of running text with their gold cuts: what the models of a segmenter learn from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.segmentation.pieces import pieces_of
from efbench.segmentation.spacing import natural_spacing
from efbench.segmentation.units import Units


class Passage(NamedTuple):
    """Token t holds the corpus's words from `words[t]` up to `words[t + 1]`.

    Gold tokens that part within a piece are one token here, which is split as a multiword token is.
    """

    pieces: Units
    cuts: Bools
    tokens: Units
    ends: Bools
    words: Ints


def passages_of(text: Text, surface: Surface, n_folds: int, seed: int) -> list[Passage]:
    """A passage per fold. Each is a stretch of the corpus, so that it has as many new words as a new text."""
    sentences = surface.sentence_offsets(text)
    spaced = natural_spacing(surface.forms, surface.spaced(), sentences, seed)
    names = [" ".join(form.split()) for form in surface.forms.names]
    spellings = np.array([names, [f"{name} " for name in names]], object)[spaced.astype(int), surface.forms.ids]
    lengths = np.fromiter(map(len, names), np.int64)[surface.forms.ids] + spaced
    is_last = np.zeros(len(lengths), bool)
    is_last[sentences[1:] - 1] = True

    passages = []
    bounds = sentences[np.unique(np.linspace(0, text.n_sentences, n_folds + 1).astype(int))]
    for start, end in pairwise(bounds.tolist()):
        pieces = pieces_of("".join(spellings[start:end].tolist()))
        gold_ends = np.cumsum(lengths[start:end]) - spaced[start:end]
        cuts = np.isin(pieces.ends, gold_ends)
        tokens = pieces.joined(cuts)
        last = start + np.searchsorted(gold_ends, tokens.ends)
        passages.append(Passage(pieces, cuts, tokens, is_last[last], surface.offsets[np.append(start, last + 1)]))
    return passages


def without_each(counts: Sequence[Counter[str]]) -> list[Counter[str]]:
    """For each passage, the counts of the others: what is known of it must not come from itself."""
    total = sum(counts, Counter[str]())
    return [total - own for own in counts]
