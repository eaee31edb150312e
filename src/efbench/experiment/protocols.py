"""Protocols: where the examples that combiners learn from come from."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.split import folds, hold_out, require_groups
from efbench.errors import require
from efbench.predictions.resampling import Learner, Model, accuracy
from efbench.training.plan import Plan


class Protocol(ABC):
    """A way to get the examples that combiners learn from."""

    # Whether the taggers have seen the examples that they tag.
    in_sample: ClassVar[bool] = False

    @abstractmethod
    def plan(self, train: Corpus, development: Corpus | None, seed: int) -> Plan:
        """Which sentences the taggers learn from, and which they tag for the combiners."""

    def trained_as(self, learner: Learner) -> Learner:
        """The tagger or combiner as this protocol trains it."""
        return learner


@dataclass(frozen=True)
class InSample(Protocol):
    """Steding 2017: combiners learn from the taggers' output on their own training data."""

    in_sample = True

    def plan(self, train: Corpus, development: Corpus | None, seed: int) -> Plan:
        return Plan.of_one_round(train, train)


@dataclass(frozen=True)
class HeldOut(Protocol):
    """Søgaard 2009: combiners learn from a part that the taggers do without.

    That is a `share` of the training sentences; by default the dataset's development part, or else a fifth.
    """

    share: float | None = None

    def __post_init__(self) -> None:
        require(self.share is None or 0 < self.share < 1, "share is between 0 and 1.")

    def plan(self, train: Corpus, development: Corpus | None, seed: int) -> Plan:
        if development and self.share is None:
            return Plan.of_one_round(train, development)
        return Plan.of_one_round(*hold_out(train, self.share or 0.2, seed))


@dataclass(frozen=True)
class _Folded(Protocol):
    folds: int

    def __post_init__(self) -> None:
        require(self.folds > 1, "folds must be at least 2.")


@dataclass(frozen=True)
class OutOfFold(_Folded):
    """Wolpert 1992: combiners learn from all training sentences, each tagged by taggers that have not seen it."""

    folds: int = 5

    def plan(self, train: Corpus, development: Corpus | None, seed: int) -> Plan:
        require_groups(train.text, self.folds)
        return Plan.out_of_fold(train, self.folds, seed)


@dataclass(frozen=True)
class OutOfDocument(OutOfFold):
    """As `OutOfFold`, but with whole documents or long runs of sentences in a fold, as `efbench train` has them.

    So combiners learn how the taggers fare on text that is as new to them as a user's will be.
    """

    def plan(self, train: Corpus, development: Corpus | None, seed: int) -> Plan:
        return super().plan(train.grouped_honestly(self.folds), development, seed)


@dataclass(frozen=True)
class BestOfFolds:
    """Trains a model per fold, and keeps the one that is most accurate on its own held-out fold."""

    learner: Learner
    folds: int

    def fit(self, examples: Any, seed: int = 0) -> Model:
        """The best of the models of all folds."""

        def trial(rest: Ints, held_out: Ints) -> tuple[float, Model]:
            model = self.learner.fit(examples.select(rest), seed)
            check = examples.select(held_out)
            return accuracy(model.predict(check.inputs), check.gold), model

        trials = (trial(rest, held_out) for rest, held_out in folds(examples.text, self.folds, seed))
        _, best = max(trials, key=lambda result: result[0])
        return best


@dataclass(frozen=True)
class BestFold(_Folded, InSample):
    """Steding 2017, Table 6.2: in sample, but each tagger and combiner is the best of its cross-validation."""

    folds: int = 10

    def trained_as(self, learner: Learner) -> Learner:
        return BestOfFolds(learner, self.folds)
