"""EnsembleForest beside scikit-learn's ensembles, on scikit-learn's bundled datasets."""

from measure import print_header, print_row
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from efbench.estimator import EnsembleForestClassifier

MEMBERS = [
    ("linear", make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))),
    ("knn", make_pipeline(StandardScaler(), KNeighborsClassifier())),
    ("bayes", GaussianNB()),
    ("tree", DecisionTreeClassifier(random_state=0)),
]
ENSEMBLES = [VotingClassifier, StackingClassifier, EnsembleForestClassifier]


def main():
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    print_header("Accuracy, %, over 3 × 5 folds", "Data", "Best member", *(kind.__name__ for kind in ENSEMBLES))
    for load in (load_iris, load_wine, load_breast_cancer, load_digits):
        models = [*(member for _, member in MEMBERS), *(kind(MEMBERS) for kind in ENSEMBLES)]
        scores = [100 * cross_val_score(model, *load(return_X_y=True), cv=folds).mean() for model in models]
        print_row(
            load.__name__.removeprefix("load_"),
            *(f"{s:.1f}" for s in [max(scores[: len(MEMBERS)]), *scores[len(MEMBERS) :]]),
        )


if __name__ == "__main__":
    main()
