"""Boxes, in pixels of the picture as a player shows it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[int, int]
Quad = tuple[Point, Point, Point, Point]
"""Corners of a tilted or vertical line, clockwise from the top left of its first character."""


class Box(NamedTuple):
    """An upright rectangle. `right` and `bottom` are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return max(0, self.right - self.left)

    @property
    def height(self) -> int:
        return max(0, self.bottom - self.top)

    @property
    def area(self) -> int:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if right > left and bottom > top else 0

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """Rows and columns, for `image[box.slices]`. Clip the box first."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def turned(self) -> "Box":
        """By a quarter, so that columns which follow each other leftward become rows that go down."""
        return Box(self.top, -self.right, self.bottom, -self.left)

    @property
    def transposed(self) -> "Box":
        """Where it lies in the transposed picture."""
        return Box(self.top, self.left, self.bottom, self.right)

    def shift(self, dx: int, dy: int) -> "Box":
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grow(self, dx: int, dy: int) -> "Box":
        return Box(self.left - dx, self.top - dy, self.right + dx, self.bottom + dy)

    def scale(self, factor: float) -> "Box":
        """The smallest whole-pixel box that holds the scaled one."""
        left, top, right, bottom = (edge * factor for edge in self)
        return Box(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))

    def intersect(self, other: "Box") -> "Box":
        """The common part; its area is 0 when there is none."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(left, right), max(top, bottom))

    def clip(self, width: int, height: int) -> "Box":
        return self.intersect(Box(0, 0, width, height))

    def holds(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def encloses(self, other: "Box") -> bool:
        return (
            self.top <= other.top
            and other.bottom <= self.bottom
            and self.left <= other.left
            and other.right <= self.right
        )

    def iou(self, other: "Box") -> float:
        common = self.intersect(other).area
        return common / (self.area + other.area - common) if common else 0.0

    def share_inside(self, other: "Box") -> float:
        """How much of this box lies within `other`, from 0 to 1."""
        rows, columns = self.shared_rows(other), self.shared_columns(other)
        return rows * columns / self.area if rows > 0 and columns > 0 else 0.0

    def shared_rows(self, other: "Box") -> int:
        """Pixel rows that both boxes cover; negative for the gap between them."""
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def shared_columns(self, other: "Box") -> int:
        """Pixel columns that both boxes cover; negative for the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)


def enclose(boxes: Iterable[Box]) -> Box:
    """The smallest box around one or more boxes."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def move_quad(quad: Quad, dx: float, dy: float, factor: float = 1.0) -> Quad:
    """Scale the corners by `factor`, then shift them."""
    a, b, c, d = ((round(x * factor + dx), round(y * factor + dy)) for x, y in quad)
    return a, b, c, d
