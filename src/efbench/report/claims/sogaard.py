"""The claims of Søgaard 2009, the main one first."""

from efbench.report.claims.claim import NEARLY, Finding, Paper, Study
from efbench.report.names import readable
from efbench.report.tables.accuracy import errors_removed, mean_percent

PAPER = Paper(
    "Søgaard 2009",
    "His corpus is not public, and ours is another, on which the input taggers are far better at unknown words. "
    "The verdicts say whether his gains carry over, not whether his figures are right.",
)
claim = PAPER.claim

UNKNOWN = "unknown_accuracy"


def _removes_errors(study: Study, system: str, published: float, score: str = "accuracy") -> Finding:
    accuracies = mean_percent(study.own, score)
    inputs = accuracies[study.own.taggers]
    removed = errors_removed(accuracies, inputs.max())[system]
    ours = f"{accuracies[system]:.2f}; {readable(str(inputs.idxmax()))} {inputs.max():.2f}; {removed:.1f} removed"
    return Finding.of(ours, removed >= NEARLY * published)


def _gains(study: Study, before: str, after: str, published: float, score: str = "accuracy") -> Finding:
    accuracies = mean_percent(study.own, score)
    gain = accuracies[after] - accuracies[before]
    return Finding.of(f"{gain:+.2f}", gain / published >= NEARLY)


@claim(
    "His kNN removes a third of the best input tagger's errors.",
    "Section 2",
    "93.27; Brill 89.67; 34.8 removed",
    "sogaard",
)
def _knn_removes_errors(study: Study) -> Finding:
    return _removes_errors(study, "knn_round1", 34.8)


@claim("On unknown words it removes over half.", "Section 2", "87.17; MaxEnt 70.79; 56.1 removed", "sogaard")
def _knn_removes_errors_on_unknown_words(study: Study) -> Finding:
    return _removes_errors(study, "knn_round1", 56.1, UNKNOWN)


@claim("The tree is the weakest end classifier.", "Section 3.1", "92.01; the next 93.19", "sogaard")
def _the_tree_is_weakest(study: Study) -> Finding:
    accuracies = mean_percent(study.own)
    others = accuracies[["knn", "bayes5", "bayes10", "bayes_tree", "bayes_knn", "bayes_knn_tree"]]
    return Finding.of(f"{accuracies['tree']:.2f}; the next {others.min():.2f}", accuracies["tree"] < others.min())


@claim("Suffixes add half a point to kNN.", "Section 3.2", "+0.47", "sogaard_features")
def _suffixes_help(study: Study) -> Finding:
    return _gains(study, "knn", "knn_suffix", 0.47)


@claim("Clusters add a third of a point to kNN on unknown words.", "Section 3.2", "+0.34", "sogaard_features")
def _clusters_help(study: Study) -> Finding:
    return _gains(study, "knn", "knn_clusters", 0.34, UNKNOWN)


@claim("Semantic fields add a fifth of a point to kNN.", "Section 3.2", "+0.22", "sogaard_features")
def _fields_help(study: Study) -> Finding:
    return _gains(study, "knn", "knn_fields", 0.22)


@claim("kNN also improves on a better input.", "Section 3.3", "94.04; SVMTool 92.09; 24.7 removed", "sogaard_svm")
def _knn_improves_on_the_svm(study: Study) -> Finding:
    return _removes_errors(study, "knn", 24.7)


@claim("A second SVM in Brill's place harms unknown words.", "Footnote 1", "No figure", "sogaard_svm")
def _diversity_matters(study: Study) -> Finding:
    accuracies = mean_percent(study.own, UNKNOWN)
    classifiers = ["tree", "knn", "bayes_knn", "bayes_knn_tree"]
    changes = {name: accuracies[f"{name}_two_svms"] - accuracies[name] for name in classifiers}
    ours = ", ".join(f"{readable(name)} {change:+.2f}" for name, change in changes.items())
    return Finding.of(ours, sum(changes.values()) < 0)


@claim("Co-training lifts the classifiers' mean a little.", "Section 3.4", "+0.15", "sogaard_cotraining")
def _cotraining_helps(study: Study) -> Finding:
    rounds = study.own.frame("cotraining").groupby(["classifier", "seed"])["accuracy"]
    gain = 100 * (rounds.last() - rounds.first()).mean()
    return Finding.of(f"{gain:+.2f}", gain >= NEARLY * 0.15)
