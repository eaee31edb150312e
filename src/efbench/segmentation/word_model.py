"""The words of multiword tokens: from a table, from the context where the table wavers, or letter by letter."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from efbench.arrays import Bools, Ints, offsets_of, spans
from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up
from efbench.features.memo import REMEMBERED_WORDS, Memo
from efbench.normalising.letters import skeleton
from efbench.segmentation.characters import fold
from efbench.segmentation.classifier import Classifier, Examples, Settings
from efbench.segmentation.clitics import Clitics
from efbench.segmentation.forms import Types
from efbench.segmentation.letter_edits import CUT, LetterModel, SplitExamples
from efbench.segmentation.passages import Passage, without_each
from efbench.segmentation.questions import Question
from efbench.segmentation.token_rules import ADDRESS_SIGNS
from efbench.segmentation.units import Units

LONGEST_TOKEN = 50  # Letters. A longer one is split only if the table has it.
TEMPLATES = (
    *("lower", "word", "lower lower-1", "lower lower+1", "lower suffix2-1", "lower suffix2+1", "lower shape+1"),
    *("lower suffix1-1", "lower lower+2", "lower lower-2", "shape shape-1", "lower-1", "lower+1", "suffix2-1"),
)
SETTINGS = Settings(TEMPLATES, tolerance=0.01, epochs=10, rate=0.05)


class SplitTable(NamedTuple):
    """`numbers` has all tokens of a corpus, in lower case. `usually` tells which are split more often than not.

    `splits` has each one's commonest split, which is empty if it has none.
    """

    numbers: dict[str, int]
    splits: tuple[str, ...]
    usually: Bools

    @classmethod
    def of(cls, passages: Sequence[Passage], splits: Sequence[Labels]) -> SplitTable:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for passage, split in zip(passages, splits, strict=True):
            tokens = passage.tokens.types.lower.list()
            ways = [*split.names, ""]
            pairs = Counter(zip(passage.tokens.forms.ids.tolist(), split.ids.tolist(), strict=True))
            for (token, way), count in pairs.items():
                counts[tokens[token]][ways[way]] += count
        commonest = tuple(max(filter(None, own), key=own.__getitem__, default="") for own in counts.values())
        usually = np.array([2 * own[""] < own.total() for own in counts.values()])
        return cls(index_of(counts), commonest, usually)

    def usual(self, token: str) -> str:
        number = self.numbers[token]
        return self.splits[number] if self.usually[number] else token


@dataclass(frozen=True, eq=False)
class WordModel:
    """`context` decides on the tokens that the corpus splits only sometimes, such as French `des`."""

    table: SplitTable
    context: Classifier
    letters: LetterModel
    clitics: Clitics | None = None

    @classmethod
    def fit(cls, passages: Sequence[Passage], words: Labels, seed: int) -> WordModel | None:
        """None if every token is one word."""
        words = words.mapped(lambda word: fold(" ".join(word.split())).lower() or None)
        splits = [_gold_splits(passage, words) for passage in passages]
        if not any(split.names for split in splits):
            return None
        table = SplitTable.of(passages, splits)
        examples = []
        for passage, split in zip(passages, splits, strict=True):
            numbers = look_up(passage.tokens.types.lower.list(), table.numbers)
            question = _ask(passage.tokens, table.usually[numbers])
            examples.append(Examples(question, split.present(), np.ones(len(split), bool)))
        letters = LetterModel.fit(list(_split_examples(passages, words, table)), Counter(words.counts()), seed)
        clitics = Clitics.of({token: table.usual(token) for token in table.numbers})
        return cls(table, Classifier.fit(examples, SETTINGS, seed), letters, clitics)

    def words(self, tokens: Units, forms: Labels) -> tuple[Labels, Ints]:
        """The words, and the offset of each token's. `forms` are the tokens as they were written."""
        splits, usually = self._splits(tokens.types)
        is_split = self.context.answers(_ask(tokens, usually))

        # Each type is listed as one word, and after all of them come the words of those that are split somewhere.
        split_types, examples, which = np.unique(forms.ids[is_split], return_index=True, return_inverse=True)
        seen_types = tokens.forms.ids[is_split][examples]
        parts = [
            spell(forms.names[t], splits[s]) for t, s in zip(split_types.tolist(), seen_types.tolist(), strict=True)
        ]
        listed = Labels.of([*forms.names, *chain.from_iterable(parts)])
        part_offsets = len(forms.names) + offsets_of(np.fromiter(map(len, parts), np.int64))
        starts = forms.ids.astype(np.int64)
        starts[is_split] = part_offsets[which]
        lengths = np.ones(len(tokens), np.int64)
        lengths[is_split] = np.diff(part_offsets)[which]
        return Labels(listed.ids[spans(starts, lengths)], listed.names), offsets_of(lengths)

    def _splits(self, types: Types) -> tuple[NDArray[np.object_], Bools]:
        """How each type is split if it is, and whether it usually is."""
        numbers = look_up(types.lower.list(), self.table.numbers)
        splits = self._table_splits[numbers]
        usually = self.table.usually[numbers] & (numbers != NO_ANSWER)
        unseen = (numbers == NO_ANSWER).nonzero()[0]
        found = self._memo.values(types.feature("word")[unseen], lambda new: self._new_splits(types, unseen[new]))
        splits[unseen] = found
        usually[unseen] = found != ""
        return splits, usually

    @cached_property
    def _table_splits(self) -> NDArray[np.object_]:
        """With an empty one at the end, for the tokens that the table lacks."""
        return np.array([*self.table.splits, ""], object)

    @cached_property
    def _memo(self) -> Memo:
        return Memo(REMEMBERED_WORDS, object)

    def _new_splits(self, types: Types, unseen: Ints) -> NDArray[np.object_]:
        """The split of each of these types, which the table lacks, or an empty one."""
        splits = np.full(len(unseen), "", object)
        tokens = list(map(types.folded.list().__getitem__, unseen.tolist()))
        places = np.fromiter(map(_may_split, tokens), bool, len(tokens)).nonzero()[0].tolist()
        tokens = list(map(tokens.__getitem__, places))
        by_letters = self.letters.split(tokens)
        by_clitics = self.clitics.split_all(tokens) if self.clitics else {}
        for number, split in (by_clitics | by_letters).items():
            splits[places[number]] = split
        return splits


