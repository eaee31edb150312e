"""How much accuracy taggers and combiners lose when a text is not spelt like their corpus."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from efbench.corpus.text import Text
from efbench.errors import require
from efbench.evaluation.scored import Record
from efbench.experiment.outside_files import prediction_files
from efbench.experiment.respelling import CHANGES, respelt
from efbench.experiment.stacking import run_systems
from efbench.experiment.study import Study, Trial
from efbench.model.systems import check_systems
from efbench.normalising.normaliser import Normaliser
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import accuracy

_WITHOUT = "without the normaliser"


@dataclass(frozen=True)
class Robustness(Study):
    """Trains the taggers and combiners once, and scores them on the test part under each change of spelling.

    The score `changed` is the mean over those of the `changes` that alter any word. With `normalise`, the test text
    passes through the normaliser, as it does in a model from `train`, and a second part has the scores without it.
    """

    changes: tuple[str, ...] = tuple(CHANGES)
    normalise: bool = True
    measure: ClassVar[str] = "changed"
    reference: ClassVar[str] = "as_written"

    def __post_init__(self) -> None:
        require(self.changes and set(self.changes) <= set(CHANGES), f"changes are among {', '.join(CHANGES)}.")

    def describe(self) -> dict[str, str]:
        return super().describe() | {"test_part": "with the normaliser" if self.normalise else _WITHOUT}

    def run(self, trial: Trial) -> list[Record]:
        check_systems(trial.taggers, trial.combiners)
        files = ", ".join(prediction_files(trial.taggers))
        require(not files, f"{files}: a prediction file has no tags for respelt text. Add the tool with `command`.")
        test = trial.parts.test
        changed = {change: text for change in self.changes if (text := respelt(test.text, change)) is not test.text}
        require(changed, "None of the changes alters a word of the test part: its script may have no case or accents.")
        spellings = {self.reference: test.text, **changed}
        texts = {("test", name): text for name, text in spellings.items()}
        if self.normalise:
            normaliser = Normaliser.learn(trial.parts.train, trial.seed)
            texts = {key: normaliser.apply(text) for key, text in texts.items()}
            texts |= {(_WITHOUT, name): text for name, text in spellings.items()}

        records: dict[tuple[str, str], Record] = {}
        for (part, spelling), predictions in zip(texts, _tagged(trial, list(texts.values())), strict=True):
            for system, prediction in predictions.items():
                role = "combiner" if system in trial.combiners else "tagger"
                record = records.setdefault((part, system), {"system": system, "role": role, "part": part})
                record[spelling] = accuracy(prediction, test.gold)
        for record in records.values():
            record[self.measure] = float(np.mean([record[change] for change in changed]))
        return list(records.values())


def _tagged(trial: Trial, texts: list[Text]) -> list[dict[str, Prediction]]:
    """Each system's tags for each of some equally long texts. A sentence that several of them share is tagged once."""
    joined = Text.join(texts)
    distinct, number_of_sentence = np.unique(joined.first_equal(), return_inverse=True)
    tagged = joined.select(distinct)
    train, development = trial.parts.train, trial.parts.development
    stack = run_systems(
        trial.taggers,
        trial.combiners,
        trial.protocol,
        trial.knowledge,
        train,
        development,
        tagged,
        trial.seed,
        trial.workers,
    )
    return [
        {system: Prediction(column.tags).take(tokens) for system, column in stack.test.columns.items()}
        for tokens in np.split(tagged.tokens_of(number_of_sentence), len(texts))
    ]
