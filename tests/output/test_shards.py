"""Sharing a folder among machines."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, assert_refused

RAY = [
    "hydra/launcher=ray",
    "+hydra.launcher.ray.init._node_ip_address=127.0.0.1",
    "+hydra.launcher.ray.init.include_dashboard=false",
]


@pytest.fixture
def texts(write):
    for name in "abc":
        write(f"texts/{name}.tsv", f"the\nboat\n{name}\n\n")


def contents(folder):
    return {path.name: path.read_text() for path in Path(folder).iterdir()}


def test_the_shards_share_out_the_files(cli, texts, model):
    assert cli("tag", model, "texts", "-o", "shared/", "--shard", "2/2").returncode == 0
    assert list(contents("shared")) == ["b.tsv"]
    for shard in ("1/2", "4/4"):
        assert cli("tag", model, "texts", "-o", "shared/", "--shard", shard).returncode == 0
    cli("tag", model, "texts", "-o", "whole/")
    assert contents("shared") == contents("whole")


def test_a_wrong_shard_is_refused(cli, texts, model):
    assert_refused(cli("tag", model, "texts", "-o", "out/", "--shard", "0/2"), "K from 1 to N")
    assert_refused(cli("tag", model, "texts", "-o", "out.tsv", "--shard", "1/2"), "FOLDER/")


@pytest.mark.ray
def test_the_manual_s_recipe_runs_on_ray(tmp_path, write, texts, model):
    """With submitit, it runs among the manual's examples."""
    if len(Path("/proc/net/route").read_text().splitlines()) > 1:
        pytest.skip("Ray probes cloud addresses: start it only by `make test-ray`")
    manual = (ROOT / "docs/guides/large-collections.md").read_text("utf-8")
    write("tag_folder.py", re.search(r"title=tag_folder.py\n(.*?)```", manual, re.DOTALL)[1])
    write("home/ray_bootstrap_config.yaml", "{}")
    environment = os.environ | {"HOME": str(tmp_path / "home"), "RAY_USAGE_STATS_ENABLED": "0"}
    arguments = [f"+model={model}", "+texts=texts", "+out=out", "+shards=2", "+shard=1,2"]
    subprocess.run([sys.executable, "tag_folder.py", "-m", *RAY, *arguments], cwd=tmp_path, env=environment, check=True)
    assert sorted(contents(tmp_path / "out")) == ["a.tsv", "b.tsv", "c.tsv"]
