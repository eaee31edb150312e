"""The loop of training, selecting and annotating, simulated: the training part's gold tags play the annotator."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.evaluation.scored import Record
from efbench.experiment.study import Study, Trial
from efbench.model.presets import Preset
from efbench.predictions.resampling import accuracy
from efbench.selection import choose_sentences, distinct_sentences, doubt_in
from efbench.taggers.contract import TAGGER_N_BEST, TaggerModel
from efbench.training.ensemble import train_ensemble
from efbench.training.options import TrainingOptions


class Round(NamedTuple):
    """A model, what it has learned from, and the text from which `budget` words are to be chosen."""

    model: TaggerModel
    annotated: Corpus
    pool: Text
    budget: int


def at_random(state: Round) -> Ints:
    """The first sentences of the pool, which is shuffled."""
    return _first_that_fit(state.pool, np.arange(state.pool.n_sentences), state.budget)


def by_confidence_alone(state: Round) -> Ints:
    """The sentences with the lowest mean confidence."""
    pool = state.pool
    confidence = state.model.predict(pool, TAGGER_N_BEST).confidence()
    mean = np.add.reduceat(confidence, pool.offsets[:-1]) / pool.lengths
    return _first_that_fit(pool, np.argsort(mean, kind="stable"), state.budget)


def as_select_does(state: Round) -> Ints:
    """The sentences that `efbench select` would choose."""
    prediction = state.model.predict(state.pool, TAGGER_N_BEST)
    doubt = doubt_in(state.pool, [prediction], set(state.annotated.text.words.names))
    return choose_sentences(state.pool, doubt, state.budget)


CHOICES: dict[str, Callable[[Round], Ints]] = {
    "random": at_random,
    "least_trust": by_confidence_alone,
    "select": as_select_does,
}


@dataclass(frozen=True)
class AnnotationLoop(Study):
    """A study of how much annotation each way of choosing sentences saves.

    Every way starts from the same `step` random words, and adds as many in each round.
    `tokens_saved` is the share of the `budget` that is left when it reaches the last accuracy of random choice.
    Repeated sentences are removed first, so that random choice wastes nothing on them.
    """

    step: int = 1_000
    budget: int = 10_000
    steps: ClassVar[str] = "Annotated tokens"

    def __post_init__(self) -> None:
        require(0 < self.step < self.budget, "study.step must lie between 0 and study.budget.")

    def run(self, trial: Trial) -> list[Record]:
        """Each way's accuracy after each round."""
        preset = Preset(trial.taggers, trial.combiners)
        distinct = distinct_sentences(trial.parts.train.text)
        pool = trial.parts.train.select(np.random.default_rng(trial.seed).permutation(distinct))
        require(
            self.budget < pool.text.n_tokens,
            f"study.budget={self.budget}, but the training part has {pool.text.n_tokens:,} words to choose from.",
        )
        sizes = [*range(self.step, self.budget, self.step), self.budget]
        test = trial.parts.test
        curves = {}
        for name, choose in CHOICES.items():
            models = _models(preset, pool, choose, sizes, trial.seed)
            curves[name] = np.array([accuracy(model.predict(test.text), test.gold) for model in models])

        records: list[Record] = []
        for name, curve in curves.items():
            saved = 1 - tokens_to_reach(curves["random"][-1], sizes, curve) / self.budget
            records.append({"system": name, "part": "test", "accuracy": float(curve[-1]), "tokens_saved": saved})
            for size, score in zip(sizes, curve.tolist(), strict=True):
                records.append({"system": name, "part": size, "accuracy": score})
        return records


def tokens_to_reach(goal: float, sizes: list[int], curve: Floats) -> float:
    """Where the curve, joined by straight lines, last rises to the goal. The last size if it ends below."""
    least_from_here = np.minimum.accumulate(curve[::-1])[::-1]
    reached = int(np.searchsorted(least_from_here, goal))
    if reached in (0, len(sizes)):
        return float(sizes[min(reached, len(sizes) - 1)])
    return float(np.interp(goal, curve[reached - 1 : reached + 1], sizes[reached - 1 : reached + 1]))


def _models(
    preset: Preset, pool: Corpus, choose: Callable[[Round], Ints], sizes: list[int], seed: int
) -> Iterator[TaggerModel]:
    """A model for each size of the annotated corpus."""
    everything = np.arange(pool.text.n_sentences)
    chosen = _first_that_fit(pool.text, everything, sizes[0])
    for next_size in sizes[1:]:
        annotated = pool.select(np.sort(chosen))
        model = train_ensemble(annotated, preset, TrainingOptions(seed=seed)).ensemble
        yield model
        rest = np.setdiff1d(everything, chosen)
        state = Round(model, annotated, pool.text.select(rest), next_size - annotated.text.n_tokens)
        chosen = np.append(chosen, rest[choose(state)])
    yield train_ensemble(pool.select(np.sort(chosen)), preset, TrainingOptions(seed=seed)).ensemble


def _first_that_fit(text: Text, order: Ints, budget: int) -> Ints:
    return order[np.cumsum(text.lengths[order]) <= budget]
