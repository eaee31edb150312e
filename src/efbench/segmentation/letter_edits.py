"""Splitting a token that was never seen: a tag on each letter says what becomes of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.hashing import EMPTY, FREE, hash_rows, mix, slots_of, table_of
from efbench.features.sparse import Packed, count_pairs
from efbench.runtime.compiled import kernel
from efbench.segmentation.classifier import FEWEST_STEPS
from efbench.segmentation.forms import Strings
from efbench.segmentation.known_words import KnownWords
from efbench.segmentation.units import BREAK, NO_GAP, following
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
TOKENS_AT_ONCE = 1_000  # So few that their letters' features stay in the processor's cache.
# `four` is the four letters that end with this one.
_FEATURES = ("head", "tail", "four", "capital", "head_length", "tail_length", "head_known", "tail_known", "whole_known")
_N_FEATURES = len(_FEATURES)
_HEAD, _TAIL, _FOUR, _CAPITAL, _HEAD_LENGTH, _TAIL_LENGTH, _HEAD_KNOWN, _TAIL_KNOWN, _WHOLE_KNOWN = range(_N_FEATURES)


class SplitExamples(NamedTuple):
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


class Letters(NamedTuple):
    """Tokens in lower case, as sentences of letters."""

    codes: Ints
    offsets: Ints
    capitals: Bools

    @classmethod
    def of(cls, tokens: Sequence[str]) -> Letters:
        lines = "\n".join([*tokens, ""])
        cased = Strings(lines)
        lower = Strings(lines.lower())
        capitals = cased.codes[cased.starts] != lower.codes[lower.starts]
        return cls(lower.codes[lower.codes != ord("\n")].astype(np.int64), offsets_of(lower.lengths), capitals)

    @property
    def gaps(self) -> Ints:
        gaps = np.full(len(self.codes), NO_GAP, np.int8)
        gaps[self.offsets[1:] - 1] = BREAK
        return gaps

    def sites(self) -> tuple[Ints, Ints]:
        """For each letter, hashes of it with the next, and of the next two."""
        is_inner = self.gaps != BREAK
        next_codes = following(self.codes) * is_inner
        next_pairs = hash_rows(next_codes, following(next_codes))
        return hash_rows(self.codes, next_codes), np.where(is_inner, ~next_pairs, FREE)

    def tokens(self, features: Mapping[str, Ints]) -> Tokens:
        text = Text(Labels(np.zeros(len(self.codes), np.int32), ("",)), self.offsets)
        return tokens_of(text, TEMPLATES, features.__getitem__)


@dataclass(frozen=True, eq=False)
class EditChoices:
    """`allowed` has a row of edits for each of the `codes`, one for other letters, and one with `KEEP` alone.

    That last row holds away from the `sites` where training saw an edit, which spares scoring most letters.
    """

    codes: Ints
    sites: Ints
    allowed: Packed

    @classmethod
    def of(cls, letters: Letters, gold: Ints, n_edits: int) -> EditChoices:
        codes, rows = np.unique(letters.codes, return_inverse=True)
        open_rows = np.arange(len(codes) + 1)
        rows = np.concatenate([rows, open_rows, open_rows, [len(codes) + 1]])
        edits = np.concatenate([gold, np.repeat([0, 1], len(open_rows)), [0]])
        allowed = count_pairs(rows, edits, (len(codes) + 2, n_edits)).sorted_indices()
        sites = np.concatenate([hashes[gold > 0] for hashes in letters.sites()])
        return cls(codes, np.setdiff1d(sites, [FREE]), Packed.of(allowed))

    @cached_property
    def _site_table(self) -> tuple[Ints, Bools]:
        return table_of(self.sites, np.ones(len(self.sites), bool))

    def candidates(self, letters: Letters) -> Candidates:
        rows = self.codes.searchsorted(letters.codes)
        rows[np.append(self.codes, -1)[rows] != letters.codes] = len(self.codes)
        keys, is_site = self._site_table
        pairs, next_pairs = (is_site[slots_of(keys, hashes)] for hashes in letters.sites())
        rows[~(pairs | next_pairs)] = len(self.codes) + 1
        return candidates_of(rows, self.allowed)


@dataclass(frozen=True, eq=False)
class LetterModel:
    """A greedy tagger over a token's letters, with features of the known words within it."""

    lexicon: KnownWords
    edits: tuple[str, ...]
    choices: EditChoices
    weights: Weights

    @classmethod
    def fit(cls, folds: Sequence[SplitExamples], words: Counter[str], seed: int) -> LetterModel:
        tokens = [token for fold in folds for token in fold.tokens]
        splits = [split for fold in folds for split in fold.splits]
        names = [KEEP, KEEP_AND_CUT]
        for token, split in zip(map(str.lower, tokens), splits, strict=True):
            names += [KEEP] * len(token) if token == split else edits_of(token, split)
        edits = Labels.of(names)
        gold = edits.ids[2:]
        n_edits = len(edits.names)

        letters = Letters.of(tokens)
        choices = EditChoices.of(letters, gold, n_edits)
        by_fold = [_features(Letters.of(fold.tokens), _lexicon(fold.known)) for fold in folds]
        features = {name: np.concatenate([each[name] for each in by_fold]) for name in by_fold[0]}
        order = greedy.epoch_order(len(tokens), max(EPOCHS, FEWEST_STEPS // max(len(tokens), 1)), seed)
        training = greedy.Training(greedy.LOGISTIC, RATE)
        weights = greedy.train(letters.tokens(features), choices.candidates(letters), gold, n_edits, order, training)
        return cls(_lexicon(words), edits.names, choices, weights)

    def split(self, tokens: Sequence[str]) -> dict[int, str]:
        """The tokens that it splits, by their number."""
        parts = ((first, tokens[first : first + TOKENS_AT_ONCE]) for first in range(0, len(tokens), TOKENS_AT_ONCE))
        return {first + number: split for first, part in parts for number, split in self._split(part).items()}

    def _split(self, tokens: Sequence[str]) -> dict[int, str]:
        letters = Letters.of(tokens)
        sentences = letters.tokens(_features(letters, self.lexicon))
        tags = greedy.decode(sentences, self.choices.candidates(letters), self.weights, 1.0, empty_ranking(0, 0))
        offsets = letters.offsets
        splits = {}
        for number in np.flatnonzero(np.maximum.reduceat(tags, offsets[:-1])).tolist():
            own = zip(tokens[number].lower(), tags[offsets[number] : offsets[number + 1]].tolist(), strict=True)
            edited = "".join([self.edits[tag].replace(KEEP, letter) for letter, tag in own])
            words = [word.strip() for word in edited.split(CUT) if word.strip()]
            if len(words) > 1:
                splits[number] = CUT.join(words)
        return splits


def _lexicon(words: Counter[str]) -> KnownWords:
    letters = Letters.of(list(words))
    return KnownWords.of(letters.codes, letters.gaps, np.fromiter(words.values(), float))


def _features(letters: Letters, lexicon: KnownWords) -> dict[str, Ints]:
    """The head is the token up to and with a letter, and the tail is the rest."""
    codes, offsets, capitals = letters
    matches = lexicon.find(codes, letters.gaps)
    own = _describe(codes, offsets, capitals, matches.firsts, matches.lasts)
    return {**lexicon.evidence(matches, len(codes)), "letter": codes, **dict(zip(_FEATURES, own, strict=True))}


@kernel
def _describe(letters: Ints, offsets: Ints, capitals: Bools, firsts: Ints, lasts: Ints) -> Ints:
    """A row for each of the `_FEATURES`. Known word m stands from letter `firsts[m]` to `lasts[m]`."""
    features = np.zeros((_N_FEATURES, len(letters)), np.int64)
    match = 0
    for token in range(len(offsets) - 1):
        start = offsets[token]
        end = offsets[token + 1]
        while match < len(firsts) and firsts[match] < end:
            if firsts[match] == start:
                features[_HEAD_KNOWN, lasts[match]] = 1
            elif lasts[match] == end - 1:
                features[_TAIL_KNOWN, firsts[match] - 1] = 1
            match += 1
        head = tail = EMPTY
        for place in range(start, end):
            head = mix(head, letters[place])
            four = EMPTY
            for earlier in range(max(start, place - 3), place + 1):
                four = mix(four, letters[earlier])
            features[_HEAD, place] = head
            features[_FOUR, place] = four
            features[_CAPITAL, place] = capitals[token]
            features[_HEAD_LENGTH, place] = min(place - start + 1, 6)
            features[_TAIL_LENGTH, place] = min(end - 1 - place, 6)
            features[_WHOLE_KNOWN, place] = features[_HEAD_KNOWN, end - 1]
        for place in range(end - 1, start - 1, -1):
            features[_TAIL, place] = tail
            tail = mix(tail, letters[place])
    return features
