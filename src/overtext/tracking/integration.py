"""A line's picture, averaged over the frames that show it, and what a reader makes of it."""

from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from overtext.detection.tightening import tighten
from overtext.geometry import Box, Quad, move_quad
from overtext.media import Pixels
from overtext.reading import Reader, Reading
from overtext.results import Line, Span
from overtext.tracking.boxes import ALIKE, WITHIN, are_alike, is_tiny
from overtext.tracking.colours import ink_colour
from overtext.tracking.history import Moment, blend, crop
from overtext.tracking.plates import plate_amid
from overtext.tracking.wording import is_figures, is_next_second, squeezed

AVERAGED_TICKS = 96
"""Eight seconds wipe out any background that more would."""
FLASH_RISE = 3
"""Ticks within which a flash reaches its height."""
SURE_GLANCE, LEGIBLE = 0.8, 0.5
"""Clarities of a quick reading. Below the second, a shape is probably not writing."""
SHORTEST_GLANCE = 4
"""Line heights. A reader pads what is shorter, so it is read no sooner."""
SMEARED_BELOW = 0.3
"""Confidence in the reading of an average, under which one frame may do better."""
UNVERIFIED = 0.8
"""The most confidence for a line that may have changed while it was followed."""
LONE_GLYPH = 24
"""Pixels of room around a line of one flat stroke, which is read as a whole character."""
GHOST_SHARE = 0.3
"""Of a line's contrast."""


