"""The progress bar of the commands that work through labelled pictures."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def picture_bar(doing: str, afterwards: str = "") -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the pictures done and to do. With no terminal, nothing is shown."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as display:
        task = display.add_task(doing, total=None)

        def update(done: int, total: int) -> None:
            display.update(task, completed=done, total=total)
            if done == total and afterwards:
                display.add_task(afterwards, total=None)

        yield update
