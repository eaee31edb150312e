"""Which sentences each tagger learns from, and which it tags for the combiners."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.split import folds, hold_out
from efbench.corpus.text import Text
from efbench.knowledge.coverage import in_both_views
from efbench.taggers.contract import Tagger


@dataclass(frozen=True, eq=False)
class Plan:
    """Who learns from which sentences.

    The taggers that tag the test part learn from `final`; combiners learn from tagged `examples`.

    In each round, taggers trained on a corpus tag some sentences of `examples`.
    """

    final: Corpus
    examples: Corpus
    rounds: list[tuple[Corpus, Ints]]

    @classmethod
    def of_one_round(cls, train: Corpus, examples: Corpus) -> Self:
        """The plan in which taggers learn from `train` and tag all the examples."""
        return cls(train, examples, [(train, np.arange(examples.text.n_sentences))])

    @classmethod
    def out_of_fold(cls, train: Corpus, n_folds: int, seed: int) -> Self:
        """The plan in which each fold is tagged by taggers that have learned from the others."""
        parts = folds(train.text, n_folds, seed)
        return cls(train, train, [(train.select(rest), held_out) for rest, held_out in parts])

    def in_both_views(self) -> Self:
        """The same rounds, each of which tags its sentences without and with the lexicon's lines for them."""
        n_sentences = self.examples.text.n_sentences
        rounds = [(learned, np.append(own, own + n_sentences)) for learned, own in self.rounds]
        return replace(self, examples=in_both_views(self.examples), rounds=rounds)

    @cached_property
    def texts(self) -> list[Text]:
        """What each round tags."""
        return [self.examples.text.select(sentences) for _, sentences in self.rounds]


def plan_taggers(
    taggers: Mapping[str, Tagger], make_plan: Callable[[Corpus], Plan], train: Corpus, seed: int
) -> dict[str, Plan]:
    """Each tagger's plan.

    Foreign taggers learn from a slice that no other system sees. All plans have the same examples.
    """
    share = max(tagger.own_share() for tagger in taggers.values())
    rest, own_slice = hold_out(train, share, seed) if share else (train, train)
    plan = make_plan(rest)
    foreign = Plan.of_one_round(own_slice, plan.examples)
    return {name: foreign if tagger.foreign else plan for name, tagger in taggers.items()}
