"""Proposing the lemmas that a word may have, whatever its tag and its sentence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints, distinct_columns, offsets_of, rank_in_group
from efbench.corpus.labels import Labels
from efbench.features.hashing import EMPTY, code_points, hash_strings, mix
from efbench.features.sparse import SparseRows
from efbench.lemmas.changes import SMALLEST_SHARE, Changes, change_key
from efbench.lemmas.edits import AS_WRITTEN, CAPITALISED, CASINGS, LOWER, UNCHANGED, edit_between
from efbench.lexicon.lexicon import Found, Lexicon
from efbench.runtime.compiled import inner_kernel, kernel

HEAD_CONTEXT = 2
TAIL_CONTEXT = 4
FAMILIAR = 5  # A word that the corpus lemmatises this often gets no lemma that is not listed for it.
SLIP = 0.005  # A lemma that a word has less often than this is taken for a slip.
MOST_GUESSES = 5  # For each casing of a word: so many new lemmas, and as many known ones.


class Proposals(NamedTuple):
    """Possible lemmas, each with the number of its word and the three parts of its edit.

    `shares` says how usual the edit is for such a word, and is 1 for a lemma that is listed for it.
    """

    words: Ints
    lemmas: Labels
    casings: Ints
    heads: Ints
    tails: Ints
    shares: Floats

    @classmethod
    def of(cls, words: Sequence[str], numbers: Ints, lemmas: list[str]) -> Proposals:
        """These lemmas, each for the word with that number, as listed ones."""
        edits = list(map(_edit_keys, map(words.__getitem__, numbers.tolist()), lemmas))
        casings, heads, tails = np.array(edits, np.int64).reshape(-1, 3).T
        return cls(numbers, Labels.of(lemmas), casings, heads, tails, np.ones(len(edits)))

    @classmethod
    def merge(cls, pieces: Sequence[Proposals]) -> Proposals:
        """Sorted by word. Of equal lemmas for one word, the first stays."""
        words = np.concatenate([piece.words for piece in pieces])
        lemmas = Labels.join([piece.lemmas for piece in pieces])
        first = distinct_columns(words, lemmas.ids)[0]
        first.sort()
        kept = first[words[first].argsort(kind="stable")]
        columns = zip(*((piece.casings, piece.heads, piece.tails, piece.shares) for piece in pieces), strict=True)
        rest = (np.concatenate(column)[kept] for column in columns)
        return cls(words[kept], Labels(lemmas.ids[kept], lemmas.names), *rest)


class _Letters(NamedTuple):
    """The code points of some strings, end to end, and where each string starts."""

    codes: Ints
    starts: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> _Letters:
        return cls(code_points("".join(strings)), offsets_of(np.fromiter(map(len, strings), np.int64, len(strings))))


class _Guesses(NamedTuple):
    """Each keeps the letters of a form from `starts` up to `ends`, between a new head and a new tail."""

    forms: Ints
    heads: Ints
    tails: Ints
    starts: Ints
    ends: Ints
    shares: Floats

    def take(self, rows: Ints | Bools) -> _Guesses:
        return _Guesses(*(column[rows] for column in self))


@dataclass(frozen=True, eq=False)
class Lemmatiser:
    """Lemmas as edits (Chrupała 2006), with the changes at a word's two ends learned apart.

    A word gets the lemmas that the corpus or a lexicon lists for it. A rare word also gets those of the likeliest
    edits, those of unlikelier edits that lead to a known lemma, and itself.
    """

    word_list: Lexicon
    heads: Changes
    tails: Changes

    @classmethod
    def learn(cls, word_list: Lexicon) -> Lemmatiser:
        """From the corpus's words with their lemmas."""
        lines = zip(word_list.words.strings(), word_list.lemmas.strings(), strict=True)
        pairs = [(word, lemma) for word, lemma in dict.fromkeys(lines) if word and lemma]
        edits = [edit_between(word, lemma) for word, lemma in pairs]
        forms = [CASINGS[edit.casing](word) for (word, _), edit in zip(pairs, edits, strict=True)]
        heads = Changes.count(forms, [edit.head for edit in edits], at_end=False, context=HEAD_CONTEXT)
        tails = Changes.count(forms, [edit.tail for edit in edits], at_end=True, context=TAIL_CONTEXT)
        return cls(word_list, heads, tails)

    def propose(self, words: Sequence[str], lexicon: Lexicon, least_share: float = 0.0) -> Proposals:
        """At least one lemma for each word. An edit that leads to no known lemma must have the `least_share`."""
        found = self.word_list.find(words)
        rare = np.flatnonzero(self._times_lemmatised(found, len(words)) < FAMILIAR)
        listed = [_listed(words, self.word_list, found, SLIP)]
        if lexicon.vocabulary:
            listed.append(_listed(words, lexicon, lexicon.find(words), 0))
        guessed = self._guessed(words, rare, lexicon, least_share)
        return Proposals.merge([*listed, guessed, self._unchanged(words, rare)])

    def guess(self, words: Sequence[str]) -> list[str | None]:
        """Each word's lemma by its likeliest edit alone."""
        guessed = self._guessed(words, np.arange(len(words)), Lexicon.empty(), 0.0)
        lemmas: list[str | None] = [None] * len(words)
        for row in np.argsort(guessed.shares, kind="stable"):
            lemmas[guessed.words[row]] = guessed.lemmas.names[guessed.lemmas.ids[row]]
        return lemmas

    def times_lemmatised(self, words: Sequence[str]) -> Ints:
        """How often the corpus has each word with a lemma."""
        return self._times_lemmatised(self.word_list.find(words), len(words))

    def _times_lemmatised(self, found: Found, n_words: int) -> Ints:
        counted = found.exact & (self.word_list.lemmas.ids[found.lines] >= 0)
        return np.bincount(found.words[counted], self.word_list.counts[found.lines[counted]], n_words)

    def _unchanged(self, words: Sequence[str], rare: Ints) -> Proposals:
        """The word itself, and with a capital if that is a known lemma or the word is all capitals."""
        spellings = [words[word] for word in rare.tolist()]
        names = [word.capitalize() for word in spellings]
        plausible = self.word_list.has_lemmas(hash_strings(names))
        if self.word_list.lemmas.names:
            plausible |= np.fromiter(map(str.isupper, spellings), bool)
        lemmas = spellings + list(compress(names, plausible.tolist()))
        as_written = [LOWER if word == word.lower() else AS_WRITTEN for word in spellings]
        casings = np.array(as_written + [CAPITALISED] * (len(lemmas) - len(spellings)), np.int64)
        unchanged = np.full(len(lemmas), change_key(UNCHANGED))
        shares = np.full(len(lemmas), SMALLEST_SHARE)
        return Proposals(
            np.concatenate([rare, rare[plausible]]), Labels.of(lemmas), casings, unchanged, unchanged, shares
        )

    def _guessed(self, words: Sequence[str], rare: Ints, lexicon: Lexicon, least_share: float) -> Proposals:
        with_capitals = np.array([word for word in rare.tolist() if words[word] != words[word].lower()], int)
        forms = [words[word].lower() for word in rare.tolist()] + [words[word] for word in with_capitals.tolist()]
        word_of_form = np.concatenate([rare, with_capitals])
        casing_of_form = np.where(np.arange(len(forms)) < len(rare), LOWER, AS_WRITTEN)

        guesses = self._all_edits(forms)
        hashes = self._lemma_hashes(forms, guesses)
        known = self.word_list.has_lemmas(hashes)
        if lexicon.vocabulary:
            known |= lexicon.has_lemmas(hashes)
        possible = (known | (guesses.shares >= least_share)).nonzero()[0]
        in_order = possible[(guesses.forms[possible] - guesses.shares[possible] / 2).argsort(kind="stable")]
        guesses = guesses.take(in_order)
        known = known[in_order]
        kept = (rank_in_group(guesses.forms) < MOST_GUESSES) & (guesses.shares >= least_share)
        kept[known] |= rank_in_group(guesses.forms[known]) < MOST_GUESSES
        guesses = guesses.take(kept)

        columns = guesses.forms, guesses.heads, guesses.tails, guesses.starts, guesses.ends
        rows = zip(*(column.tolist() for column in columns), strict=True)
        new_heads = self.heads.new
        new_tails = self.tails.new
        lemmas = (new_heads[head] + forms[form][start:end] + new_tails[tail] for form, head, tail, start, end in rows)
        return Proposals(
            word_of_form[guesses.forms],
            Labels.of(lemmas),
            casing_of_form[guesses.forms],
            self.heads.keys[guesses.heads],
            self.tails.keys[guesses.tails],
            guesses.shares,
        )

    def _all_edits(self, forms: list[str]) -> _Guesses:
        """Each form's pairs of a head and a tail that leave a stem."""
        lengths = np.fromiter(map(len, forms), np.int64, len(forms))
        head_shares = self.heads.shares(forms)
        tail_shares = self.tails.shares(forms)
        pairs, shares = _pair_up(lengths, head_shares, tail_shares, self.heads.old_lengths, self.tails.old_lengths)
        numbers, heads, tails, starts, ends = pairs
        return _Guesses(numbers, heads, tails, starts, ends, shares)

    def _lemma_hashes(self, forms: list[str], guesses: _Guesses) -> Ints:
        """What `hash_strings` would give for the lemmas, most of which are never spelt out."""
        return _hash_lemmas(guesses, _Letters.of(forms), *self._new_letters)

    @cached_property
    def _new_letters(self) -> tuple[_Letters, _Letters]:
        return _Letters.of(self.heads.new), _Letters.of(self.tails.new)


