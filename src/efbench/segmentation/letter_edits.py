"""Splitting a token that was never seen: a tag on each letter says what becomes of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Ints, offsets_of
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.hashing import mix
from efbench.features.sparse import count_pairs
from efbench.runtime.compiled import kernel
from efbench.segmentation.characters import codes_of
from efbench.segmentation.classifier import FEWEST_STEPS
from efbench.segmentation.lexicon import Lexicon
from efbench.segmentation.units import BREAK, NO_GAP
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking
from efbench.taggers.kernels.scoring import Candidates, candidates_of
from efbench.taggers.kernels.templates import Tokens, tokens_of
from efbench.taggers.kernels.weights import Weights

CUT = "\t"  # Stands between the words of a token.
# The two edits that any letter can have. Every other is named by the string that takes the letter's place.
KEEP, KEEP_AND_CUT = "\n", f"\n{CUT}"
TEMPLATES = (
    *("letter", "letter+1", "letter-1 letter", "letter letter+1", "letter+1 letter+2", "letter-2 letter-1 letter"),
    *("letter-1 letter letter+1", "letter letter+1 letter+2", "letter+1 letter+2 letter+3", "four", "four+2", "four+4"),
    *("head", "tail", "tail letter", "tail letter-1 letter", "tail head_known", "head_known tail_known whole_known"),
    *("odds", "ending starting crossing", "sign letter", "sign letter+1", "sign-1 sign sign+1"),
    *(
        "left sign",
        "right sign",
        "left right",
        "across",
        "tail capital",
        "capital head_known tail_known",
        "head_length tail_length",
    ),
    *("tag-1 letter", "tag-1 tag-2 tag-3", "tag-1 letter letter+1", "tag-1 tag-2 sign", "tag-2 letter-1 letter"),
)
EPOCHS, RATE = 12, 0.15


class Examples(NamedTuple):
    """Folded tokens, their words in lower case with a `CUT` between them, and the words that other passages have."""

    tokens: list[str]
    splits: list[str]
    known: Counter[str]


def edits_of(token: str, split: str) -> list[str]:
    """An edit per letter. What is inserted goes with the letter before."""
    outputs = [""] * len(token)
    for operation, start, end, new_start, new_end in SequenceMatcher(None, token, split, False).get_opcodes():
        if operation == "equal":
            outputs[start:end] = split[new_start:new_end]
        elif operation == "insert" and start:
            outputs[start - 1] += split[new_start:new_end]
        elif operation == "replace":
            outputs[start] = split[new_start:new_end]
    outputs[0] = split[: len(split) - len("".join(outputs))] + outputs[0]
    general = ({letter: KEEP, letter + CUT: KEEP_AND_CUT} for letter in token)
    return [names.get(output, output) for names, output in zip(general, outputs, strict=True)]


@dataclass(frozen=True, eq=False)
class LetterModel:
    """A greedy tagger over a token's letters, with features of the known words within it.

    `allowed` has the edits of each of the `letters`, and a last row for all others.
    """

    lexicon: Lexicon
    edits: tuple[str, ...]
    letters: Ints
    allowed: csr_array
    weights: Weights

    @classmethod
    def fit(cls, folds: Sequence[Examples], words: Counter[str], seed: int) -> LetterModel:
        tokens = [token.lower() for fold in folds for token in fold.tokens]
        splits = [split for fold in folds for split in fold.splits]
        edits = [KEEP, KEEP_AND_CUT]
        for token, split in zip(tokens, splits, strict=True):
            edits += [KEEP] * len(token) if token == split else edits_of(token, split)
        named = Labels.of(edits)
        gold = named.ids[2:]

        letters, rows = np.unique(codes_of("".join(tokens)), return_inverse=True)
        every_row = np.tile(np.arange(len(letters) + 1), 2)
        general = np.repeat([0, 1], len(letters) + 1)
        shape = len(letters) + 1, len(named.names)
        allowed = count_pairs(np.append(rows, every_row), np.append(gold, general), shape).sorted_indices()

        traits = [_traits(fold.tokens, _lexicon(fold.known)) for fold in folds]
        joined = {name: np.concatenate([each[name] for each in traits]) for name in traits[0]}
        order = greedy.epoch_order(len(tokens), max(EPOCHS, FEWEST_STEPS // max(len(tokens), 1)), seed)
        training = greedy.Training(greedy.LOGISTIC, RATE)
        candidates = candidates_of(rows, allowed)
        weights = greedy.train(_as_sentences(tokens, joined), candidates, gold, len(named.names), order, training)
        return cls(_lexicon(words), named.names, letters, allowed, weights)

    def split(self, tokens: list[str]) -> dict[int, str]:
        """The tokens that it splits, by their number."""
        traits = _traits(tokens, self.lexicon)
        tokens = [token.lower() for token in tokens]
        sentences = _as_sentences(tokens, traits)
        tags = greedy.decode(sentences, self._candidates(traits["letter"]), self.weights, 1.0, empty_ranking(0, 0))
        offsets = offsets_of(np.fromiter(map(len, tokens), np.int64))
        splits = {}
        for number in np.unique(np.searchsorted(offsets, np.flatnonzero(tags), side="right") - 1).tolist():
            own = zip(tokens[number], tags[offsets[number] : offsets[number + 1]].tolist(), strict=True)
            edited = "".join([self.edits[tag].replace(KEEP, letter) for letter, tag in own])
            words = [word.strip() for word in edited.split(CUT) if word.strip()]
            if len(words) > 1:
                splits[number] = CUT.join(words)
        return splits

    def _candidates(self, letters: Ints) -> Candidates:
        rows = np.searchsorted(self.letters, letters)
        is_known = np.append(self.letters, -1)[rows] == letters
        return candidates_of(np.where(is_known, rows, len(self.letters)), self.allowed)


def _letters(words: Sequence[str]) -> tuple[Ints, Ints]:
    codes = codes_of("".join(words)).astype(np.int64)
    gaps = np.full(len(codes), NO_GAP, np.int8)
    gaps[np.cumsum(np.fromiter(map(len, words), np.int64)) - 1] = BREAK
    return codes, gaps


def _lexicon(words: Counter[str]) -> Lexicon:
    return Lexicon.of(*_letters(list(words)), np.fromiter(words.values(), float))


def _as_sentences(tokens: Sequence[str], traits: dict[str, Ints]) -> Tokens:
    offsets = offsets_of(np.fromiter(map(len, tokens), np.int64))
    return tokens_of(Text(Labels(np.zeros(offsets[-1], np.int32), ("",)), offsets), TEMPLATES, traits.__getitem__)


def _traits(tokens: Sequence[str], lexicon: Lexicon) -> dict[str, Ints]:
    """The head is the token up to and with a letter, and the tail is the rest."""
    capitals = np.array([token[0].isupper() for token in tokens], bool)
    tokens = [token.lower() for token in tokens]
    letters, gaps = _letters(tokens)
    matches = lexicon.find(letters, gaps)
    lengths = np.fromiter(map(len, tokens), np.int64)
    offsets = offsets_of(lengths)
    head_lengths = np.arange(len(letters)) - np.repeat(offsets[:-1], lengths) + 1
    tail_lengths = np.repeat(lengths, lengths) - head_lengths

    head_known = np.zeros(len(letters), bool)
    head_known[matches.lasts[head_lengths[matches.firsts] == 1]] = True
    tail_known = np.zeros(len(letters), bool)
    tail_known[matches.firsts[tail_lengths[matches.lasts] == 0] - 1] = True
    heads, tails, fours = _stretches(letters, offsets)
    return {
        **lexicon.evidence(matches, len(letters)),
        "letter": letters,
        "four": fours,
        "head": heads,
        "tail": tails,
        "capital": np.repeat(capitals, lengths),
        "head_length": head_lengths.clip(max=6),
        "tail_length": tail_lengths.clip(max=6),
        "head_known": head_known,
        "tail_known": tail_known & (tail_lengths > 0),
        "whole_known": np.repeat(head_known[offsets[1:] - 1], lengths),
    }


@kernel
def _stretches(letters: Ints, offsets: Ints) -> Ints:
    """Hashes of each letter's head, of its tail, and of the four letters that end with it."""
    hashes = np.ones((3, len(letters)), np.int64)
    heads, tails, fours = hashes[0], hashes[1], hashes[2]
    for token in range(len(offsets) - 1):
        start = offsets[token]
        end = offsets[token + 1]
        for place in range(start, end):
            heads[place] = mix(heads[place - 1] if place > start else 1, letters[place])
            for earlier in range(max(start, place - 3), place + 1):
                fours[place] = mix(fours[place], letters[earlier])
        for place in range(end - 2, start - 1, -1):
            tails[place] = mix(tails[place + 1], letters[place + 1])
    return hashes
