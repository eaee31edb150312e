"""The text as the segmenter's corpus would have written it, character for character.

The segmenter's models read capitals as signs of names and sentences. They would be misled by text in capitals, with
each word capitalised or without any capitals, by verse, and by words that lack their accents or have old letters.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Ints, spans
from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up
from efbench.features.hashing import code_points
from efbench.normalising.letters import plain, plain_character, skeleton
from efbench.segmentation import case_styles
from efbench.segmentation.case_styles import CAPITALISE, KEEP_CASE, USUAL_CASE, case_actions
from efbench.segmentation.characters import FULL_STOP, LOWER, UPPER, is_letter
from efbench.segmentation.forms import Strings, Types
from efbench.segmentation.passages import Passage
from efbench.segmentation.sentence_rules import STOP
from efbench.segmentation.units import Units, following
from efbench.segmentation.word_cases import WordCases

_ACCENT = 3  # One more action: the piece keeps its case, and gets the accents that the corpus has.
_N_ACTIONS = 4
_LAST_ASCII = 127


@dataclass(frozen=True, eq=False)
class Respeller:
    """`words` are the corpus's runs of letters in lower case, and `characters` are all its characters.

    `abbreviations` are those words that it mostly writes with a stop of their own.
    """

    cases: WordCases
    words: dict[str, int]
    abbreviations: dict[str, int]
    characters: str

    @classmethod
    def of(cls, passages: Sequence[Passage], cases: WordCases) -> Respeller:
        counts: Counter[str] = Counter()
        with_stop: Counter[str] = Counter()
        for passage in passages:
            pieces = passage.pieces
            words = pieces.types.lower.list()
            is_word = is_letter(pieces.first)
            has_stop = is_word & ~passage.cuts & following(pieces.first == FULL_STOP)
            counts.update(map(words.__getitem__, pieces.forms.ids[is_word].tolist()))
            with_stop.update(map(words.__getitem__, pieces.forms.ids[has_stop].tolist()))
        abbreviations = [word for word, count in with_stop.items() if 2 * count > counts[word]]
        characters = set().union(*(passage.pieces.types.folded.lines for passage in passages))
        return cls(cases, index_of(counts), index_of(abbreviations), "".join(sorted(characters)))

    def respell(self, pieces: Units, verses: Ints) -> Units:
        """The same pieces in another text of the same length. `verses` are the pieces that start lines of verse."""
        if not len(pieces):
            return pieces
        words = pieces.types.lower.list()
        rows, has_accent = self._rows_and_accents(words, pieces.types.lower)
        actions = self._actions(pieces, words, rows, verses)
        # A type that the corpus has in another spelling only may have lost its accents, or have old letters.
        is_variant = (rows != NO_ANSWER) & (look_up(words, self.words) == NO_ANSWER)
        if is_variant.any():
            actions[(actions == KEEP_CASE) & is_variant[pieces.forms.ids] & _lack_accents(pieces, has_accent)] = _ACCENT
        keys = _N_ACTIONS * pieces.forms.ids + actions
        is_wanted = np.zeros((len(words), _N_ACTIONS), bool)
        is_wanted.flat[keys] = True
        is_wanted[:, KEEP_CASE] &= is_variant | self._have_foreign_characters(pieces.types)

        changed = {}
        for key in np.flatnonzero(is_wanted).tolist():
            number, action = divmod(key, _N_ACTIONS)
            written = pieces.forms.names[number]
            spelling = self._spell(written, words[number], int(rows[number]), action)
            if spelling != written and len(spelling) == len(written):
                changed[key] = spelling
        return _with_spellings(pieces, keys, changed) if changed else pieces

    def _rows_and_accents(self, words: list[str], lower: Strings) -> tuple[Ints, Bools]:
        """Each word's row among the `cases`, and whether it has an accent. A word in ASCII is its own skeleton."""
        rows = look_up(words, self.cases.rows)
        has_accent = np.zeros(len(words), bool)
        special = lower.having(lower.codes > _LAST_ASCII).nonzero()[0]
        lines = "".join([f"{words[number]}\n" for number in special.tolist()])
        skeletons = skeleton(lines).split("\n")[:-1]
        rows[special] = look_up(skeletons, self.cases.rows)
        has_accent[special] = list(map(str.__ne__, skeletons, plain(lines).split("\n")))
        return rows, has_accent

    def _actions(self, pieces: Units, words: list[str], rows: Ints, verses: Ints) -> Ints:
        types = pieces.types
        lengths = types.folded.lengths
        is_abbreviation = np.fromiter(map(self.abbreviations.__contains__, words), bool, len(words))
        described = case_styles.Types(
            _shapes(types),
            lengths,
            types.first,
            types.punctuation(STOP),
            is_abbreviation | ((lengths == 1) & is_letter(types.first)),
            self.cases.capital_shares[rows],
            self.cases.chaining,
        )
        actions = case_actions(pieces.forms.ids, pieces.gaps, described, self.cases.starts_with_capitals)
        if len(verses):
            after_stop = described.is_stop[pieces.forms.ids[verses - 1]]
            actions[verses[~after_stop]] = USUAL_CASE
        return actions

    def _have_foreign_characters(self, types: Types) -> Bools:
        """The types with a character that the corpus lacks, and that has a plain form."""
        codes = types.folded.codes
        foreign = [code for code in set(codes[codes > _LAST_ASCII].tolist()) if self._plain(chr(code)) != chr(code)]
        return types.folded.having(np.isin(codes, foreign)) if foreign else np.zeros(len(types.first), bool)

    def _plain(self, character: str) -> str:
        stand_in = character if character in self.characters else plain_character(character)
        return stand_in if len(stand_in) == 1 else character

    def _spell(self, written: str, lower: str, row: int, action: int) -> str:
        usual = self.cases.usual[row] if row != NO_ANSWER else ""
        if lower in self.words:
            letters = lower
        elif plain(lower) == plain(usual.lower()) or (
            usual and action != KEEP_CASE and plain(lower) == skeleton(lower)
        ):
            letters = usual.lower()
        else:
            letters = "".join(map(self._plain, written)).lower()
        if action in (KEEP_CASE, _ACCENT):
            return letters.upper() if written.isupper() else _with_initial(letters, written[0].isupper())
        if letters != usual.lower():
            usual = _with_initial(letters, self.cases.capital_shares[row] > 0.5)
        return _with_initial(usual, action == CAPITALISE)