@kernel
def _pair_up(
    lengths: Ints, heads: SparseRows, tails: SparseRows, old_heads: Ints, old_tails: Ints
) -> tuple[Ints, Floats]:
    """The first five fields of `_Guesses` as the rows of one array, and the shares."""
    most_pairs = 0
    for form in range(len(lengths)):
        most_pairs += (heads.starts[form + 1] - heads.starts[form]) * (tails.starts[form + 1] - tails.starts[form])
    pairs = np.empty((5, most_pairs), np.int64)
    shares = np.empty(most_pairs)
    n_pairs = 0
    for form, length in enumerate(lengths):
        for head in range(heads.starts[form], heads.starts[form + 1]):
            for tail in range(tails.starts[form], tails.starts[form + 1]):
                pairs[0, n_pairs] = form
                pairs[1, n_pairs] = heads.columns[head]
                pairs[2, n_pairs] = tails.columns[tail]
                pairs[3, n_pairs] = start = old_heads[heads.columns[head]]
                pairs[4, n_pairs] = end = length - old_tails[tails.columns[tail]]
                shares[n_pairs] = share = heads.values[head] * tails.values[tail]
                n_pairs += start < end and share >= SMALLEST_SHARE
    return pairs[:, :n_pairs], shares[:n_pairs]


