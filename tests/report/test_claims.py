from types import SimpleNamespace

import pytest
from support import ROOT

from efbench.experiment.store import RunStore, experiment_folders
from efbench.report.claims import steding, write_claims
from efbench.report.claims.claim import Finding, Study, Verdict
from efbench.report.groups import group_runs
from efbench.report.results import Results


def results(accuracies, p=0.001, **scores):
    """One seed, in which all but EnsembleForest are taggers."""
    rows = [
        {
            "system": system,
            "role": "combiner" if system == "ensemble_forest" else "tagger",
            "part": "test",
            "accuracy": accuracy,
            **{name: values[system] for name, values in scores.items()},
        }
        for system, accuracy in accuracies.items()
    ]
    return Results({0: {"scores": rows, "significance": [{"system": "ensemble_forest", "tokens": "all", "p": p}]}})


def study(results, overrides=(), superseded=False):
    return Study([SimpleNamespace(results=results, overrides=dict(overrides), superseded=superseded)])


def rows_of(page):
    cells = [line.strip("| ").split(" | ") for line in page.read_text().splitlines() if line.startswith("| ")]
    return {claim: {"ours": ours, "verdict": verdict.strip("*")} for claim, _, _, ours, verdict, _ in cells}


@pytest.mark.parametrize(
    ("forest", "p", "verdict"),
    [(0.96, 0.001, Verdict.HOLDS), (0.96, 0.2, Verdict.FAILS), (0.94, 0.001, Verdict.FAILS)],
)
def test_the_main_claim_needs_a_significant_gain(forest, p, verdict):
    runs = results({"hmm": 0.9, "schmid": 0.95, "ensemble_forest": forest}, p)
    finding = steding.PAPER.claims[0].judge(study(runs))
    assert finding == (f"{100 * forest:.2f}; Schmid 95.00; p = {p:.4f}", verdict)


def test_only_current_runs_with_the_paper_s_settings_and_systems_count():
    runs = results({"schmid": 0.95, "ensemble_forest": 0.96})
    others = [study(runs, {"dataset": "ewt"}), study(runs, superseded=True), study(results({"schmid": 0.95}))]
    assert [steding.PAPER.claims[0].judge(other).verdict for other in others] == [Verdict.UNTESTED] * 3


def test_a_claim_holds_partly_if_some_conditions_do():
    assert Finding.of("", True, False).verdict == Verdict.PARTLY


def test_unigram_with_a_fallback():
    # Of 100 tokens 20 are unknown: Unigram gets 72 of the others right, and the perceptron 15 of these.
    runs = results(
        {"unigram": 0.72, "perceptron": 0.91},
        known_accuracy={"unigram": 0.9, "perceptron": 0.95},
        unknown_accuracy={"unigram": 0.0, "perceptron": 0.75},
    )
    assert steding.unigram_with_fallback(runs) == pytest.approx(87)


def test_no_page_without_the_papers_runs(tmp_path):
    assert write_claims(tmp_path, {}, {}) is None
    assert not list(tmp_path.iterdir())


def test_the_committed_runs_test_every_claim_but_those_on_the_full_dta(tmp_path):
    groups = {folder.name: group_runs(RunStore(folder).archived()) for folder in experiment_folders(ROOT / "results")}
    page = write_claims(tmp_path, groups, {name: f"{name}/README.md" for name in groups})
    assert page.read_text() == (ROOT / "results/claims.md").read_text()
    rows = rows_of(page)
    untested = [claim for claim, row in rows.items() if row["verdict"] == Verdict.UNTESTED]
    assert untested == [f"It beats its best tagger on the DTA of {years}." for years in ("1700–1729", "1800–1829")]
    assert rows["EnsembleForest beats its best tagger on Brown."]["verdict"] == Verdict.HOLDS
    assert "8 of 57" in rows["MajVote never beats the best of its taggers."]["ours"]
    assert "gives 91.56" in rows["TagPairSimilar is the worst combiner."]["ours"]
