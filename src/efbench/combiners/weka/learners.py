"""The Weka classifiers, with Weka's default settings."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from efbench.arrays import Ints, distinct_rows
from efbench.combiners.contract import CombinerModel
from efbench.combiners.learned import FeatureSpace, LearnedCombiner
from efbench.combiners.weka.instances import Header
from efbench.combiners.weka.jvm import collect_garbage, heap_option, interruptibly, weka_running
from efbench.corpus.labels import NO_ANSWER
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect


@dataclass(frozen=True, eq=False)
class WekaModel(CombinerModel):
    """A trained classifier of Weka's."""

    space: FeatureSpace
    header: Header
    classifier: Any

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        features, _ = self.space.encode(table)
        tagset = self.space.tagset
        first, inverse = distinct_rows(features)
        width = min(max(n_best, 1), len(tagset))
        tags = np.empty((len(first), width), np.int32)
        scores = np.empty((len(first), width))
        with weka_running():
            for row, instance in enumerate(self.header.load(features[first])):
                distribution = np.array(self.classifier.distributionForInstance(instance))[: len(tagset)]
                tags[row] = np.argsort(-distribution, kind="stable")[:width]
                scores[row] = distribution[tags[row]]
        return elect(np.where(scores > 0, tags, NO_ANSWER), scores, tagset, n_best).take(inverse)


class WekaCombiner(LearnedCombiner):
    """A tie goes to the tag first seen in training. "No answer" is a value like any tag."""

    # C4.5 gives the same model on distinct rows with weights, and without the values that no row has.
    is_c45: ClassVar[bool] = False
    savable = False
    large_from: ClassVar[int | None] = 0

    @abstractmethod
    def command_line(self, seed: int) -> str:
        """The Java class and its options, as Weka's own command line takes them."""

    def outside_state(self) -> str:
        heap_option()
        return super().outside_state()

    def _learn(self, examples: GoldTable, space: FeatureSpace, seed: int) -> CombinerModel:
        features, _ = space.encode(examples.inputs)
        # C4.5 weighs an attribute's number of values against the number of rows, which merging would change.
        compact = self.is_c45 and len(set(space.widths)) == 1
        header = Header.of(space).narrowed(features) if compact else Header.of(space)
        with weka_running():
            from weka.classifiers import Classifier

            collect_garbage()
            name, *options = self.command_line(seed % 2**31).split()
            classifier = Classifier(classname=name, options=options).jobject
            instances = header.load(features, examples.gold.ids, merge_equal_rows=compact)
            interruptibly(classifier.buildClassifier, instances)
            model = WekaModel(examples.inputs.systems, space, header, classifier)
            self._finish(model, features, examples.gold.ids)
            return model

    def _finish(self, model: WekaModel, features: Ints, gold: Ints) -> None:
        """Whatever remains to be done to the classifier that Weka has built from these rows."""


@dataclass(frozen=True)
class J48(WekaCombiner):
    """C4.5 (Quinlan 1993)."""

    is_c45 = True

    def command_line(self, seed: int) -> str:
        return "weka.classifiers.trees.J48"


@dataclass(frozen=True)
class RandomForest(WekaCombiner):
    """Breiman 2001."""

    trees: int = 100

    def __post_init__(self) -> None:
        require(self.trees > 0, "trees must be at least 1.")

    def command_line(self, seed: int) -> str:
        return f"weka.classifiers.trees.RandomForest -I {self.trees} -S {seed}"
