"""Combine part-of-speech taggers into a better one, and see where and why it is better.

Each command has a function of the same name here, with the command's options as keywords.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.3.0"

# The names are imported on first use, so that the command line starts quickly. A test keeps both lists equal.
if TYPE_CHECKING:
    from efbench.auditing.review import Review as Review
    from efbench.auditing.review import Suspect as Suspect
    from efbench.config.running import RunResult as RunResult
    from efbench.config.running import run as run
    from efbench.config.verifying import Verification as Verification
    from efbench.config.verifying import verify as verify
    from efbench.corpus.corpus import Corpus as Corpus
    from efbench.corpus.files import read_corpus as read_corpus
    from efbench.corpus.labels import Labels as Labels
    from efbench.corpus.text import Text as Text
    from efbench.correcting.changes import Change as Change
    from efbench.correcting.changes import Corrections as Corrections
    from efbench.errors import EfbenchError as EfbenchError
    from efbench.errors import InputError as InputError
    from efbench.evaluation.comparison import Comparison as Comparison
    from efbench.experiment.scores import load_scores as load_scores
    from efbench.model.estimate import Estimate as Estimate
    from efbench.model.pipeline import Pipeline as Pipeline
    from efbench.model.pipeline import Word as Word
    from efbench.model.presets import Preset as Preset
    from efbench.predictions.prediction import Prediction as Prediction
    from efbench.report.rebuilding import write_reports as write_reports
    from efbench.report.writer import write_report as write_report
    from efbench.workflows.agree import Agreement as Agreement
    from efbench.workflows.agree import agree as agree
    from efbench.workflows.audit import audit as audit
    from efbench.workflows.cluster import cluster as cluster
    from efbench.workflows.combine import Combination as Combination
    from efbench.workflows.combine import combine as combine
    from efbench.workflows.convert import Converted as Converted
    from efbench.workflows.convert import convert as convert
    from efbench.workflows.correct import correct as correct
    from efbench.workflows.evaluate import evaluate as evaluate
    from efbench.workflows.info import ModelInfo as ModelInfo
    from efbench.workflows.info import info as info
    from efbench.workflows.load import load as load
    from efbench.workflows.select import select as select
    from efbench.workflows.tag import Tagged as Tagged
    from efbench.workflows.tag import tag as tag
    from efbench.workflows.train import train as train
else:
    _MODULES = {
        "train": "workflows.train",
        "load": "workflows.load",
        "evaluate": "workflows.evaluate",
        "combine": "workflows.combine",
        "audit": "workflows.audit",
        "correct": "workflows.correct",
        "select": "workflows.select",
        "cluster": "workflows.cluster",
        "info": "workflows.info",
        "tag": "workflows.tag",
        "convert": "workflows.convert",
        "agree": "workflows.agree",
        "run": "config.running",
        "verify": "config.verifying",
        "write_report": "report.writer",
        "write_reports": "report.rebuilding",
        "load_scores": "experiment.scores",
        "read_corpus": "corpus.files",
        "Pipeline": "model.pipeline",
        "Word": "model.pipeline",
        "ModelInfo": "workflows.info",
        "Preset": "model.presets",
        "Estimate": "model.estimate",
        "Tagged": "workflows.tag",
        "Converted": "workflows.convert",
        "Agreement": "workflows.agree",
        "Comparison": "evaluation.comparison",
        "Combination": "workflows.combine",
        "Review": "auditing.review",
        "Suspect": "auditing.review",
        "Corrections": "correcting.changes",
        "Change": "correcting.changes",
        "RunResult": "config.running",
        "Verification": "config.verifying",
        "Corpus": "corpus.corpus",
        "Text": "corpus.text",
        "Labels": "corpus.labels",
        "Prediction": "predictions.prediction",
        "InputError": "errors",
        "EfbenchError": "errors",
    }
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
