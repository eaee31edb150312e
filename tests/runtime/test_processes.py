"""Sharing calls between the main process and workers."""

import os
import signal
import time
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

import pytest

from efbench.runtime.processes import share


def numbered(n):
    return [partial(lambda number: (number, os.getpid()), number) for number in range(n)]


@pytest.mark.parametrize(("jobs", "n_calls", "n_processes"), [(1, 9, 1), (2, 9, 2), (3, 9, 3), (8, 2, 2), (8, 1, 1)])
def test_each_call_is_made_once_and_this_process_is_one_of_the_jobs(jobs, n_calls, n_processes):
    numbers, processes = zip(*share(numbered(n_calls), jobs), strict=True)
    assert sorted(numbers) == list(range(n_calls))
    assert len({*processes, os.getpid()}) == n_processes


def test_no_calls_give_no_results():
    assert list(share([], 4)) == []


def test_a_worker_follows_this_process_to_another_folder_and_environment(tmp_path, monkeypatch):
    list(share(numbered(2), 2))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TAGDIR", "new")
    assert set(share([lambda: (Path.cwd(), os.environ["TAGDIR"])] * 2, 2)) == {(tmp_path, "new")}


def test_an_error_here_does_not_wait_for_the_workers():
    with pytest.raises(ZeroDivisionError):
        list(share([partial(time.sleep, 3600)], 2, only_here=[lambda: 1 / 0]))
    assert len(list(share(numbered(3), 2))) == 3


@pytest.mark.parametrize(
    ("call", "error"),
    [(lambda: 1 / 0, ZeroDivisionError), (lambda: os.kill(os.getpid(), signal.SIGKILL), BrokenProcessPool)],
)
def test_a_failure_in_a_worker_is_raised_and_leaves_later_calls_unharmed(call, error):
    with pytest.raises(error):
        list(share([call], 2, only_here=[os.getpid]))
    assert len(list(share(numbered(3), 2))) == 3
