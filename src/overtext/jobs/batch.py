"""Scanning many videos, segment by segment, wherever the segments run."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from pathlib import Path

from overtext.errors import MissingError, OvertextError, UsageError
from overtext.jobs.cluster import Cluster
from overtext.jobs.cores import affordable_workers, available_cores
from overtext.jobs.job import Job, Progress
from overtext.jobs.pool import Pool
from overtext.jobs.resume import forget_abandoned
from overtext.jobs.task import InProcess, Runner, Task, as_bug
from overtext.options import Options
from overtext.reading.languages import language
from overtext.results import Scan
from overtext.tracking.segment import Segment

MOST_THREADS = 6
"""For one segment. With more, decoding only waits for the analysis, which is one thread."""

Outcome = tuple[Path, Scan | OvertextError]


def scan_files(
    paths: Sequence[Path],
    options: Options,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Generator[Outcome, None, None]:
    """Yield each video with its scan, or with why it failed, as it finishes.

    Segments that an earlier run finished are not scanned again. They are kept until the caller, having
    stored the scan, asks for the next. A MissingError would strike every video, so it is raised.
    """
    if jobs is not None and jobs < 1:
        raise UsageError("--jobs must be 1 or more")
    if options.lang:
        language(options.lang)  # A wrong code is refused once, not for each file.
    forget_abandoned()
    batch = _Batch(paths, options, progress)
    cores = jobs or available_cores()
    workers = jobs or affordable_workers(cores)
    # Looking this far ahead tells whether there is work for every worker.
    yield from batch.plan(workers)
    if not batch.queued:
        return
    workers = min(workers, len(batch.queued))
    runner: Runner = Cluster(cluster) if cluster else Pool(workers) if workers > 1 else InProcess()
    try:
        yield from batch.run(runner, threads=1 if cluster else min(MOST_THREADS, cores // workers))
    finally:
        runner.close()


class _Batch:
    """Videos are opened only as their turn nears, so a large archive starts at once."""

    def __init__(self, paths: Sequence[Path], options: Options, progress: Progress | None) -> None:
        self._unopened = deque(paths)
        self._options = options
        self._open = partial(Job, options=options, progress=progress)
        self.queued: deque[tuple[Job, int]] = deque()

    def plan(self, wanted: int) -> Iterator[Outcome]:
        """Queue `wanted` segments if there are so many, yielding the videos that need none."""
        while self._unopened and len(self.queued) < wanted:
            path = self._unopened.popleft()
            try:
                job = self._open(path)
            except Exception as error:
                yield path, error if isinstance(error, OvertextError) else as_bug(path, error)
                continue
            self.queued.extend((job, number) for number in job.missing)
            yield from self._deliver(job)

    def run(self, runner: Runner, threads: int) -> Iterator[Outcome]:
        running: dict[Future[Segment], tuple[Job, int]] = {}
        while self.queued or self._unopened or running:
            yield from self.plan(1)
            room = bool(self.queued) and len(running) < runner.capacity()
            if room:
                job, number = self.queued.popleft()
                job.advance(number, 0)
                task = Task(job.path, job.layout, job.spans[number], self._options, threads)
                running[runner.submit(task, partial(job.advance, number))] = job, number
            for future in wait(running, 0 if room else None, FIRST_COMPLETED).done:
                yield from self._settle(future, *running.pop(future))

    def _settle(self, future: Future[Segment], job: Job, number: int) -> Iterator[Outcome]:
        try:
            job.finish(number, future.result())
        except MissingError:
            raise
        except OvertextError as error:
            if not job.failed:
                job.failed = True
                self.queued = deque(entry for entry in self.queued if entry[0] is not job)
                yield job.path, error
        else:
            yield from self._deliver(job)

    def _deliver(self, job: Job) -> Iterator[Outcome]:
        if not job.missing:
            yield job.path, job.result()
            job.saved.remove()
