"""How much of a slow ensemble's accuracy a fast tagger can learn from it."""

from dataclasses import dataclass

from efbench.errors import require
from efbench.evaluation.scored import Record
from efbench.experiment.knowledge_curve import accuracy_record
from efbench.experiment.study import Study, Trial
from efbench.model.presets import PRESETS, Preset
from efbench.predictions.prediction import Prediction
from efbench.training.distilling import teach
from efbench.training.options import TrainingOptions


@dataclass(frozen=True)
class Distillation(Study):
    """A study that scores `fast`, the teacher and its student as the preset `distilled` makes them.

    The teacher is the run's taggers and combiners with all of `knowledge`, and it tags `knowledge.raw`.
    """

    folds: int = 5

    def run(self, trial: Trial) -> list[Record]:
        """A record for each of the three."""
        train = trial.parts.train
        test = trial.parts.test
        sources = trial.knowledge.sources(train, [test.text], trial.seed)
        require(sources.raw, "This study needs knowledge.raw.")
        options = TrainingOptions(self.folds, trial.seed, trial.workers)
        teaching = teach(train, Preset(trial.taggers, trial.combiners), options, sources)
        (fast,) = PRESETS["fast"].taggers.values()
        predictions = {
            "fast": fast.fit(train, trial.seed).predict(test.text),
            "teacher": Prediction(teaching.teacher(test.text)),
            "distilled": teaching.student.fit(train, trial.seed).predict(test.text),
        }
        return [{"system": name, **accuracy_record(prediction, test)} for name, prediction in predictions.items()]
