import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from support import EFBENCH, QUICK, as_tsv, assert_refused, configured, efbench

from efbench.config.catalogue import GROUPS, options
from efbench.config.running import run
from efbench.errors import EfbenchError, InputError
from efbench.experiment.scores import load_scores
from efbench.experiment.store import RunStore

NEEDS = {
    "dataset=file": ["dataset.train=x"],
    "dataset=ud": ["dataset.treebank=Gothic-PROIEL"],
    "dataset=masakhapos": ["dataset.language=swa"],
    "taggers=pretrained_treetagger": ["taggers.pretrained_treetagger.parameter_file=x"],
}


@pytest.mark.parametrize("group", GROUPS)
def test_every_option_composes_and_is_listed(cli, group):
    listing = cli("list").stdout
    for name, summary in options(group).items():
        override = {"experiment": f"+experiment={name}", "taggers": f"taggers=[hmm,{name}]"}.get(
            group, f"{group}={name}"
        )
        override = f"taggers={name}" if group == "taggers" and name in ("hmm", "thesis", "thesis_six") else override
        assert configured(override, *NEEDS.get(f"{group}={name}", [])).taggers
        assert summary
        assert summary in listing


def test_the_thesis_s_defaults():
    experiment = configured("+experiment=brown_learned")
    assert list(experiment.taggers) == ["unigram", "brill", "hmm", "perceptron", "schmid"]
    assert len(experiment.combiners) == 9
    assert configured("+experiment=brown", "combiners=[majvote]").combiners["majvote"].no_answer_votes
    assert not configured("+experiment=best").combiners["majvote"].no_answer_votes


def test_help_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", *EFBENCH[1:], "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numba", "nltk", "pandas", "matplotlib", "numpy", "hydra"}


def test_version(cli):
    assert cli("--version").stdout.startswith("efbench 0.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sead=1"], "Did you mean seed?"),
        (["+typo=3"], "no option typo"),
        (["+split.tset=0.3"], "Did you mean test?"),
        (["split.tset=0.3"], "no option split.tset"),
        (["taggers.hmm.smothing=1"], "Did you mean smoothing?"),
        (["taggers.crf.l2=1"], "taggers.crf is not among"),
        (["taggers=[hmm,perceptorn]"], "Did you mean perceptron?"),
        (["combiners=nonsense"], "no combiner 'nonsense'"),
        (["+experiment=brwon"], "Did you mean brown?"),
        (["taggers=[]"], "At least one tagger"),
        (["taggers=hmm,brill"], "'taggers=[hmm,brill]'"),
        (["taggers=[hmm"], "Cannot read the override"),
        (["brown"], "KEY=VALUE"),
        (["taggers.தமிழ்.predictions=x"], "only ASCII"),
        (["seed=abc"], "seed"),
        (["seed=-1"], "negative"),
        (["jobs=0"], "jobs"),
        (["split.test=20"], "between 0 and 1"),
        (["split.sentences=1"], "Too few sentences"),
        (["split.sentences=4", "protocol=out_of_fold"], "5 folds"),
        (["taggers.brill.max_rules=many"], "whole number"),
        (["combiners=[knn]", "combiners.knn.features=[sufix]"], "no feature 'sufix'"),
        (["combiners.majvote.inputs=[crf]"], "not among the taggers"),
        (["dataset=file"], "dataset.train needs a value"),
        (["dataset=file", "dataset.train=missing.tsv"], "no file or folder missing.tsv"),
        (["dataset=file", "dataset.train=empty.tsv"], "empty"),
        (["results_dir=empty.tsv"], "Cannot write results"),
        (["-m", "+typo=3", "seed=0,1"], "no option typo"),
        (["--nonsense"], "--nonsense"),
        (["hydra.run.dir=out"], "results_dir=FOLDER"),
        (["-m", "seed=0,1", "hydra.sweep.dir=out"], "results_dir=FOLDER"),
        (["+dataset=brown"], "without the +"),
        (["--resolve"], "with --cfg"),
        (["--cfg", "-p", "nonsense"], "no option nonsense"),
        (["--config-name", "nonsense"], "nonsense"),
        (["split.folds=1"], "at least 2"),
        (["test_on=[sample]", "split.folds=3"], "leave out split.folds"),
        (["dataset=ud"], "dataset.treebank needs a value"),
        (["hydra/sweeper=optuna", "seed=0,1"], "cannot vary seed"),
    ],
)
def test_mistakes_get_one_clear_message(cli, write, arguments, message):
    write("empty.tsv", "")
    assert_refused(cli("run", *arguments), message)


