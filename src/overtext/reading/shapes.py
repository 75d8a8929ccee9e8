"""What the ink of a strip shows without any recogniser."""

from functools import cached_property

import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.networks import STRIP_HEIGHT
from overtext.reading.strips import Strip, cut
from overtext.strokes import Blob, find_strokes, to_grey

REACH, SEEN_ANYWAY, SMALLEST_STOP = 0.9, 0.2, 0.1
"""Line heights: as far as a danda stands off; what a strip's margin shows well; and a speck."""
WITHIN_ROWS = 0.85
"""The share of a blob's box that lies in the line's rows, if the blob is the line's."""
PALEST_INK, SAME_SHADE = 0.55, 0.3
"""Of the letters' contrast: the least for ink, and how far ink past the line's ends may be off."""
LOWEST_LETTER = 0.4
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
                if blob.box.share_inside(rows) > WITHIN_ROWS
                and blob.shade > PALEST_INK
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
            if blob.box.height > LOWEST_LETTER * self.size and blob.box.shared_columns(self.box) > 0
        ]


def run_on(image: Pixels, box: Box) -> Box:
    """The box, widened over any ink like the line's that carries on past its ends: a cut word, or a stop."""
    around = box.grow(round(REACH * box.height), 0).clip(image.shape[1], image.shape[0])
    strip = cut(image, around, height=STRIP_HEIGHT, margin=0.2)
    scale = strip.box.width / around.width
    left, right = (strip.box.left + round((edge - around.left) * scale) for edge in (box.left, box.right))
    shapes = Shapes(Strip(strip.pixels, strip.box._replace(left=left, right=max(right, left + 1))))
    ink = [blob.box for blob in shapes.blobs if abs(blob.shade - 1) < SAME_SHADE]
    ink = [each for each in ink if each.height > SMALLEST_STOP * shapes.size]
    before = _overhang([(left - each.right, left - each.left) for each in ink], shapes.size)
    after = _overhang([(each.left - right, each.right - right) for each in ink], shapes.size)
    before, after = round(before / scale), round(after / scale)
    return box._replace(left=max(0, box.left - before), right=min(image.shape[1], box.right + after))


def _overhang(spans: list[tuple[int, int]], size: int) -> int:
    """How far to widen one end, given where each blob starts and stops, counted outward from that end."""
    furthest = max((stop for _, stop in spans), default=0)
    if furthest > REACH * size:
        # Ink that goes on and on is the next word, or scenery. Only a glyph that the box cuts is the line's.
        furthest = max((stop for start, stop in spans if start < 0), default=0)
    return furthest if furthest > SEEN_ANYWAY * size else 0
