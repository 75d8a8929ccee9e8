"""Cutting a tilted line out of a picture so that it lies level."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from overtext.geometry import Box, Quad
from overtext.media import Pixels
from overtext.results import Line

LEAST_TILT = math.radians(2.5)
LEAST_RISE = 0.45
"""Of a line's thickness. A line that climbs less from end to end is served by an upright box."""
SAME_LINE = 0.5
"""Share of the smaller of two lines that lies in the other, if they claim the same glyphs."""
COLUMN_SHAPE = 1.7
"""Length over thickness from which a line has a direction; under it, it may be one character."""


@dataclass(frozen=True)
class Rectified:
    patch: Pixels
    box: Box
    """Where the quad lies in the patch."""
    to_picture: Pixels
    """The affine map from the patch back to the picture."""

    def quad_of(self, box: Box) -> Quad:
        left, top, right, bottom = box
        corners = np.array([[left, top, 1], [right, top, 1], [right, bottom, 1], [left, bottom, 1]])
        return as_quad(corners @ self.to_picture.T)


def rectify(image: Pixels, quad: Quad) -> Rectified:
    """Turn the quad's first side level, and keep a margin as wide as the line is thick."""
    first, second, _, last = np.array(quad, float)
    width, height = (max(1, round(math.dist(first, corner))) for corner in (second, last))
    across, down = (second - first) / width, (last - first) / height
    margin = min(width, height)
    to_picture = np.column_stack([across, down, first - margin * (across + down)])
    # Corners lie between pixels, while OpenCV counts from their centres.
    centred = to_picture.copy()
    centred[:, 2] += (across + down - 1) / 2
    size = width + 2 * margin, height + 2 * margin
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(image, centred, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return Rectified(patch, Box(margin, margin, margin + width, margin + height), to_picture)


def as_quad(corners: Pixels) -> Quad:
    first, second, third, fourth = ((round(x), round(y)) for x, y in corners.tolist())
    return first, second, third, fourth


def turned(quad: Quad, corners: int) -> Quad:
    """The same quad, starting that many corners further clockwise."""
    return as_quad(np.roll(quad, -corners, axis=0))


def is_tilted(angle: float, length: float, thickness: float) -> bool:
    """Whether a line at this angle, in radians, needs more than an upright box."""
    return abs(angle) >= LEAST_TILT and length * abs(math.sin(angle)) >= LEAST_RISE * thickness


def is_column(quad: Quad) -> bool:
    return math.dist(quad[0], quad[3]) > math.dist(quad[0], quad[1])


def sides_of(line: Line) -> tuple[float, float]:
    """The lengths of a line's first two sides, whether or not it is upright."""
    first, second, third, _ = line.quad or corners_of(line.box)
    return math.dist(first, second), math.dist(second, third)


def thickness_of(line: Line) -> float:
    """The height of a row, or the width of a column."""
    return min(sides_of(line)) if line.quad else line.box.height


def overlap(one: Line, other: Line) -> float:
    """The share of the smaller of two lines that lies in the other."""
    # On a page, each line is compared with every other, and nearly all lie in other rows.
    if one.box.top >= other.box.bottom or other.box.top >= one.box.bottom:
        return 0
    common = one.box.intersect(other.box).area
    if not common or not (one.quad or other.quad):
        return common and common / min(one.box.area, other.box.area)
    first, second = (np.array(line.quad or corners_of(line.box), np.float32) for line in (one, other))
    return cv2.intersectConvexConvex(first, second)[0] / max(1, min(map(cv2.contourArea, (first, second))))


def corners_of(box: Box) -> Quad:
    return (box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)


def box_around(quad: Quad) -> Box:
    xs, ys = zip(*quad, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
