"""Drawing a rough box in to the ink of its line."""

from statistics import median

from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.strokes import Blob, find_strokes, middle_rows

SMALLEST_SIDE = 5
"""Pixels. A smaller box has no strokes to measure."""
MARK_REACH = 1.5
"""Line heights beside the box that are searched for a dash, a stop or an ellipsis."""
MARK_GAP = 0.55
"""Line heights. The widest gap between a mark and the rest of its line."""
LETTER_GAP = 0.22
"""Line heights. The widest gap within a word."""
ASCENT, DESCENT = 0.15, 0.3
"""Of the height above the baseline: how far a glyph may pass the others, as brackets and tails do."""


def tighten(grey: Pixels, box: Box) -> Box:
    """The box of the glyphs' fill, for a line that `box` roughly holds. With no ink, `box` itself.

    It takes in the dashes and stops at the line's ends, which detectors tend to leave out.
    """
    height, width = grey.shape
    box = box.clip(width, height)
    if min(box.width, box.height) < SMALLEST_SIDE:
        return box
    window = box.grow(round(MARK_REACH * box.height), box.height // 5 + 1).clip(width, height)
    rough = box.shift(-window.left, -window.top)
    every = find_strokes(grey[window.slices], rough).labelled[1]
    # Ink that runs out of the window, where the picture goes on, is scenery or another row.
    top, bottom = (0 if window.top else -1), window.height + (window.bottom == height)
    blobs = [blob for blob in every if blob.box.top > top and blob.box.bottom < bottom]
    body = _body(blobs, rough)
    if body is None:
        return box
    body = _with_run_on(body, [blob for blob in blobs if blob.box.left > 0 and blob.box.right < window.width])
    line = _with_accents(body, blobs, rough.intersect(_between_rows(body, every, rough)))
    return _with_marks(line, blobs, rough).shift(window.left, window.top)


def _body(blobs: list[Blob], rough: Box) -> Box | None:
    """Around the glyphs that cross the middle of the box."""
    middle = middle_rows(rough, 0.3)
    crossing = [
        blob
        for blob in blobs
        if blob.box.shared_rows(middle) > 0
        and blob.box.shared_rows(rough) >= 0.6 * blob.box.height
        and blob.box.shared_columns(rough) >= 0.5 * blob.box.width
    ]
    glyphs = [blob for blob in crossing if blob.shade > 0.72 and blob.relief > 0.55]
    if not glyphs:
        return None
    body = _without_spurs([blob.box for blob in glyphs], rough)
    # Thin and small glyphs never reach the fill's shade, so within those rows ask less.
    rows = body.grow(rough.width, 1)
    paler = [
        blob.box
        for blob in crossing
        if blob.shade > 0.5 and rows.encloses(blob.box) and blob.box.height > 0.45 * body.height
    ]
    return enclose([body, *paler])


def _without_spurs(glyphs: list[Box], rough: Box) -> Box:
    """Around the glyphs, but no higher or lower than letters go: scenery clings to a few of them."""
    body = enclose(glyphs)
    inside = [box for box in glyphs if rough.top < box.top and box.bottom < rough.bottom]
    if len(inside) < 0.6 * len(glyphs) or len(inside) < 3:
        return body
    tall = [box for box in inside if box.height > 0.5 * median(box.height for box in inside)]
    top, baseline = min(box.top for box in inside), median(box.bottom for box in tall)
    lowest = max(*(box.bottom for box in inside), round(baseline + DESCENT * (baseline - top)))
    highest = top - round(ASCENT * (baseline - top))
    return body._replace(top=max(body.top, highest), bottom=min(body.bottom, lowest))


def _with_run_on(body: Box, blobs: list[Blob]) -> Box:
    """Add the rest of a word in which the rough box ends."""
    size = body.height
    rows = body.grow(4 * size, round(0.1 * size))
    letters = [
        blob.box
        for blob in blobs
        if rows.encloses(blob.box)
        and blob.box.height > 0.5 * size
        and 0.85 < blob.shade < 1.2
        and blob.relief > 0.8
    ]
    for letter in sorted(letters, key=lambda box: -box.shared_columns(body)):
        if -letter.shared_columns(body) <= LETTER_GAP * size:
            body = body._replace(left=min(body.left, letter.left), right=max(body.right, letter.right))
    return body


def _between_rows(body: Box, blobs: list[Blob], rough: Box) -> Box:
    """The room up to the rows above and below, whose dots and quotes would pass for this row's."""
    beyond = [blob.box for blob in blobs if blob.shade > 0.8 and not rough.encloses(blob.box)]
    above = [box for box in beyond if box.bottom <= body.top and box.shared_columns(body) > 0]
    below = [box for box in beyond if box.top >= body.bottom and box.shared_columns(body) > 0]
    top = max(box.bottom for box in above) + 1 if len(above) > 2 else rough.top
    bottom = min(box.top for box in below) - 1 if len(below) > 2 else rough.bottom
    return rough._replace(top=top, bottom=bottom)


def _with_accents(body: Box, blobs: list[Blob], rough: Box) -> Box:
    """Add dots, accents and the separate strokes at the top and bottom of a character."""
    near = body.grow(1, max(2, round(0.3 * body.height)))
    parts = [
        blob.box
        for blob in blobs
        if blob.shade > 0.8
        and blob.relief > 0.7
        and blob.box.share_inside(rough.grow(0, 1)) == 1
        and blob.box.share_inside(near) > 0
    ]
    return enclose([body, *parts])


def _with_marks(line: Box, blobs: list[Blob], rough: Box) -> Box:
    """Add, outward from each end, the marks that have the line's own fill."""
    size = line.height
    rows = line.grow(rough.width + 2 * rough.height, max(1, round(0.25 * size)))
    marks = [
        blob
        for blob in blobs
        if not line.encloses(blob.box)
        and rows.encloses(blob.box)
        and blob.box.shared_rows(line) > 0
        and _is_mark(blob, line, rough)
    ]
    clutter = [blob.box for blob in blobs if blob not in marks and not blob.box.shared_columns(line) > 0]
    # Gravel and leaves hold dots and dashes too, but never alone.
    marks = [
        mark for mark in marks if not any(mark.box.grow(size // 3, size // 3).iou(box) for box in clutter)
    ]
    for mark in sorted(marks, key=lambda blob: -blob.box.shared_columns(line)):
        if -mark.box.shared_columns(line) <= MARK_GAP * size:
            line = enclose([line, mark.box])
    return line


def _is_mark(blob: Blob, line: Box, rough: Box) -> bool:
    box, size = blob.box, line.height
    # A dot a pixel or two wide is blurred to well under the fill's shade.
    least = 0.55 if size < 16 else 0.75
    if not (least < blob.shade < 1.25 and blob.relief > least - 0.1 and blob.area >= (size / 14) ** 2):
        return False
    if box.share_inside(rough) > 0.5:
        return True
    level = (box.centre[1] - line.top) / size
    stop = level > 0.55 and box.width <= 0.35 * size + 1 and box.width - 2 <= box.height <= 0.45 * size + 1
    dash = 0.35 < level < 0.75 and box.height <= 0.2 * size + 1 and box.height < box.width < 1.4 * size
    return (stop or dash) and blob.area >= 0.5 * box.area
