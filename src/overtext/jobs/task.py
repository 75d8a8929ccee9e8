"""The unit of work that serves one process, many processes and a cluster."""

import traceback
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from overtext.errors import OvertextError
from overtext.media.layout import Layout, read_layout
from overtext.options import Options
from overtext.results import Span
from overtext.tracklets import Segment

Advance = Callable[[float], None]
"""Takes the seconds of video newly done."""
Result = TypeVar("Result", covariant=True)
WAKE_SECONDS = 0.25
"""On Windows, Ctrl-C does not end a wait, so none lasts longer than this."""


class Work(Protocol[Result]):
    """What a worker can be sent."""

    @property
    def subject(self) -> str:
        """What it works on, for a message."""
        ...

    def run(self, advance: Advance | None = None) -> Result:
        """Raises no error but an OvertextError."""
        ...


@dataclass(frozen=True)
class Task:
    path: Path
    layout: Layout
    span: Span
    options: Options
    threads: int = 1

    @property
    def subject(self) -> str:
        return f"{self.path}, from {self.span.start:g} s"

    def run(self, advance: Advance | None = None) -> Segment:
        # Imported here, since a process that only hands out tasks should not pay for the engine.
        from overtext.tracking.engine import scan_segment

        try:
            read_layout(self.path, self.layout)
            return scan_segment(self.path, *self.span, self.options, threads=self.threads, progress=advance)
        except OvertextError:
            raise
        except Exception as error:
            raise as_bug(self.path, error) from error


class Runner(Protocol):
    """Somewhere that tasks run."""

    def capacity(self) -> int:
        """How many tasks to hand over at once, so that nothing there waits for work."""
        ...

    def submit(self, task: Task, advance: Advance) -> Future[Segment]: ...

    def watch(self) -> None:
        """Called while waiting, to tell the user if nothing is being done."""
        ...

    def close(self) -> None:
        """Abandon whatever still runs."""
        ...


class InProcess:
    """Runs each task at once, in the calling thread."""

    def capacity(self) -> int:
        return 1

    def submit(self, task: Work[Result], advance: Advance) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            future.set_result(task.run(advance))
        except OvertextError as error:
            future.set_exception(error)
        return future

    def watch(self) -> None:
        pass

    def close(self) -> None:
        pass


def finished(futures: Collection[Future[Result]], meanwhile: Callable[[], None]) -> list[Future[Result]]:
    """Wait for one or more."""
    while not (done := wait(futures, WAKE_SECONDS, FIRST_COMPLETED).done):
        meanwhile()
    return list(done)


def as_bug(path: Path, error: Exception) -> OvertextError:
    """A fault that one file brings out must not stop the others. The note keeps its traceback."""
    bug = OvertextError(f"{path}: failed through a bug in Overtext: {error!r}")
    bug.add_note("".join(traceback.format_exception(error)))
    return bug
