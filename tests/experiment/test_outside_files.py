"""Prediction files as members: what is scored, and what combiners may learn from."""

import json

import numpy as np
import pytest
from support import QUICK, SAMPLE, as_tsv

from efbench.combiners.majvote import MajVote
from efbench.combiners.tagpair import TagPair
from efbench.corpus.datasets.sample import Sample
from efbench.datasets.file import Files
from efbench.errors import InputError
from efbench.experiment.experiment import Experiment
from efbench.experiment.protocols import InSample, OutOfFold
from efbench.experiment.runner import run_experiment
from efbench.experiment.scores import load_scores
from efbench.report.writer import read_sections
from efbench.taggers.hmm import Hmm
from efbench.taggers.prediction_file import PredictionFile
from efbench.taggers.schmid import Schmid
from efbench.taggers.unigram import Unigram

OURS = {"unigram": Unigram(), "hmm": Hmm()}
OUT_OF_FOLD = OutOfFold(3)


@pytest.fixture
def run(write, sample, tmp_path):
    """Runs the sample with a file of these sentences as the first member, or with no file."""
    train, test = sample

    def run(sentences, protocol=OUT_OF_FOLD, ours=OURS, gold=None, **options):
        test_file = write("test.tsv", as_tsv(gold or test.sentences()))
        data = Files(str(write("train.tsv", as_tsv(train.sentences()))), str(test_file))
        file = {"tool": PredictionFile(str(write("tool.tsv", as_tsv(sentences))), **options)} if sentences else {}
        experiment = Experiment(data, {**file, **ours}, {"majvote": MajVote(), "tagpair": TagPair()}, protocol)
        return run_experiment(experiment, tmp_path / "results", cache_dir=tmp_path)

    return run


def column(stored, system):
    table, _ = stored.test_table()
    return table.inputs.columns[system].tags.strings()


def tagged_by(model, *corpora):
    sentences = [sentence for corpus in corpora for sentence in corpus.text.sentences()]
    return [list(zip(words, tags, strict=True)) for words, tags in zip(sentences, model.tag(sentences), strict=True)]


def with_errors(corpus, share):
    random = np.random.default_rng(0)
    return [[(word, "X" if random.random() < share else tag) for word, tag in s] for s in corpus.sentences()]


def test_a_file_of_the_test_part_is_scored_and_votes_but_is_not_learned_from(run, sample, caplog):
    stored = run(sample[1].sentences())
    without = run(None)
    assert stored.accuracies()["tool"] == 1
    assert "tool" not in stored.accuracies("train")
    assert stored.accuracies()["majvote"] > without.accuracies()["majvote"] + 0.05
    assert column(stored, "tagpair") == column(without, "tagpair")
    assert stored.record["notes"][:1] == [
        "Learned combiners do without tool: there are no predictions for the sentences that they learn from."
    ]
    assert stored.record["notes"][0] in caplog.text


def test_a_copy_of_the_gold_is_warned_of_on_the_page(run, sample):
    stored = run(sample[1].sentences())
    assert "tool has the gold's own tags throughout" in read_sections(stored.folder.parents[1])[0].about


def test_a_file_in_another_tagset_has_no_vote_and_one_of_numbers_is_refused(run, sample):
    stored = run([[(word, f"Z{len(tag)}") for word, tag in sentence] for sentence in sample[1].sentences()])
    assert "it has no vote: only 0% of its tags" in stored.record["notes"][1]
    assert column(stored, "majvote") == column(run(None), "majvote")
    with pytest.raises(InputError, match=r"numbers, such as LABEL_3. Give their names with taggers\.tool\.labels"):
        run([[(word, "LABEL_3") for word, _ in sentence] for sentence in sample[1].sentences()])


def test_a_learned_combiner_with_no_tagger_left_is_left_out(run, sample):
    stored = run(sample[1].sentences(), ours={})
    assert stored.accuracies() == {"tool": 1, "majvote": 1}
    assert "no tagger for tagpair" in stored.record["notes"][1]


def test_a_file_that_lacks_a_test_sentence_is_refused(run, sample):
    with pytest.raises(InputError, match="must cover the test part"):
        run(sample[1].sentences()[1:])


