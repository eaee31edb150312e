"""Training and running the chooser."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Floats, Ints, offsets_of
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.tally import Tally
from efbench.lemmas.lexicon import Lexicon
from efbench.model.bundles import Bundles
from efbench.model.chooser.clues import Clue, Clues
from efbench.model.chooser.learning import Lesson
from efbench.model.chooser.memory import LEMMA, Memory
from efbench.model.chooser.readings import THOROUGH, Effort, Readings
from efbench.model.chooser.verdict import decide
from efbench.predictions.calibration import Calibration
from efbench.predictions.prediction import Prediction

GIVEN_BONUS = 200.0  # For each given value that a reading has: more than all clues together.
SMALLEST_WEIGHT = 1e-3


@dataclass(frozen=True, eq=False)
class Chooser:
    """Re-ranks the ensemble's best tags together with the lemmatiser's lemmas, much as Müller et al. (2015) do.

    So a tag helps to find the lemma, and a known lemma helps to find the tag of an unknown word.
    """

    memory: Memory
    lexicon: Lexicon
    effort: Effort
    weights: Tally
    calibrations: dict[str, Calibration]

    @classmethod
    def untrained(cls, layer: str, tags: Iterable[str], vocabulary: Iterable[str]) -> Chooser:
        """It follows the ensemble, until a lexicon speaks for another tag."""
        tagset = Labels.of(tags)
        words = Labels.of(vocabulary)
        nothing = Labels.missing(len(words))
        memory = Memory.of(Bundles({layer: tagset}, tagset), Lexicon.of(words, nothing, nothing))
        unchanged = np.array([[0.0, 1.0]] * 2)
        no_weights = Tally.count(np.zeros(0, np.int64), np.zeros(0))
        return cls(memory, Lexicon.empty(), THOROUGH, no_weights, {layer: Calibration(unchanged, unchanged)})

    def readings(self, text: Text, tags: Prediction, wanted: Ints | None) -> Readings:
        return Readings.of(text, tags, self.memory, self.lexicon, self.effort, wanted)

    def score(self, readings: Readings, clues: Clues, source: str | None = None) -> Floats:
        """What all clues say about each reading, or those from one source."""
        options = self._sum(clues.of_options(), len(readings.options.tokens), source)
        entries = self._sum(clues.of_entries(), len(readings.entries.words), source)
        return options[readings.option_of] + entries[readings.entry_of]

    def _sum(self, clues: Iterable[Clue], n_rows: int, source: str | None) -> Floats:
        sums = np.zeros(n_rows)
        for clue in clues:
            if source in (None, clue.source):
                weights = self.weights.look_up(clue.keys)[:, 1] + clue.prior
                sums += np.bincount(clue.rows, weights * clue.values, n_rows)
        return sums

    def choose(self, readings: Readings, given: Mapping[str, Labels], n_best: int) -> dict[str, Prediction]:
        """Only the readings that agree best with the given values have a chance."""
        clues = Clues(readings)
        scores = self.score(readings, clues)
        if given:
            scores += GIVEN_BONUS * readings.agreement(given)
        chosen = decide(readings, scores, list(self.calibrations), n_best)
        seen = clues.seen
        return {layer: calibration.apply(chosen[layer], seen) for layer, calibration in self.calibrations.items()}


@dataclass(frozen=True, eq=False)
class Examples:
    """The training words with their gold values, and the ensemble's tags for each from outside its fold."""

    text: Text
    gold: Mapping[str, Labels]
    bundles: Bundles
    tags: Prediction
    folds: Ints

    def without_repeats(self) -> Examples:
        """A repeated sentence teaches nothing new, and would make its rare words look familiar."""
        sentences = np.unique(self.text.first_equal(*self.gold.values()))
        words = self.text.tokens_of(sentences)
        gold = _taken(self.gold, words)
        return Examples(self.text.select(sentences), gold, self.bundles, self.tags.take(words), self.folds[words])

    def memory(self, words: Bools) -> Memory:
        n_words = self.text.n_tokens
        words = words & np.any([labels.present() for labels in self.gold.values()], axis=0)
        bundles = self.bundles.of_rows(self.bundles.rows_of(self.gold, n_words))
        columns = self.text.words, bundles, self.gold.get(LEMMA, Labels.missing(n_words))
        return Memory.of(self.bundles, Lexicon.of(*(Labels(labels.ids[words], labels.names) for labels in columns)))

    def readings(self, fold: int, lexicon: Lexicon, effort: Effort) -> Readings:
        """From the other folds alone, so that they look as those of new text will."""
        own = self.folds == fold
        tags = self.tags.take(np.flatnonzero(own))
        return Readings.of(self.text.only(own), tags, self.memory(~own), lexicon, effort)


def train_chooser(examples: Examples, lexicon: Lexicon, effort: Effort, seed: int) -> tuple[Chooser, dict[str, float]]:
    """The chooser, and each layer's cross-validated accuracy on the words that have a value in it."""
    folds = np.unique(examples.folds)
    readings = [examples.readings(fold, lexicon, effort) for fold in folds]
    lessons = (
        Lesson.of(own, own.agreement(_taken(examples.gold, np.flatnonzero(examples.folds == fold))))
        for fold, own in zip(folds, readings, strict=True)
    )
    lesson = Lesson.join(list(lessons))

    in_lesson_order = np.argsort(examples.folds, kind="stable")
    first_readings = offsets_of(np.array([own.offsets[-1] for own in readings]))
    verdicts = []
    for fold, own, first in zip(folds, readings, first_readings, strict=False):
        scores = lesson.scores(lesson.learn(examples.folds[in_lesson_order] != fold, seed))
        verdicts.append(decide(own, scores[first : first + own.offsets[-1]], list(examples.gold), n_best=1))

    seen = np.concatenate([Clues(own).seen for own in readings])
    calibrations = {}
    accuracy = {}
    for layer, gold in _taken(examples.gold, in_lesson_order).items():
        annotated = np.flatnonzero(gold.present())
        verdict = Prediction.join([verdict[layer] for verdict in verdicts]).take(annotated)
        right = verdict.tags.ids_in(gold.names) == gold.ids[annotated]
        calibrations[layer] = Calibration.count(verdict.scored()[1][:, 0], right, seen[annotated])
        accuracy[layer] = float(right.mean())

    everything = np.ones(examples.text.n_tokens, bool)
    weights = lesson.learn(everything, seed)
    kept = np.abs(weights) >= SMALLEST_WEIGHT
    table = Tally.count(lesson.keys[kept], weights[kept])
    return Chooser(examples.memory(everything), lexicon, effort, table, calibrations), accuracy


def _taken(layers: Mapping[str, Labels], words: Ints) -> dict[str, Labels]:
    return {layer: labels.take(words) for layer, labels in layers.items()}
