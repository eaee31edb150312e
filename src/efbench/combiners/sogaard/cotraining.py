"""n-ary co-training."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from efbench.arrays import Ints
from efbench.combiners.contract import CombinerModel
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace, LearnedCombiner
from efbench.combiners.row_classifier import RowClassifier, RowClassifierModel, RowModel
from efbench.combiners.sogaard.mixture import MixtureModel, check_members
from efbench.corpus.labels import NO_ANSWER
from efbench.corpus.text import Text
from efbench.errors import InputError, require
from efbench.features import italian
from efbench.features.rough_text import read_raw_text
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable


@dataclass(frozen=True, eq=False)
class CoTrainingModel(CombinerModel):
    """`history` has each classifier of each round, and `facts` a record for each."""

    final: RowClassifierModel
    history: tuple[RowModel, ...]
    facts: tuple[dict[str, Any], ...]

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        prediction = self.final.predict(table, n_best)
        if not n_best:
            return prediction
        features, _ = self.final.space.encode(table)
        member_tags = np.column_stack([model.best(features) for model in self.history])
        return replace(prediction, member_tags=member_tags, facts=self.facts)


@dataclass(frozen=True)
class CoTraining(LearnedCombiner):
    """Søgaard 2009, 3.4: where all other classifiers agree on an unlabelled token, the last one learns their tag.

    It stops when nothing is added, or after `rounds`; the last round's classifiers then decide together. The
    paper's small counts suggest that a token is added only if its learner disagrees: `only_disputed`. The
    unlabelled data is the first `tokens` of the raw `text`, by default Italian Wikinews.
    """

    members: Mapping[str, RowClassifier]
    text: str | None = None
    tokens: int = 150_000
    rounds: int = 5
    only_disputed: bool = True

    def __post_init__(self) -> None:
        require(len(self.members) > 1, "Co-training needs at least two members.")
        require(min(self.tokens, self.rounds) > 0, "tokens and rounds must be at least 1.")
        check_members(tuple(self.members.values()))

    def unlabelled_text(self) -> Text:
        text = read_raw_text([Path(self.text) if self.text else italian.news_text()])
        require(text.n_tokens, f"{self.text} is empty.")
        return text.select(np.flatnonzero(text.offsets[:-1] < self.tokens))

    def outside_state(self) -> str:
        return super().outside_state() + self.unlabelled_text().checksum

    def _learn(self, examples: GoldTable, space: FeatureSpace, seed: int) -> CoTrainingModel:
        if examples.unlabelled is None:
            raise InputError("Co-training needs the taggers' output on unlabelled text.")
        labelled = space.encode(examples.inputs)[0]
        unlabelled = space.encode(examples.unlabelled)[0]
        added = np.full((len(self.members), len(unlabelled)), NO_ANSWER)
        history: list[RowModel] = []
        facts: list[dict[str, Any]] = []
        for number in range(1, self.rounds + 1):
            for (name, member), tags in zip(self.members.items(), added, strict=True):
                taken = tags != NO_ANSWER
                features = np.vstack([labelled, unlabelled[taken]])
                rows = Examples.of(features, np.concatenate([examples.gold.ids, tags[taken]]))
                fact = {"fact": "cotraining", "member": len(history), "classifier": name}
                facts.append(fact | {"round": number, "labelled": len(features)})
                history.append(member.fit_rows(rows, space, seed))
            models = tuple(history[-len(self.members) :])
            if number == self.rounds or not self._label(np.array([model.best(unlabelled) for model in models]), added):
                break
        final = RowClassifierModel(examples.inputs.systems, space, MixtureModel(models, np.ones(len(models))))
        return CoTrainingModel(final.systems, final, tuple(history), tuple(facts))

    def _label(self, guesses: Ints, added: Ints) -> bool:
        """Enter the others' unanimous tags for each learner, and say whether any were new."""
        before = np.count_nonzero(added != NO_ANSWER)
        for learner, own in enumerate(guesses):
            others = np.delete(guesses, learner, axis=0)
            new = (others == others[0]).all(axis=0) & (added[learner] == NO_ANSWER)
            if self.only_disputed:
                new &= own != others[0]
            added[learner, new] = others[0, new]
        return bool(np.count_nonzero(added != NO_ANSWER) > before)
