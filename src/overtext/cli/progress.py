"""The progress bars of the commands that scan videos."""

import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Self

from overtext.cli.messages import harmless

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

BARS_SHOWN = 8
"""On a machine with many cores, the videos beyond these wait for a row."""


class Bars:
    """A bar for each video under way, and one for the batch. With no terminal, nothing is shown.

    Pass `update` to `scan_files` as its `progress`, and call `finish` with each video that it yields.
    """

    def __init__(self, files: int) -> None:
        self._rows: dict[Path, TaskID] = {}
        self._lock = threading.Lock()
        self._display = _display() if sys.stderr.isatty() else None
        if self._display:
            self._batch = self._display.add_task(f"{files} files", total=files, visible=files > 1)

    def __enter__(self) -> Self:
        if self._display:
            self._display.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._display:
            self._display.stop()

    def update(self, path: Path, done: float, total: float) -> None:
        with self._lock:
            if self._display and path not in self._rows and len(self._rows) < BARS_SHOWN:
                self._rows[path] = self._display.add_task(harmless(path.name), total=total)
            if self._display and path in self._rows:
                self._display.update(self._rows[path], completed=done, total=total)

    def finish(self, path: Path, *, again: bool = False) -> None:
        """`again` is for a further subtitle stream of a file that has been counted."""
        with self._lock:
            if self._display and path in self._rows:
                self._display.remove_task(self._rows.pop(path))
            if self._display and not again:
                self._display.advance(self._batch)


def _display() -> "Progress":
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    name = Column(max_width=40, no_wrap=True, overflow="ellipsis")
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False, table_column=name),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        refresh_per_second=4,
        # What is printed to the terminal goes above the bars; what is piped must stay on stdout.
        redirect_stdout=sys.stdout.isatty(),
    )
