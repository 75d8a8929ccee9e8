"""When some of a line's words can be seen."""

import unicodedata

from overtext.archive.store.entries import StoredLine
from overtext.results import Role, runs_leftward

NARROW_CHARACTER = 0.5
"""The mean width of a Latin or other narrow character, in line heights. A wide one is square."""
MOMENTS_TRIED = 33
"""Along a path. A line that crosses the picture is near its middle at one of these."""


def best_moment(line: StoredLine, size: tuple[int, int], share: float = 0.5) -> float:
    """When the words that lie `share` of the way through the line show best, in a picture of this size."""
    span = line.end - line.start
    if line.path:
        times = (line.start + span * (step + 0.5) / MOMENTS_TRIED for step in range(MOMENTS_TRIED))
        middle = line.start + span / 2
        return round(min(times, key=lambda time: (_hidden(line, time, size, share), abs(time - middle))), 3)
    if line.role == Role.TICKER and line.text and line.box.area:
        # The box is the ticker's band. The story enters it at the start, and has left it by the end.
        wide = sum(unicodedata.east_asian_width(character) in "WF" for character in line.text)
        length = line.box.height * (wide + NARROW_CHARACTER * (len(line.text) - wide))
        return round(line.start + span * (line.box.width / 2 + share * length) / (line.box.width + length), 3)
    return round(
        line.start + span / 2, 3
    )  # By then it has faded in, and any words that come in turn are there.


def _hidden(line: StoredLine, time: float, size: tuple[int, int], share: float) -> float:
    """Pixels by which the words lie outside the middle half of the picture."""
    box = line.box_at(time)
    if runs_leftward(line.text or ""):
        share = 1 - share
    point = box.left + share * box.width, box.centre[1]
    return sum(max(0.0, abs(at - side / 2) - side / 4) for at, side in zip(point, size, strict=True))
