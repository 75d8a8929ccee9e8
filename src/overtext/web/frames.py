"""Pictures for the page: thumbnails, the crop beside a line, and frames that a browser cannot play."""

import threading
from bisect import bisect_right
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from overtext.archive.store.files import StoredFile
from overtext.archive.store.identity import Stamp
from overtext.errors import InputError
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.images import read_image
from overtext.media.subtitles.demuxing import KINDS, demux
from overtext.media.subtitles.pictures import Display, decode_pictures
from overtext.media.video import Video
from overtext.results import StreamKind, SubtitleStream
from overtext.streams.catalogue import catalogue
from overtext.web.requests import reach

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
STREAMS_KEPT = 2
"""The pictures of a film's stream take up to 50 MB, and a pass over the whole file to get again."""
NO_VIDEO = 96
"""The grey behind a stream that has no video. Both light glyphs and their dark outline show on it."""
WIDEST_STRETCHED = 720
"""Pixels. Screens up to this width are those of DVDs and broadcasts, whose pixels are not square."""
PICTURE_CODECS = frozenset(name for name, kind in KINDS.items() if kind != StreamKind.TEXT)

_demuxing = threading.Lock()


class Screen(NamedTuple):
    """What an entry of the index shows. The stamp keys the caches."""

    path: Path
    stamp: Stamp
    width: int
    height: int
    stream: SubtitleStream | None

    @classmethod
    def of(cls, file: StoredFile) -> "Screen":
        return cls(file.path, reach(file), file.width, file.height, file.stream)


@lru_cache(PICTURES_KEPT)
def jpeg(screen: Screen, time: float | None, crop: Box | None, width: int) -> bytes:
    """The frame at `time`, or the picture if that is None, no wider than `width`."""
    pixels = pixels_at(screen, time)
    if crop:
        crop = crop.clip(pixels.shape[1], pixels.shape[0])
        if not crop.area:
            raise InputError(f"{screen.path}: the line lies outside the picture")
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


def pixels_at(screen: Screen, time: float | None) -> Pixels:
    """Of a stream: its picture, over the video's frame if there is one."""
    if time is None:
        return read_image(screen.path)
    if screen.stream is None:
        return _frame_at(screen.path, time)
    pixels = np.full((screen.height, screen.width, 3), NO_VIDEO, np.uint8)
    if catalogue(screen.path).has_video:
        with suppress(InputError):
            _fit(_frame_at(screen.path, time), pixels)
    overlay = _overlay(screen, time)
    opacity = overlay[..., 3].astype(np.float32) / 255
    return cv2.blendLinear(np.ascontiguousarray(overlay[..., :3]), pixels, opacity, 1 - opacity)


def png(screen: Screen, time: float) -> bytes:
    """A stream's picture alone, on a transparent screen."""
    return cv2.imencode(".png", _overlay(screen, time))[1].tobytes()


def display_at(screen: Screen, time: float) -> Display | None:
    if not (screen.stream and screen.stream.has_pictures):
        return None
    with _demuxing:
        displays = _displays(screen)
    place = bisect_right(displays, time, key=lambda display: display.start)
    return displays[place - 1] if place and time < displays[place - 1].end else None


@lru_cache(STREAMS_KEPT)
def _displays(screen: Screen) -> list[Display]:
    assert screen.stream is not None
    [demuxed] = demux(screen.path, [screen.stream])
    if demuxed.codec not in PICTURE_CODECS:
        raise InputError(f"{screen.path}: has changed, and no longer has this stream")
    return decode_pictures(demuxed, str(screen.path)).displays


def _overlay(screen: Screen, time: float) -> Pixels:
    """Blue, green, red and opacity."""
    overlay = np.zeros((screen.height, screen.width, 4), np.uint8)
    display = display_at(screen, time)
    for bitmap in display.bitmaps if display else ():
        box = bitmap.box.clip(screen.width, screen.height)
        overlay[box.slices] = bitmap.palette[bitmap.indices[: box.height, : box.width]]
    return overlay


def _fit(frame: Pixels, screen: Pixels) -> None:
    """A DVD's screen is stretched over its video. A larger one has bars around a film that was cropped."""
    rows, columns = screen.shape[:2]
    scale = min(columns / frame.shape[1], rows / frame.shape[0])
    fitted = max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale))
    width, height = (columns, rows) if columns <= WIDEST_STRETCHED else fitted
    left, top = (columns - width) // 2, (rows - height) // 2
    screen[:] = 0
    screen[top : top + height, left : left + width] = cv2.resize(
        frame, (width, height), interpolation=cv2.INTER_AREA
    )


def _frame_at(path: Path, time: float) -> Pixels:
    with Video(path) as video:
        last = video.info.duration - 1 / video.info.frame_rate
        for frame in video.frames(max(0.0, min(time, last))):
            return frame.colour()
    raise InputError(f"{path}: no frame can be decoded at that time")
