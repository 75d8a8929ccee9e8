"""Many clips, one row each and in their order, wherever they are measured."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, nullcontext
from itertools import chain, islice
from pathlib import Path

from overtext.errors import MissingError, OvertextError
from overtext.files import printable
from overtext.jobs.cluster import Cluster
from overtext.jobs.cores import allowance
from overtext.jobs.pool import Pool
from overtext.jobs.sources import files_in
from overtext.jobs.task import InProcess, finished
from overtext.media.container import VIDEO_SUFFIXES
from overtext.screening.clip import ClipTask
from overtext.screening.ledger import Ledger, Tally
from overtext.screening.rows import ClipCoverage

CLIPS_PER_WORKER = 4
"""A worker takes about as long to start as these take to measure."""
ROUNDS_AHEAD = 16
"""Times what the workers take at once. They go on with short clips while the rows wait for a film."""


def cover_files(
    paths: Iterable[Path], ledger: Ledger | None, *, jobs: int | None, cluster: str | None
) -> Generator[ClipCoverage, None, None]:
    """A row for each file that the `ledger` lacks, which gets it first. `paths` are taken only as needed."""
    with closing(Tally()) as listed, closing(ledger) if ledger else nullcontext():
        files = (file for path in paths for file in files_in(path, VIDEO_SUFFIXES))
        new = (file for file in files if listed.add(os.path.realpath(file)) == 1)
        tasks = (ClipTask(file.absolute(), printable(file)) for file in new)
        waiting = (task for task in tasks if not (ledger and ledger.is_done(task.source)))
        with closing(_measured(waiting, jobs, cluster)) as rows:
            for row in rows:
                if ledger:
                    ledger.append(row)
                yield row


def _measured(
    tasks: Iterator[ClipTask], jobs: int | None, cluster: str | None
) -> Generator[ClipCoverage, None, None]:
    workers = allowance(jobs)[1]
    # Looking this far ahead tells whether there is work for every worker.
    first = list(islice(tasks, workers * CLIPS_PER_WORKER))
    if not first:
        return
    workers = min(workers, len(first) // (1 if jobs else CLIPS_PER_WORKER))
    runner = Cluster(cluster) if cluster else Pool(workers) if workers > 1 else InProcess()
    rounds = 1 if isinstance(runner, InProcess) else ROUNDS_AHEAD
    ahead: deque[tuple[ClipTask, Future[ClipCoverage]]] = deque()

    def oldest() -> ClipCoverage:
        task, future = ahead.popleft()
        finished([future], runner.watch)
        try:
            return future.result()
        except MissingError:
            raise
        except OvertextError as error:  # It killed its workers.
            return task.failed(error)

    with closing(runner):
        for task in chain(first, tasks):
            ahead.append((task, runner.submit(task, lambda seconds: None)))
            while ahead and (ahead[0][1].done() or len(ahead) >= rounds * runner.capacity()):
                yield oldest()
        while ahead:
            yield oldest()