def test_a_file_made_on_its_own_training_data_is_not_learned_from(run, sample):
    memorised = tagged_by(Schmid().fit(sample[0]), *sample)
    stored = run(memorised)
    assert "trained on this corpus" in stored.record["notes"][0]
    assert column(stored, "tagpair") == column(run(None), "tagpair")

    other_gold = [[(word, "X") for word, _ in sentence] for sentence in sample[1].sentences()]
    assert column(run(memorised, gold=other_gold), "tagpair") == column(stored, "tagpair")
    for wanted in ({"protocol": InSample()}, {"trained_on_corpus": False}):
        assert run(memorised, **wanted).accuracies("train")["tool"] > 0.97


def test_a_file_that_only_proves_too_good_on_the_test_part_stops_the_run(run, sample):
    half_memorised = tagged_by(Hmm().fit(sample[0]), *sample)
    with pytest.raises(InputError, match=r"taggers\.tool\.trained_on_corpus=true"):
        run(half_memorised)
    assert column(run(half_memorised, trained_on_corpus=True), "tagpair") == column(run(None), "tagpair")


def test_a_strong_tagger_that_has_not_seen_the_corpus_is_learned_from(run, sample):
    stored = run([sentence for part in sample for sentence in with_errors(part, 0.04)])
    assert stored.record["notes"] == []
    assert stored.accuracies()["tagpair"] > 0.9 > run(None).accuracies()["tagpair"]


@pytest.mark.parametrize("column", ["upos", "xpos"])
def test_of_several_columns_that_of_the_corpus_s_tagset_is_read(column):
    corpus = Sample(column).load().corpus
    assert PredictionFile(str(SAMPLE)).fit(corpus).predict(corpus.text).tags.strings() == corpus.gold.strings()


def test_tags_alone_and_numbered_labels_are_read(write, sample):
    train, test = sample
    names = sorted(test.gold.names)
    numbered = [[f"LABEL_{names.index(tag)}" for _, tag in sentence] for sentence in test.sentences()]
    config = write("config.json", json.dumps({"id2label": dict(enumerate(names))}))
    files = [
        PredictionFile(str(write("a.txt", "\n".join(test.gold.strings())))),
        PredictionFile(str(write("b.json", json.dumps(numbered))), labels=(str(config),)),
        PredictionFile(str(write("b.json", json.dumps(numbered))), labels=tuple(names)),
    ]
    for file in files:
        model = file.read(test.text)
        assert (model.predict(test.text).tags.strings(), model.covers(train.text)) == (test.gold.strings(), False)

    whole = write("whole.txt", "\n".join(Sample().load().corpus.gold.strings()))
    model = PredictionFile(str(whole), words=str(SAMPLE)).read(test.text)
    assert (model.predict(test.text).tags.strings(), model.covers(train.text)) == (test.gold.strings(), True)
    with pytest.raises(InputError, match="3,554 for 694 words"):
        PredictionFile(str(whole)).read(test.text)
    with pytest.raises(InputError, match="If they have tags alone, name one of them"):
        PredictionFile(str(write("tags/a.txt", "NN\nVB\n").parent)).read(test.text)


@pytest.mark.parametrize("predictions", ["out", "out/${dataset.test}"])
def test_a_tool_is_scored_on_each_dataset_of_a_sweep(cli, write, sample, predictions):
    write("train.tsv", as_tsv(sample[0].sentences()))
    expected = {}
    for name, start, share in [("a.tsv", 0, 0.0), ("b.tsv", 30, 0.5)]:
        test = sample[1].select(np.arange(start, start + 30))
        write(name, as_tsv(test.sentences()))
        write(f"out/{name}", as_tsv(output := with_errors(test, share)))
        expected[name] = np.mean([tag != "X" for sentence in output for _, tag in sentence])
    data = ["dataset=file", "dataset.train=train.tsv", "dataset.test=a.tsv,b.tsv"]
    result = cli("run", "-m", *QUICK, "+combiners=tagpair", *data, f"taggers.best.predictions={predictions}")
    assert result.returncode == 0, result.stderr
    scores = load_scores("results/custom").query("part == 'test' and system == 'best'")
    assert dict(zip(scores["dataset.test"], scores.accuracy, strict=True)) == pytest.approx(expected)
    assert "Mean rank" in result.stdout
    assert "Learned combiners do without best" in " ".join(result.stdout.split())
