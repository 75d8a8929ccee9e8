"""A run that was stopped continues from its finished segments."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from film import SRT
from system import wait_until

from overtext import InputError, scan
from overtext.jobs import resume
from overtext.jobs.resume import progress_folder
from overtext.tracking import engine

ALL = [0, 2, 4, 6, 8, 10]
STALLING_WORKER = """
import time
from overtext.jobs import task, worker

def run(self, advance, run=task.Task.run):
    while self.span.start >= 4:
        advance(0.0)
        time.sleep(0.05)
    return run(self, advance)

task.Task.run = run
worker.serve()
"""
STALLING_COMMAND = f"""
from overtext.__main__ import run
from overtext.jobs import worker

worker.BOOTSTRAP = {STALLING_WORKER!r}
run()
"""
"""The command, whose workers never get past 4 s. So it is still running however late it is stopped."""


def saved_segments() -> list[Path]:
    return sorted(progress_folder().glob("*/[!.]*.msgpack"))


def stop_halfway(video):
    def interrupt(path, done, total):
        if done >= total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scan(video, jobs=1, progress=interrupt)


@pytest.mark.parametrize(("stop", "status"), [("ctrl-c", 130), ("kill", -9)])
def test_the_same_command_continues(film, tmp_path, overtext, scanned, stop, status):
    command = ["subtitles", str(film), "-o", str(output := tmp_path / "film.srt")]
    stalling = [sys.executable, "-c", STALLING_COMMAND, *command, "--jobs", "2"]
    with subprocess.Popen(stalling, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        workers = psutil.Process(run.pid).children
        try:
            wait_until(lambda: run.poll() is not None or len(saved_segments()) == len(workers()) == 2)
        except BaseException:
            run.kill()
            raise
        if stop == "ctrl-c":
            os.killpg(run.pid, signal.SIGINT)
        else:
            run.kill()
        # The workers share this pipe, so it only ends once they have.
        messages = run.communicate(timeout=120)[1]
    assert (run.returncode, output.exists()) == (status, False)
    assert "Traceback" not in messages and ("interrupted" in messages) == (stop == "ctrl-c")

    assert overtext(*command, "--jobs", 1).returncode == 0
    assert (output.read_text(), scanned) == (SRT, [4, 6, 8, 10])
    assert not list(progress_folder().iterdir())


def test_a_full_disk_at_the_end_loses_no_work(film, tmp_path, overtext, blind_engine, scanned, monkeypatch):
    write_bytes = Path.write_bytes

    def fill(path, data):
        if path.suffix == ".json":
            write_bytes(path, data[:10])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, data)

    command = ("scan", film, "-j", 1, "-o", output := tmp_path / "out" / "film.json")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill)
        result = overtext(*command)
    assert (result.returncode, list(output.parent.iterdir())) == (3, [])
    assert result.stderr == f"overtext: {output}: cannot be written: No space left on device\n"
    assert (overtext(*command).returncode, scanned, saved_segments()) == (0, ALL, [])


def test_progress_that_cannot_be_saved_costs_one_warning(film, tmp_path, overtext, blind_engine):
    (tmp_path / "cache").write_text("a file where the folder should be")
    result = overtext("scan", film, "-j", 1)
    assert (result.returncode, result.stderr.count("progress is not being saved")) == (0, 1)


@pytest.mark.parametrize("change", ["nothing", "file", "version", "code", "one segment"])
def test_progress_is_dropped_when_it_no_longer_holds(
    film, tmp_path, blind_engine, scanned, monkeypatch, change
):
    stop_halfway(video := shutil.copy(film, tmp_path))
    scanned.clear()
    if change == "file":
        os.utime(video, (0, 0))
    elif change == "version":
        monkeypatch.setattr(resume, "version", lambda package: "99")
    elif change == "code":
        monkeypatch.setattr(resume, "_installed_files", list)
    elif change == "one segment":
        saved_segments()[1].write_bytes(b"\x93half")
    scan(video, jobs=1)
    assert scanned == {"nothing": [6, 8, 10], "one segment": [2, 6, 8, 10]}.get(change, ALL)
    assert not saved_segments()


def test_abandoned_progress_is_cleared_away(film, tmp_path, blind_engine):
    stop_halfway(shutil.copy(film, tmp_path))
    scan(film, jobs=1)
    [folder] = progress_folder().iterdir()
    os.utime(folder, (time.time() - resume.ABANDONED_AFTER - 1,) * 2)
    scan(film, jobs=1)
    assert not folder.exists()


def test_a_video_that_changes_under_the_scan_is_refused(film, tmp_path, blind_engine):
    video = shutil.copy(film, tmp_path)
    with pytest.raises(InputError, match="changed while"):
        scan(video, jobs=1, progress=lambda *report: os.utime(video, (0, 0)))


@pytest.mark.parametrize("other", [{"end": 1}, {"read": False}])
def test_a_run_with_other_options_leaves_the_progress_alone(film, blind_engine, scanned, other):
    stop_halfway(film)
    scanned.clear()
    scan(film, jobs=1, **other)
    assert scanned[0] == 0
    scanned.clear()
    scan(film, jobs=1)
    assert (scanned, saved_segments()) == ([6, 8, 10], [])


def test_a_batch_remembers_the_videos_that_had_no_subtitles(film, tmp_path, overtext, blind_engine, scanned):
    (folder := tmp_path / "films").mkdir()
    video = shutil.copy(film, folder)
    for _ in range(2):
        result = overtext("subtitles", folder, "-j", 1)
        assert (result.returncode, "no subtitles found" in result.stderr, scanned) == (0, True, ALL)
    os.utime(video, (0, 0))
    overtext("subtitles", folder, "-j", 1)
    assert scanned == ALL * 2


def test_a_batch_skips_what_another_writes_meanwhile(film, tmp_path, overtext, blind_engine, monkeypatch):
    (folder := tmp_path / "films").mkdir()
    for name in "abc":
        shutil.copy(film, folder / f"{name}.ts")
    opened, scan_segment = set(), engine.scan_segment

    def beside_another_batch(path, *rest, **keywords):
        opened.add(path.stem)
        for name in "ab":
            (folder / f"{name}.json").write_text("theirs")
        return scan_segment(path, *rest, **keywords)

    monkeypatch.setattr(engine, "scan_segment", beside_another_batch)
    result = overtext("scan", folder, "-j", 1, "-o", folder)
    assert (result.returncode, result.stderr.count("skipped"), opened) == (0, 2, {"a", "c"})
    assert [(folder / f"{name}.json").read_text() == "theirs" for name in "abc"] == [True, True, False]
