"""One line's picture, with the ink that the network sees in it: its exact box, its colour, and its views."""

from dataclasses import replace
from functools import cached_property, reduce

import cv2
import numpy as np

from overtext.detection.ink.lines import fitted
from overtext.detection.ink.network import InkNetwork
from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.media.planes import Planes, crop, resized
from overtext.reading import Reading
from overtext.rectify import thickness_of
from overtext.strokes import Ink
from overtext.style import Gaps, gaps_in, with_style
from overtext.tracking.backdrop import own_span
from overtext.tracking.plates import plate_amid
from overtext.tracking.printed import printed_ink
from overtext.tracking.views import Onset, View, average

BEST_HEIGHT, MOST_ENLARGED = 26, 3
"""Pixels at which the network sees a line best, and a factor."""
PALE, LIFTED = 60, 140
"""Levels. A line of less contrast than the first is given the second for the reader."""
GLYPH_REACH = 0.9
"""Line heights from where a character is read to the furthest of its ink."""
PUREST, SAME_SHADE = 0.25, 35
"""Share of the hearts of the strokes, and levels of luma by which those differ."""
FAINT_INK = 0.3
"""Of a line's surest ink. A cleaned view keeps all that is near ink of this much."""
STILL_GROUND = 6
"""Levels of luma by which most of a picture that holds still differs from one frame to another."""


