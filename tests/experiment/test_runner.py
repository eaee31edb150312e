import csv
import gzip
import json
import logging
import os
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import cycle
from typing import ClassVar

import numpy as np
import pytest
from support import AWKWARD_TAGS, AWKWARD_WORDS, as_tsv, corpus

from efbench.combiners.boosted_forest import BoostedForest
from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.combiners.majvote import MajVote
from efbench.combiners.sogaard.knn import Knn
from efbench.combiners.weka import J48
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.datasets.sample import Sample
from efbench.corpus.labels import Labels
from efbench.corpus.split import Split
from efbench.corpus.text import Text
from efbench.datasets.file import Files
from efbench.experiment.experiment import Experiment
from efbench.experiment.identity import identify
from efbench.experiment.overlap import Overlap
from efbench.experiment.protocols import BestFold, HeldOut, InSample, OutOfDocument, OutOfFold
from efbench.experiment.runner import run_experiment
from efbench.experiment.store import RunStore
from efbench.report.writer import read_sections
from efbench.taggers.foreign import Foreign
from efbench.taggers.hmm import Hmm
from efbench.taggers.perceptron import Perceptron
from efbench.taggers.schmid import Schmid
from efbench.taggers.unigram import Unigram
from efbench.training.plan import plan_taggers

TAGGERS = {"unigram": Unigram(), "hmm": Hmm(), "perceptron": Perceptron()}
SMALL = Experiment(Sample(), TAGGERS, {"majvote": MajVote(), "forest": EnsembleForest()}, InSample())
PROTOCOLS = [InSample(), OutOfFold(3), OutOfDocument(3), HeldOut(), BestFold(3)]


@pytest.fixture
def run(tmp_path, caplog):
    """Runs an experiment, and notes in `run.trained` what had to be trained."""

    def run(experiment, cache="cache", folder="results", **options):
        caplog.clear()
        with caplog.at_level(logging.DEBUG, "efbench"):
            stored = run_experiment(experiment, tmp_path / folder, cache_dir=tmp_path / cache, **options)
        run.trained = [record.args[2] for record in caplog.records if record.msg.startswith("  [")]
        return stored

    return run


def read(stored, name="predictions.tsv.gz"):
    header, *rows = (
        line.split("\t") for line in gzip.decompress((stored.folder / name).read_bytes()).decode().split("\n")[:-1]
    )
    return dict(zip(header, zip(*rows, strict=True), strict=True))


def test_every_score_can_be_recounted(run):
    stored = run(SMALL)
    parts = {"test": read(stored), "train": read(stored, "train_predictions.tsv.gz")}
    assert list(parts["test"]) == ["sentence", "word", "gold", *TAGGERS, "majvote", "forest"]
    assert "" in parts["test"]["unigram"]
    with (stored.folder / "scores.csv").open() as file:
        scores = list(csv.DictReader(file))
    assert len(scores) == 10
    for row in scores:
        part = parts[row["part"]]
        right, known = (
            np.array(part[row["system"]]) == np.array(part["gold"]),
            np.isin(part["word"], parts["train"]["word"]),
        )
        perfect = defaultdict(lambda: True)
        for sentence, ok in zip(part["sentence"], right, strict=True):
            perfect[sentence] &= ok
        assert (int(row["tokens"]), int(row["correct"]), float(row["accuracy"])) == (
            len(right),
            right.sum(),
            right.mean(),
        )
        assert float(row["sentence_accuracy"]) == np.mean(list(perfect.values()))
        assert float(row["known_accuracy"]) == right[known].mean()
        assert row["unknown_accuracy"] == ("" if known.all() else str(right[~known].mean()))