def test_a_run_prints_a_table_and_writes_the_thesis_s(cli, tmp_path):
    result = cli("run", "+experiment=sample", "jobs=1", "cache_dir=cache")
    assert (result.returncode, result.stderr) == (0, "")
    assert "ensemble_forest_pf3" in result.stdout
    folder = tmp_path / "results/sample"
    for name in ("accuracy", "baselines", "agreement_test", "agreement_train", "accuracy_by_pattern", "overfitting"):
        assert all((folder / f"tables/{name}.{extension}").stat().st_size for extension in ("csv", "md", "tex"))
    assert "not the program" in (folder / "tables/accuracy.md").read_text()
    assert (folder / "figures/accuracy.pdf").read_bytes().startswith(b"%PDF")

    own = (folder / "tables/accuracy.csv").read_text()
    assert cli("run", "+experiment=sample", *QUICK, "seed=1").returncode == 0
    assert "already done" in cli("run", "+experiment=sample", "split.test=0.2", "protocol=out_of_fold").stderr
    assert (folder / "tables/accuracy.csv").read_text() == own
    (other,) = (path for path in (folder / "tables").iterdir() if path.is_dir())
    assert re.fullmatch("majvote-in_sample-[0-9a-f]{6}", other.name)
    assert f"\\label{{tab:sample:{other.name}:accuracy}}" in (other / "accuracy.tex").read_text()


def test_paths_are_taken_as_typed(cli, write, sample, tmp_path):
    path = write("mein Korpus, größer (2)/it's=a.tsv", as_tsv(sample[0].sentences()))
    for flags in ([], ["-m"]):
        result = cli("run", *flags, *QUICK, "dataset=file", f"dataset.train={path}", "results_dir=Größe 1")
        assert result.returncode == 0, result.stderr
    assert (tmp_path / "Größe 1/custom/report.html").exists()


def test_the_user_s_options_come_before_ours(cli, write):
    write("conf/taggers/hmm.yaml", "hmm: {_target_: efbench.taggers.hmm.Hmm, smoothing: 0.75}")
    assert "smoothing: 0.75" in cli("run", "--config-dir", "conf", "--cfg").stdout


def test_cache_is_shown_and_cleared_without_touching_other_files(cli, write):
    cli("run", *QUICK)
    mine = write("cache/predictions/mine.npz", "x")
    assert "3 entries" in cli("cache", "--cache-dir", "cache").stdout
    assert "removed 3" in cli("cache", "clear", "--cache-dir", "cache").stdout
    assert list(mine.parent.iterdir()) == [mine]


def test_hydra_s_ways_to_show_a_config(cli, write, monkeypatch):
    def shown(*arguments):
        return yaml.safe_load(cli("run", *arguments).stdout)

    job, hydra, everything = (shown("--cfg", kind) for kind in ("job", "hydra", "all"))
    assert shown("--cfg") == shown("-c", "seed=0") == shown("--cfg=job") == job
    assert (list(hydra), everything.keys()) == (["hydra"], {"hydra", *job})
    assert shown("-c", "job", "-p", "combiners.majvote", "--resolve")["no_answer_votes"] is False
    assert list(shown("+combiners=wpdv", "+combiners=knn", "-c")["combiners"]) == [*job["combiners"], "wpdv", "knn"]
    assert list(shown("+combiners=wpdv", "-c")["combiners"]) == [*job["combiners"], "wpdv"]
    assert list(shown("-m", "+taggers=crf,svm", "taggers=hmm", "-c")["taggers"]) == ["hmm", "crf"]
    assert list(shown("test_on=[ewt,italian]", "-c")["test_on"]) == ["ewt", "italian"]
    write("mine/thesis.yaml", "defaults: [config, _self_]\nseed: 7")
    assert shown("--config-dir", "mine", "--config-name", "thesis", "-c") == {**job, "seed": 7}
    write("mine/sizes.yaml", "defaults: [config, _self_]\nhydra: {sweeper: {params: {seed: '3,4'}}}")
    sizes = ["--config-dir", "mine", "--config-name", "sizes", "-c"]
    assert [shown(*sizes, *more)["seed"] for more in ([], ["-m"], ["-m", "seed=5,6"])] == [0, 3, 5]
    assert "taggers/hmm" in efbench("run", "--info", "defaults").stdout

    monkeypatch.setenv("COMP_LINE", "efbench run seed=1 dataset=ma")
    assert cli("run", "-sc", "query=bash").stdout == "dataset=masakhapos\n"
    assert "complete " in cli("run", "-sc", "install=bash").stdout


