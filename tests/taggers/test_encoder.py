"""Which weights the encoder takes, and which it refuses."""

import json
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from support import corpus

import efbench
from efbench.errors import EfbenchError, InputError
from efbench.model import storage
from efbench.taggers.neural.encoder import PINNED, Encoder
from efbench.taggers.neural.pretrained import Checkpoint, locate, version_of
from efbench.taggers.neural.transformer import Transformer

SMALL = Encoder(model="sentence-transformers/all-MiniLM-L6-v2", layers=(1,), width=8, hidden=8, epochs=1)
TRAIN = corpus("a/D dog/N barks/V", "the/D cat/N sleeps/V")


def test_a_folder_has_the_version_that_released_models_hold(write, tmp_path):
    for name in ("config.json", "1_Pooling/config.json", "README.md", ".cache/lock"):
        write(name, name)
    assert (
        version_of(Checkpoint(str(tmp_path), None))
        == "ab40f9b1b73b7df137f967e32e8fd6cc829dce6b7db062f9a39442ff57e8c2ec"
    )


@pytest.mark.neural
def test_a_model_keeps_to_the_commit_that_it_was_trained_with(tmp_path, monkeypatch):
    import transformers.utils

    storage.save(SMALL.fit(TRAIN), tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as archive:
        commit = json.loads(archive.read("model.json"))["model"]["fields"]["transformer"]["fields"]["revision"]
    assert len(commit) == 40
    locate.cache_clear()
    asked = []
    fetch = transformers.utils.cached_file
    monkeypatch.setattr(transformers.utils, "cached_file", lambda *a, **k: asked.append(k) or fetch(*a, **k))
    assert len(storage.load(tmp_path / "model").tag([["a", "cat"]])[0]) == 2
    assert asked == [{"revision": commit}]


@pytest.mark.neural
def test_a_pin_or_a_revision_is_what_is_asked_for(monkeypatch):
    assert Encoder().model in PINNED
    with pytest.raises(InputError, match="at revision no-such-branch"):
        replace(SMALL, revision="no-such-branch").outside_state()
    monkeypatch.setitem(PINNED, SMALL.model, "no-such-pin")
    with pytest.raises(InputError, match="at revision no-such-pin"):
        SMALL.outside_state()


@pytest.mark.neural
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": "google-t5/t5-small"}, "has a decoder"),
        ({"model": "distilbert/distilgpt2"}, "no pieces for padding"),
        ({"model": "facebook/dinov2-small"}, "not a stack of layers over word pieces"),
        ({"layers": (7,)}, "only 6 layers"),
    ],
)
def test_an_unsuitable_encoder_is_refused_before_training(changes, message):
    with pytest.raises(InputError, match=message):
        replace(SMALL, **changes).outside_state()


@pytest.mark.neural
def test_a_damaged_cache_of_vectors_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("EFBENCH_CACHE", str(tmp_path))
    SMALL.prepare([TRAIN.text])
    (file,) = (tmp_path / "vectors").iterdir()
    file.write_text("damaged " * 100)
    with pytest.raises(EfbenchError, match=file.name):
        SMALL.prepare([TRAIN.text])


@pytest.mark.neural
def test_quantised_vectors_are_near_the_exact_ones_whatever_else_is_read(tmp_path, monkeypatch, sample):
    monkeypatch.setenv("EFBENCH_CACHE", str(tmp_path))
    text = sample[1].text.select(np.arange(30))
    quantised = Transformer(SMALL.model, (3,), quantised=True)
    vectors = quantised.vectors(text, keep=False).astype(float)
    exact = Transformer(SMALL.model, (3,)).vectors(text).astype(float)
    assert np.std(vectors - exact) < 0.1 * np.std(exact)
    alone = [quantised.vectors(text.select(np.array([number])), keep=False) for number in range(30)]
    assert np.array_equal(np.vstack(alone), vectors)


@pytest.mark.neural
def test_tagging_leaves_nothing_in_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EFBENCH_CACHE", str(tmp_path))
    model = SMALL.fit(TRAIN)
    (file,) = (tmp_path / "vectors").iterdir()
    before = file.read_bytes()
    assert len(model.tag([["a", "new", "sentence"]] * 2)) == 2
    assert file.read_bytes() == before


def test_without_the_extra_the_preset_says_what_to_install(monkeypatch, sample):
    monkeypatch.setitem(sys.modules, "transformers", None)
    locate.cache_clear()
    with pytest.raises(InputError, match=r"pip install '\.\[neural\]'"):
        efbench.train(sample[1], "neural")


@pytest.mark.neural
def test_without_layers_they_lie_at_the_same_shares_of_any_depth():
    assert replace(SMALL, layers=None).fit(TRAIN).transformer.layers == (2, 3, 4)  # It has six.
