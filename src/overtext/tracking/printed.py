"""Text on a flat ground, as on slides and screens. There every pixel of another colour is ink.

The network overlooks some of it: a stop in another colour, or a bracket or a bullet that stands apart.
"""

from typing import NamedTuple

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.media import Pixels

RUFFLED, INKED = 6, 36
"""Levels of luma or chroma: by which a codec ruffles a flat ground, and from which a pixel is ink."""
FLAT = 0.55
"""Share of the pixels around a line, its own included, that have the ground's colour."""
WIDEST_GAP, WIDEST_MARK, ABOVE = 1.3, 1.2, 0.35
"""Line heights: between a mark and its line, of a mark, and by which a mark may pass the line's rows."""
CLEAR_END = 0.5
"""Line heights of bare ground that must show past the last mark. Otherwise another line may begin there."""


class Print(NamedTuple):
    box: Box
    """The line's, with the marks at its ends."""
    ends: Pixels
    """Which pixels are those marks."""
    glyphs: Pixels
    """Which pixels are any of the line's glyphs."""


def off_flat_ground(picture: Pixels) -> Pixels | None:
    """By how much each pixel differs from the ground. None unless that is flat."""
    ground = np.median(picture[::3, ::3], axis=(0, 1))
    apart = np.maximum.reduce(cv2.split(cv2.absdiff(picture, np.full_like(picture, ground))))
    return apart if np.count_nonzero(apart <= RUFFLED) >= FLAT * apart.size else None


def printed_ink(colours: Pixels, box: Box) -> Print | None:
    """Of the line in `box`. None unless its ground is flat."""
    if (apart := off_flat_ground(colours)) is None:
        return None
    _, labels, stats, _ = cv2.connectedComponentsWithStats((apart > INKED).view(np.uint8))
    blobs = [Box(x, y, x + w, y + h) for x, y, w, h, _ in stats.tolist()]
    level = {label: blob for label, blob in enumerate(blobs) if label and blob.shared_rows(box) > 0}
    width = colours.shape[1]
    mirrored = {label: _mirrored(blob, width) for label, blob in level.items()}
    marks = [*_marks_after(box, level, width), *_marks_after(_mirrored(box, width), mirrored, width)]
    span = enclose([_without_bare_ends(box, apart), *(level[label] for label in marks)])
    glyphs = [label for label, blob in level.items() if _keeps_to_rows(blob, box)]
    return Print(
        box._replace(left=span.left, right=span.right), np.isin(labels, marks), np.isin(labels, glyphs)
    )


def _without_bare_ends(box: Box, apart: Pixels) -> Box:
    """The box of a pale line is often too long, which would indent code wrongly."""
    peaks = apart[box.slices].max(axis=0, initial=0)
    columns = np.flatnonzero(peaks > min(INKED, peaks.max(initial=0) // 4))
    return (
        box._replace(left=box.left + int(columns[0]), right=box.left + int(columns[-1]) + 1)
        if columns.size
        else box
    )


def _keeps_to_rows(blob: Box, line: Box) -> bool:
    """The rules of a table do not."""
    return max(line.top - blob.top, blob.bottom - line.bottom) <= ABOVE * line.height


def _marks_after(box: Box, blobs: dict[int, Box], width: int) -> list[int]:
    """The blobs that carry the line on to the right, if all are glyphs and they end within the picture."""
    size, reached, marks = box.height, box.right, []
    for label, blob in sorted(blobs.items(), key=lambda each: each[1].left):
        if blob.right <= box.right + 1 or blob.left > reached + WIDEST_GAP * size:
            continue
        if blob.width > WIDEST_MARK * size or not _keeps_to_rows(blob, box):
            return []
        marks.append(label)
        reached = max(reached, blob.right)
    return marks if width - reached > CLEAR_END * size else []


def _mirrored(box: Box, width: int) -> Box:
    return box._replace(left=width - box.right, right=width - box.left)
