"""How the boxes of lines stand to each other, in one measure for the whole engine."""

from overtext.geometry import Box

OUTLINE = 3
"""Pixels by which two boxes of one line may differ."""
WITHIN = 0.8
"""Share of a box that lies in one which holds it."""
ALIKE = 0.7
"""Overlap, over their union, of two boxes around one line."""
LEVEL = 0.6
"""Share of the lower box's height that two span together if they are in one row."""
SAME_ROWS = 0.65
"""Share of a line's height that its words span without ascenders or tails."""
SAME_GLYPHS = 0.5, 0.3
"""Shares of the lesser height and width. Rows and words that merely touch have less in common."""
WORDY = 3
"""Heights. A wider box holds words, rather than a glyph or two."""
SMALLEST_FONT = 8
"""Pixels. Kernels and margins shrink no further."""


def lies_in(box: Box, other: Box) -> bool:
    return box.share_inside(other.grow(OUTLINE, OUTLINE)) > WITHIN


def are_alike(one: Box, other: Box) -> bool:
    return one.iou(other) > ALIKE


def are_level(one: Box, other: Box) -> bool:
    return one.shared_rows(other) > LEVEL * min(one.height, other.height)


def share_a_font(one: Box, other: Box) -> bool:
    """Whether they are level, and neither is much taller."""
    return one.shared_rows(other) > SAME_ROWS * max(one.height, other.height)


def collide(one: Box, other: Box) -> bool:
    """Whether two boxes claim the same glyphs."""
    rows = one.shared_rows(other) > SAME_GLYPHS[0] * min(one.height, other.height)
    return rows and one.shared_columns(other) > SAME_GLYPHS[1] * min(one.width, other.width)


def moved_across(box: Box, later: Box) -> int:
    """The pixels by which a line has moved to the right. One end alone moves as glyphs are found or lost."""
    return min(later.left - box.left, later.right - box.right, key=abs)


def is_wordy(box: Box) -> bool:
    return box.width > WORDY * box.height


def is_tiny(box: Box) -> bool:
    """Print this small is at the edge of legibility, and a second try reads it no better."""
    return box.height < SMALLEST_FONT


def font_height(box: Box) -> int:
    """Pixels, of a row or a column."""
    return max(SMALLEST_FONT, min(box.height, 2 * box.width))