def test_a_typed_sweep_ends_in_one_comparison_that_later_runs_join(cli, tmp_path):
    key = "taggers.hmm.smoothing"
    result = cli("run", "-m", *QUICK, f"{key}=0.1,5", "seed=0,1", "split.development=true")
    assert result.stdout.count("Accuracy by") == 1
    assert all(text in " ".join(result.stdout.split()) for text in (key, " ± ", "*", "Holm", "development part"))
    later = cli("run", "-m", *QUICK, f"{key}=1,2", "split.development=true")
    assert re.findall(r"^([\d.]+) ", later.stdout, re.MULTILINE)[:4] == ["0.1", "1", "2", "5"]
    alone = cli("run", *QUICK, f"{key}=3", "split.development=true")
    assert re.findall(r"^([\d.]+) ", alone.stdout, re.MULTILINE)[:5] == ["0.1", "1", "2", "3", "5"]
    scores = pd.read_csv(tmp_path / "results/custom/scores.csv")
    assert (len(scores), set(scores[key]), set(scores.part)) == (42, {0.1, 1, 2, 3, 5}, {"train", "development"})


def test_training_on_each_and_testing_on_each_gives_a_matrix(cli):
    sweep = ["dataset.column=upos,xpos", "test_on.column=[upos,xpos]", "split.development=true"]
    printed = cli("run", "-m", *QUICK, *sweep).stdout
    rows = re.findall(r"^[ux]pos +\*?([\d.]+) +\*?([\d.]+)$", printed, re.MULTILINE)
    assert (np.array(rows, float) > 50).tolist() == [[True, False], [False, True]]


def test_optuna_maximises_development_accuracy_and_never_reads_a_test_tag(cli, write, sample, tmp_path):
    write("train.tsv", as_tsv(sample[0].sentences()))
    write("test.tsv", "zebra\tUNSEEN\n")
    data = ["dataset=file", "dataset.train=train.tsv", "dataset.test=test.tsv", "taggers=hmm", "combiners=[]", "jobs=1"]
    search = ["hydra/sweeper=optuna", "hydra.sweeper.n_trials=4", "hydra.sweeper.sampler.seed=0"]
    result = cli("run", *data, *search, "protocol=in_sample", "taggers.hmm.smoothing=tag(log,interval(0.001,10))")
    assert result.returncode == 0, result.stderr
    runs = RunStore(tmp_path / "results/custom").runs()
    assert len(runs) == 4
    assert all(run.on_development and "UNSEEN" not in str(run.counts) for run in runs)
    best = max(runs, key=lambda run: run.accuracies()["hmm"])
    assert f"for hmm: taggers.hmm.smoothing={best.record['config']['taggers']['hmm']['smoothing']}" in result.stdout


def test_a_search_with_a_storage_is_resumed(cli, tmp_path, monkeypatch):
    import optuna

    search = [
        "run",
        *QUICK,
        "hydra/sweeper=optuna",
        "hydra.sweeper.n_trials=2",
        "taggers.hmm.smoothing=interval(0.01,2)",
    ]
    search += ["hydra.sweeper.storage=sqlite:///trials.db", "hydra.sweeper.study_name=mine"]
    first, second = cli(*search), cli(*search)
    assert (first.returncode, second.returncode, second.stderr) == (0, 0, "")
    study = optuna.load_study("mine", f"sqlite:///{tmp_path}/trials.db")
    assert len(study.trials) == 4
    assert f"with {100 * study.best_value:.2f} for majvote" in second.stdout

    monkeypatch.setattr("importlib.metadata.version", lambda name: "2.1.0")
    assert_refused(cli(*search), "sqlalchemy<2")


