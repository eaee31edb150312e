import os
from pathlib import Path

import pytest
from hypothesis import settings

from efbench.corpus.datasets.brown import Brown
from efbench.corpus.datasets.sample import Sample
from efbench.corpus.split import Split

os.environ["EFBENCH_OFFLINE"] = "1"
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
