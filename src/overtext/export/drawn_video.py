"""A copy of a video with a box around each line while it shows."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from overtext.errors import UsageError
from overtext.files import atomic_output
from overtext.media import Pixels
from overtext.media.encoding import ENCODERS, write_video
from overtext.media.layout import HELD_FROM
from overtext.media.video import Frame, Video
from overtext.options import Options
from overtext.results import Role, Scan, Track

INKS = {
    Role.SUBTITLE: (60, 255, 60),
    Role.CAPTION: (255, 230, 40),
    Role.WATERMARK: (255, 110, 255),
    Role.TICKER: (30, 230, 255),
    Role.SCENE: (255, 160, 110),
}
"""Blue, green and red, as the roles are coloured in the table."""
DARK = (0, 0, 0)
ROWS_PER_STROKE = 360
"""A box's stroke is a pixel thick for each this many rows of the picture."""
LABEL_SCALE = 0.22
"""Of OpenCV's font, for each pixel of stroke and one more: small, so that it hides little."""


def check_drawable(path: Path) -> None:
    if path.suffix.lower() not in ENCODERS:
        raise UsageError(f"{path}: --draw writes a video as {', '.join(ENCODERS)}")


def draw_video(
    source: Path,
    scan: Scan,
    path: Path,
    options: Options,
    *,
    force: bool = False,
    progress: Callable[[Path, float, float], None] | None = None,
) -> None:
    """Write the scanned stretch of `source`, without its sound. It begins at time zero."""
    length = min(scan.duration, options.end or scan.duration) - options.start

    def pictures(video: Video) -> Iterator[tuple[float, Pixels]]:
        coming = deque(sorted(scan.tracks, key=lambda track: track.start))
        showing: list[Track] = []
        for time, frame in _moments(video, options):
            while coming and coming[0].start <= time:
                showing.append(coming.popleft())
            showing = [track for track in showing if track.end > time]
            yield time - options.start, _drawn(frame.colour(), showing, time)
            if progress:
                progress(source, time - options.start, length)

    with Video(source) as video, atomic_output(path, force=force) as partial:
        write_video(partial, pictures(video), (scan.width, scan.height), video.info.frame_rate)


def _moments(video: Video, options: Options) -> Iterator[tuple[float, Frame]]:
    """Each frame at its time. A held last one comes again at its end, or the copy would stop short."""
    frame = None
    for frame in video.frames(options.start, options.end):
        yield max(frame.time, options.start), frame
    if frame and frame.duration > HELD_FROM:
        end = min(frame.time + frame.duration, options.end or math.inf)
        yield end - min(HELD_FROM, 1 / video.info.frame_rate), frame


def _drawn(picture: Pixels, tracks: list[Track], time: float) -> Pixels:
    stroke = max(1, round(min(picture.shape[:2]) / ROWS_PER_STROKE))
    boxes = [track.box_at(time).grow(stroke + 2, stroke + 2) for track in tracks]
    font, scale = cv2.FONT_HERSHEY_SIMPLEX, LABEL_SCALE * (stroke + 1)
    for track, box in zip(tracks, boxes, strict=True):
        left, top, right, bottom = box
        upright = (left, top), (right - 1, top), (right - 1, bottom - 1), (left, bottom - 1)
        corners = [np.array(track.quad if track.quad and not track.path else upright, np.int32)]
        cv2.polylines(picture, corners, True, DARK, stroke + 1, cv2.LINE_AA)
        cv2.polylines(picture, corners, True, INKS[track.role], stroke, cv2.LINE_AA)
        (width, height), descent = cv2.getTextSize(track.role, font, scale, 1)
        label = box._replace(top=top - height - descent, right=left + width + 4, bottom=top)
        # The lower rows of a paragraph go without, or their labels would hide the rows above.
        if not any(label.intersect(other).area for other in boxes):
            cv2.rectangle(picture, label[:2], label[2:], INKS[track.role], cv2.FILLED)
            cv2.putText(picture, track.role, (left + 2, top - descent), font, scale, DARK, 1, cv2.LINE_AA)
    return picture