def test_the_command_and_the_function_give_the_same(cli, tmp_path):
    arguments = [*QUICK, "seed=0,1"]
    result = run(*arguments, multirun=True)
    assert cli("run", "-m", *arguments).stdout == result.summary
    assert result.report.resolve() == tmp_path / "results/custom/report.html"
    pd.testing.assert_frame_equal(result.to_frame(), load_scores(result.folder))
    assert repr(result) == "RunResult(2 runs in results/custom)"
    assert f"{100 * result.runs[1].accuracies()['hmm']:.2f}" in result._repr_html_()
    with pytest.raises(InputError, match="one string"):
        run(arguments)
    with pytest.raises(EfbenchError, match="1 of 2 jobs failed"):
        run(*QUICK, "split.sentences=1,100", multirun=True)


SWEEP = [
    "run",
    "taggers=[unigram,hmm]",
    "split.sentences=1,100,200",
    "-m",
    "combiners=[j48]",
    "seed=0,1",
    "cache_dir=cache",
]
RAY = [
    "hydra/launcher=ray",
    "+hydra.launcher.ray.init._node_ip_address=127.0.0.1",
    "+hydra.launcher.ray.init.include_dashboard=false",
]


@pytest.mark.parametrize(
    "launcher",
    [
        ["jobs=1"],
        ["hydra/launcher=joblib"],
        ["hydra/launcher=submitit_local"],
        pytest.param(RAY, marks=pytest.mark.ray),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_sweep_finishes_around_failed_jobs(tmp_path, write, launcher):
    environment = dict(os.environ)
    if launcher is RAY:
        if len(Path("/proc/net/route").read_text().splitlines()) > 1:
            pytest.skip("Ray probes cloud addresses: start it only by `make test-ray`")
        write("home/ray_bootstrap_config.yaml", "{}")
        environment |= {"HOME": str(tmp_path / "home"), "RAY_USAGE_STATS_ENABLED": "0"}
    result = efbench(*SWEEP, *launcher, cwd=tmp_path, env=environment)
    assert result.returncode == 1, result.stderr
    assert "2 of 6 jobs failed" in result.stderr
    folder = tmp_path / "results/custom"
    assert len(RunStore(folder).runs()) == 4
    curve = next(folder.glob("tables/*/learning_curve.md")).read_text()
    assert "| System | 1 | 100 | 200 |" in curve
    assert "| J48 |  | " in curve
    assert "INCOMPLETE" in curve
    assert "MISSING: Too few sentences" in (folder / "tables/runs.md").read_text()


def test_a_sweep_finishes_around_a_killed_job(tmp_path, write):
    write("dies.sh", "kill -9 $PPID")
    write("nouns.sh", "awk 'NF { print $0 \"\\tNN\" }'")
    sweep = ["taggers.own.command='sh dies.sh','sh nouns.sh'", "seed=0,1", "hydra/launcher=joblib"]
    result = efbench("run", "-m", "taggers=unigram", "combiners=[]", *sweep, "hydra.launcher.n_jobs=2", cwd=tmp_path)
    assert result.returncode == 1
    assert "2 of 4 jobs failed" in result.stderr
    assert len(RunStore(tmp_path / "results/custom").runs()) == 2
    assert "MISSING: Its process was killed" in (tmp_path / "results/custom/tables/runs.md").read_text()


def test_results_do_not_depend_on_the_hash_seed(tmp_path):
    arguments = [
        "run",
        "taggers=[thesis_six,left_to_right,lstm,trigram]",
        "combiners=[ensemble_forest_pf1,boosted_forest]",
        "protocol=held_out",
    ]
    for seed in "12":
        result = efbench(
            *arguments,
            "jobs=1",
            f"cache_dir={seed}",
            f"results_dir={seed}",
            cwd=tmp_path,
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        assert result.returncode == 0, result.stderr
    first, second = (next(tmp_path.glob(f"{seed}/custom/runs/*/predictions.tsv.gz")) for seed in "12")
    assert (first.parent.name, first.read_bytes()) == (second.parent.name, second.read_bytes())
