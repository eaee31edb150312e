"""What must hold on the real corpora."""

import nltk
import numpy as np
import pytest
from support import accuracy, configured

import efbench
from efbench.datasets.brown import Brown
from efbench.datasets.treebanks import Ewt, Italian, Ud, Vietnamese
from efbench.experiment.runner import run_experiment
from efbench.taggers.brill import Brill
from efbench.taggers.crf import Crf
from efbench.taggers.maxent import MaxEnt
from efbench.taggers.svm import Svm


@pytest.mark.parametrize(
    ("dataset", "size"),
    [
        (Brown(), (57_340, 1_161_192)),
        (Brown("learned"), (7_734, 181_888)),
        (Ewt(), (12_544, 204_577)),
        (Italian(), (6_706, 189_266)),
        (Vietnamese(), (1_400, 20_215)),
    ],
    ids=str,
)
def test_sizes(data_dir, dataset, size):
    text = dataset.load().corpus.text
    assert (text.n_sentences, text.n_tokens) == size


def test_brown_is_read_as_nltk_reads_it(data_dir, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str((data_dir / "nltk_data").resolve())])
    assert Brown("humor").load().corpus.sentences() == list(nltk.corpus.brown.tagged_sents(categories="humor"))


def test_the_thesis_on_learned(data_dir, tmp_path):
    overrides = ["+experiment=brown_learned", "combiners=[majvote,j48,adaboost_j48,hoeffding,ensemble_forest]"]
    run = run_experiment(configured(*overrides), tmp_path, cache_dir=tmp_path)
    found = run.accuracies()
    floors = {
        "unigram": 87.84,
        "brill": 90.38,
        "hmm": 90.23,
        "perceptron": 94.6,
        "schmid": 94.9,
        "ensemble_forest": 95.3,
    }
    assert not {name: found[name] for name, floor in floors.items() if 100 * found[name] < floor}
    assert min(found["j48"], found["hoeffding"]) > found["majvote"]
    easy = [row for row in run.counts["patterns"] if (row["part"], row["pattern"]) == ("test", "all_right")]
    assert min(row["correct"] / row["tokens"] for row in easy) >= 0.999


@pytest.mark.parametrize("tagger", [Crf(), MaxEnt(), Svm(), Brill(guess_unknown=True)], ids=lambda t: type(t).__name__)
def test_other_taggers_on_learned(learned, tagger):
    assert accuracy(tagger.fit(learned[0]).predict(learned[1].text), learned[1].gold) > 0.94


def test_the_best_stack_for_italian_beats_its_inputs(data_dir, tmp_path):
    run = run_experiment(configured("+experiment=sogaard"), tmp_path, cache_dir=tmp_path)
    tests = [row for row in run.counts["significance"] if row["system"] == "sogaard_best"]
    assert run.accuracies()["sogaard_best"] >= 0.953
    assert [(row["gain"] > 0, row["p"] < 0.05) for row in tests] == [(True, True)] * 2


@pytest.mark.parametrize(("preset", "floor"), [("best", 0.855), ("fast", 0.82)])
def test_presets_on_a_small_corpus_with_long_words(data_dir, preset, floor):
    data = Ud("Tamil-TTB").load()
    model = efbench.train(data.corpus, preset, folds=2, seed=0)
    assert accuracy(model.predict(data.test.text), data.test.gold) >= floor


def test_combining_eight_german_taggers(data_dir):
    folder = data_dir / "systems/konvens2019/data"
    result = efbench.combine(sorted(folder.glob("system/*/pos")), folder / "gold/balanced/annotations")
    accuracies = result.comparison.accuracies()
    assert np.round([accuracies["someweta"], accuracies["corenlp"]], 4).tolist() == [0.9369, 0.8895]
    assert accuracies[result.method] >= 0.955
