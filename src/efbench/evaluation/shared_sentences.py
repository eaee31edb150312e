"""Matching the words of two files that have only some sentences in common, as annotators' batches do."""

from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.evaluation.alignment import Placed, align


def align_shared(ours: Placed, theirs: Placed) -> Ints:
    """As `align`, but the words of a sentence that the other file lacks get `NO_ANSWER`."""
    if ours.characters == theirs.characters:
        return align(ours, theirs)
    our_sentences, their_sentences = _shared(_spellings(ours), _spellings(theirs))
    partners = np.full(ours.block.text.n_tokens, NO_ANSWER, np.int64)
    if len(our_sentences):
        found = align(Placed.of(ours.block.select(our_sentences)), Placed.of(theirs.block.select(their_sentences)))
        their_words = np.append(theirs.block.text.tokens_of(their_sentences), NO_ANSWER)
        partners[ours.block.text.tokens_of(our_sentences)] = their_words[found]
    return partners


def _spellings(placed: Placed) -> list[str]:
    return [placed.characters[start:end] for start, end in pairwise(placed.sentence_bounds.tolist())]


def _shared(ours: list[str], theirs: list[str]) -> tuple[Ints, Ints]:
    """The numbers of the sentences, on each side, of the stretches that have the same characters."""
    our_numbers: list[int] = []
    their_numbers: list[int] = []
    for _, start, end, their_start, their_end in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if "".join(ours[start:end]) == "".join(theirs[their_start:their_end]):
            our_numbers += range(start, end)
            their_numbers += range(their_start, their_end)
    return np.array(our_numbers, np.int64), np.array(their_numbers, np.int64)
