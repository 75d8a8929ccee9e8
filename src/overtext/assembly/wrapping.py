"""Where a stack of rows parts into paragraphs, and where a sentence has only wrapped."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from overtext.assembly.typography import baseline, width_in_ems
from overtext.geometry import Box
from overtext.results import runs_leftward

GLYPHS = "•●○◦■□▪◆◇❖►▶➢‣·✓"
LONE_BULLETS = frozenset(GLYPHS + "o")
BULLET = re.compile(rf"[{GLYPHS}]\s*(?=\S)|[-–*]\s+(?=\S)|o\s+(?=[^\sa-z])")
"""A hollow bullet is often read as a letter."""
NUMBER = re.compile(r"(\d{1,2})(?:[.)]\s+|[.)、](?=[^\W\d]))")
UNFINISHED = re.compile(r"(?:[,，、&/(-]|\s[a-zà-ÿ]{1,3})$")
"""A row that ends so goes on. Most short words are articles and prepositions."""
FINISHED = re.compile(r"[.!?:。！？：][\"'”’»)]?$")
SAME_SIZE = 1.3
"""Ratio of font sizes within one paragraph."""
NEW_PITCH, FAR_PITCH = 1.17, 1.6
"""Ratios to the least pitch of the rows: from which a paragraph begins, and does so in lower case too."""
SAME_EDGE = 0.6
"""Font sizes."""
SLACK = 0.8
"""Ems: a space, and the error in a word's width."""
HANG = 1.5
"""Font sizes more by which the text of a point may stand off from its mark."""
LONG_ROW = 18
"""Ems. The longest row of a list also reaches the margin, but is seldom this long."""


class Row(NamedTuple):
    box: Box
    text: str
    size: float

    @property
    def is_marked(self) -> bool:
        return is_marked(self.text)


def is_marked(text: str) -> bool:
    return bool(BULLET.match(text) or NUMBER.match(text))


def surely_parts(upper: Row, lower: Row) -> bool:
    """Whether two rows are plainly not one wrapped sentence, whatever stands around them."""
    ratio = max(upper.size, lower.size) / min(upper.size, lower.size)
    is_aligned = _keeps_margin(upper, lower) or _hangs(upper, lower)
    differs = ratio > SAME_SIZE or not (is_aligned and _is_full(upper, lower, [upper, lower]))
    return lower.is_marked or (differs and not lower.text[:1].islower())


def paragraph_starts(rows: Sequence[Row]) -> Iterator[int]:
    """The index of each row, past the first, that begins a new paragraph or a point of a list."""
    pitches = [
        (baseline(lower.box, lower.text) - baseline(upper.box, upper.text)) * 2 / (upper.size + lower.size)
        for upper, lower in pairwise(rows)
    ]
    least = max(1.0, min(pitches, default=1))
    full = [_is_full(upper, lower, rows) for upper, lower in pairwise(rows)]
    # Where marks or wider gaps show how points begin, a row with neither is no new point.
    is_spaced = max(pitches, default=0) > NEW_PITCH * least
    is_signed = is_spaced or any(row.is_marked for row in rows)
    first = 0
    for index, (upper, lower) in enumerate(pairwise(rows)):
        pitch, ratio = pitches[index] / least, max(upper.size, lower.size) / min(upper.size, lower.size)
        if lower.is_marked:
            goes_on = False
        elif lower.text[:1].islower():
            goes_on = pitch < FAR_PITCH or full[index]
        elif pitch > NEW_PITCH or ratio > SAME_SIZE or not full[index]:
            goes_on = False
        elif UNFINISHED.search(upper.text) or lower.text == lower.text.upper():
            goes_on = True
        else:
            hangs = _hangs(rows[first], lower)
            is_long = upper.box.width > LONG_ROW * upper.size and _keeps_margin(upper, lower)
            is_open = is_spaced or index > first or not FINISHED.search(upper.text)
            goes_on = (hangs or is_long) and is_open and (is_signed or sum(full) > len(full) / 2 + 0.5)
        if not goes_on:
            first = index + 1
            yield first


def _hangs(first: Row, lower: Row) -> bool:
    """Whether a row begins under the text of a point, past its mark."""
    return first.is_marked and SAME_EDGE < (lower.box.left - first.box.left) / lower.size < SAME_EDGE + HANG


def _keeps_margin(upper: Row, lower: Row) -> bool:
    above, below = upper.box, lower.box
    margin = above.right - below.right if runs_leftward(upper.text) else above.left - below.left
    offsets = margin, above.centre[0] - below.centre[0]
    return min(map(abs, offsets)) < SAME_EDGE * lower.size


def _is_full(upper: Row, lower: Row, rows: Sequence[Row]) -> bool:
    """Whether the next row's first word would not have fitted in it."""
    word = re.match(r"[^\s\u2e80-\U0003ffff]+|.?", lower.text)
    needed = (width_in_ems(word[0] if word else "") + SLACK) * lower.size
    to_right = max(row.box.right for row in rows) - upper.box.right
    to_left = upper.box.left - min(row.box.left for row in rows)
    if runs_leftward(upper.text):
        to_left, to_right = to_right, to_left
    is_centred = abs(to_left - to_right) < 2 * SAME_EDGE * lower.size
    return to_right + to_left * is_centred < needed