def test_a_run_s_test_table_is_read_back_with_its_details(run, write, sample):
    awkward = [[(word, tag) for word, tag in zip(AWKWARD_WORDS, cycle(AWKWARD_TAGS)) if word != "_"]]
    train = sample[0].sentences()
    stored = run(replace(SMALL, dataset=Given.of(sample[0], Corpus.of([*train[:2], *awkward]))))
    table, details = stored.test_table()
    assert Corpus(table.text, table.gold).sentences() == [*train[:2], *awkward]
    assert [tag or "" for tag in table.inputs.columns["unigram"].tags.strings()] == list(read(stored)["unigram"])
    assert table.inputs.known.tolist() == np.isin(table.text.words.strings(), sample[0].text.words.names).tolist()
    assert details.training.text.words.counts()["."] == sample[0].text.words.counts()["."]
    votes = np.array([table.inputs.columns[name].tags.strings() for name in [*TAGGERS, "majvote"]])
    shares = (votes[:3] == votes[3]).sum(axis=0) / np.not_equal(votes[:3], None).sum(axis=0)
    assert table.inputs.columns["majvote"].confidence()[table.inputs.known] == pytest.approx(
        shares[table.inputs.known], abs=0.01
    )


def test_counts_hold_no_words(run):
    stored = run(SMALL)
    text = json.dumps([stored.counts, stored.record])
    assert not [word for word in ("harbour", "garden", "kitchen") if word in text]


def test_counts_hold_no_lemmas(run, sample):
    lemmatised = [Corpus(part.text, part.text.words.mapped(str.lower)) for part in sample]
    stored = run(replace(SMALL, dataset=Given.of(*lemmatised), taggers={"unigram": Unigram()}, combiners={}))
    assert '"the"' not in json.dumps(stored.counts)
    assert read_sections(stored.folder.parents[1])[0].verdict
    assert "tags" in run(SMALL).counts


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=repr)
def test_changing_every_test_tag_changes_no_prediction(run, write, sample, protocol):
    train, test = write("train.tsv", as_tsv(sample[0].sentences())), sample[1].sentences()
    combiners = {
        "forest": EnsembleForest(positions=1),
        "j48": J48(),
        "knn": Knn(features=("word",)),
        "boosted": BoostedForest(trees=10),
    }
    outputs = []
    for cache, sentences in [("a", test), ("b", [[(word, f"{len(word) % 3}x") for word, _ in s] for s in test])]:
        dataset = Files(str(train), str(write("test.tsv", as_tsv(sentences))))
        outputs.append(
            read(run(Experiment(dataset, {**TAGGERS, "foreign": Foreign(Schmid())}, combiners, protocol), cache))
        )
    assert all(a != b for a, b in zip(outputs[0].pop("gold"), outputs[1].pop("gold"), strict=True))
    assert outputs[0] == outputs[1]


def test_out_of_fold_output_looks_like_test_output(run):
    in_sample, out_of_fold = (run(replace(SMALL, protocol=protocol)) for protocol in (InSample(), OutOfFold()))
    assert in_sample.accuracies("train")["unigram"] > 0.9 > 0.8 > out_of_fold.accuracies("train")["unigram"]
    assert read(in_sample)["hmm"] == read(out_of_fold)["hmm"]
    assert read(in_sample, "train_predictions.tsv.gz")["word"] == read(out_of_fold, "train_predictions.tsv.gz")["word"]


def test_held_out_and_foreign_parts_do_not_overlap(sample):
    taggers = {"own": Hmm(), "foreign": Foreign(Hmm(), 0.1)}
    plans = plan_taggers(taggers, lambda corpus: HeldOut().plan(corpus, None, 0), sample[0], 0)
    parts = [
        set(map(tuple, part.text.sentences()))
        for part in (plans["own"].final, plans["own"].examples, plans["foreign"].final)
    ]
    assert [len(part) for part in parts] == [186, 46, 26]
    assert len(set.union(*parts)) == 258
    assert HeldOut().plan(sample[0], sample[1], 0).examples is sample[1]


def test_a_foreign_column_is_stored_but_not_scored(run):
    stored = run(replace(SMALL, taggers={"hmm": Hmm(), "foreign": Foreign(Schmid(), 0.3)}))
    assert "NOUN" in read(stored)["foreign"]
    assert read(stored)["majvote"] == read(stored)["hmm"]
    assert list(stored.accuracies()) == ["hmm", "majvote", "forest"]


def test_every_subset(run):
    accuracies = run(replace(SMALL, every_subset=True)).accuracies()
    assert len(accuracies) == 3 + 2 * 7
    assert accuracies["majvote[hmm]"] == accuracies["hmm"]


