"""Model files of every released format still say what they said. fixtures/make_models.py made them."""

import json
import shutil
import tarfile
import zipfile
import zlib
from functools import cache

import numpy as np
import pytest
from fixtures.make_models import answers, training_corpus
from support import FIXTURES

from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.features.ambiguity import Ambiguity
from efbench.features.word_features import token_feature
from efbench.model import storage
from efbench.model.storage.catalogue import catalogue
from efbench.model.storage.migrations import migrate

ARCHIVES = sorted(FIXTURES.glob("format[0-9].tar.xz"))


def name_of(archive):
    return archive.name.removesuffix(".tar.xz")


@cache
def expected(format_name):
    with tarfile.open(FIXTURES / f"{format_name}.tar.xz") as archive:
        return json.load(archive.extractfile("expected.json"))


FILES = [f"{name}/{file}" for name in map(name_of, ARCHIVES) for file in expected(name)["answers"]]
TRIED = [pytest.param(file, marks=[pytest.mark.neural] * ("encoder" in file)) for file in FILES]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    for archive in ARCHIVES:
        shutil.unpack_archive(archive, folder / name_of(archive), filter="data")
    for file in FIXTURES.glob("format*-*.model"):
        shutil.copy(file, folder / file.name.replace("-", "/", 1))
    return folder


def assert_same_answers(file, original):
    format_name, name = original.split("/")
    given = answers(file, expected(format_name)["sentences"])
    wanted = expected(format_name)["answers"][name]
    assert list(given) == list(wanted)
    for system in reversed(wanted):  # Members first: a change in one of them also changes the ensemble.
        assert given[system]["tags"] == wanted[system]["tags"], system
        np.testing.assert_allclose(given[system]["trust"], wanted[system]["trust"], atol=2e-3, err_msg=system)


@pytest.mark.parametrize("file", TRIED)
def test_it_gives_its_tags_and_trust_also_when_saved_again(unpacked, file):
    """If this fails, give the changed feature or part a new name, and keep the old one for old files."""
    path = unpacked / file
    assert_same_answers(path, file)
    again = path.with_name(f"again-{path.name}")
    storage.load(path).save(again)
    assert_same_answers(again, file)


@pytest.mark.parametrize("name", ["boosted_forest.combiner", "dawid_skene.combiner"])
def test_a_released_combiner_still_merges_files(cli, unpacked, name):
    systems = [unpacked / f"format1/{system}.tsv" for system in ("unigram", "hmm", "schmid")]
    result = cli("combine", *systems, "--model", unpacked / "format1" / name)
    tags = [line.split("\t")[1] for line in result.stdout.split("\n") if line]
    assert tags == expected("format1")["answers"][name]["combiner"]["tags"]


def test_a_released_encoder_is_pinned_to_the_commit_that_it_was_trained_with(unpacked):
    encoder = storage.load(unpacked / "format1/encoder.model").members["encoder"]
    assert encoder.transformer.revision == "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


# From 3917c0d. A small model has no weights for some values of a feature, and so would not notice their change.
FEATURE_CHECKSUMS = {
    "count": 3466891885,
    "class": 1766814428,
    "likely": 1785086239,
    "lower_class": 3834042428,
    "first_likely": 23247887,
    "last_likely": 1523928322,
    "word": 1829577203,
    "lower": 2091984021,
    "shape": 2836255995,
    "length": 335411933,
    "capital": 1344319777,
    "digit": 232631029,
    "hyphen": 4207817746,
    "last_part": 1536667953,
    "suffix1": 2629310065,
    "suffix2": 1722094969,
    "suffix3": 3202020631,
    "suffix4": 708591239,
    "suffix5": 864986259,
    "prefix1": 147914624,
    "prefix2": 1254840553,
    "prefix3": 2107216714,
    "prefix4": 906007416,
    "initial": 340099899,
    "cased_suffix3": 1086295910,
    "form": 3136800783,
    "form_suffix3": 2016499612,
    "ending": 1433610661,
    "style": 713801041,
}


def test_features_are_those_that_released_models_learned_from():
    lengths = ["w" * length for length in range(1, 20)]
    text = Text.of([*expected("format1")["sentences"], lengths, ["often", "seldom", "anything"]])
    tags_of = {"often": "A" * 48 + "BC", "seldom": "A" * 50 + "B", "anything": "AAABBCCDDEF"}
    ambiguous = [[(word, tag) for tag in tags] for word, tags in tags_of.items()]
    learned = Ambiguity.of(Corpus.of(ambiguous + training_corpus(30).sentences())).features(text.words)
    for name, checksum in FEATURE_CHECKSUMS.items():
        values = learned[name] if name in learned else token_feature(text, name)
        assert zlib.crc32(values.astype("<i8").tobytes()) == checksum, name


def parts_in(value):
    if isinstance(value, dict):
        yield from [value["part"]] if value.keys() == {"part", "fields"} else []
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from parts_in(item)


def test_every_part_has_a_fixture_that_opens(unpacked):
    """A new part needs a model in make_models.py."""
    found = set()
    for file in FILES:
        storage.load(unpacked / file)
        with zipfile.ZipFile(unpacked / file) as archive:
            header = migrate(json.loads(archive.read(storage.HEADER)))
        found.update(parts_in(header["model"]))
    assert found == set(catalogue().parts)


def test_the_words_are_many_and_varied():
    words = {word for sentence in expected("format1")["sentences"] for word in sentence}
    assert len(words) > 200
    assert sum(not word.isascii() for word in words) > 50
    assert max(map(len, words)) >= 300
