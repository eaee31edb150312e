"""Training one fast tagger on raw text that a slower model has tagged."""

from dataclasses import replace
from typing import Any, NamedTuple

from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import InputError, option
from efbench.knowledge.learning import Sources, Teacher
from efbench.knowledge.student import Student, taught_by, text_to_teach
from efbench.model.presets import Preset
from efbench.training.ensemble import Trained, train_ensemble
from efbench.training.options import TrainingOptions


class Teaching(NamedTuple):
    """A teacher, the untrained student that holds what it has tagged, and what a record says about them."""

    teacher: Teacher
    student: Student
    record: dict[str, Any]


def teach(corpus: Corpus, preset: Preset, options: TrainingOptions, sources: Sources) -> Teaching:
    """Let the sources' teacher tag their raw text. Without one, the preset's systems learn from all the sources."""
    if not sources.raw:
        raise InputError(f"Distilling needs raw text for a slower model to tag. Name some with {option('raw')}.")
    corpus = corpus.normalised()
    raw = text_to_teach(sources.raw(), [corpus.text, *sources.tests])
    record: dict[str, Any] = {"tokens": raw.n_tokens}
    teacher = sources.teacher
    if not teacher:
        own_sources = replace(sources, raw=lambda: [raw])
        ensemble = train_ensemble(corpus, replace(preset, distilled=False), options, own_sources).ensemble
        record["accuracy"] = ensemble.record["accuracy"][ensemble.record["system"]]
        record["settings"] = ensemble.record["settings"]

        def teacher(text: Text) -> Labels:
            return ensemble.predict(text).tags

    return Teaching(teacher, Student(taught=taught_by(teacher, raw), gold=corpus), record)


def distil(corpus: Corpus, preset: Preset, options: TrainingOptions, sources: Sources, column: str) -> Trained:
    """An ensemble whose one member is a student."""
    teaching = teach(corpus, preset, options, sources)
    trained = train_ensemble(corpus, Preset({"student": teaching.student}), options, column=column)
    ensemble = replace(trained.ensemble, record=trained.ensemble.record | {"teacher": teaching.record})
    return trained._replace(ensemble=ensemble)
