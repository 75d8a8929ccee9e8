"""Running tasks in worker processes on this machine."""

from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue

from overtext.jobs.task import Advance, Result, Work
from overtext.jobs.worker import Worker


class Pool:
    """Each worker process is minded by a thread, which only waits."""

    def __init__(self, size: int) -> None:
        self._workers = [Worker() for _ in range(size)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._minders = ThreadPoolExecutor(size)

    def capacity(self) -> int:
        # A second round keeps the workers busy while the caller stores a finished video.
        return 2 * len(self._workers)

    def submit(self, task: Work[Result], advance: Advance) -> Future[Result]:
        return self._minders.submit(self._run, task, advance)

    def watch(self) -> None:
        """A worker that dies is replaced, so there is nothing to tell."""

    def close(self) -> None:
        self._minders.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._minders.shutdown()

    def _run(self, task: Work[Result], advance: Advance) -> Result:
        worker = self._idle.get()
        try:
            return worker.run(task, advance)
        finally:
            self._idle.put(worker)
