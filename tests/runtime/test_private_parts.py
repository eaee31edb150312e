"""If one of these fails after an upgrade, the library has changed a private part that efbench uses."""

import re

import numba
import numpy as np
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.naive_bayes import GaussianNB
from support import ROOT

from efbench.estimator import EnsembleForestClassifier
from efbench.runtime.compiled import prefetch
from efbench.runtime.numba_internals import definition_of, keep_code_in
from efbench.runtime.sklearn_internals import boosted_trees_of


class Store(dict):
    def load(self, argument_types, processor):
        return self.get(str(argument_types))

    def save(self, argument_types, processor, code):
        self[str(argument_types)] = code


def test_numba_saves_and_loads_code_through_our_store():
    store = Store()
    kernels = [numba.njit(lambda n: np.arange(n).sum()) for _ in range(2)]
    for kernel in kernels:
        assert hasattr(kernel, "_cache"), "Mend runtime/numba_internals.py."
        assert hasattr(kernel, "_compilation_chain_init_hook"), "Mend runtime/numba_internals.py."
        keep_code_in(kernel, store)
        assert kernel(5) == 10
    assert [bool(kernel.stats.cache_hits) for kernel in kernels] == [False, True], "Mend runtime/numba_internals.py."
    assert definition_of(prefetch).__name__ == "prefetch"


def test_scikit_learn_s_boosted_trees_can_be_read():
    rows = np.repeat([[0.0], [1.0]], 30, axis=0)
    learner = HistGradientBoostingClassifier(max_iter=1).fit(rows, rows[:, 0] > 0)
    baseline, (nodes,) = boosted_trees_of(learner)
    assert {"left", "right", "is_leaf", "depth", "feature_idx", "num_threshold", "value"} <= set(nodes.dtype.names)
    ours = expit(baseline + nodes["value"][nodes["right"][0]])
    assert np.isclose(ours, learner.predict_proba([[1.0]])[0, 1]), "Mend runtime/sklearn_internals.py."


def test_scikit_learn_s_ensembles_still_name_their_members():
    forest = EnsembleForestClassifier([("bayes", GaussianNB()), ("other", "drop")])
    forest.set_params(bayes__var_smoothing=0.5)
    assert [member.var_smoothing for member in forest.checked_members()] == [0.5], "Mend runtime/sklearn_internals.py."


def test_no_other_module_imports_a_private_part():
    private = re.compile(r"^\s*from (?:(?:numba|hydra|sklearn)[\w.]*(?:\._| import _)|numba\.core\.)", re.MULTILINE)
    files = {file.name for file in (ROOT / "src").rglob("*.py") if private.search(file.read_text("utf-8"))}
    assert files == {"numba_internals.py", "sklearn_internals.py", "hydra_internals.py"}