class Integration:
    def __init__(self, line: Line, height: int, shown: list[Moment], *, light: bool) -> None:
        """`height` is that of the line's font; `light` ink is lighter than its ground."""
        self._line, self._height, self._light = line, height, light
        size = line.box
        self._margin = (
            max(height, min(size.width, 2 * LONE_GLYPH)),
            max(height // 2, LONE_GLYPH - size.height),
        )
        self._box = size.shift(self._margin[0] - size.left, self._margin[1] - size.top)
        self._extreme = latest = self._view(shown[-1:], line.box)
        self._total, self._samples = np.zeros(self._extreme.shape, np.float32), 0
        self._grounds: deque[Pixels] = deque(maxlen=FLASH_RISE)
        self._glimpse: Reading | None = None
        self.span = Span(shown[-1].time, shown[-1].time)
        """From the frame in which the line was learned to the latest that is known to show it."""
        self.unverified = False
        """It may have changed meanwhile."""
        for moment in shown:
            self.add(moment, line.box)
        # A line that is being typed lacks its last glyphs in the earlier frames.
        self._extreme = latest

    def add(self, moment: Moment, box: Box) -> None:
        self.span = Span(self.span.start, moment.time)
        view = moment.crop(box.grow(*self._margin))
        self._grounds.append(view[:2].copy())
        if self._samples < AVERAGED_TICKS:
            cv2.accumulate(view, self._total)
            # Whatever passes behind light ink is dark at some time; the ink never is.
            self._extreme = (cv2.min if self._light else cv2.max)(self._extreme, view)
            self._samples += 1

    def move(self, line: Line, time: float) -> None:
        self._line, self.span = line, Span(time, time)

    @property
    def is_illegible(self) -> bool:
        """A quick reading has been needed already, and made nothing of it."""
        return self._glimpse is not None and self._glimpse.clarity < LEGIBLE

    def glance(self, reader: Reader) -> Reading:
        if self._glimpse is None:
            self._glimpse = reader.glance(self._average(), self._box)
        return self._glimpse

    def ground_change(self, moment: Moment, box: Box) -> float:
        """Levels of luma by which the picture above the line is off what it just was."""
        ground = self._view([moment], box)[:2].mean()
        return max(abs(ground - rows.mean()) for rows in self._grounds)

    def reads_the_same(self, reader: Reader, shown: list[Moment], box: Box, columns: range) -> bool | None:
        """Whether these frames say the same, where the line's `columns` look different. None if unsure."""
        view, left = self._view(shown, box), self._box.left
        part = self._box._replace(left=left + columns.start, right=left + columns.stop)
        part = part.grow(self._height, 0).intersect(self._box)
        cheaper = 2 * max(part.width, SHORTEST_GLANCE * self._height) < self._box.width
        if cheaper and not self.is_illegible:
            before, after = (reader.glance(image, part).text for image in (self._average(), view))
            if before and squeezed(before) == squeezed(after):
                return True
        first = self.glance(reader)
        if first.clarity < LEGIBLE:
            return None
        second = reader.glance(view, self._box.grow(max(0, -columns.start), 0))
        if squeezed(first.text) == squeezed(second.text):
            return True
        return False if min(first.clarity, second.clarity) > SURE_GLANCE else None

    def has_ticked(self, reader: Reader, shown: list[Moment], box: Box) -> bool:
        """Whether it is a clock, which these frames show a second on."""
        before = self.glance(reader).text
        return is_figures(before) and is_next_second(
            before, reader.glance(self._view(shown, box), self._box).text
        )

    def refit(self) -> Line:
        """With the moving picture wiped out, the line's rows are plainer than when it was found."""
        inked, found = tighten(self._extreme, self._box), self._box
        # Ink that changes colour or place is wiped out too, so a much lower box needs the average to agree.
        lower = inked.height < WITHIN * found.height and not are_alike(inked, tighten(self._average(), found))
        if inked.shared_columns(found) > ALIKE * found.width and not lower:
            # Paler glyphs at its ends are easily lost, so a line only grows longer.
            self._box = inked._replace(left=min(inked.left, found.left), right=max(inked.right, found.right))
        if plate := plate_amid(self._average(), self._box, light=self._light):
            self._box = plate
            for image in (self._total, self._extreme):
                image[:, : plate.left] = image[:, plate.right :] = image[plate.top, plate.left - 1]
        dx, dy = self._line.box.left - self._margin[0], self._line.box.top - self._margin[1]
        return replace(self._line, box=self._box.shift(dx, dy))

    def read(self, reader: Reader, moments: list[Moment]) -> tuple[Reading, str | None]:
        """What the line says, and its colour. `moments` are the frames that are kept since it was learned."""
        still = [moment for moment in moments if moment.time <= self.span.end]
        reading, colour = reader.read([self._average(), self._extreme], self._box, self._quad()), None
        if still and is_figures(reading.text) and self._has_ghosts():
            # A counter that runs faster than it can be followed averages to digits that it never showed.
            single = reader.read([self._view(still[-1:], self._line.box)], self._box, self._quad())
            reading, self.unverified = (
                (reading, self.unverified) if single.text == reading.text else (single, True)
            )
        elif (
            still
            and reading.text
            and reading.confidence < SMEARED_BELOW
            and not is_tiny(self._box)
            and self._has_ghosts()
        ):
            # Text that grew or slid into place is sharper in its last frame than in its average.
            single = reader.read([self._view(still[-1:], self._line.box)], self._box, self._quad())
            reading = max(reading, single, key=lambda each: each.confidence)
        if still and (reading.text or reading.unreadable or self._box.width > 2 * self._box.height):
            view = crop(still[0].colour(), self._line.box.grow(*self._margin))
            colour = ink_colour(view, self._box, light=self._light, shades=self._average())
        dx, dy = self._line.box.left - self._margin[0], self._line.box.top - self._margin[1]
        confidence = min(reading.confidence, UNVERIFIED if self.unverified else 1.0)
        return replace(
            reading, confidence=confidence, quad=reading.quad and move_quad(reading.quad, dx, dy)
        ), colour

    def _has_ghosts(self) -> bool:
        """Whether something as strong as the ink has come and gone within the box."""
        average, extreme = self._average()[self._box.slices], self._extreme[self._box.slices]
        return cv2.norm(average, extreme, cv2.NORM_INF) > GHOST_SHARE * np.ptp(average)

    def _quad(self) -> Quad | None:
        quad, box = self._line.quad, self._line.box
        return quad and move_quad(quad, self._margin[0] - box.left, self._margin[1] - box.top)

    def _view(self, shown: list[Moment], box: Box) -> Pixels:
        return blend(shown, box.grow(*self._margin))

    def _average(self) -> Pixels:
        return cv2.convertScaleAbs(self._total, alpha=1 / self._samples)
