"""Keeping the gold out of the other sources. Members would rely on them more than new text allows, and so would
the cross-validated accuracy."""

import logging
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from efbench.arrays import Bools, Ints, distinct_rows, offsets_of
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, OUTSIDE, Labels, look_up
from efbench.corpus.text import Text
from efbench.features.hashing import hash_rows, hash_strings, slots_of, table_of
from efbench.features.word_features import word_feature
from efbench.lexicon.lexicon import Lexicon

log = logging.getLogger(__name__)

WINDOW = (-1, 0, 1, 2)
COPIED_FROM = 0.4
ALL_RARE_WORDS = 0.98
FEWEST_RARE_WORDS = 20
LEAST_KEPT_SHARE = 0.3
NOTHING_NEW = "is empty, or has no sentence that the gold corpus lacks. There is nothing to learn from it."


class Copies:
    """Finds the sentences of some texts elsewhere, even if they are cut into words and sentences a little otherwise."""

    def __init__(self, originals: Iterable[Text]) -> None:
        windows = np.unique(np.concatenate([_windows(text) for text in originals]))
        self._keys, self._present = table_of(windows, np.ones(len(windows), np.int8))

    def others(self, text: Text) -> Ints:
        """The sentences that are no copies."""
        found = self._present[slots_of(self._keys, _windows(text))]
        n_found = np.diff(offsets_of(found)[text.offsets])
        return np.flatnonzero(n_found < COPIED_FROM * text.lengths)


def _windows(text: Text) -> Ints:
    words = word_feature(text.words, "lower_with_digits")[text.words.ids]
    return hash_rows(*(text.neighbours(words, distance, OUTSIDE) if distance else words for distance in WINDOW))


def as_for_new_text(lexicon: Lexicon, corpus: Corpus, folds: Ints, seed: int) -> Lexicon:
    """The lexicon to train with. If it was drawn from the gold, it loses lines that one fold alone can have given it.

    It keeps as many of them as a lexicon of its size would have by itself. If those are few, it is left out:
    that a line has stayed would then give away that two folds attest it. `folds` has each token's fold.
    """
    words = corpus.text.words.mapped(str.lower)
    first, _ = distinct_rows(np.column_stack([words.ids, folds]))
    n_folds = np.bincount(words.ids[first])
    headwords = Labels.of(map(str.lower, lexicon.vocabulary))
    listed = look_up(words.names, dict.fromkeys(headwords.names, 0)) == 0
    n_others = len(headwords.names) - listed.sum()
    if not _drawn_from_gold(listed, n_folds, n_others):
        return lexicon

    kept_share = _plausible_share(words, listed, n_folds, n_others) / listed[n_folds == 1].mean()
    if kept_share < LEAST_KEPT_SHARE:
        log.warning(
            "The lexicon seems to be drawn from the corpus itself, and to have little more. Training and "
            "cross-validation do without it. The model keeps it, for the words that the corpus lacks"
        )
        return Lexicon.empty()
    log.warning(
        "The lexicon seems to be drawn from the corpus itself. The model keeps all of it, but training and "
        "cross-validation do without %.0f%% of the entries that only one fold attests, as new text would",
        100 * max(1 - kept_share, 0),
    )
    word_of_line = headwords.ids_in(words.names)[lexicon.words.ids]
    rare_word = np.append(n_folds == 1, False)[word_of_line]
    # All lines of a rare word stay or go together.
    lots = hash_rows(hash_strings(headwords.names), np.full(len(headwords.names), seed))[headwords.ids]
    unlucky = ((lots >> 8) % 1000 >= 1000 * kept_share)[lexicon.words.ids]
    hidden = unlucky & (rare_word | _attested_in_one_fold(lexicon, word_of_line, words, corpus.gold, folds))
    lines = np.repeat(np.flatnonzero(~hidden), lexicon.counts[~hidden])
    return Lexicon.of(*(column.take(lines) for column in (lexicon.words, lexicon.tags, lexicon.lemmas)))


def _drawn_from_gold(listed: Bools, n_folds: Ints, n_others: int) -> bool:
    """No lexicon of another origin has all the rare words, with their names and misprints.

    Nor has it many of them but hardly any words that the corpus lacks: Chao (1987) gives a lower bound for those.
    """
    once = np.sum(listed & (n_folds == 1))
    twice = np.sum(listed & (n_folds == 2))
    if once < FEWEST_RARE_WORDS:
        return False
    fewest_others = once**2 / (2 * (twice + 1))
    return bool(listed[n_folds == 1].mean() >= ALL_RARE_WORDS or n_others < fewest_others / 3)


def _plausible_share(words: Labels, listed: Bools, n_folds: Ints, n_others: int) -> float:
    """How many of new text's unknown words it would list, if it came from more text like the gold (Heaps' law)."""
    completeness = max(listed[n_folds > 1].mean() if np.any(n_folds > 1) else 1.0, 0.01)
    growth = np.clip(np.mean(np.bincount(words.ids) == 1), 0.1, 0.9)
    size = 1 + n_others / completeness / len(words.names)
    return float(completeness * (1 - size ** (1 - 1 / growth)))


def _attested_in_one_fold(lexicon: Lexicon, word_of_line: Ints, words: Labels, gold: Labels, folds: Ints) -> Bools:
    """For each line, whether just one fold has its word with its tag, which may be one layer of a joint tag."""
    rows = np.column_stack([words.ids, gold.ids, folds])[gold.present()]
    folds_of_pair = defaultdict(set)
    for word, tag, fold in rows[distinct_rows(rows)[0]].tolist():
        for value in gold.names[tag].split("\t"):
            folds_of_pair[word, value].add(fold)
    attested = np.zeros(len(word_of_line), bool)
    for line in np.flatnonzero((word_of_line != NO_ANSWER) & lexicon.tags.present()).tolist():
        attested[line] = len(folds_of_pair[word_of_line[line], lexicon.tags.names[lexicon.tags.ids[line]]]) == 1
    return attested
