"""The model file: what it holds, and what becomes of damaged, hostile and newer ones."""

import io
import json
import subprocess
import sys
import zipfile
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np
import pytest
from scipy.sparse import csr_array
from support import FIXTURES, corpus

from efbench.errors import InputError
from efbench.features.hashing import hash_rows, table_of
from efbench.model import storage
from efbench.model.storage.catalogue import Part, catalogue
from efbench.taggers.perceptron import Perceptron
from efbench.taggers.unigram import Unigram

TRAIN = corpus("a/D dog/N barks/V", "the/D cat/N sleeps/V")
WORDS = [*map(str, range(40)), "", "a\nb", "\0", "\ud800", "é", "e\u0301"]


@dataclass
class Box:
    label: Any = None
    content: Any = None


@pytest.fixture
def declare(monkeypatch):
    """Adds `Box` to the catalogue, or declares it otherwise, as another release would."""

    def declare(**entry):
        part = Part("box", f"{Box.__module__}.Box", **entry)
        monkeypatch.setitem(catalogue().parts, "box", part)
        monkeypatch.setitem(catalogue().part_of_class, part.class_path, part)

    monkeypatch.setattr(Part, "import_class", lambda self: Box)
    declare(settings=["label"], arrays=["content"])
    return declare


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my.model"


def reloaded(model, path):
    storage.save(model, path)
    return storage.load(path)


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, change(content) if member == name else content)


@pytest.mark.parametrize("part", catalogue().parts.values(), ids=lambda part: part.name)
def test_a_part_declares_its_class_s_fields_and_known_features(part):
    kind = part.import_class()
    attributes = [field.name for field in fields(kind) if field.init] if is_dataclass(kind) else kind._fields
    assert part.class_path == f"{kind.__module__}.{kind.__qualname__}"
    assert sorted(map(part.attribute, part.fields)) == sorted(attributes)
    assert all(map(catalogue().feature_version, part.features))


@pytest.mark.parametrize(
    "value",
    [
        (1, [2.5, (None, True)], {"array": "0.npy", "part": {"tuple": []}}, float("inf"), 2**70),
        {word: number for number, word in enumerate(WORDS)},
        {word: 7 - number for number, word in enumerate(WORDS)},
        dict.fromkeys(WORDS, True),
        dict.fromkeys(WORDS, 2**64),
    ],
)
def test_plain_values_and_vocabularies_come_back_as_they_were(declare, path, value):
    assert repr(reloaded(Box(value, value), path)) == repr(Box(value, value))


@pytest.mark.parametrize(
    "array",
    [
        np.arange(6, dtype=np.int16).reshape(2, 3),
        np.arange(6.0).reshape(2, 3).T,
        np.arange(9)[::2],
        np.arange(3, dtype=">i4"),
        np.zeros((0, 3), np.float32),
        np.array(True),
    ],
)
def test_arrays_come_back_fit_for_the_kernels(declare, path, array):
    loaded = reloaded(Box(content=array), path).content
    np.testing.assert_array_equal(loaded, array.astype(array.dtype.newbyteorder("=")), strict=True)
    assert loaded.flags.writeable
    assert loaded.flags.aligned


def large_arrays():
    """For each way to pack an array, one that takes it, and the most bytes for each element that it should need."""
    random = np.random.default_rng(0)
    hashes = hash_rows(np.arange(5000))
    sizes = random.integers(0, 4, 8000)
    odd = np.array([0.0, -0.0, np.nan, np.inf, 1e-40, -1.5], np.float32)
    return {
        "hash table": (table_of(hashes, np.ones(5000))[0], 4.5),
        "rising": (np.cumsum(sizes) - 2**40, 0.6),
        "rising over the whole range": (np.sort(hashes), 7),
        "two columns": (np.column_stack([np.cumsum(sizes), sizes]).astype(np.int32), 0.6),
        "few values": (random.choice(odd, (2000, 3, 2)), 0.6),
        "many values": (random.choice(random.normal(size=1000), 20_000), 2),
        "any floats": (random.normal(size=(100, 70)).astype(np.float32).T, 3.8),
        "big-endian": (random.integers(0, 5000, 4096).astype(">i8"), 2.2),
        "unsigned": (random.integers(0, 2**16, 3000).astype(np.uint16)[::2], 2.6),
        "booleans": (random.random(8000) < 0.5, 0.3),
    }


@pytest.mark.parametrize("name", large_arrays())
def test_large_arrays_shrink_and_come_back_bit_for_bit(declare, path, name):
    array, most_bytes = large_arrays()[name]
    first, second = reloaded(Box(content=[array, array.copy()]), path).content
    native = array.astype(array.dtype.newbyteorder("="))
    assert (first.dtype, first.shape, first.tobytes()) == (native.dtype, native.shape, native.tobytes())
    assert first.flags.writeable
    assert first.flags.c_contiguous
    assert second.tobytes() == first.tobytes()
    assert path.stat().st_size < most_bytes * array.size + 800


def test_a_sparse_matrix_and_a_long_text_come_back(declare, path):
    text = np.random.default_rng(0).bytes(3000).hex()
    loaded = reloaded(Box([text, text], csr_array(np.eye(2))), path)
    assert loaded.label == [text, text]
    assert loaded.content.toarray().tolist() == [[1, 0], [0, 1]]
    assert path.stat().st_size < len(text)