@kernel
def _hash_lemmas(guesses: _Guesses, forms: _Letters, heads: _Letters, tails: _Letters) -> Ints:
    hashes = np.empty(len(guesses.forms), np.int64)
    for row in range(len(hashes)):
        head = guesses.heads[row]
        tail = guesses.tails[row]
        form = forms.starts[guesses.forms[row]]
        key = _hash_on(EMPTY, heads.codes, heads.starts[head], heads.starts[head + 1])
        key = _hash_on(key, forms.codes, form + guesses.starts[row], form + guesses.ends[row])
        hashes[row] = _hash_on(key, tails.codes, tails.starts[tail], tails.starts[tail + 1])
    return hashes


@inner_kernel
def _hash_on(key: int, codes: Ints, start: int, end: int) -> int:
    for place in range(start, end):
        key = mix(key, codes[place])
    return key


@lru_cache(1 << 16)
def _edit_keys(word: str, lemma: str) -> tuple[int, int, int]:
    casing, head, tail = edit_between(word, lemma)
    return casing, change_key(head), change_key(tail)


def _listed(words: Sequence[str], lexicon: Lexicon, found: Found, least_share: float) -> Proposals:
    lemmas = lexicon.lemmas.ids[found.lines]
    lemmatised = (lemmas >= 0).nonzero()[0]
    examples, pair_of_row = distinct_columns(found.words[lemmatised], lemmas[lemmatised])
    numbers = found.words[lemmatised[examples]]
    lemmas = lemmas[lemmatised[examples]]
    counts = np.bincount(pair_of_row, lexicon.counts[found.lines[lemmatised]])
    usual = counts >= least_share * np.bincount(numbers, counts)[numbers]
    numbers = numbers[usual]
    lemmas = lemmas[usual]
    return Proposals.of(words, numbers, [lexicon.lemmas.names[lemma] for lemma in lemmas.tolist()])
