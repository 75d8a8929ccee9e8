"""Writing masks whole or not at all."""

import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from overtext.errors import OutputError, OutputExistsError
from overtext.files import check_writable
from overtext.media import Pixels
from overtext.media.mask_files import as_png

FRAME_NAME = "{:06}.png"
"""From 0. They sort in order for nine hours at 30 frames a second."""
FRAME_NAMES = re.compile(r"\d{6,}\.png")


def check_frame_folder(folder: Path, *, force: bool) -> None:
    if _frames_in(folder) and not force:
        raise OutputExistsError(f"{folder}: already holds numbered pictures; --force replaces them")
    check_writable(folder / FRAME_NAME.format(0), force=force)


def save_frames(folder: Path, masks: Iterable[tuple[float, Pixels]], *, force: bool) -> None:
    """A PNG for each mask, in place of any that an earlier run left. Other files stay."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".overtext-", dir=folder) as partial:
            last, content, count = None, b"", 0
            for _, mask in masks:
                if mask is not last:
                    last, content = mask, as_png(mask)
                Path(partial, FRAME_NAME.format(count)).write_bytes(content)
                count += 1
            check_frame_folder(folder, force=force)
            for name in _frames_in(folder):
                (folder / name).unlink()
            for name in map(FRAME_NAME.format, range(count)):
                Path(partial, name).replace(folder / name)
    except OSError as error:
        raise OutputError(f"{folder}: cannot be written: {error.strerror or error}") from error


def _frames_in(folder: Path) -> list[str]:
    return [file.name for file in folder.glob("*.png") if FRAME_NAMES.fullmatch(file.name)]
