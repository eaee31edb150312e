"""Trained taggers and the combiner over them, as one tagger."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from efbench.combiners.contract import CombinerModel
from efbench.corpus.labels import look_up
from efbench.corpus.sentence_ends import cut_long_text
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.model import storage
from efbench.model.explanation import Explanation, explain
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import PredictionTable
from efbench.taggers.contract import TAGGER_N_BEST, TaggerModel

EXPLAINED_TAGS = 4


@dataclass(frozen=True, eq=False)
class Ensemble(TaggerModel):
    """Without a combiner there is one member. `record` says how the model was made and how accurate it was."""

    members: dict[str, TaggerModel]
    foreign: tuple[str, ...]
    combiner: CombinerModel | None
    vocabulary: dict[str, int]
    record: dict[str, Any]

    @classmethod
    def load(cls, path: str | Path) -> Ensemble:
        model = storage.load(path)
        require(isinstance(model, cls), f"{path} combines other taggers' files: use it with `efbench combine --model`.")
        return model

    def save(self, path: str | Path) -> None:
        storage.save(self, path)

    def table(self, text: Text) -> PredictionTable:
        """What each member says."""
        text = cut_long_text(text)
        columns = {name: member.predict(text, TAGGER_N_BEST) for name, member in self.members.items()}
        foreign = {name: columns.pop(name).tags for name in self.foreign}
        return PredictionTable(
            text, columns, foreign, (look_up(text.words.names, self.vocabulary) >= 0)[text.words.ids]
        )

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        if self.combiner:
            return self.combiner.predict(self.table(text), n_best)
        return next(iter(self.members.values())).predict(cut_long_text(text), n_best)

    def explain(self, sentences: Iterable[Sequence[str]]) -> list[Explanation]:
        """One explanation per token."""
        table = self.table(Text.of(sentences))
        if not self.combiner:
            return explain(table, next(iter(table.columns.values())), [[]] * table.text.n_tokens)
        return explain(table, self.combiner.predict(table, EXPLAINED_TAGS), self.combiner.explain(table))
