"""The normaliser, which gives the taggers each word as their training corpus would have spelt it."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, distinct_rows
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.normalising.cases import CaseHabits, CorpusCases
from efbench.normalising.choice import AT_START, OWN_LETTERS, OWN_LETTERS_WITH_ACCENTS, Choices, choose
from efbench.normalising.context import ContextModel, common_tags
from efbench.normalising.letter_model import LetterModel
from efbench.normalising.letters import lower
from efbench.normalising.replacing import replaced
from efbench.normalising.shapes import CAPITALISED, Shapes
from efbench.normalising.suspicion import CHAINS, EACH_CAPITALISED, suspect
from efbench.normalising.typography import Typography
from efbench.normalising.variants import Variants

FEW_HEADINGS = 0.01  # With this share of headings in the corpus, capitalised words are lowered half as readily.


class Respelt(NamedTuple):
    """A text as a corpus would spell it. The accents of the tokens in `guessed` are wrong with these `doubts`."""

    text: Text
    guessed: Ints = np.zeros(0, np.int64)
    doubts: Floats = np.zeros(0, np.float32)


@dataclass(frozen=True, eq=False, repr=False)
class Normaliser:
    """Respells a text as a corpus would: its typography, its letter case and its accents.

    It is a noisy-channel model that learns from the corpus alone. The words of a sentence tell how likely it is that
    its case or its accents were changed. A doubtful word then gets the spelling that best suits its context and that
    probability. So ordinary text stays as it is, and a sentence is respelt the same wherever it stands.
    """

    typography: Typography
    habits: CaseHabits
    variants: Variants
    context: ContextModel
    letters: LetterModel | None

    @classmethod
    def learn(cls, corpus: Corpus, seed: int = 0) -> Normaliser:
        """From a corpus with its coarsest tags, which help to tell a name from a word, or `è` from `e`."""
        require(corpus.text.n_tokens, "A normaliser cannot learn from an empty corpus.")
        text = Text(corpus.text.words.normalised(), corpus.text.offsets)
        shapes = Shapes.of(text.words.names)
        tags = common_tags(corpus.gold)
        habits, cases = CorpusCases.of(text, shapes, tags)
        return cls(
            Typography.learn(text.words),
            habits,
            Variants.count(text.words, shapes, tags, cases),
            ContextModel.learn(text, tags, cases, seed),
            LetterModel.learn(text.words.names),
        )

    def apply(self, text: Text, listed: Container[str] = ()) -> Text:
        """The same tokens and sentences, as the corpus would have spelt them.

        Words that are `listed`, as in a lexicon, keep the letters that the corpus lacks.
        """
        return self.respell(text, listed).text

    def retyped(self, text: Text, listed: Container[str] = ()) -> Text:
        """The text in the corpus's typography, which takes no context and little time."""
        return self.typography.apply(text, self.variants.vocabulary, self.letters, listed)

    def respell(self, text: Text, listed: Container[str] = ()) -> Respelt:
        """What `apply` gives, and how doubtful its accents are."""
        text = self.retyped(text, listed)
        words = text.words
        table = self.variants.table
        shapes = Shapes.of(words.names)
        suspicion = suspect(table, shapes, text, self._chains, self.habits.first_lower)
        if not len(suspicion.tokens):
            return Respelt(text)
        expected = self.context.expect(text, suspicion.tokens)
        choices = choose(table, shapes, words.ids, suspicion, expected, self.habits.capitalises_first)
        if len(choices.tokens):
            text = Text(self._replaced(words, shapes, choices), text.offsets)
        is_guessed = choices.doubts > 0
        return Respelt(text, suspicion.tokens[is_guessed], choices.doubts[is_guessed])

    def _replaced(self, words: Labels, shapes: Shapes, choices: Choices) -> Labels:
        rows = np.column_stack([words.ids[choices.tokens], choices.sources, choices.cases])
        examples, kind_of_choice = distinct_rows(rows)
        spellings = Labels.of(self._spell(words.names, shapes, rows[examples].tolist()))
        chosen = Labels(spellings.ids[kind_of_choice], spellings.names)
        return replaced(words, choices.tokens, chosen)

    def __repr__(self) -> str:
        return f"<Normaliser of {len(self.variants.vocabulary):,} words>"

    @cached_property
    def _chains(self) -> Floats:
        """The taggers have learned to read what their corpus often has, so that is changed less readily."""
        chains = CHAINS.copy()
        chains[EACH_CAPITALISED, 0] *= FEW_HEADINGS / (FEW_HEADINGS + self.habits.headings)
        return chains

    def _spell(self, words: Sequence[str], shapes: Shapes, choices: list[list[int]]) -> list[str]:
        """The spelling for each choice of a word, the source of its letters, and its case."""
        new_words = {}
        for source in (OWN_LETTERS, OWN_LETTERS_WITH_ACCENTS):
            own = [words[word] for word, chosen, _ in choices if chosen == source]
            new_words[source] = dict(zip(own, self._in_lower_case(own, source != OWN_LETTERS), strict=True))

        known_cases = self.variants.table.shapes.cases
        spellings = []
        for word, source, case in choices:
            written = words[word]
            letters = self.variants.names[source] if source >= 0 else new_words[source][written]
            looks = CAPITALISED if case == AT_START else case
            has_known_look = source >= 0 and known_cases[source] == looks
            is_as_written = shapes.cases[word] == looks and lower(letters) == lower(written)
            if is_as_written and (written in self.variants.vocabulary or not has_known_look):
                spellings.append(written)
            else:
                spellings.append(letters if has_known_look else self.habits.in_case(letters, case))
        return spellings

    def _in_lower_case(self, words: list[str], with_accents: bool) -> list[str]:
        return self.letters.respell(words, with_accents) if self.letters and words else list(map(lower, words))
