"""Finding the pictures that a command is given, and guarding its outputs before any work is done."""

from collections.abc import Sequence
from pathlib import Path

from overtext.cli.destinations import destinations, names_folder
from overtext.errors import InputError, UsageError
from overtext.files import check_writable, true_path
from overtext.jobs.sources import expand
from overtext.media.images import IMAGE_SUFFIXES, check_image_suffix


class PictureRun:
    def __init__(self, named: Sequence[Path], *, force: bool) -> None:
        self._named, self._force = named, force
        self.sources = expand(named, IMAGE_SUFFIXES)
        if not self.sources:
            raise InputError(f"{', '.join(map(str, named))}: holds no pictures")
        self.batch = len(named) > 1 or named[0].is_dir()
        self._taken = {true_path(source) for source in self.sources}

    def claim(self, path: Path) -> Path:
        if true_path(path) in self._taken:
            raise UsageError(f"{path}: is also an input or another output; choose another name")
        check_writable(path, force=self._force)
        self._taken.add(true_path(path))
        return path

    def pictures(self, output: str, suffix: str) -> dict[Path, Path]:
        """A picture to write for each source: the named file, or one in the named folder."""
        if names_folder(output, self._named):
            found = destinations(self.sources, self._named, Path(output), suffix, IMAGE_SUFFIXES)
        else:
            check_image_suffix(Path(output))
            found = {self.sources[0]: Path(output)}
        return {source: self.claim(path) for source, path in found.items()}
