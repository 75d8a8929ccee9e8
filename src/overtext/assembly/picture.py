"""The blocks and roles of a still picture, judged as those of a video with no length."""

from collections.abc import Iterable
from dataclasses import replace

import cv2

from overtext.assembly.features import Setting
from overtext.assembly.roles import judged_blocks
from overtext.boxes import SMALLEST_FONT
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import crop
from overtext.reading import Reading
from overtext.rectify import sides_of
from overtext.results import Line, Span
from overtext.strokes import Ink, find_strokes, to_grey
from overtext.style import with_style
from overtext.tracklets import Tracklet

INK_HEIGHT = 48
"""Pixels. A taller line's ink is measured on a reduced copy."""
USUAL_SCORE = 0.93
"""Of the detector, for a line that was read: its confidence is the reading's by then."""


def arrange(read: Iterable[tuple[Line, Reading]], image: Pixels) -> tuple[Line, ...]:
    """The lines of a BGR picture in reading order, each with its block and role."""
    lines = {
        Tracklet(
            0,
            0,
            line.box,
            replace(reading, text=line.text),
            _ink(line, image),
            quad=line.quad,
            score=USUAL_SCORE,
        ): line
        for line, reading in read
    }
    judged = judged_blocks(list(lines), Setting(Box(0, 0, *image.shape[1::-1]), Span(0, 0)))
    return tuple(
        replace(lines[row], block=number, role=verdict.role)
        for number, (block, verdict) in enumerate(judged, 1)
        for row in block
    )


def _ink(line: Line, image: Pixels) -> Ink:
    size = max(SMALLEST_FONT, round(min(sides_of(line))))
    area, factor = line.box.grow(size // 2, size // 2), min(1, INK_HEIGHT / size)
    patch = cv2.resize(crop(image, area), None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    box = line.box.shift(-area.left, -area.top).scale(factor)
    strokes = find_strokes(grey := to_grey(patch), box, size=round(size * factor))
    return with_style(strokes.ink, grey, strokes.mask > 0, box.clip(*grey.shape[::-1]))
