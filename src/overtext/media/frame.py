"""One decoded picture, as a player shows it."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import av
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter

from overtext.media import Pixels
from overtext.media.hdr import REFERENCE_WHITE, to_sdr

if TYPE_CHECKING:
    from overtext.media.planes import Planes

QUARTER_CHROMA = "yuv420p", "yuvj420p"
PLANAR_8_BIT = frozenset({"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv411p", "yuv410p", "nv12", "gray"})
"""Formats whose first plane is 8-bit luma, and which are small enough to keep as they are."""
PLANAR_10_BIT = frozenset({"yuv420p10le", "yuv422p10le"})
SCALABLE_MATRICES = frozenset({0, 1, 2, 4, 5, 6, 7, 9})
"""The colour matrices of ITU-T H.273 that FFmpeg's scaler accepts."""
NEAREST_MATRIX = 9
"""BT.2020, of which most others are variants. Brightness comes out right under any matrix."""


class Orientation(NamedTuple):
    """What turns a stored picture upright: swap its axes, then reverse them."""

    transposed: bool = False
    flip_rows: bool = False
    flip_columns: bool = False

    @classmethod
    def of(cls, picture: av.VideoFrame) -> "Orientation":
        matrix = picture.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
        return cls(True, b < 0, c < 0) if abs(b) > abs(a) else cls(False, d < 0, a < 0)

    def turn(self, size: tuple[int, int]) -> tuple[int, int]:
        return (size[1], size[0]) if self.transposed else size

    def apply(self, pixels: Pixels) -> Pixels:
        if not any(self):
            return pixels
        import cv2

        if self.transposed:
            pixels = cv2.transpose(pixels)
        if self.flip_rows:
            pixels = cv2.flip(pixels, 0)
        if self.flip_columns:
            pixels = cv2.flip(pixels, 1)
        return pixels


class _Scalers(threading.local):
    """A scaler is slow to set up and unsafe to share, so each thread keeps one for each target format."""

    def __init__(self) -> None:
        self.by_format = {"yuv420p": VideoReformatter(), "bgr24": VideoReformatter()}

    def convert(self, picture: av.VideoFrame, size: tuple[int, int], format: str) -> av.VideoFrame:
        interpolation = "AREA" if size[0] < picture.width else "BICUBIC"
        return self.by_format[format].reformat(picture, *size, format, interpolation=interpolation, threads=1)


_scalers = _Scalers()


def _between_bars(picture: av.VideoFrame, size: tuple[int, int], fill: tuple[float, float]) -> av.VideoFrame:
    """A black picture of `size`, in whose middle this one takes the shares `fill` of the width and height."""
    width, height = (max(1, round(side * share)) for side, share in zip(size, fill, strict=True))
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    pixels = np.zeros((size[1], size[0], 3), np.uint8)
    inner = _scalers.convert(picture, (width, height), "bgr24")
    pixels[top : top + height, left : left + width] = inner.to_ndarray()
    return av.VideoFrame.from_ndarray(pixels, format="bgr24")


def luma_plane(picture: av.VideoFrame) -> Pixels:
    """Of a picture in one of `PLANAR_8_BIT`."""
    plane = picture.planes[0]
    if plane.line_size < 0:
        # Rows stored bottom up, as in some AVI files, cannot be viewed in place.
        return picture.to_ndarray(format="gray", threads=1)
    return _rows(plane)


def sampled_luma(picture: av.VideoFrame, size: tuple[int, int]) -> Pixels:
    """Single pixels, in 8 bits, of a picture in one of `PLANAR_8_BIT` and `PLANAR_10_BIT`."""
    import cv2

    if picture.format.name in PLANAR_8_BIT:
        return cv2.resize(luma_plane(picture), size, interpolation=cv2.INTER_NEAREST)
    deep = cv2.resize(_rows(picture.planes[0], "<u2"), size, interpolation=cv2.INTER_NEAREST)
    return cv2.convertScaleAbs(deep, alpha=1 / 4)


def _rows(plane: VideoPlane, kind: str = "u1") -> Pixels:
    rows = np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size).view(kind)
    return rows[: plane.height, : plane.width]


class Palette(NamedTuple):
    """What a frame's planes mean, in the numbers of ITU-T H.273."""

    matrix: int
    range: int
    transfer: int
    primaries: int

    def bgr(self, planes: "Planes") -> Pixels:
        """Planes of an even size, as an ordinary screen should show them."""
        packed = np.concatenate([plane.ravel() for plane in planes]).reshape(-1, planes.luma.shape[1])
        picture = av.VideoFrame.from_ndarray(packed, format="yuv420p")
        picture.colorspace, picture.color_range = self.matrix, self.range
        return self.for_screen(picture.to_ndarray(format="bgr24", threads=1))

    def for_screen(self, pixels: Pixels) -> Pixels:
        return to_sdr(pixels, self.transfer, self.primaries) if self.transfer in REFERENCE_WHITE else pixels


class Spare(NamedTuple):
    """A frame that was passed over. It may have to be decoded, at the cost of some seconds of video."""

    time: float
    fetch: Callable[[], "Frame"]


class Frame:
    """`time` and `duration` are seconds; `after_loss` marks the first frame after a hole in the video."""

    def __init__(
        self,
        picture: av.VideoFrame,
        size: tuple[int, int],
        orientation: Orientation,
        fill: tuple[float, float],
        *,
        time: float,
        duration: float,
        after_loss: bool,
        spare: Spare | None = None,
    ) -> None:
        self.spare = spare
        """The frame just before this one, if that was passed over."""
        self.time = time
        self.duration = duration
        self.after_loss = after_loss
        self.interlaced = picture.interlaced_frame
        self._orientation = orientation
        transfer, primaries = picture.color_trc, picture.color_primaries
        self._stored_size = width, height = orientation.turn(size)
        if picture.colorspace not in SCALABLE_MATRICES:
            picture.colorspace = NEAREST_MATRIX
        if min(fill) < 1:
            picture = _between_bars(picture, self._stored_size, fill)
        # Callers keep dozens of frames, so a large or deep picture is reduced now and let go.
        if picture.width * picture.height > width * height or picture.format.name not in PLANAR_8_BIT:
            picture = _scalers.convert(picture, self._stored_size, "yuv420p")
        self._picture, self.palette = (
            picture,
            Palette(picture.colorspace, picture.color_range, transfer, primaries),
        )

    @cached_property
    def luma(self) -> Pixels:
        """Brightness, in the video's own range. Usually the decoder's own memory, so never write to it."""
        picture = self._picture
        if (picture.width, picture.height) != self._stored_size:
            picture = _scalers.convert(picture, self._stored_size, "yuv420p")
        return self._orientation.apply(luma_plane(picture))

    @cached_property
    def planes(self) -> "Planes":
        """Usually the decoder's own memory, so never write to them."""
        from overtext.media.planes import Planes

        picture = self._picture
        in_place = picture.format.name in QUARTER_CHROMA and picture.planes[1].line_size > 0
        if (picture.width, picture.height) != self._stored_size or not in_place:
            picture = _scalers.convert(picture, self._stored_size, "yuv420p")
        return Planes(self.luma, *(self._orientation.apply(_rows(plane)) for plane in picture.planes[1:]))

    def colour(self) -> Pixels:
        """A new 8-bit BGR picture, as an ordinary screen should show it."""
        pixels = _scalers.convert(self._picture, self._stored_size, "bgr24").to_ndarray()
        return np.ascontiguousarray(self._orientation.apply(self.palette.for_screen(pixels)))
