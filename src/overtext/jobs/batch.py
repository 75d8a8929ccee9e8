"""Scanning many videos, segment by segment, wherever the segments run."""

from collections import deque
from collections.abc import Callable, Container, Generator, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from overtext.errors import MissingError, OvertextError
from overtext.jobs.cluster import Cluster
from overtext.jobs.cores import MOST_THREADS, allowance
from overtext.jobs.job import Job, Progress
from overtext.jobs.pool import Pool
from overtext.jobs.resume import forget_abandoned
from overtext.jobs.task import InProcess, Runner, Task, as_bug, finished
from overtext.options import Options
from overtext.reading.languages import language
from overtext.results import Scan
from overtext.tracklets import Segment

Outcome = tuple[Path, Scan | OvertextError]


def scan_files(
    paths: Iterable[Path],
    options: Options,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    resumable: bool = True,
    unsaved: Container[Path] = (),
) -> Generator[Outcome, None, None]:
    """Yield each video with its scan, or with why it failed, as it finishes.

    Segments that an earlier run finished are not scanned again. They are kept until the caller, having
    stored the scan, asks for the next; or beyond that, if it has added the video to `unsaved`.
    A MissingError would strike every video, so it is raised.
    """
    cores, workers = allowance(jobs)
    if options.lang:
        language(options.lang)  # A wrong code is refused once, not for each file.
    forget_abandoned()
    batch = _Batch(paths, partial(Job, options=options, progress=progress, resumable=resumable), unsaved)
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

    def __init__(
        self, paths: Iterable[Path], open_job: Callable[[Path], Job], unsaved: Container[Path]
    ) -> None:
        self._unopened, self._open, self._unsaved = iter(paths), open_job, unsaved
        self.queued: deque[tuple[Job, int]] = deque()

    def plan(self, wanted: int) -> Iterator[Outcome]:
        """Queue `wanted` segments if there are so many, yielding the videos that need none."""
        while len(self.queued) < wanted and (path := next(self._unopened, None)):
            try:
                job = self._open(path)
            except Exception as error:
                yield path, error if isinstance(error, OvertextError) else as_bug(path, error)
                continue
            self.queued.extend((job, number) for number in job.missing)
            yield from self._deliver(job)

    def run(self, runner: Runner, threads: int) -> Iterator[Outcome]:
        running: dict[Future[Segment], tuple[Job, int]] = {}
        while True:
            room = len(running) < runner.capacity()
            if room:
                yield from self.plan(1)
            if room and self.queued:
                job, number = self.queued.popleft()
                job.advance(number, 0)
                task = Task(job.path, job.layout, job.spans[number], job.options, threads)
                running[runner.submit(task, partial(job.advance, number))] = job, number
                done = [future for future in running if future.done()]
            elif running:
                done = finished(running, runner.watch)
            else:
                return
            for future in done:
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
            if job.path not in self._unsaved:
                job.saved.remove()