def test_shared_sentences_are_reported(run, write, sample, caplog):
    train, test = sample[0].sentences(), sample[1].sentences()
    files = Files(str(write("a.tsv", as_tsv(train))), str(write("b.tsv", as_tsv(test + train[:3]))))
    assert run(replace(SMALL, dataset=files)).record["data"]["shared_sentences"] == 3
    assert "3 of the 67 test sentences" in caplog.text


def test_results_do_not_depend_on_jobs_or_the_cache(run):
    experiment = replace(SMALL, combiners={**SMALL.combiners, "j48": J48()}, protocol=OutOfFold(3))
    serial, cached, parallel = run(experiment), run(experiment, folder="again"), run(experiment, "new", "other", jobs=2)
    assert read(serial) == read(cached) == read(parallel)
    assert serial.counts == cached.counts
    assert serial.record["id"] == parallel.record["id"] != run(replace(experiment, seed=1)).record["id"]


def test_combiners_that_need_much_memory_take_turns_in_one_process(run):
    processes = []

    @dataclass(frozen=True)
    class Large(MajVote):
        large_from = 1000

        def _fit(self, examples, seed):
            processes.append(os.getpid())
            return super()._fit(examples, seed)

    run(replace(SMALL, combiners={"a": Large(), "forest": EnsembleForest(), "b": Large(True)}), jobs=2)
    assert processes == [os.getpid()] * 2


def test_nothing_is_trained_twice(run):
    first = run(SMALL)
    assert len(run.trained) == 5
    assert run(SMALL, cache="empty").record == first.record
    assert run.trained == []
    run(replace(SMALL, combiners={"knn": Knn()}, taggers={"hmm": Hmm(), "unigram": Unigram()}))
    assert run.trained == ["knn"]
    run(replace(SMALL, taggers={**TAGGERS, "hmm": Hmm(0.5)}))
    assert run.trained == ["hmm", "majvote", "forest"]


def test_a_changed_corpus_gets_no_stale_result(run, write, sample):
    sentences = sample[0].sentences()
    experiment = replace(SMALL, dataset=Files(str(write("a.tsv", as_tsv(sentences)))))
    before = run(experiment)
    write("a.tsv", as_tsv(sentences).replace("\tDT", "\tAT"))
    assert "AT" in read(run(experiment))["hmm"]
    assert "AT" not in read(before)["hmm"]


def test_a_run_without_predictions_is_computed_again(run):
    stored = run(SMALL)
    (stored.folder / "predictions.tsv.gz").unlink()
    assert read(run(SMALL))["hmm"]


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:-900] + bytes(40) + b[-860:]]
)
def test_a_damaged_cache_entry_is_computed_again(run, tmp_path, damage):
    expected = read(run(SMALL))
    for entry in (tmp_path / "cache/predictions").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert read(run(SMALL, folder="again")) == expected
    assert len(run.trained) == 5


def test_a_cache_that_cannot_be_written_does_not_stop_the_run(run, write):
    write("file", "")
    assert run(SMALL, cache="file").accuracies()


def test_a_class_without_a_source_file_is_never_confused_with_its_successor(run):
    def define(tagger):
        return dataclass(frozen=True)(
            type("Mine", (Unigram,), {"__module__": "builtins", "_fit": lambda self, corpus, seed: tagger.fit(corpus)})
        )()

    first, second = (run(replace(SMALL, taggers={"mine": define(tagger)})).accuracies() for tagger in (Hmm(), Schmid()))
    assert first["mine"] != second["mine"]


def test_other_code_replaces_a_run_under_the_same_id(run, monkeypatch, tmp_path):
    before = run(SMALL)
    monkeypatch.setattr("efbench.runtime.signature.source_checksum", lambda *modules: "edited")
    after = run(SMALL)
    assert len(run.trained) == 5
    assert (after.folder, after.record["code"]["source"]) == (before.folder, "edited")
    assert len(RunStore(tmp_path / "results").runs()) == 1


