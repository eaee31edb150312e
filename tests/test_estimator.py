from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from efbench.estimator import EnsembleForestClassifier


@parametrize_with_checks(
    [EnsembleForestClassifier([("tree", DecisionTreeClassifier(random_state=0)), ("linear", LogisticRegression())])]
)
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


def test_it_learns_whom_to_trust():
    members = [
        ("stump", DecisionTreeClassifier(max_depth=2, random_state=0)),
        ("bayes", GaussianNB()),
        ("knn", KNeighborsClassifier()),
    ]
    assert cross_val_score(EnsembleForestClassifier(members), *load_digits(return_X_y=True), cv=3).mean() > 0.94
