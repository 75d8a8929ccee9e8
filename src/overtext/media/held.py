"""Frames that the caller has decoded already, in place of a video file."""

import math
from collections.abc import Iterable, Iterator, Sized
from itertools import chain
from typing import Any, Self

import av
import numpy as np
from PIL.Image import Image

from overtext.errors import InputError, UsageError
from overtext.media.frame import Frame, Orientation
from overtext.media.images import from_array, from_pillow
from overtext.media.layout import VideoInfo
from overtext.media.limits import check_pixels
from overtext.media.sparing import Rows
from overtext.media.video import TIME_DIGITS
from overtext.results import Span

NAME = "<frames>"
MOST_CHANNELS = 4


class HeldVideo:
    """Stands in for a `Video`. The frames are taken one at a time, and can be read only once."""

    def __init__(self, frames: Iterable[Any], frame_rate: float) -> None:
        if not 0 < frame_rate < math.inf:
            raise UsageError(f"frame_rate must be above 0, not {frame_rate}")
        if len(shape := tuple(getattr(frames, "shape", ()))) == 3 and shape[2] <= MOST_CHANNELS:
            raise UsageError(f"video: an array of {shape} is one picture; use detect, or a list of frames")
        rest = iter(frames)
        if (first := next(rest, None)) is None:
            raise InputError(f"{NAME}: there are none")
        picture, count = _picture(first), len(frames) if isinstance(frames, Sized) else math.inf
        self._frames = chain([first], rest)
        self.info = VideoInfo(picture.width, picture.height, count / frame_rate, frame_rate)
        """Its duration is infinite where the frames cannot be counted beforehand."""
        self.reached = 0.0
        """Seconds. The end of the last frame that was taken."""
        self.lost: list[Span] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def expect_text_in(self, rows: Rows) -> None:
        """All the frames are decoded already."""

    def frames(self, start: float, end: float, *, size: tuple[int, int]) -> Iterator[Frame]:
        whole, length = (self.info.width, self.info.height), 1 / self.info.frame_rate
        for number, held in enumerate(self._frames):
            time, self.reached = (round(each * length, TIME_DIGITS) for each in (number, number + 1))
            if time >= end:
                return
            if self.reached > start:
                picture = _picture(held)
                if (own := (picture.width, picture.height)) != whole:
                    sizes = " x ".join(map(str, own)), " x ".join(map(str, whole))
                    raise InputError(f"{NAME}: frame {number} is {sizes[0]}, and the first {sizes[1]}")
                yield Frame(
                    picture, size, Orientation(), (1, 1), time=time, duration=length, after_loss=False
                )


def _picture(frame: object) -> av.VideoFrame:
    """A copy, since a decoder may fill the same array with the next frame."""
    if isinstance(frame, Image):
        return av.VideoFrame.from_ndarray(from_pillow(frame, NAME), format="bgr24")
    if not hasattr(frame, "__array__"):
        raise UsageError(f"video: a frame is an array or a Pillow image, not {type(frame).__name__}")
    array = np.asarray(frame)
    if array.dtype == np.uint8 and array.shape[2:] == (3,) and array.size:
        # The usual kind needs no costly conversion.
        check_pixels(array.shape[1], array.shape[0], NAME)
        return av.VideoFrame.from_ndarray(np.ascontiguousarray(array), format="rgb24")
    return av.VideoFrame.from_ndarray(from_array(array, NAME), format="bgr24")