@lru_cache(1 << 16)
def spell(token: str, split: str) -> tuple[str, ...]:
    """The words of a split in the token's own characters where they are its parts, and else in its case."""
    words = split.split(CUT)
    composed = unicodedata.normalize("NFC", token)
    if skeleton("".join(words)) == skeleton(token) and sum(map(len, words)) == len(composed):
        words = [composed[start:end] for start, end in pairwise(accumulate(map(len, words), initial=0))]
    elif token.isupper() and len(composed) > 2:
        words = [word.upper() for word in words]
    elif token[0].isupper():
        words[0] = words[0].capitalize()
    return tuple(words if token == composed else (unicodedata.normalize("NFD", word) for word in words))


def _may_split(token: str) -> bool:
    is_address = not token.isalpha() and any(sign in token for sign in (*ADDRESS_SIGNS, "#"))
    return 0 < len(token) <= LONGEST_TOKEN and not is_address


def _ask(tokens: Units, usually: Bools) -> Question:
    """`usually` has a value per type."""
    return Question(tokens, tokens.feature("lower"), usually[tokens.forms.ids], {})


def _gold_splits(passage: Passage, words: Labels) -> Labels:
    """No label for a token that is one word."""
    splits: list[str | None] = [None] * len(passage.tokens)
    for token in np.flatnonzero(np.diff(passage.words) > 1).tolist():
        own = words.ids[passage.words[token] : passage.words[token + 1]].tolist()
        parts = [words.names[word] for word in own if word != NO_ANSWER]
        if len(parts) > 1:
            splits[token] = CUT.join(parts)
    return Labels.of(splits)


def _split_examples(passages: Sequence[Passage], words: Labels, table: SplitTable) -> Iterator[SplitExamples]:
    """Each token once, since those that were never seen are like the rare ones."""
    counts = [Counter(words.take(np.arange(passage.words[0], passage.words[-1])).counts()) for passage in passages]
    used: set[str] = set()
    for passage, known in zip(passages, without_each(counts), strict=True):
        spellings = {token.lower(): token for token in passage.tokens.types.folded.list()}
        new = [token for token in spellings if token not in used and _may_split(token)]
        used.update(new)
        yield SplitExamples([spellings[token] for token in new], [table.usual(token) for token in new], known)
