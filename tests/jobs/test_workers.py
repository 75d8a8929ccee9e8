"""Segments give one result wherever they run, even when a worker dies."""

import threading

import psutil
import pytest
from film import CUES

import overtext
from overtext.jobs import worker
from overtext.jobs.resume import progress_folder


def test_workers_give_the_result_of_one_process_though_one_is_killed(film, scanned):
    alone = overtext.scan(film, jobs=1)
    assert scanned == [0, 2, 4, 6, 8, 10]
    assert [(cue.start, cue.end, cue.text) for cue in overtext.subtitles(alone).cues] == CUES

    others, killed = set(psutil.Process().children()), []
    once = threading.Lock()  # Each worker's progress comes on its own thread.

    def kill_a_worker(path, done, total):
        if done > 2 and once.acquire(blocking=False):
            killed.append(min(set(psutil.Process().children()) - others, key=lambda child: child.pid))
            killed[0].kill()

    assert overtext.scan(film, jobs=2, progress=kill_a_worker) == alone
    assert killed and len(scanned) == 6
    assert set(psutil.Process().children()) <= others
    assert not list(progress_folder().iterdir())


def test_a_segment_that_kills_every_worker_is_an_error_not_a_hang(film, monkeypatch):
    monkeypatch.setattr(worker, "BOOTSTRAP", "import os; os.kill(os.getpid(), 9)")
    with pytest.raises(overtext.OvertextError, match=r"film\.ts, from \d+ s: 3 workers died \(signal 9\)"):
        overtext.scan(film, jobs=2)


def test_progress_rises_to_the_length_asked_for(film, blind_engine):
    reports = []
    overtext.scan(film, jobs=1, start=1, end=9, progress=lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == ((film, 0, 8), (film, 8, 8))
