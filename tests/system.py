"""Programs and fonts that some tests need, and running the command as a user does."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from typing import TypeVar

import pytest

Found = TypeVar("Found")
OVERTEXT = [sys.executable, "-m", "overtext"]


def require(found: Found | None, what: str) -> Found:
    """Skip a test that lacks a system package on a user's machine, but fail it in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def program(name: str) -> str:
    return require(shutil.which(name), f"the program {name}")


def ffmpeg(*arguments: object) -> bytes:
    command = [program("ffmpeg"), "-v", "error", "-nostdin", "-y", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def run_overtext(*arguments: object, **keywords) -> subprocess.CompletedProcess[str]:
    """In a process of its own. The `overtext` fixture is quicker where that does not matter."""
    command = [*OVERTEXT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **keywords)


def wait_until(condition: Callable[[], object]) -> None:
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
