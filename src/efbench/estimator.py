"""EnsembleForest for any classification task, as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, clone
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from efbench.arrays import Floats, Ints
from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.runtime.sklearn_internals import NamedEstimators


class EnsembleForestClassifier(ClassifierMixin, NamedEstimators):  # type: ignore[misc]
    """Stacks `estimators`, a list of (name, classifier), by their predicted classes alone.

    The forest learns from their cross-validated predictions; `cv` is a number of shuffled folds or any splitter.
    The other parameters are `EnsembleForest`'s. Probabilities are the trust values, scaled to sum to 1.
    """

    def __init__(
        self,
        estimators: list[tuple[str, Any]],
        *,
        cv: Any = 5,
        min_node_size: int = 10,
        max_depth: int | None = None,
        error: str = "avg_error",
        random_state: int = 0,
    ) -> None:
        self.estimators = estimators
        self.cv = cv
        self.min_node_size = min_node_size
        self.max_depth = max_depth
        self.error = error
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        self.classes_, gold = np.unique(y, return_inverse=True)
        members = self.checked_members()
        self.estimators_ = [clone(member).fit(X, gold) for member in members]
        for attribute in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimators_[0], attribute):
                setattr(self, attribute, getattr(self.estimators_[0], attribute))
        cv = self.cv
        if isinstance(cv, int):
            cv = KFold(min(cv, len(y)), shuffle=True, random_state=self.random_state)
        table = self._table([cross_val_predict(member, X, gold, cv=cv) for member in members])
        forest = EnsembleForest(self.min_node_size, self.max_depth, self.error)
        self.forest_ = forest.fit(GoldTable(table, self._labels(gold)), self.random_state)
        return self

    def predict(self, X: Any) -> Any:
        winners = self._ranking(X)[0][:, 0]
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> Floats:
        classes, trust = self._ranking(X)
        probabilities = np.zeros((len(classes), len(self.classes_)))
        rows, ranks = np.nonzero(classes != NO_ANSWER)
        # The winner of a tie must also have the highest probability.
        probabilities[rows, classes[rows, ranks]] = trust[rows, ranks].astype(float) + 1e-9 * (ranks == 0)
        return probabilities / probabilities.sum(axis=1, keepdims=True)

    def _ranking(self, X: Any) -> tuple[Ints, Floats]:
        check_is_fitted(self)
        table = self._table([member.predict(X) for member in self.estimators_])
        return self.forest_.predict(table, len(self.estimators_) + 1).scored()

    def _labels(self, classes: Ints) -> Labels:
        return Labels(np.asarray(classes, np.int32), tuple(map(str, range(len(self.classes_)))))

    def _table(self, answers: list[Ints]) -> PredictionTable:
        """Each sample is a sentence of one nameless word, and a group of its own."""
        n = len(answers[0])
        text = Text(Labels(np.zeros(n, np.int32), ("",)), np.arange(n + 1), groups=np.arange(n))
        return PredictionTable(text, {str(k): Prediction(self._labels(classes)) for k, classes in enumerate(answers)})
