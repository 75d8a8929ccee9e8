"""A child process that runs tasks, and may die without harm to the run.

It is a fresh interpreter, not `multiprocessing`: that would run the caller's script again, lose every
task when one worker dies, and cannot be started from a Dask worker. loky's pool
also fails every task when one worker dies.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from overtext.errors import OvertextError, ignore_pillows_warnings
from overtext.jobs.cores import ONE_THREAD
from overtext.jobs.task import Advance, Result, Work

ATTEMPTS = 3
"""A segment that kills this many workers is itself the cause."""

BOOTSTRAP = "from overtext.jobs.worker import serve; serve()"


class Worker:
    """The parent's end. The child starts with the first task, and keeps its models for the next.

    Run tasks from a thread other than the main one: it stops hearing Ctrl-C.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def run(self, task: Work[Result], advance: Advance) -> Result:
        for _ in range(ATTEMPTS):
            process = self._running()
            try:
                return self._exchange(process, task, advance)
            except (EOFError, OSError, pickle.UnpicklingError):
                self._stop()
        cause = f"signal {-process.returncode}" if process.returncode < 0 else f"status {process.returncode}"
        raise OvertextError(
            f"{task.subject}: {ATTEMPTS} workers died ({cause}); if memory is short, try fewer --jobs"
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
                    creationflags=_deafen_children(),
                    env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                )
            return self._process

    def _exchange(self, process: "subprocess.Popen[bytes]", task: Work[Result], advance: Advance) -> Result:
        assert process.stdin and process.stdout
        pickle.dump(task, process.stdin)
        process.stdin.flush()
        while isinstance(message := pickle.load(process.stdout), float | logging.LogRecord):
            if isinstance(message, float):
                advance(message)
            else:
                logging.getLogger(message.name).handle(message)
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


class _Forward(logging.Handler):
    """The child's warnings are the parent's to show."""

    def __init__(self, reply: Callable[[object], None]) -> None:
        super().__init__()
        self._reply = reply

    def emit(self, record: logging.LogRecord) -> None:
        self._reply(
            logging.makeLogRecord(vars(record) | {"msg": record.getMessage(), "args": None, "exc_info": None})
        )


def _deafen_children() -> int:
    """Popen's flags. Ctrl-C reaches every process of a terminal, but only the parent should answer it."""
    if sys.platform == "win32":
        return subprocess.CREATE_NEW_PROCESS_GROUP
    # A child has the mask of the thread that starts it, from its first instant.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    return 0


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

    logging.getLogger("overtext").addHandler(_Forward(reply))
    ignore_pillows_warnings()
    tasks = os.fdopen(0, "rb")
    while tasks.peek(1):
        task: Work[object] = pickle.load(tasks)
        try:
            reply(task.run(lambda seconds: reply(float(seconds))))
        except OvertextError as error:
            reply(error)
