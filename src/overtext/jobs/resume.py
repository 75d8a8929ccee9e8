"""Finished segments, kept on disk until their video's result is safe."""

import hashlib
import logging
import os
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec
import numpy as np
from platformdirs import user_cache_path

from overtext.errors import OutputError
from overtext.files import atomic_output
from overtext.options import Options
from overtext.results import Span
from overtext.tracklets import Segment

ABANDONED_AFTER = 60 * 86400
"""Seconds. Progress that nobody came back for in two months is cleared away."""

log = logging.getLogger(__name__)


def progress_folder() -> Path:
    return user_cache_path("overtext") / "progress"


def forget_abandoned() -> None:
    with suppress(OSError):
        for folder in progress_folder().iterdir():
            if time.time() - folder.stat().st_mtime > ABANDONED_AFTER:
                shutil.rmtree(folder)


class SavedProgress:
    """The segments of one video under one set of options. Their names hold a digest of the files used."""

    def __init__(self, path: Path, options: Options, spans: Sequence[Span]) -> None:
        self._folder = progress_folder() / _digest((os.path.realpath(path), options))
        files = [_file_state(file) for file in (path, options.model) if file]
        self._key = _digest((version("overtext"), _installed_files(), list(spans), files))
        self._writable = True

    def load(self) -> dict[int, Segment]:
        """The finished segments by their number. Those of an earlier file or installation are dropped."""
        segments = {}
        with suppress(OSError):
            os.utime(self._folder)
            # Hidden names are segments that another run is writing.
            for file in list(self._folder.glob("[!.]*")):
                key, _, number = file.stem.partition("-")
                with suppress(ValueError, msgspec.MsgspecError):
                    if key == self._key:
                        segments[int(number)] = msgspec.msgpack.decode(file.read_bytes(), type=Segment)
                        continue
                file.unlink()
        return segments

    def save(self, number: int, segment: Segment) -> None:
        """A full or read-only disk costs the chance to resume, but not the run."""
        try:
            # The segments hold what the video says, so they are no more public than the video may be.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic_output(self._folder / f"{self._key}-{number}.msgpack", force=True) as partial:
                # JSON has no infinity, which is where the last segment ends.
                partial.write_bytes(msgspec.msgpack.encode(segment, enc_hook=np.generic.item))
        except (OSError, OutputError) as error:
            if self._writable:
                log.warning("progress is not being saved: %s", error)
            self._writable = False

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


@cache
def _installed_files() -> list[tuple[int, int]]:
    """Installations from git differ in their code and models, though not in their version."""
    files = (file for file in Path(__file__).parents[1].rglob("*.*") if file.suffix != ".pyc")
    return sorted((status.st_size, status.st_mtime_ns) for status in map(Path.stat, files))


def _file_state(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]
