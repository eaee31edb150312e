"""Running text from a corpus's tokens, with the spacing that a typesetter would give it where the corpus has none."""

import numpy as np
import regex

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import Labels
from efbench.segmentation.characters import UNSPACED, is_punctuation
from efbench.segmentation.units import Types, following, preceding

CLINGING_SHARE = 0.75  # The rest stays spaced, since text may come in that way too.
_CLINGS_BACK = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}…”]+|''")
_CLINGS_FORWARD = regex.compile(r"[\p{Ps}¿¡]+|``")
_QUOTE = regex.compile(r"[\p{Quotation_Mark}--['’]]", regex.V1)


def tells_spacing(space_after: Bools) -> bool:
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
