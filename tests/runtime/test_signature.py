import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import efbench
from efbench.errors import InputError
from efbench.runtime.signature import settings
from efbench.taggers.unigram import Unigram


def test_settings_that_are_not_fields_are_refused():
    class Sloppy(Unigram):
        def __init__(self):
            self.rounds = 3

    with pytest.raises(InputError, match="must declare rounds"):
        settings(Sloppy())


KEYS = """
from efbench.runtime.signature import code
from efbench.runtime.fingerprint import own_source_checksum
from efbench.taggers.hmm import Hmm
print(code(Hmm(), "efbench.training.tasks")["source"], code(Hmm(), "efbench.experiment.runner")["source"])
print(own_source_checksum("efbench.taggers.hmm"))
"""


def test_only_edits_that_matter_void_the_cache_the_run_and_the_machine_code(tmp_path):
    shutil.copytree(Path(efbench.__file__).parent, tmp_path / "efbench", ignore=shutil.ignore_patterns("__pycache__"))

    def keys():
        return subprocess.check_output(
            [sys.executable, "-c", KEYS], env={**os.environ, "PYTHONPATH": str(tmp_path)}
        ).split()

    before = keys()
    for files, voided in [
        (["report/render.py", "taggers/perceptron.py", "combiners/majvote.py", "cli/app.py"], [False, False, False]),
        (["evaluation/agreement.py"], [False, True, False]),
        (["taggers/kernels/ranking.py"], [True, True, True]),
    ]:
        for name in files:
            with (tmp_path / "efbench" / name).open("a") as file:
                file.write("EDITED = True\n")
        after = keys()
        assert [a != b for a, b in zip(before, after, strict=True)] == voided
        before = after
