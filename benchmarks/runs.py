"""Timing whole commands, as a user would run them."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    processor: float
    """Seconds, of all its processes and threads."""


def run(*command: object, exit_code: int = 0) -> Run:
    began = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != exit_code:
        raise SystemExit(f"failed: {process.args}")
    return Run(time.perf_counter() - began, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def decode(video: Path) -> Run:
    return run("ffmpeg", "-nostdin", "-i", video, "-f", "null", "-")


def subtitles(video: Path) -> Run:
    return run(sys.executable, "-m", "overtext", "subtitles", video, "--force")
