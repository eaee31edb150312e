"""Sharing calls between the main process and workers."""

import errno
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

import psutil
import pytest

from efbench.runtime.atomic import replacing
from efbench.runtime.in_order import in_order
from efbench.runtime.processes import share, worker
from efbench.runtime.worker import Worker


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


def test_an_error_that_cannot_be_pickled_still_arrives():
    def fail():
        raise ValueError("no such tag", threading.Lock())

    with pytest.raises(RuntimeError, match="no such tag"):
        worker(0).submit(fail).result()


def test_what_a_call_prints_does_not_disturb_its_result():
    assert worker(0).submit(os.write, 1, b"noise\n").result() == 6


def test_an_idle_worker_ends_and_the_next_call_starts_another(monkeypatch):
    monkeypatch.setattr("efbench.runtime.worker.IDLE_SECONDS", 0.05)
    idler = Worker()
    first = idler.submit(os.getpid).result()
    while psutil.pid_exists(first):
        time.sleep(0.05)
    assert idler.submit(os.getpid).result() != first


WRITING = """
import os, sys, time
from pathlib import Path
from efbench.runtime.atomic import replacing
from efbench.runtime.processes import share
from efbench.runtime.termination import exit_tidily_on_sigterm

def write(name, linger):
    with replacing(Path(name)) as temporary:
        temporary.write_text("new")
        os.write(2, b"writing\\n")
        linger()

def compute():
    import hashlib
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)  # Like a kernel, it lets go of the GIL and ignores signals.

exit_tidily_on_sigterm()
list(share([lambda: write("theirs", lambda: time.sleep(600))], 2, only_here=[lambda: write("ours", compute)]))
"""


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["to the process", "to its group"])
def test_sigterm_leaves_old_files_and_no_partial_ones_or_workers(write, tmp_path, send):
    write("ours", "old")
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", WRITING], **options) as process:
        try:
            assert [process.stderr.readline() for _ in range(2)] == [b"writing\n"] * 2
            assert len(list(tmp_path.glob(".*.partial"))) == 2
            (child,) = psutil.Process(process.pid).children()
            send(process.pid, signal.SIGTERM)
            assert process.wait(60) == 143
        finally:
            process.kill()
        assert not child.is_running()
        assert process.stderr.read() == b""
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("ours", "old")]


FORKING = """
import multiprocessing, time
from efbench.runtime.termination import exit_tidily_on_sigterm
exit_tidily_on_sigterm()
context = multiprocessing.get_context("fork")
started = context.Event()
child = context.Process(target=lambda: (started.set(), time.sleep(600)))
child.start()
started.wait()
child.terminate()
child.join()
print(child.exitcode)
"""


def test_sigterm_to_a_forked_child_ends_only_that_child():
    assert subprocess.check_output([sys.executable, "-c", FORKING], text=True) == f"{-signal.SIGTERM}\n"


def test_a_full_disk_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(OSError, match=f"No space left on device: '{tmp_path / 'out'}'"), replacing(tmp_path / "out"):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with pytest.raises(FileNotFoundError, match="input"), replacing(tmp_path / "out"):
        (tmp_path / "input").read_text()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("n_tasks", [0, 1, 2, 40])
@pytest.mark.parametrize("threads", [False, True])
def test_a_stream_keeps_its_order_whoever_does_each_task(n_tasks, threads):
    worker(0).submit(int).result()
    tasks = ((number, -number) for number in range(n_tasks))
    assert list(in_order(abs, tasks, 2, int, threads)) == [(number, number) for number in range(n_tasks)]


def test_a_short_stream_starts_no_more_workers_than_it_has_tasks(monkeypatch):
    used = set()

    class Idle:
        def submit(self, *_):
            used.add(self)
            return Future()

    monkeypatch.setattr("efbench.runtime.in_order.worker", lambda _: Idle())
    assert list(in_order(abs, enumerate([-1, -2, -3]), 16, int)) == [(0, 1), (1, 2), (2, 3)]
    assert len(used) == 3


def test_a_stream_does_not_wait_for_a_worker_that_is_not_ready():
    def own_process(_):
        return os.getpid()

    results = list(in_order(own_process, enumerate(range(5)), 2, partial(time.sleep, 600)))
    worker(0).stop()
    assert results == [(number, os.getpid()) for number in range(5)]
