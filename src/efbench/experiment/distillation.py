"""How much of a slow ensemble's accuracy a fast tagger can learn from it."""

from dataclasses import dataclass, replace

from efbench.errors import InputError
from efbench.evaluation.scored import Record
from efbench.experiment.knowledge_curve import accuracy_record
from efbench.experiment.study import Study, Trial
from efbench.knowledge.student import Student, taught_by, text_to_teach
from efbench.model.presets import PRESETS, Preset
from efbench.workflows.train import train_and_validate


@dataclass(frozen=True)
class Distillation(Study):
    """Scores `fast`, the teacher and its student as the preset `distilled` makes them.

    The teacher is the run's taggers and combiners with all of `knowledge`, and it tags `knowledge.raw`.
    """

    folds: int = 5

    def run(self, trial: Trial) -> list[Record]:
        train = trial.parts.train
        test = trial.parts.test
        sources = trial.knowledge.sources(train, [test.text], trial.seed)
        if not sources.raw:
            raise InputError("This study needs knowledge.raw.")
        raw = text_to_teach(sources.raw(), [train.text, test.text])
        teacher = train_and_validate(
            train,
            Preset(trial.taggers, trial.combiners),
            column=None,
            folds=self.folds,
            seed=trial.seed,
            jobs=trial.workers.jobs,
            sources=replace(sources, raw=lambda: [raw]),
        ).ensemble
        (fast,) = PRESETS["fast"].taggers.values()
        student = Student(taught=taught_by(lambda text: teacher.predict(text).tags, raw), gold=train)
        models = {"fast": fast.fit(train, trial.seed), "teacher": teacher, "distilled": student.fit(train, trial.seed)}
        return [{"system": name, **accuracy_record(model.predict(test.text), test)} for name, model in models.items()]
