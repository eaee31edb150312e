from dataclasses import replace

import pytest
from support import SAMPLE

from efbench.combiners.majvote import MajVote
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.sample import Sample
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.experiment.experiment import Experiment
from efbench.experiment.protocols import InSample
from efbench.experiment.respelling import respelt
from efbench.experiment.robustness import Robustness
from efbench.experiment.runner import run_experiment
from efbench.predictions.resampling import accuracy
from efbench.report.writer import read_sections
from efbench.taggers.hmm import Hmm
from efbench.taggers.prediction_file import PredictionFile
from efbench.taggers.schmid import Schmid

STUDY = Experiment(Sample(), {"hmm": Hmm(), "schmid": Schmid()}, {"majvote": MajVote()}, InSample(), study=Robustness())


@pytest.mark.parametrize(
    ("change", "before", "after"),
    [
        ("capitals", "città άνθρωπος προϊόν", "CITTÀ ΑΝΘΡΩΠΟΣ ΠΡΟΪΟΝ"),
        ("capitals", "iki ılık", "İKİ ILIK"),
        ("capitalised", "the US l'eau", "The US L'eau"),
        ("lower_case", "İki Ilık", "iki ılık"),
        ("no_accents", "perché đường தமிழ்", "perche duong தமிழ்"),
        ("long_s", "she misses s", "ſhe miſſes s"),
        ("ligatures", "office flat", "oﬃce ﬂat"),
        ("full_width", "A1 , é Rome", "Ａ１ ， é Rome"),
        ("soft_hyphens", "harbour boat", "har\u00adbour boat"),
        ("decomposed", "é", "e\u0301"),
    ],
)
def test_changes_of_spelling(change, before, after):
    assert respelt(Text.of([before.split()]), change).sentences() == [after.split()]


def test_each_system_is_scored_under_each_change_with_and_without_the_normaliser(tmp_path, sample):
    train, test = sample
    stored = run_experiment(STUDY, tmp_path, cache_dir=tmp_path)
    scores = {(row["part"], row["system"]): row for row in stored.scores}
    bare = scores["without the normaliser", "schmid"]
    model = Schmid().fit(train)
    assert bare["as_written"] == accuracy(model.predict(test.text), test.gold)
    shouted = Corpus.of([(word.upper(), tag) for word, tag in sentence] for sentence in test.sentences())
    assert bare["capitals"] == accuracy(model.predict(shouted.text), test.gold) < bare["as_written"] - 0.05
    assert scores["test", "schmid"]["capitals"] > bare["as_written"] - 0.02
    changes = [name for name in Robustness().changes if name in bare]
    assert "no_accents" not in changes
    assert bare["changed"] == pytest.approx(sum(bare[name] for name in changes) / len(changes))

    section = read_sections(tmp_path)[0]
    (figure,) = section.figures
    loss = 100 * (bare["as_written"] - bare["capitals"])
    assert figure.frame.loc[("Without the normaliser", "schmid"), "Capitals"] == pytest.approx(loss)
    assert [table.name for table in section.tables] == ["ranking", "losses", "losses_2", "scores", "scores_2"]
    assert section.verdict[0].startswith("With the normaliser, MajVote loses ")


def test_a_sweep_over_datasets_averages_the_losses(tmp_path):
    lost = []
    for column in ("upos", "xpos"):
        experiment = replace(STUDY, dataset=Sample(column), study=Robustness(("capitals",), normalise=False))
        setting = {"dataset.column": column}
        hmm = run_experiment(experiment, tmp_path, cache_dir=tmp_path, overrides=setting, sweep=setting).scores[0]
        lost.append(100 * (hmm["as_written"] - hmm["capitals"]))
    losses = next(table for table in read_sections(tmp_path)[0].tables if table.name == "losses")
    assert losses.frame.loc["Capitals", "hmm"] == pytest.approx(sum(lost) / 2)


def test_what_cannot_be_studied_is_refused(tmp_path):
    with pytest.raises(InputError, match="among capitals"):
        Robustness(("shouting",))
    with pytest.raises(InputError, match="None of the changes"):
        run_experiment(replace(STUDY, study=Robustness(("no_accents",))), tmp_path, cache_dir=tmp_path)
    with pytest.raises(InputError, match="no tags for respelt text"):
        run_experiment(replace(STUDY, taggers={"tool": PredictionFile(str(SAMPLE))}), tmp_path, cache_dir=tmp_path)
