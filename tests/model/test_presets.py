"""A preset is the same with and without Hydra."""

import subprocess
import sys

import pytest

from efbench.cli.presets import find_preset
from efbench.errors import InputError
from efbench.fitting.signature import settings
from efbench.model.presets import PRESETS


@pytest.mark.parametrize("name", PRESETS)
def test_hydra_composes_the_same_preset(name):
    assert repr(settings(find_preset(name, ["seed=0"], None))) == repr(settings(PRESETS[name]))


def test_overrides_change_a_preset():
    preset = find_preset("thesis", ["taggers.hmm.smoothing=0.5", "combiners=[tagpair,wpdv]"], None)
    assert list(preset.taggers) == ["unigram", "brill", "hmm", "perceptron", "schmid"]
    assert preset.taggers["hmm"].smoothing == 0.5
    assert list(preset.combiners) == ["tagpair", "wpdv"]


def test_an_unknown_preset_is_told_the_choices():
    with pytest.raises(InputError, match=r"no preset 'fats'\. Choose from: best, fast"):
        find_preset("fats", None, None)


def test_a_plain_preset_needs_no_hydra():
    code = "from efbench.cli.presets import find_preset; import sys; find_preset('best', [], None); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "efbench.taggers.trigram" in modules
    assert not {"hydra", "omegaconf"} & set(modules)
