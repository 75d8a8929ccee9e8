"""Decoding in a thread of its own, so that it goes on while the caller works."""

import threading
from collections.abc import Generator
from contextlib import closing
from queue import SimpleQueue
from typing import TypeVar

Item = TypeVar("Item")


def run_ahead(items: Generator[Item, None, None], most: int) -> Generator[Item, None, None]:
    """The same items and errors, made up to `most` items early. Closing this closes `items`."""
    made: SimpleQueue[tuple[Item] | BaseException] = SimpleQueue()
    room = threading.Semaphore(most)
    stopped = False

    def make() -> None:
        try:
            with closing(items):
                while room.acquire() and not stopped:
                    made.put((next(items),))
        except BaseException as error:
            made.put(error)

    thread = threading.Thread(target=make, name="overtext-decode", daemon=True)
    thread.start()
    try:
        while isinstance(message := made.get(), tuple):
            room.release()
            yield message[0]
        if not isinstance(message, StopIteration):
            raise message
    finally:
        stopped = True
        room.release()
        thread.join()
