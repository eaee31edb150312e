"""What every combiner offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.blanks import learnable
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable


@dataclass(frozen=True, eq=False)
class CombinerModel(ABC):
    """A trained combiner. It finds the `systems` that it learned from by name, and ignores other columns."""

    systems: tuple[str, ...]

    def predict(self, table: PredictionTable, n_best: int = 0) -> Prediction:
        """Choose a tag per token and, if the method has scores, give those of the `n_best` best tags."""
        return self._predict(table.only(self.systems), n_best)

    def explain(self, table: PredictionTable) -> list[list[str]]:
        """For each token, lines on how the method came to its scores, if it can tell."""
        return [[] for _ in range(table.text.n_tokens)]

    @abstractmethod
    def _predict(self, table: PredictionTable, n_best: int) -> Prediction: ...


@dataclass(frozen=True)
class Combiner(ABC):
    """A combination method. Subclasses are frozen dataclasses whose fields are their settings.

    `inputs` names the systems to combine; by default, all in the table.
    """

    inputs: tuple[str, ...] | None = field(default=None, kw_only=True)
    # Whether its models consist of plain data only, and so can go in a model file.
    savable: ClassVar[bool] = True
    # Whether it learns anything from its examples. If not, it can combine systems that have tagged none of them.
    learns: ClassVar[bool] = True
    # From this many training tokens on it can take gigabytes, and must not run beside another such combiner.
    large_from: ClassVar[int | None] = None
    # Whether `_fit` takes words whose gold is `NO_ANSWER`. If not, it gets each run of annotated words as a sentence.
    handles_blanks: ClassVar[bool] = False

    def fit(self, examples: GoldTable, seed: int = 0) -> CombinerModel:
        """Train a model. The same table and seed give the same model."""
        require(examples.text.n_tokens, "A combiner cannot learn from an empty table.")
        if self.inputs is not None:
            examples = examples.only(self.inputs)
        return self._fit(learnable(examples, self.handles_blanks), seed)

    @abstractmethod
    def _fit(self, examples: GoldTable, seed: int) -> CombinerModel: ...

    def unlabelled_text(self) -> Text | None:
        """Text that a semi-supervised combiner wants tagged, to find it in `examples.unlabelled`."""
        return None

    def outside_state(self) -> str:
        """What results depend on besides settings, data and Python code; see `Tagger.outside_state`."""
        return ""
