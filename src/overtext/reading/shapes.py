"""What the ink of a strip shows without any recogniser."""

from functools import cached_property

import numpy as np

from overtext.media import Pixels
from overtext.reading.strips import Strip
from overtext.strokes import Blob, find_strokes, to_grey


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