def test_ids_stay_the_same_from_release_to_release():
    """If this fails, every committed run is renamed."""
    data = Data("two sentences", corpus("the/D dog/N", "dogs/N bark/V"))
    experiment = Experiment(Sample(), {"hmm": Hmm(0.5)}, {"forest": EnsembleForest()}, InSample(), seed=3)
    assert identify(experiment, [data], None).id == "6681c0323dbf"


def test_an_id_ignores_numbering_and_further_layers():
    tagged = corpus("the/D dog/N")
    renumbered = Corpus(tagged.text, Labels(np.array([1, 0], np.int32), ("N", "D")), {"lemma": tagged.text.words})
    same, also_same, other = (identify(SMALL, [Data("", c)], None) for c in (tagged, renumbered, corpus("the/D dog/V")))
    assert same == also_same != other


def test_each_sentence_is_tested_once_and_folds_add_up(run):
    stored = run(replace(SMALL, split=Split(folds=3)))
    assert Counter(read(stored)["word"]) == Counter(Sample().load().corpus.text.words.strings())
    rows = {row["part"]: row for row in stored.scores if row["system"] == "forest"}
    for count in ("tokens", "correct"):
        assert rows["test"][count] == sum(rows[f"fold {k}"][count] for k in (1, 2, 3))
    assert rows["test"]["accuracy"] < rows["train"]["accuracy"] - 0.05


@dataclass(frozen=True)
class Given(Dataset):
    name: str
    _data: ClassVar[dict] = {}

    @classmethod
    def of(cls, *parts):
        name = "".join(part.checksum for part in parts if part)
        cls._data[name] = Data("given", *parts)
        return cls(name)

    def load(self):
        return self._data[self.name]


def test_other_test_parts_score_as_in_runs_of_their_own(run, sample):
    train, test = sample
    halves = {name: Given.of(train, test.select(np.arange(start, start + 30))) for name, start in [("a", 0), ("b", 30)]}
    together = run(replace(SMALL, dataset=Given.of(train, test), test_on=halves))
    assert len(run.trained) == 5
    for name, dataset in halves.items():
        assert together.accuracies(f"test on {name}") == run(replace(SMALL, dataset=dataset)).accuracies()


def test_another_test_part_loses_the_sentences_that_were_trained_on(run, sample):
    train, test = sample
    leaky = Corpus.of([*train.sentences()[:40], *test.sentences()])
    stored = run(replace(SMALL, dataset=Given.of(train, test), test_on={"leaky": Given.of(train, leaky)}))
    assert stored.accuracies("test on leaky") == stored.accuracies()


def test_words_without_gold_are_counted_but_not_scored(run, sample, caplog):
    train, test = (replace(c, gold=c.gold.where(np.arange(c.text.n_tokens) % 4 > 0)) for c in sample)
    stored = run(replace(SMALL, dataset=Given.of(train, test)))
    columns = read(stored)
    pairs = [(gold, tag) for gold, tag in zip(columns["gold"], columns["unigram"], strict=True) if gold]
    n_untagged = test.text.n_tokens - len(pairs)
    assert stored.accuracies()["unigram"] == np.mean([gold == tag for gold, tag in pairs])
    assert stored.record["data"]["untagged_test_tokens"] == n_untagged > 100
    assert f"{n_untagged} test tokens have no gold tag" in caplog.text


def test_sentences_that_recur_by_chance_are_no_overlap():
    long = [[f"w{n}", *"abcdefgh"] for n in range(200)]
    train = Text.of([["Thanks", "."]] * 30 + [[f"s{n}", "."] for n in range(30)] + long[:100])
    assert not Overlap.of(train, Text.of([["Thanks", "."]] * 6 + [["New", "."]] * 4 + long[100:])).beyond_chance
    assert Overlap.of(train, Text.of(long[94:])).beyond_chance


def test_folds_by_document_hold_out_long_runs_of_sentences():
    train = corpus(*(f"w{number}/A" for number in range(240)))
    for protocol, is_in_runs in ((OutOfDocument(3), True), (OutOfFold(3), False)):
        held_out = [sentences for _, sentences in protocol.plan(train, None, 0).rounds]
        assert sorted(np.concatenate(held_out)) == list(range(240))
        assert all((np.diff(sentences) > 1).sum() < 4 for sentences in held_out) == is_in_runs
