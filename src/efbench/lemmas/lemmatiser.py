"""Proposing the lemmas that a word may have, whatever its tag and its sentence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints, distinct_rows, offsets_of, rank_in_group, spans
from efbench.corpus.labels import Labels
from efbench.features.hashing import EMPTY, code_points, hash_strings, mix
from efbench.features.sparse import row_of_entry
from efbench.lemmas.changes import SMALLEST_SHARE, Changes, change_keys
from efbench.lemmas.edits import AS_WRITTEN, CAPITALISED, CASINGS, LOWER, UNCHANGED, edit_between
from efbench.lexicon.lexicon import Found, Lexicon
from efbench.runtime.compiled import kernel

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
        edits = [edit_between(words[word], lemma) for word, lemma in zip(numbers.tolist(), lemmas, strict=True)]
        casings = np.array([edit.casing for edit in edits], int)
        heads = change_keys([edit.head for edit in edits])
        tails = change_keys([edit.tail for edit in edits])
        return cls(numbers, Labels.of(lemmas), casings, heads, tails, np.ones(len(edits)))

    @classmethod
    def merge(cls, pieces: Sequence[Proposals]) -> Proposals:
        """Sorted by word. Of equal lemmas for one word, the first stays."""
        words = np.concatenate([piece.words for piece in pieces])
        lemmas = Labels.join([piece.lemmas for piece in pieces])
        first = np.sort(distinct_rows(np.column_stack([words, lemmas.ids]))[0])
        kept = first[np.argsort(words[first], kind="stable")]
        columns = zip(*((piece.casings, piece.heads, piece.tails, piece.shares) for piece in pieces), strict=True)
        rest = (np.concatenate(column)[kept] for column in columns)
        return cls(words[kept], Labels(lemmas.ids[kept], lemmas.names), *rest)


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
        lemmas = spellings + [names[place] for place in np.flatnonzero(plausible)]
        has_capitals = np.array([word != word.lower() for word in spellings], bool)
        casings = np.append(np.where(has_capitals, AS_WRITTEN, LOWER), np.full(plausible.sum(), CAPITALISED))
        unchanged = np.repeat(change_keys([UNCHANGED]), len(lemmas))
        shares = np.full(len(lemmas), SMALLEST_SHARE)
        return Proposals(np.append(rare, rare[plausible]), Labels.of(lemmas), casings, unchanged, unchanged, shares)

    def _guessed(self, words: Sequence[str], rare: Ints, lexicon: Lexicon, least_share: float) -> Proposals:
        with_capitals = np.array([word for word in rare.tolist() if words[word] != words[word].lower()], int)
        forms = [words[word].lower() for word in rare.tolist()] + [words[word] for word in with_capitals.tolist()]
        word_of_form = np.concatenate([rare, with_capitals])
        casing_of_form = np.repeat([LOWER, AS_WRITTEN], [len(rare), len(with_capitals)])

        guesses = self._all_edits(forms)
        hashes = self._lemma_hashes(forms, guesses)
        known = self.word_list.has_lemmas(hashes) | lexicon.has_lemmas(hashes)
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
        """Each form's pairs of a head and a tail that leave a stem, the likeliest first."""
        head_shares = self.heads.shares(forms)
        tail_shares = self.tails.shares(forms)
        form_of_head = row_of_entry(head_shares)
        n_tails = np.diff(tail_shares.indptr)[form_of_head]
        tail_entries = spans(tail_shares.indptr[form_of_head], n_tails)

        numbers = np.repeat(form_of_head, n_tails)
        heads = np.repeat(head_shares.indices, n_tails)
        tails = tail_shares.indices[tail_entries]
        shares = np.repeat(head_shares.data, n_tails) * tail_shares.data[tail_entries]
        starts = self.heads.old_lengths[heads]
        ends = np.fromiter(map(len, forms), np.int64)[numbers] - self.tails.old_lengths[tails]
        guesses = _Guesses(numbers, heads, tails, starts, ends, shares)
        guesses = guesses.take((starts < ends) & (shares >= SMALLEST_SHARE))
        return guesses.take(np.argsort(guesses.forms - guesses.shares / 2, kind="stable"))

    def _lemma_hashes(self, forms: list[str], guesses: _Guesses) -> Ints:
        """What `hash_strings` would give for the lemmas, most of which are never spelt out."""
        strings = [*forms, *self.heads.new, *self.tails.new]
        letters = code_points("".join(strings))
        places = offsets_of(np.fromiter(map(len, strings), np.int64))
        heads = len(forms) + guesses.heads
        tails = len(forms) + len(self.heads.new) + guesses.tails
        stems = places[guesses.forms]
        hashes = np.full(len(stems), EMPTY, np.int64)
        _hash_on(hashes, letters, places[heads], places[heads + 1])
        _hash_on(hashes, letters, stems + guesses.starts, stems + guesses.ends)
        _hash_on(hashes, letters, places[tails], places[tails + 1])
        return hashes


@kernel
def _hash_on(hashes: Ints, letters: Ints, starts: Ints, ends: Ints) -> None:
    """Let each hash go on with a stretch of the letters."""
    for row in range(len(hashes)):
        for place in range(starts[row], ends[row]):
            hashes[row] = mix(hashes[row], letters[place])


def _listed(words: Sequence[str], lexicon: Lexicon, found: Found, least_share: float) -> Proposals:
    rows = np.column_stack([found.words, lexicon.lemmas.ids[found.lines]])
    lemmatised = rows[:, 1] >= 0
    examples, pair_of_row = distinct_rows(rows[lemmatised])
    numbers, lemmas = rows[lemmatised][examples].T
    counts = np.bincount(pair_of_row, lexicon.counts[found.lines][lemmatised])
    usual = counts >= least_share * np.bincount(numbers, counts)[numbers]
    numbers = numbers[usual]
    lemmas = lemmas[usual]
    return Proposals.of(words, numbers, [lexicon.lemmas.names[lemma] for lemma in lemmas.tolist()])