def _lack_accents(pieces: Units, has_accent: Bools) -> Bools:
    """The pieces whose paragraph has no accent at all."""
    is_bare = np.ones(pieces.paragraphs[-1] + 1, bool)
    is_bare[pieces.paragraphs[has_accent[pieces.forms.ids]]] = False
    return is_bare[pieces.paragraphs]


def _shapes(types: Types) -> Ints:
    """How each type is written. `LOWER` also stands for letters without case, which `upper` leaves as they are."""
    initials = types.folded.codes[types.folded.starts]
    is_small = types.first == LOWER
    caseless = [code for code in set(initials[is_small].tolist()) if chr(code).title() == chr(code)]
    if caseless:
        is_small &= ~np.isin(initials, caseless)
    has_capital = types.first == UPPER
    in_capitals = has_capital & (types.last == UPPER) & (types.folded.lengths > 1)
    return case_styles.SMALL * is_small + case_styles.CAPITALISED * has_capital + in_capitals


def _with_initial(word: str, is_capital: bool) -> str:
    return word[0].upper() + word[1:] if is_capital else word


def _with_spellings(pieces: Units, keys: Ints, spellings: dict[int, str]) -> Units:
    """Each piece whose key has a spelling gets that, which is as long as its own."""
    lengths = np.fromiter(map(len, spellings.values()), np.int64)
    numbers = np.full(keys.max() + 1, -1, np.int32)
    numbers[list(spellings)] = np.arange(len(spellings))
    changed = np.flatnonzero(numbers[keys] >= 0)
    starts = (np.cumsum(lengths) - lengths)[numbers[keys[changed]]]
    own_lengths = pieces.ends[changed] - pieces.starts[changed]
    codes = pieces.codes.copy()
    letters = code_points("".join(spellings.values()))
    codes[spans(pieces.starts[changed], own_lengths)] = letters[spans(starts, own_lengths)]
    ids = pieces.forms.ids.copy()
    ids[changed] = len(pieces.forms.names) + numbers[keys[changed]]
    return pieces.respelt(codes, Labels(ids, (*pieces.forms.names, *spellings.values())))
