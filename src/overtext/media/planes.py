"""A picture as video codecs store it, which is also how the ink network takes it."""

from typing import NamedTuple

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels


class Planes(NamedTuple):
    """Brightness, and two planes of colour at half its width and height."""

    luma: Pixels
    blue: Pixels
    red: Pixels

    @classmethod
    def of(cls, image: Pixels) -> "Planes":
        """From a BGR picture."""
        height, width = image.shape[:2]
        even = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        luma = cv2.convertScaleAbs(cv2.cvtColor(even, cv2.COLOR_BGR2GRAY), alpha=219 / 255, beta=16)
        half = cv2.cvtColor(cv2.resize(even, None, fx=0.5, fy=0.5), cv2.COLOR_BGR2YCrCb)
        return cls(luma, half[..., 2], half[..., 1])

    def within(self, area: Box) -> "Planes":
        """The part in `area`, whose edges are even."""
        return Planes(crop(self.luma, area), *(crop(plane, area.scale(0.5)) for plane in self[1:]))

    def scaled(self, width: int, height: int) -> "Planes":
        """To an even size."""
        colours = (resized(plane, (width // 2, height // 2)) for plane in self[1:])
        return Planes(resized(self.luma, (width, height)), *colours)


def crop(image: Pixels, box: Box) -> Pixels:
    """The pixels in `box`, with the picture's rim repeated where the box sticks out."""
    height, width = image.shape[:2]
    if box.left >= 0 and box.top >= 0 and box.right <= width and box.bottom <= height:
        return image[box.slices]
    left, top = min(max(box.left, 0), width - 1), min(max(box.top, 0), height - 1)
    inner = image[top : max(top + 1, box.bottom), left : max(left + 1, box.right)]
    above, before = min(max(0, -box.top), box.height - 1), min(max(0, -box.left), box.width - 1)
    below, after = box.height - above - len(inner), box.width - before - inner.shape[1]
    return cv2.copyMakeBorder(inner, above, below, before, after, cv2.BORDER_REPLICATE)


def magnified(image: Pixels, box: Box, size: tuple[int, int]) -> Pixels:
    """The pixels in `box` of the picture at another size, over half its own, without scaling the rest."""
    across, down = image.shape[1] / size[0], image.shape[0] / size[1]
    if across == down == 1:
        return crop(image, box)
    source = np.array([[across, 0, (box.left + 0.5) * across - 0.5], [0, down, (box.top + 0.5) * down - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, source, (box.width, box.height), None, flags, cv2.BORDER_REPLICATE)


def resized(image: Pixels, size: tuple[int, int]) -> Pixels:
    """Halving is quick and averages exactly, while area averaging is slow at uneven factors."""
    while image.shape[1] > 2 * size[0] and min(image.shape[:2]) > 1:
        height, width = image.shape[0] // 2, image.shape[1] // 2
        image = cv2.resize(image, (width, height))
    return image if image.shape[1::-1] == size else cv2.resize(image, size)
