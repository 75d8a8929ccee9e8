"""Notes with a picture of each page, saved in a folder beside them."""

from pathlib import Path
from urllib.parse import quote

from overtext.errors import InputError
from overtext.export.notes import markdown_notes
from overtext.files import atomic_output, check_writable, write_text
from overtext.media.images import write_image
from overtext.media.video import Video
from overtext.results import Scan

SAME_LENGTH = 1.0
"""Seconds by which a video may differ from its scan."""


def save_illustrated(scan: Scan, video: Path, path: Path, *, force: bool) -> None:
    """For `talk.md` the pictures are `talk.slides/001.jpg` and so on. The notes are written last."""
    folder, moments = path.with_suffix(".slides"), dict[Path, float]()

    def address(time: float) -> str:
        file = folder / f"{len(moments) + 1:03}.jpg"
        moments[file] = time
        return quote(f"{folder.name}/{file.name}", errors="surrogateescape")

    text = markdown_notes(scan, address)
    for file in (path, *moments):
        check_writable(file, force=force)
    with Video(video) as opened:
        info = opened.info
        if (info.width, info.height) != (scan.width, scan.height) or abs(
            info.duration - scan.duration
        ) > SAME_LENGTH:
            raise InputError(f"{video}: is not the video that was scanned, so its pictures would not fit")
        for file, time in moments.items():
            if (frame := next(opened.frames(time), None)) is None:
                raise InputError(f"{video}: has no picture at {time:.2f} s")
            with atomic_output(file, force=force) as partial:
                write_image(partial, frame.colour())
    write_text(path, text, force=force)