class Portrait:
    def __init__(
        self,
        views: list[View],
        network: InkNetwork,
        *,
        as_framed: bool = False,
        crowded: bool = False,
        overhang: tuple[float, float] = (0, 0),
        onset: Onset | None = None,
    ) -> None:
        """A line that another detector has framed is read `as_framed`, and in colour.

        Of a `crowded` line, the other text at its ends is wiped out.
        """
        self._lumas, self.planes, rough = (
            [view.planes.luma for view in views],
            average(views),
            views[-1].within,
        )
        self.area, self._palette, self._as_framed = views[-1].area, views[-1].palette, as_framed
        self.is_whole = views[-1].is_whole
        height, width = self.planes.luma.shape
        scale = min(MOST_ENLARGED, BEST_HEIGHT / max(1, thickness_of(rough)))
        small = Box(0, 0, *(2 * max(1, round(side * scale / 2)) for side in (width, height)))
        seen = network(self.planes.scaled(small.width, small.height))
        self.ink = resized(seen.ink(small), (width, height))
        room = rough.box.grow(0, height).clip(width, height) if crowded else Box(0, 0, width, height)
        self.line = rough if as_framed else fitted(rough, lambda area: self.ink[area.slices], room)
        if not (as_framed or rough.quad):
            # A faint glyph at an end is easily lost, so a line only grows longer.
            left, right = (round(share * rough.box.height) for share in overhang)
            span = self.line.box._replace(left=rough.box.left - left, right=rough.box.right + right)
            if 2 * self.line.box.height < rough.box.height:
                # A flat glyph says nothing of the size of its type.
                span = span._replace(top=rough.box.top, bottom=rough.box.bottom)
            self.line = replace(self.line, box=enclose([self.line.box, span]).clip(width, height))
        self._print = None if self.line.quad or crowded else printed_ink(self._full_colour, self.line.box)
        if self._print:
            self.line = replace(self.line, box=self._print.box)
            self.ink[self._print.ends] = 255
        if crowded and not as_framed:
            self._keep_only(self.line.box)
        self.hides_text = False
        """Whether older text was cut off at one of its ends."""
        self._onset = onset
        if onset and not (as_framed or self.line.quad):
            own = own_span(self._inked, self._full_colour, self._same_area(onset.before), self.line.box)
            if own != self.line.box:
                self.hides_text = True
                self._keep_only(own.grow(1, 0).clip(width, height))
                self.line = fitted(replace(self.line, box=own), lambda area: self.ink[area.slices], own)
        fill, ground = self._colours
        if not self.line.quad and (
            plate := plate_amid(self.planes.luma, self.line.box, light=fill[0] > ground[0])
        ):
            self.line = replace(self.line, box=plate)
            self._keep_only(plate)

    @property
    def strokes(self) -> Ink:
        fill, ground = self._colours
        contrast = min(255, max(abs(fill[0] - ground[0]), np.linalg.norm((fill - ground)[1:])))
        return with_style(Ink(round(fill[0]), round(contrast)), self.planes.luma, self._inked, self.line.box)

    @property
    def gaps(self) -> Gaps:
        inked = self._inked | self._print.glyphs if self._print else self._inked
        return () if self.line.quad else gaps_in(inked, self.line.box)

    @property
    def colour(self) -> str:
        """As "#RRGGBB", of the purest pixels: thin strokes take on some of the colour beside them."""
        hearts = self._full_colour[self.line.box.slices][self._masks[0] > 0]
        usual = np.sort(hearts[:, 0])[len(hearts) // 2]
        hearts = hearts[np.abs(hearts[:, 0].astype(int) - usual) < SAME_SHADE]
        apart = np.linalg.norm(hearts - self._colours[1], axis=1)
        shade = np.median(hearts[apart >= np.quantile(apart, 1 - PUREST)], axis=0).astype(np.uint8)
        blue, green, red = self._palette.bgr(
            Planes(*(np.full((side, side), level) for side, level in zip((2, 1, 1), shade, strict=True)))
        )[0, 0]
        return f"#{red:02X}{green:02X}{blue:02X}"

    def unread_ink(self, reading: Reading) -> float:
        """The most ink in the line's rows that lies together and far from every character that was read.

        It is measured in square line heights, and a glyph has about a fifth of one.
        """
        box, size = self.line.box, self.line.box.height
        if self.line.quad or not reading.places or box.width < size:
            return 0.0
        amounts = (self.ink[box.top : box.bottom] > 128).sum(axis=0)
        near = np.zeros(len(amounts), np.uint8)
        near[np.clip(reading.places, 0, len(near) - 1)] = 1
        amounts[cv2.dilate(near[None], np.ones((1, 2 * round(GLYPH_REACH * size) + 1), np.uint8))[0] > 0] = 0
        return float(np.convolve(amounts, np.ones(size)).max()) / size**2

    def pictures(self) -> list[Pixels]:
        """For the reader, the best first."""
        if self._as_framed:
            return [self._palette.bgr(self.planes)]
        fill, ground = self._colours
        step, luma = fill - ground, self.planes.luma
        spreads = cv2.meanStdDev(self._full_colour[self.line.box.slices])[1].ravel()
        if np.linalg.norm(spreads[1:]) > spreads[0]:
            return [self._palette.bgr(self.planes)]
        # Whatever passes behind light ink is dark at some time; the ink never is.
        extreme = reduce(cv2.min if step[0] > 0 else cv2.max, self._lumas)
        gain = min(4, LIFTED / (abs(step[0]) + 1)) if abs(step[0]) < PALE else 1
        middle = (fill[0] + ground[0]) / 2
        extreme = self._cleaned(extreme)
        return [
            cv2.addWeighted(each, gain, each, 0, 128 - gain * middle) if gain > 1 else each
            for each in (luma, extreme)
        ]

    def without_ground(self) -> Pixels | None:
        """The glyphs alone, if the picture behind them held still as they came."""
        if self._onset is None:
            return None
        ground, first = map(self._same_area, self._onset)
        added = cv2.subtract(first, ground, dtype=cv2.CV_32F)
        box, fill = self.line.box.slices, self._colours[0][0]
        if np.median(np.abs(added[box])) > STILL_GROUND:
            return None
        room = fill - ground.astype(np.float32)
        # Where the ground has nearly the ink's shade, the network's guess must do.
        noise = (2 * STILL_GROUND) ** 2
        share = (added * room + self.ink * np.float32(noise / 255)) / (room**2 + noise)
        return cv2.convertScaleAbs(share.clip(0, 1), alpha=255)

    def _same_area(self, view: View) -> Pixels:
        return crop(view.planes.luma, self.area.shift(-view.area.left, -view.area.top))

    def _cleaned(self, luma: Pixels) -> Pixels:
        """With all that is not close to ink painted in the shade that lies beside the strokes."""
        reach = max(1, round(thickness_of(self.line) / 20))
        near = cv2.blur(cv2.dilate(self.ink, np.ones((2 * reach + 1,) * 2, np.uint8)), (3, 3))
        kept = np.minimum(near / np.float32(FAINT_INK * self.ink.max() + 1), 1)
        return cv2.blendLinear(luma, np.full_like(luma, round(self._colours[1][0])), kept, 1 - kept)

    def _keep_only(self, box: Box) -> None:
        """Paint the ground's shade over all that lies beside the box."""
        ground = round(self._colours[1][0])
        self._lumas = [luma.copy() for luma in self._lumas]
        for picture, level in (
            (self.ink, 0),
            (self.planes.luma, ground),
            *((luma, ground) for luma in self._lumas),
        ):
            picture[:, : box.left] = picture[:, box.right :] = level
        for name in "_masks", "_colours", "_inked":
            self.__dict__.pop(name, None)

    @cached_property
    def _inked(self) -> Pixels:
        return self.ink > self.ink[self.line.box.slices].max() // 2

    @cached_property
    def _full_colour(self) -> Pixels:
        size = self.planes.luma.shape[::-1]
        return cv2.merge(
            [
                self.planes.luma,
                *(cv2.resize(plane, size, interpolation=cv2.INTER_CUBIC) for plane in self.planes[1:]),
            ]
        )

    @cached_property
    def _masks(self) -> tuple[Pixels, Pixels]:
        """Within the line's box: the hearts of its strokes, and the pixels beside them."""
        ink = self.ink[self.line.box.slices]
        inside, reach = (ink >= 0.85 * ink.max()).view(np.uint8), max(2, round(thickness_of(self.line) / 9))
        return inside, cv2.dilate(inside, np.ones((2 * reach + 1,) * 2, np.uint8)) & (ink <= 0.2 * ink.max())

    @cached_property
    def _colours(self) -> tuple[Pixels, Pixels]:
        fill, ground = (
            np.array(cv2.mean(self._full_colour[self.line.box.slices], mask)[:3]) for mask in self._masks
        )
        return fill, ground