@pytest.mark.parametrize("box", [Box(np.arange(3)), Box(content={1: 2}), Box(content={3}), Box(content=Unigram())])
def test_what_cannot_come_back_is_refused_and_the_old_file_stays(declare, path, box):
    path.write_text("old")
    with pytest.raises(InputError, match="model file"):
        storage.save(box, path)
    assert path.read_text() == "old"


def test_a_field_can_be_renamed_or_added(declare, path, monkeypatch):
    declare(settings=["title"], arrays=["content"], attributes={"title": "label"})
    assert reloaded(Box("a", 1), path) == Box("a", 1)
    rewrite(path, storage.HEADER, lambda header: header.replace(b', "content": 1', b""))
    assert storage.load(path) == Box("a", None)


def test_the_same_model_gives_the_same_bytes_and_names_no_class(path):
    storage.save(Perceptron().fit(TRAIN), path)
    first = path.read_bytes()
    storage.save(storage.load(path), path)
    assert path.read_bytes() == first
    assert b"PerceptronModel" not in first


def test_a_loaded_model_outlives_its_file(path):
    model = reloaded(Unigram().fit(TRAIN), path)
    path.write_bytes(b"")
    assert model.tag([["the", "dog"]]) == [["D", "N"]]


def test_an_edited_template_or_a_raised_version_refuses_the_model(path, monkeypatch):
    storage.save(Perceptron().fit(TRAIN), path)
    with monkeypatch.context() as edited:
        edited.setattr(catalogue().features["perceptron_templates"], ("", "form"))
        for file in (path, FIXTURES / "format1-thesis.model"):
            with pytest.raises(InputError, match="feature code 'perceptron_templates'"):
                storage.load(file)
        assert storage.load(FIXTURES / "format1-fast.model").members
    monkeypatch.setitem(catalogue().features, "word_traits", 99)
    with pytest.raises(InputError, match=r"version 1 of the feature code 'word_traits'.*has 99"):
        storage.load(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (f'"format_version": {storage.FORMAT_VERSION}', '"format_version": 99', "newer efbench, in format 99"),
        ('"unigram_tagger"', '"subprocess.Popen"', "part 'subprocess.Popen' that only a newer efbench"),
        ('"tagset"', '"mood"', "'mood', which only a newer efbench"),
        (f'"format_version": {storage.FORMAT_VERSION}', '"format_version": 0', "damaged"),
        ('"efbench model"', '"shopping list"', "not an efbench model"),
        ("0.npy", "7.npy", "it has no 7.npy"),
        ("{", "[", "damaged"),
    ],
)
def test_a_header_that_does_not_fit_is_explained(path, old, new, message):
    storage.save(Unigram().fit(TRAIN), path)
    rewrite(path, storage.HEADER, lambda header: header.replace(old.encode(), new.encode()))
    with pytest.raises(InputError, match=message):
        storage.load(path)


@pytest.mark.parametrize("released", [False, True])
def test_any_cut_or_flipped_byte_is_noticed_or_harmless(path, tmp_path, released):
    def content_of(file):
        storage.save(storage.load(file), tmp_path / "again")
        return (tmp_path / "again").read_bytes()

    storage.save(Unigram().fit(TRAIN), path)
    if released:
        path.write_bytes((FIXTURES / "format1-fast.model").read_bytes())
    whole = path.read_bytes()
    wanted = content_of(path)
    for place in range(0, len(whole), 997 if released else 1):
        flipped = bytearray(whole)
        flipped[place] ^= 0x81
        path.write_bytes(flipped)
        try:
            assert content_of(path) == wanted
        except InputError as error:
            assert str(path) in str(error)  # noqa: PT017
        path.write_bytes(whole[:place])
        with pytest.raises(InputError, match="damaged or cut off"):
            storage.load(path)


def test_a_pickle_in_place_of_an_array_is_not_run(path, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    pickled = io.BytesIO()
    np.save(pickled, np.array([Trap()]))
    storage.save(Unigram().fit(TRAIN), path)
    rewrite(path, "0.npy", lambda _: pickled.getvalue())
    with pytest.raises(InputError, match="not an efbench model"):
        storage.load(path)
    assert not (tmp_path / "sprung").exists()


def test_loading_imports_only_what_the_model_needs():
    code = "import efbench, json, sys; efbench.load(sys.argv[1]); print(json.dumps(list(sys.modules)))"
    modules = json.loads(subprocess.check_output([sys.executable, "-c", code, FIXTURES / "format1-fast.model"]))
    assert "efbench.taggers.linear.perceptron" in modules
    unneeded = ("efbench.training", "efbench.taggers.neural", "efbench.combiners.boosted", "sklearn", "hydra", "joblib")
    assert not [module for module in modules if module.startswith(unneeded)]


def test_a_late_part_is_built_when_it_is_first_used_and_its_faults_are_explained_then(path, monkeypatch):
    model = Perceptron().fit(TRAIN)
    storage.save(model, path)
    assert storage.load_but(path, ["perceptron_tagger"]).tag([["the", "dog"]]) == model.tag([["the", "dog"]])
    monkeypatch.setitem(catalogue().features, "hashing", 99)
    late = storage.load_but(path, ["perceptron_tagger"])
    with pytest.raises(InputError, match="train it again"):
        late.tag([["the", "dog"]])
