"""Pictures for the page: thumbnails, the crop beside a line, and frames that a browser cannot play."""

from functools import lru_cache
from pathlib import Path

import cv2

from overtext.archive.store.identity import Stamp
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
CROP_SHAPE = 4.5
"""Width over height of the place that the page has for a line's picture."""
NARROWEST_CROP = 0.25
"""Share of the picture's width. A small word enlarged any further is only a blur."""
SURROUNDINGS_BRIGHTNESS = 0.4
"""What lies around the line is dimmed, so that a neighbouring line is not mistaken for it."""


@lru_cache(PICTURES_KEPT)
def jpeg(path: Path, stamp: Stamp, time: float | None, crop: Box | None, width: int) -> bytes:
    """The frame at `time`, or the picture if that is None, no wider than `width`. `stamp` keys the cache."""
    pixels = pixels_at(path, time)
    if crop:
        crop = crop.clip(pixels.shape[1], pixels.shape[0])
        if not crop.area:
            raise InputError(f"{path}: the line lies outside the picture")
        pixels = _close_up(pixels, crop)
    rows, columns = pixels.shape[:2]
    if (scale := width / max(columns, rows / 2)) < 1:
        size = max(1, round(columns * scale)), max(1, round(rows * scale))
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _close_up(pixels: Pixels, line: Box) -> Pixels:
    rows, columns = pixels.shape[:2]
    margin = round(min(line.width, line.height) * CROP_MARGIN)
    line = line.grow(margin, margin).clip(columns, rows)
    width = min(columns, round(max(line.width, line.height * CROP_SHAPE, columns * NARROWEST_CROP)))
    height = min(rows, max(line.height, round(width / CROP_SHAPE)))
    left = min(max(0, line.left - (width - line.width) // 2), columns - width)
    top = min(max(0, line.top - (height - line.height) // 2), rows - height)
    view = cv2.convertScaleAbs(pixels[top : top + height, left : left + width], alpha=SURROUNDINGS_BRIGHTNESS)
    view[line.shift(-left, -top).slices] = pixels[line.slices]
    return view


def pixels_at(path: Path, time: float | None) -> Pixels:
    if time is None:
        return read_image(path)
    with Video(path) as video:
        last = video.info.duration - 1 / video.info.frame_rate
        for frame in video.frames(max(0.0, min(time, last))):
            return frame.colour()
    raise InputError(f"{path}: no frame can be decoded at that time")
