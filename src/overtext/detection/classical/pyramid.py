"""A picture at sizes a factor of 2 apart, so that each line has a level at which its height suits."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2

from overtext.geometry import Box
from overtext.media import Pixels

MOST_PIXELS = 2_400_000
"""Of the first level: a little over 1080p. Larger pictures carry larger text, and are halved."""
TALLEST_LINE, TALLEST_SHARE = 160, 0.25
"""Lines are sought up to this many pixels high, or this share of the picture if that is more."""


@dataclass(frozen=True)
class Level:
    pixels: Pixels
    factor: float
    bounds: Box
    """Of the picture itself."""
    is_first: bool

    @property
    def is_reduced(self) -> bool:
        """Whether an earlier level has already shown the smallest text that can be had."""
        return self.factor < 1 and not self.is_first

    @property
    def is_shown(self) -> bool:
        """An explanation follows one level: the nearest to the picture's own size."""
        return self.factor == 1 or (self.is_first and self.factor < 1)

    def restore(self, box: Box) -> Box:
        """A box of this level, in pixels of the picture."""
        return (box if self.factor == 1 else box.scale(1 / self.factor)).intersect(self.bounds)


def pyramid(picture: Pixels, first: float, *, most_height: float, most_share: float = 1.0) -> Iterator[Level]:
    """Levels from the factor `first` down, for a search that finds lines up to `most_height` rows high.

    No line is sought that is higher than `most_share` of the picture.
    """
    height, width = picture.shape[:2]
    tallest = min(most_share * height, max(TALLEST_LINE, TALLEST_SHARE * height))
    factor, pixels, reached = first, picture, 1.0
    while min(height, width) * factor >= 4:
        if (step := factor / reached) != 1:
            blend = cv2.INTER_AREA if step < 1 else cv2.INTER_LINEAR
            pixels = cv2.resize(pixels, None, fx=step, fy=step, interpolation=blend)
        yield Level(pixels, factor, Box(0, 0, width, height), is_first=factor == first)
        if most_height / factor >= tallest:
            return
        if factor <= 1:
            reached, factor = factor, factor / 2
        else:
            pixels, factor = picture, factor / 2


def first_factor(picture: Pixels, *, enlarge_up_to: int = 0) -> float:
    """2 for a picture of at most `enlarge_up_to` pixels, else 1; halved until the level is affordable."""
    pixels = picture.shape[0] * picture.shape[1]
    factor = 2.0 if pixels <= enlarge_up_to else 1.0
    while pixels * factor**2 > MOST_PIXELS:
        factor /= 2
    return factor
