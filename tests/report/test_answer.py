"""What a report opens with, and what the front page says of each experiment."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from support import ROOT, as_tsv

from efbench.combiners.majvote import MajVote
from efbench.corpus.datasets.sample import Sample
from efbench.evaluation.paired import permutation_p_value
from efbench.experiment.descriptions import Question, question_of
from efbench.experiment.experiment import Experiment
from efbench.experiment.protocols import InSample
from efbench.experiment.runner import run_experiment
from efbench.experiment.scores import load_scores
from efbench.experiment.store import RunStore
from efbench.report.contents import Contents
from efbench.report.front_page import write_front_page
from efbench.report.rebuilding import write_reports
from efbench.report.render import to_markdown
from efbench.report.summary import summarise
from efbench.taggers.hmm import Hmm
from efbench.taggers.prediction_file import PredictionFile
from efbench.taggers.unigram import Unigram

TWO = Experiment(Sample(), {"unigram": Unigram(), "hmm": Hmm()}, {}, InSample())


def opening(folder, **options):
    section = Contents.read(folder, **options).opening[0]
    return " ".join(section.verdict), {table.name: table for table in section.tables}


def test_the_answer_names_the_winner_and_tests_its_lead(tmp_path):
    stored = run_experiment(TWO, tmp_path, cache_dir=tmp_path)
    unigram, hmm = (100 * score for score in stored.accuracies().values())
    first, second = (np.array(row["errors"]) for row in stored.counts["sentence_errors"])
    verdict, tables = opening(tmp_path)
    assert verdict == (
        f"HMM ranks first, with an accuracy of {hmm:.2f}%. "
        f"It is {hmm - unigram:.2f} points above Unigram, which is significant (p < 0.0001)."
    )
    ranking = tables["ranking"]
    assert ranking.frame.Verdict.tolist() == ["winner", "significantly worse"]
    assert ranking.best == {(("hmm",), "Accuracy")}
    assert ranking.frame.p.iloc[1] == pytest.approx(permutation_p_value(first - second))
    assert "The test to cite is an exact paired permutation test" in ranking.note


def test_equal_systems_share_the_first_rank(tmp_path):
    run_experiment(replace(TWO, combiners={"copy": MajVote(inputs=("hmm",))}), tmp_path, cache_dir=tmp_path)
    verdict, tables = opening(tmp_path)
    assert verdict.startswith("HMM and copy share the first rank")
    assert verdict.endswith("copy is level with the best tagger, HMM.")
    assert tables["ranking"].frame.Rank.tolist() == [1, 1, 3]


def test_a_pair_has_one_p_value_in_all_tables():
    _, tables = opening(ROOT / "results/brown_learned")
    pairwise = tables["pairwise"].frame
    winner = pairwise.index[0]
    assert tables["significance"].frame.p["perceptron"] == pairwise.loc["perceptron", "schmid"]
    assert tables["significance"].frame.p[winner] == pairwise.loc["schmid", winner]
    assert tables["ranking"].frame.p.tolist()[1:] == pairwise[winner].tolist()[1:]


def test_the_user_s_run_is_not_averaged_with_committed_seeds(tmp_path):
    runs = [run_experiment(replace(TWO, seed=seed), tmp_path, cache_dir=tmp_path) for seed in range(3)]
    RunStore(tmp_path).write_archive(runs)
    for run in runs[1:]:
        shutil.rmtree(run.folder)
    scores = [100 * run.accuracies()["hmm"] for run in runs]

    contents = Contents.read(tmp_path, run_ids=[runs[0].record["id"]])
    accuracies = {
        s.folder: t.frame.Accuracy["hmm"] for s in contents.sections for t in s.tables if t.name == "accuracy"
    }
    assert accuracies == pytest.approx({"": scores[0], "runs=committed": np.mean(scores)})
    assert f"{scores[0]:.2f}%" in contents.opening[0].verdict[0]
    assert f"{scores[0]:.2f}%" in summarise(contents)
    assert load_scores(tmp_path).groupby("seed").committed.all().tolist() == [False, True, True]


def test_a_user_s_system_keeps_its_name(tmp_path, write, sample):
    file = PredictionFile(str(write("gold.tsv", as_tsv(sample[1].sentences()))))
    run_experiment(replace(TWO, taggers={"best": Hmm(), "schmid": file, "hmm": Hmm(1)}), tmp_path, cache_dir=tmp_path)
    verdict, tables = opening(tmp_path)
    assert verdict.startswith("schmid ranks first")
    page = to_markdown(tables["ranking"], "")
    assert re.findall(r"^\| (\w+) \| \d", page, re.MULTILINE) == ["schmid", "best", "HMM"]
    assert "TreeTagger" not in page


def test_an_experiment_s_file_names_its_question_and_what_answers_it(write):
    file = write(
        "conf/experiment/mine.yaml", "# @package _global_\n# Mine\n# Why?\n# Compare: a seed=1 against *\nseed: 1"
    )
    assert question_of("mine", file.parents[1]) == Question("Why?", ("a seed=1", "*"))
    assert question_of("custom") == Question()


def test_the_front_page_answers_each_question_and_lists_the_user_s_runs(cli, tmp_path):
    root = tmp_path / "results"
    for name in ("neural", "best_masakhapos", "dta_19th_sample"):
        shutil.copytree(ROOT / "results" / name, root / name, ignore=shutil.ignore_patterns("runs", "report.html"))
    run_experiment(TWO, root / "mine", cache_dir=tmp_path)
    assert cli("report", "results/mine", "--jobs", "1").stdout == f"{write_reports('results/mine', jobs=1)[0]}\n"

    readme, index = write_front_page(root)
    rows = {re.findall(r"\w+", line)[0]: line for line in readme.read_text().splitlines() if line.startswith("| [")}
    assert "[mine](mine/report.html)" in rows["mine"]
    assert 'href="mine/report.html"' in index.read_text()
    assert "against Without encoder 92.34 on the mean of 7 corpora | +1.12," in rows["neural"]
    assert "**Boosted forest 89.19** against Left to right" in rows["best_masakhapos"]
    assert "TagPairSimilar 95.59 against **Schmid 95.86**" in rows["dta_19th_sample"]

    write_front_page(root, to_commit=True)
    assert "mine" not in readme.read_text()
    assert rows["neural"] in (ROOT / "results/README.md").read_text()
