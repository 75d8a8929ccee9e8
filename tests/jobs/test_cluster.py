"""A real Dask scheduler and two workers, on loopback."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psutil
import pytest
from film import SRT
from system import wait_until

from overtext.jobs import cluster

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def dask(tmp_path):
    """The scheduler's address, and the workers."""
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with ExitStack() as stack, (elsewhere / "log").open("w") as log:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=elsewhere, stderr=log))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        joining = ("--scheduler-file", "scheduler.json", "--nthreads", "1", "--no-nanny")
        workers = [start("worker", *joining, "--local-directory", ".") for _ in range(2)]
        wait_until(lambda: (elsewhere / "log").read_text().count("Registered to") == 2)
        yield json.loads((elsewhere / "scheduler.json").read_text())["address"], workers


def test_a_worker_killed_midway_spoils_nothing(film, tmp_path, overtext, dask, scanned, monkeypatch):
    address, workers = dask

    def kill_a_busy_worker():
        wait_until(psutil.Process(workers[0].pid).children)
        workers[0].kill()

    monkeypatch.chdir(film.parent)
    with ThreadPoolExecutor() as beside:
        killing = beside.submit(kill_a_busy_worker)
        result = overtext("subtitles", film.name, "--cluster", address, "-o", tmp_path / "film.srt")
        killing.result()
    assert result.returncode == 0, result.stderr
    assert ((tmp_path / "film.srt").read_text(), scanned) == (SRT, [])

    monkeypatch.setattr(cluster, "version", lambda package: "99")
    result = overtext("scan", film, "--cluster", address)
    assert (result.returncode, "install 99 there" in result.stderr) == (4, True)


def test_an_address_with_no_scheduler(film, overtext, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = overtext("scan", film, "--cluster", f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
    assert (result.returncode, result.stderr.count("\n")) == (4, 1)
    assert "no Dask scheduler answers" in result.stderr


def test_without_the_extra_it_says_what_to_install(film, overtext, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = overtext("scan", film, "--cluster", "tcp://127.0.0.1:8786")
    assert (result.returncode, "[cluster]" in result.stderr) == (4, True)


def test_a_cluster_that_has_lost_its_workers_says_so_once(dask, monkeypatch, caplog):
    address, workers = dask
    monkeypatch.setattr(cluster, "COUNT_SECONDS", 0)
    with closing(cluster.Cluster(address)) as runner:
        for worker in workers:
            worker.kill()
        wait_until(lambda: runner.watch() or caplog.messages)
        runner.watch()
    assert caplog.messages == [f"the cluster at {address} has no workers left; waiting for one"]
