"""Pictures for the page: thumbnails, the crop beside a line, and frames that a browser cannot play."""

from functools import lru_cache
from pathlib import Path

import cv2

from overtext.archive.identity import Stamp
from overtext.errors import InputError
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.images import read_image
from overtext.media.video import Video

JPEG_QUALITY = 85
PICTURES_KEPT = 512
"""About 10 MB of thumbnails. Each would cost a seek and up to some seconds of video to decode again."""
CROP_MARGIN = 0.35
"""Room around a line, as a share of its height, which shows whether the box cut something off."""


@lru_cache(PICTURES_KEPT)
def jpeg(path: Path, stamp: Stamp, time: float | None, crop: Box | None, width: int) -> bytes:
    """The frame at `time`, or the picture if that is None, no wider than `width`. `stamp` keys the cache."""
    pixels = read_image(path) if time is None else _frame_at(path, time)
    if crop:
        margin = round(min(crop.width, crop.height) * CROP_MARGIN)
        crop = crop.grow(margin, margin).clip(pixels.shape[1], pixels.shape[0])
        if not crop.area:
            raise InputError(f"{path}: the line lies outside the picture")
        pixels = pixels[crop.slices]
    rows, columns = pixels.shape[:2]
    if (scale := width / max(columns, rows / 2)) < 1:
        size = max(1, round(columns * scale)), max(1, round(rows * scale))
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _frame_at(path: Path, time: float) -> Pixels:
    with Video(path) as video:
        last = video.info.duration - 1 / video.info.frame_rate
        for frame in video.frames(max(0.0, min(time, last))):
            return frame.colour()
    raise InputError(f"{path}: no frame can be decoded at that time")
