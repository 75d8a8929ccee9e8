"""Running tasks on a Dask cluster whose workers see the videos at the same paths."""

import logging
import threading
import time
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from overtext.errors import InputError, MissingError, OvertextError, UsageError
from overtext.jobs.task import Advance, Result, Task, Work
from overtext.jobs.worker import Worker

CONNECT_SECONDS = 10
COUNT_SECONDS = 5
"""How often the scheduler is asked for its workers."""
RETRIES = 2
"""For errors, as on one machine with a stale mount. Dask itself reruns the tasks of a worker that dies."""
SPARE_TASKS = 32
"""Queued beyond twice the cluster's threads, so that a cluster which grows on demand sees the demand."""

log = logging.getLogger(__name__)
_this_thread = threading.local()


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise MissingError('--cluster needs Dask distributed: pip install ".[cluster]"') from error
        # Dask would log a page of tracebacks for a lost scheduler, which gets one line of its own here.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._address = address
        connect: Any = Client  # It has no types.
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise UsageError(f"--cluster {address}: not an address such as tcp://host:8786") from error
        except OSError as error:
            raise MissingError(f"--cluster {address}: no Dask scheduler answers there") from error
        self._threads: int | None = None
        self._next_count = 0.0
        self.watch()
        self._version = version("overtext")
        self._running: set[Any] = set()

    def capacity(self) -> int:
        return 2 * (self._threads or 0) + SPARE_TASKS

    def watch(self) -> None:
        """Workers come and go. With none, tasks wait, since a cluster may grow again."""
        if time.monotonic() < self._next_count:
            return
        self._next_count = time.monotonic() + COUNT_SECONDS
        # A scheduler that is lost fails the tasks, which says so.
        with suppress(OSError, RuntimeError, AttributeError, CancelledError):
            before, self._threads = self._threads, sum(self._client.nthreads().values())
            if not self._threads and before != 0:
                state = "yet" if before is None else "left"
                log.warning("the cluster at %s has no workers %s; waiting for one", self._address, state)

    def submit(self, task: Work[Result], advance: Advance) -> Future[Result]:
        if isinstance(task, Task):
            # The workers have their own working folders.
            options = replace(task.options, model=task.options.model and task.options.model.absolute())
            task = replace(task, path=task.path.absolute(), options=options)
        outcome: Future[Result] = Future()

        def settle(remote: Any) -> None:
            try:
                outcome.set_result(remote.result())
            except Exception as error:
                outcome.set_exception(self._explain(task, error))
            self._running.discard(remote)

        try:
            remote = self._client.submit(run_remotely, task, self._version, retries=RETRIES, pure=False)
        except Exception as error:
            raise self._explain(task, error) from error
        self._running.add(remote)
        remote.add_done_callback(settle)
        return outcome

    def close(self) -> None:
        self._client.close()

    def _explain(self, task: Work[object], error: Exception) -> OvertextError:
        if isinstance(error, InputError):
            return InputError(f"{error} (on a worker of the cluster)")
        if isinstance(error, OvertextError):
            return error
        if isinstance(error, CancelledError) or self._client.status != "running":
            return MissingError(f"--cluster {self._address}: the scheduler was lost; run again to continue")
        return OvertextError(f"{task.subject}: the cluster gave up: {error}")


def run_remotely(task: Work[Result], client_version: str) -> Result:
    """Each thread of a Dask worker keeps a child process, so threads share neither models nor the GIL."""
    if version("overtext") != client_version:
        raise MissingError(f"the cluster has Overtext {version('overtext')}; install {client_version} there")
    if not hasattr(_this_thread, "worker"):
        _this_thread.worker = Worker()
    return _this_thread.worker.run(task, lambda seconds: None)
