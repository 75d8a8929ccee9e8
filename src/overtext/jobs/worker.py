"""A child process that runs tasks, and may die without harm to the run.

It is a fresh interpreter, not `multiprocessing`: that would run the caller's script again, lose every
task when one worker dies, and cannot be started from a Dask worker.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress

from overtext.errors import OvertextError
from overtext.jobs.cores import ONE_THREAD
from overtext.jobs.task import Advance, Task
from overtext.tracking.segment import Segment

ATTEMPTS = 3
"""A segment that kills this many workers is itself the cause."""

# Ctrl-C reaches the whole process group, but only the parent should answer it.
BOOTSTRAP = """
import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)
from overtext.jobs.worker import serve; serve()
"""


class Worker:
    """The parent's end. The child starts with the first task, and keeps its models for the next."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def run(self, task: Task, advance: Advance) -> Segment:
        for _ in range(ATTEMPTS):
            process = self._running()
            try:
                return self._exchange(process, task, advance)
            except (EOFError, OSError, pickle.UnpicklingError):
                self._stop()
        cause = f"signal {-process.returncode}" if process.returncode < 0 else f"status {process.returncode}"
        raise OvertextError(
            f"{task.path}: {ATTEMPTS} workers died ({cause}) on the part from {task.span.start:g} s;"
            " if memory is short, try fewer --jobs"
        )

    def close(self) -> None:
        """End the child, even in mid-task and from another thread."""
        with self._lock:
            self._closed = True
            if self._process:
                self._process.kill()
        self._stop()

    def _running(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise OvertextError("the run was stopped")
            if self._process is None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", BOOTSTRAP],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                )
            return self._process

    def _exchange(self, process: "subprocess.Popen[bytes]", task: Task, advance: Advance) -> Segment:
        assert process.stdin and process.stdout
        pickle.dump(task, process.stdin)
        process.stdin.flush()
        while isinstance(message := pickle.load(process.stdout), float):
            advance(message)
        if isinstance(message, OvertextError):
            raise message
        return message

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
            process.wait()


def serve() -> None:
    """The child's end. It lasts until either pipe closes, so it never outlives its parent for long."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not get among the replies.

    def reply(message: object) -> None:
        try:
            pickle.dump(message, replies)
            replies.flush()
        except OSError:
            os._exit(0)

    tasks = os.fdopen(0, "rb")
    while tasks.peek(1):
        task: Task = pickle.load(tasks)
        try:
            reply(task.run(lambda seconds: reply(float(seconds))))
        except OvertextError as error:
            reply(error)
