import logging
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from support import FIXTURES

from efbench.cli import main
from efbench.corpus.datasets.sample import Sample
from efbench.corpus.split import Split
from efbench.datasets.brown import Brown
from efbench.experiment.protocols import OutOfFold
from efbench.experiment.stacking import run_taggers
from efbench.experiment.workers import Workers
from efbench.taggers.hmm import Hmm
from efbench.taggers.perceptron import Perceptron
from efbench.taggers.schmid import Schmid
from efbench.taggers.unigram import Unigram

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    """The folder of real corpora, which the Makefile names when there is one."""
    folder = os.environ.get("EFBENCH_DATA")
    if not folder or not Path(folder).is_dir():
        if os.environ.get("CI") and (Path(__file__).parents[2] / "shared").is_dir():
            pytest.fail("CI has the corpora, but EFBENCH_DATA does not name them")
        pytest.skip("needs the real corpora: set EFBENCH_DATA")
    return Path(folder)


@pytest.fixture(scope="session")
def sample():
    """The training and the test part of the bundled corpus."""
    return Split().apply(Sample().load().corpus)


@pytest.fixture(scope="session")
def learned(data_dir):
    """The training and the test part of Brown `learned`."""
    return Split().apply(Brown("learned").load().corpus)


@pytest.fixture(scope="session")
def sample_stack(sample):
    """Out-of-fold output of four quick taggers on the sample, and the test part's gold."""
    train, test = sample
    taggers = {"unigram": Unigram(), "hmm": Hmm(), "perceptron": Perceptron(), "schmid": Schmid()}
    unlabelled = test.text.select(np.arange(10))
    return run_taggers(taggers, OutOfFold(3), train, None, test.text, 0, Workers(), unlabelled), test.gold


@pytest.fixture
def cli(capfd, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["efbench", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, *capfd.readouterr())

    yield run
    logging.getLogger("efbench").handlers, logging.getLogger("efbench").propagate = [], True


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def treetagger_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("Tree Tagger")
    (home / "bin").mkdir()
    for name in ("train-tree-tagger", "tree-tagger"):
        (home / "bin" / name).write_text(f"#!{sys.executable}\n" + (FIXTURES / "stand_in_treetagger.py").read_text())
        (home / "bin" / name).chmod(0o755)
    return home
