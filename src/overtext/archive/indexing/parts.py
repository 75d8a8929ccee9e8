"""The parts of the files that a run indexes. A file's picture is part 0, and its subtitle streams follow."""

from collections.abc import Sequence
from pathlib import Path

from overtext.archive.store.database import transaction
from overtext.archive.store.files import Store
from overtext.archive.store.identity import Stamp, stamp_of
from overtext.errors import InputError, OvertextError
from overtext.media.images import IMAGE_SUFFIXES
from overtext.media.subtitles import SUBTITLE_SUFFIXES, Contents
from overtext.results import SubtitleStream
from overtext.streams.catalogue import catalogue
from overtext.streams.choice import ALL, NONE, chosen, matching

PICTURE_ONLY = Contents(True, ())


class Parts:
    def __init__(self, store: Store, paths: Sequence[Path], choice: str | None) -> None:
        """`choice` is that of `--stream`. With none, every part is wanted."""
        self._store, self._choice = store, choice
        self._contents: dict[Path, Contents] = {}
        self._found: dict[Path, Stamp] = {}
        """The files that had to be opened. The index tells of the others."""
        self.failed: dict[Path, OvertextError] = {}
        for path in paths:
            try:
                self._contents[path] = self._contents_of(path)
            except OvertextError as error:
                if choice in (None, NONE) and path.suffix.lower() not in SUBTITLE_SUFFIXES:
                    self._contents[path] = PICTURE_ONLY  # Its scan will say what is wrong.
                else:
                    self.failed[path] = error
        self.numbers = sorted({number for path in self._contents for number in self._numbers_of(path)})
        is_wanted = (
            self.is_wanted(path, number) for path in self._contents for number in self._numbers_of(path)
        )
        if paths and not self.failed and not any(is_wanted):
            if len(paths) == 1 and choice != NONE:
                chosen(paths[0], self._contents[paths[0]].streams, choice or ALL)
            raise InputError(
                f"no file has {'a picture' if choice == NONE else f'a stream {choice}'} to index"
            )

    def having(self, number: int) -> list[Path]:
        return [path for path in self._contents if number in self._numbers_of(path)]

    def is_wanted(self, path: Path, number: int) -> bool:
        if not number:
            return self._choice in (None, NONE)
        return bool(matching([self.stream(path, number)], self._choice or ALL))

    def stream(self, path: Path, number: int) -> SubtitleStream:
        return self._contents[path].streams[number - 1]

    def retire_the_gone(self) -> None:
        """A file may have been replaced by one with fewer streams."""
        for path in self._found:
            for file in self._store.parts_at(path):
                if (file.stream.number if file.stream else 0) not in self._numbers_of(path):
                    self._store.retire(file)

    def remember(self) -> None:
        """So that the next run need not open the files that have not changed."""
        if self._found:
            with transaction(self._store.connection, write=True):
                for path, stamp in self._found.items():
                    self._store.keep_contents(path, stamp, self._contents[path])

    def _numbers_of(self, path: Path) -> list[int]:
        has_video, streams = self._contents[path]
        readable = [stream.number for stream in matching(streams, ALL)]
        return [0] * (has_video or not readable) + readable

    def _contents_of(self, path: Path) -> Contents:
        if path.suffix.lower() in IMAGE_SUFFIXES:
            return PICTURE_ONLY
        stamp = stamp_of(path)
        if stamp and (known := self._store.contents_at(path, stamp)):
            return known
        contents = catalogue(path)
        if stamp:
            self._found[path] = stamp
        return contents
