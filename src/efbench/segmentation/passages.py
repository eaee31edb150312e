"""A corpus as passages of running text with their gold cuts: what the models of a segmenter learn from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.segmentation.characters import UNSPACED, is_punctuation
from efbench.segmentation.forms import Types
from efbench.segmentation.pieces import pieces_of
from efbench.segmentation.units import Units, following, preceding

CLINGING_SHARE = 0.75  # The rest stays spaced, since text may come in that way too.
_CLINGS_BACK = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}…”]+|''")
_CLINGS_FORWARD = regex.compile(r"[\p{Ps}¿¡]+|``")
_QUOTE = regex.compile(r"[\p{Quotation_Mark}--['’]]", regex.V1)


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


def tells_spacing(space_after: Bools) -> bool:
    """Whether a corpus records which of its tokens touch."""
    return not space_after.all()


def natural_spacing(forms: Labels, space_after: Bools, sentences: Ints, seed: int) -> Bools:
    """Punctuation that the corpus mostly sets apart is made to cling to its word in most sentences."""
    types = Types([" ".join(form.split()) for form in forms.names])
    lengths = np.diff(sentences)
    chosen = np.repeat(np.random.default_rng(seed).random(len(lengths)) < CLINGING_SHARE, lengths)

    quotes = forms.satisfy(_QUOTE.fullmatch)
    quotes_before: Ints = np.cumsum(quotes) - quotes
    closes = (quotes_before - np.repeat(quotes_before[sentences[:-1]], lengths)) % 2 == 1
    closes[sentences[1:] - 1] = True
    back = (forms.satisfy(_CLINGS_BACK.fullmatch) | (quotes & closes)) & _mostly(forms, preceding(space_after))
    forward = (forms.satisfy(_CLINGS_FORWARD.fullmatch) | (quotes & ~closes)) & _mostly(forms, space_after)
    spaced = space_after & ~(chosen & (following(back) | forward))

    last = types.last[forms.ids]
    next_first = following(types.first[forms.ids])
    if not tells_spacing(space_after):
        spaced &= ~((last == UNSPACED) & (next_first == UNSPACED))
        spaced &= ~(chosen & is_punctuation(last) & (next_first == UNSPACED))
    # Only punctuation can part sentences without a space: the flag on other last tokens is an artefact.
    ends = sentences[1:] - 1
    spaced[ends] |= ~is_punctuation(last[ends]) | (next_first[ends] != UNSPACED)
    return spaced


def _mostly(forms: Labels, holds: Bools) -> Bools:
    """For each token, whether this holds for most tokens of its form."""
    return (2 * np.bincount(forms.ids, holds) > np.bincount(forms.ids))[forms.ids]
