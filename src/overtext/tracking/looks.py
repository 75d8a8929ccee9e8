"""A frame as the ink network sees it. Each part is worked out when it is first asked for.

Tracking measures in pixels of the canvas, which is the scanned window at about 1280 x 720. The network sees
the whole canvas at half that size, and small lines at the full size.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from overtext.detection import Detector
from overtext.detection.ink.lines import find_lines
from overtext.detection.ink.network import STRIDE, InkMap, InkNetwork
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import Planes, crop, magnified
from overtext.media.video import Frame
from overtext.rectify import as_quad, thickness_of
from overtext.results import Line

CANVAS_PIXELS, MOST_ENLARGED = 1280 * 720, 2.5
ROUNDING = 0.002
"""Seconds. Some containers round times to milliseconds, which must not tip a span of whole frames."""
FINE, COARSE = 1, 2
"""Steps: pixels of the canvas for each one that the network sees."""
SMALL_LINE = 28
"""Pixels of the canvas. The glyphs of a thinner line run together at the coarse step."""
CONTEXT = 8
"""Pixels that the network needs around what it is asked about."""
SAME_PRINT = 0.4
"""Share of a box that lies in another, if both are sightings of one line. A coarse box is often a row off."""
PIECEMEAL = 0.3
"""Share of the canvas that is seen in parts, at most."""
ALONE = 0.04
"""Share of the canvas. A smaller part is scaled by itself."""
FAINTEST_LINE = 0.35
"""Confidence under which a line is worth no closer look."""


class Patch(NamedTuple):
    ink: Pixels
    luma: Pixels

    @property
    def transposed(self) -> "Patch":
        return Patch(cv2.transpose(self.ink), cv2.transpose(self.luma))


@dataclass(frozen=True)
class Canvas:
    """How the frames of one video are looked at. A `detector` finds the lines in place of the network."""

    window: Box
    """The part of each frame that is scanned."""
    network: InkNetwork
    detector: Detector | None = None

    @cached_property
    def bounds(self) -> Box:
        scale = min(MOST_ENLARGED, math.sqrt(CANVAS_PIXELS / self.window.area))
        return Box(
            0, 0, *(4 * max(1, round(side * scale / 4)) for side in (self.window.width, self.window.height))
        )

    def in_frame(self, line: Line) -> Line:
        return _moved(line, self._zoom, (self.window.left, self.window.top))

    def from_frame(self, line: Line) -> Line:
        across, down = self._zoom
        return _moved(line, (1 / across, 1 / down), (-self.window.left / across, -self.window.top / down))

    def box_in_frame(self, box: Box) -> Box:
        return self.in_frame(Line(box, 1)).box

    @property
    def _zoom(self) -> tuple[float, float]:
        return self.window.width / self.bounds.width, self.window.height / self.bounds.height


class Look:
    def __init__(self, frame: Frame, canvas: Canvas) -> None:
        self.frame, self.canvas, self.time, self.bounds = frame, canvas, frame.time, canvas.bounds
        self.end = frame.time + frame.duration
        self.small: list[Line] = []
        self.filmed: list[Line] = []
        """What a survey has found: with the ink network at the fine step, and with another detector."""
        self.hidden: list[Box] = []
        """The places of tickers and clocks, whose ink is no other line's."""
        self._planes: dict[int, Planes] = {}
        self._maps: list[_Seen] = []

    def has_spare_since(self, earlier: "Look") -> bool:
        return self.frame.spare is not None and self.frame.spare.time > earlier.time

    @cached_property
    def spare(self) -> "Look":
        """The frame just before this one, which was passed over. It may have to be decoded."""
        assert self.frame.spare is not None
        look = Look(self.frame.spare.fetch(), self.canvas)
        look.hidden = self.hidden
        return look

    def planes(self, step: int) -> Planes:
        if step not in self._planes:
            self._planes[step] = self._window.scaled(self.bounds.width // step, self.bounds.height // step)
        return self._planes[step]

    def luma(self, area: Box, step: int) -> Pixels:
        if self._is_small(area, step):
            return magnified(self._window.luma, area, self.bounds[2:])
        return crop(self.planes(step).luma, area.scale(1 / step))

    def patch(self, area: Box, step: int) -> Patch:
        """At one pixel for each `step` of the canvas. Past the canvas there is no ink."""
        wanted, inside = area.scale(1 / step), area.intersect(self.bounds).scale(1 / step)
        ink = np.zeros((wanted.height, wanted.width), np.uint8)
        if inside.area:
            seen = self._seen(area, step)
            ink[inside.shift(-wanted.left, -wanted.top).slices] = seen.map.ink(inside.shift(*seen.to_map))
        for box in self.hidden:
            ink[box.intersect(area).shift(-area.left, -area.top).scale(1 / step).slices] = 0
        return Patch(ink, self.luma(area, step))

    def lines(self, area: Box, step: int = COARSE) -> list[Line]:
        """The lines whose middles lie in `area`."""
        found = self._seen(area, step).lines if self.canvas.detector is None else self._detected
        return [line for line in (*found, *self.small) if area.holds(line.box.centre)]

    def closer(self, line: Line) -> list[Line]:
        """What a small line proves to be at the fine step: itself, several lines, or nothing."""
        if step_for(line) == COARSE or self.canvas.detector:
            return [line]
        size = round(thickness_of(line))
        near = self._seen(line.box.grow(3 * size, size // 2), FINE).lines
        return [
            each
            for each in near
            if max(each.box.share_inside(line.box), line.box.share_inside(each.box)) > SAME_PRINT
        ]

    def take_over(self, other: "Look") -> None:
        """Reuse what was seen in a frame that looks the same."""
        self._maps = other._maps

    def whole_map(self) -> InkMap:
        return self._seen(self.bounds, COARSE).map

    def detected_by(self, detector: Detector, area: Box, zoom: float | None = None) -> list[Line]:
        """The lines in an area of the canvas, seen at this factor of its size or as the detector likes."""
        part = self.canvas.box_in_frame(area).intersect(self.canvas.window)
        scale = zoom and zoom * area.width / max(1, part.width)
        lines = detector.detect(np.ascontiguousarray(self._colour[part.slices]), scale=scale)
        return [self.canvas.from_frame(line.shifted(part.left, part.top)) for line in lines]

    @cached_property
    def _window(self) -> Planes:
        window, (luma, *chroma) = self.canvas.window, self.frame.planes
        return Planes(luma[window.slices], *(plane[window.scale(0.5).slices] for plane in chroma))

    def _is_small(self, area: Box, step: int) -> bool:
        """Whether it costs less to scale this area alone than the whole frame."""
        return step not in self._planes and step == FINE and area.area < ALONE * self.bounds.area

    def _within(self, area: Box, step: int) -> Planes:
        if not self._is_small(area, step):
            return self.planes(step).within(area.scale(1 / step))
        chroma = (magnified(plane, area.scale(0.5), self.bounds.scale(0.5)[2:]) for plane in self._window[1:])
        return Planes(self.luma(area, step), *chroma)

    @cached_property
    def _colour(self) -> Pixels:
        return self.frame.colour()

    @cached_property
    def _detected(self) -> list[Line]:
        assert self.canvas.detector is not None
        return self.detected_by(self.canvas.detector, self.bounds)

    def _seen(self, area: Box, step: int) -> "_Seen":
        needed = area.grow(CONTEXT * step, CONTEXT * step).intersect(self.bounds)
        for seen in self._maps:
            if seen.step == step and seen.area.encloses(needed):
                return seen
        # On a full page, one run over all of it costs less than one for each line.
        if sum(seen.area.area for seen in self._maps if seen.step == step) > PIECEMEAL * self.bounds.area:
            needed = self.bounds
        # On one grid, a line meets the same cells of the network in every frame.
        grid = STRIDE * step
        area = needed.scale(1 / grid).scale(grid).intersect(self.bounds)
        self._maps.append(seen := _Seen(area, step, self.canvas.network(self._within(area, step))))
        return seen


@dataclass(frozen=True)
class _Seen:
    area: Box
    step: int
    map: InkMap

    @property
    def to_map(self) -> tuple[int, int]:
        return -self.area.left // self.step, -self.area.top // self.step

    @cached_property
    def lines(self) -> list[Line]:
        return [_moved(line, (self.step,) * 2, self.area[:2]) for line in find_lines(self.map, FAINTEST_LINE)]


def step_for(line: Line) -> int:
    return FINE if thickness_of(line) < SMALL_LINE else COARSE


def _moved(line: Line, zoom: tuple[float, float], shift: tuple[float, float]) -> Line:
    box = Box(
        *(
            round(edge * factor + offset)
            for edge, factor, offset in zip(line.box, zoom * 2, shift * 2, strict=True)
        )
    )
    box = box._replace(right=max(box.right, box.left + 1), bottom=max(box.bottom, box.top + 1))
    quad = line.quad and as_quad(np.multiply(line.quad, zoom) + shift)
    return replace(line, box=box, quad=quad)
