"""Running the examples on a page of the manual."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support import SAMPLE

BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
INTERPRETERS = {"sh": ["bash", "-eo", "pipefail"], "python": [sys.executable]}


def has_examples(page):
    return any(language in INTERPRETERS for language, _, _ in BLOCK.findall(page.read_text("utf-8")))


def run_page(page, folder):
    """Run a page's `sh` and `python` blocks in order, in a folder with the sample, and return what they print.

    A block with a title is a file. Commands that need large corpora or a cluster stand in `console` blocks.
    """
    shutil.copy(SAMPLE, folder / "sample.conllu")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = []
    for language, title, code in BLOCK.findall(page.read_text("utf-8")):
        if title:
            (folder / title).parent.mkdir(parents=True, exist_ok=True)
            (folder / title).write_text(code, "utf-8")
        elif language in INTERPRETERS:
            command = [*INTERPRETERS[language], "-c", code]
            done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=environment)
            assert done.returncode == 0, f"{code}\n{done.stdout[-2000:]}{done.stderr[-3000:]}"
            printed.append(done.stdout)
    return "".join(printed)
