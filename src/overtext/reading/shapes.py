"""What the ink of a strip shows without any recogniser."""

from functools import cached_property

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.reading.strips import Strip
from overtext.strokes import Blob, find_strokes, to_grey

FAINTEST, CLEAR, BOLD = 24, 55, 80
"""Levels of grey between fill and ground: above noise, above most scenery, and usual for subtitles."""
BARE = 0.3
"""Of the strength of the edges within the glyphs."""
WIDEST_GLYPH = 1.7
"""Line heights."""


class Shapes:
    def __init__(self, strip: Strip) -> None:
        self.box, self.size, self.width = strip.box, strip.box.height, strip.pixels.shape[1]
        self.strokes = find_strokes(to_grey(strip.pixels), strip.box)
        rows = strip.box.grow(self.width, max(2, self.size // 10))
        self.blobs = sorted(
            (
                blob
                for blob in self.strokes.labelled[1]
                if blob.box.share_inside(rows) > 0.85
                and blob.shade > 0.55
                and blob.area > (self.size / 24) ** 2
            ),
            key=lambda blob: blob.box.left,
        )
        """From left to right, the ink that keeps to the line's rows."""

    @cached_property
    def ink(self) -> Pixels:
        """Which pixels belong to the blobs."""
        labels, every = self.strokes.labelled
        kept = np.zeros(len(every) + 1, bool)
        kept[[blob.label for blob in self.blobs]] = True
        return kept[labels]

    @cached_property
    def letters(self) -> list[Blob]:
        """The blobs that are large enough to be a letter, or most of one."""
        return [
            blob
            for blob in self.blobs
            if blob.box.height > 0.4 * self.size and blob.box.shared_columns(self.box) > 0
        ]

    @cached_property
    def lone_marks(self) -> list[Box]:
        """Small blobs with nothing above or below them, which leaves out accents and parts of characters."""
        stacked = np.zeros(self.width, int)
        for blob in self.blobs:
            stacked[blob.box.left : blob.box.right] += 1
        small = (blob.box for blob in self.blobs if blob.box.height <= 0.36 * self.size)
        return [
            box for box in small if np.count_nonzero(stacked[box.left : box.right] > 1) <= 0.7 * box.width
        ]

    @cached_property
    def baseline(self) -> float:
        """Letters hang below it far more often than they float above."""
        return float(np.quantile([blob.box.bottom for blob in self.letters] or [self.box.bottom], 0.35))

    @cached_property
    def columns(self) -> Pixels:
        """Which columns of the strip hold the line's ink."""
        inked: Pixels = self.ink.max(axis=0)
        inked[: self.box.left] = inked[self.box.right :] = False
        return inked

    @cached_property
    def gaps(self) -> list[tuple[int, int]]:
        """The left and right of each run of empty columns between ink."""
        edges = np.flatnonzero(np.diff(self.columns, prepend=False, append=False)).tolist()
        return list(zip(edges[1:-1:2], edges[2::2], strict=True))

    @cached_property
    def look_like_writing(self) -> bool:
        """Strokes of one shade that run both ways, fill the line and keep to it. Scenery spills over."""
        if self.strokes.contrast < FAINTEST or not self.letters or self.box.width < 0.45 * self.size:
            return False
        ink = self.ink[self.box.slices]
        upright = np.count_nonzero(ink[:, 1:] != ink[:, :-1])
        level = np.count_nonzero(ink[1:] != ink[:-1])
        return bool(
            self.columns.sum() > 0.5 * self.box.width
            and ink.sum() > 0.7 * self.strokes.mask[self.box.slices].sum()
            and min(upright, level) > 0.2 * max(upright, level)
            and upright + level > 2.2 * self.columns.sum()
        )

    @property
    def may_be_one_glyph(self) -> bool:
        """A lone character need not look like writing: its strokes may all run one way."""
        return self.box.width < WIDEST_GLYPH * self.size and self.strokes.contrast >= BOLD

    @property
    def look_like_words(self) -> bool:
        """A clear row with quieter ground above or below. One shape alone is as likely a roof or an icon."""
        if self.box.width < WIDEST_GLYPH * self.size or len(self.blobs) < 4 or self.strokes.contrast < CLEAR:
            return False
        rows = self._edges[:, self.box.left : self.box.right].mean(axis=1)
        quietest = min(rows[:3].mean(), rows[-3:].mean())
        return self.look_like_writing and bool(quietest < 0.5 * rows[self.box.top : self.box.bottom].mean())

    @cached_property
    def _edges(self) -> Pixels:
        return cv2.morphologyEx(self.strokes.patch, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))

    @property
    def run_on(self) -> tuple[bool, bool]:
        """Whether a glyph of the line carries on past the left of its box, and past the right."""
        glyphs = [
            blob.box
            for blob in self.blobs
            if blob.box.height > 0.4 * self.size
            and 0.7 < blob.shade < 1.3
            and blob.box.shared_columns(self.box) > -0.2 * self.size
        ]
        past = 0.15 * self.size
        return (
            any(box.left < self.box.left - past for box in glyphs),
            any(box.right > self.box.right + past for box in glyphs),
        )

    @property
    def are_bold(self) -> bool:
        return self.look_like_writing and self.strokes.contrast >= BOLD

    def is_bare(self, left: float, right: float) -> bool:
        """Whether a gap is smooth ground, and not a stroke that was too faint to count as ink."""
        rows, rim = self._edges[self.box.top : self.box.bottom], 0.3 * (right - left)
        middle = rows[:, round(left + rim) : round(right - rim) + 1]
        return bool(middle.mean() < BARE * rows[:, self.columns].mean())

    def under(self, place: float) -> Box | None:
        """The letter nearest to a place along the strip."""
        boxes = (blob.box for blob in self.letters)
        return min(boxes, key=lambda box: abs(box.centre[0] - place * self.width), default=None)
