"""The spacing of a page's rows, which a reading loses: cells are parted, and code gets its spaces."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from overtext.assembly.likeness import meetings
from overtext.assembly.monospace import SLIP, are_monospaced, is_measurable, misfit, pitch_of, respaced
from overtext.assembly.typography import font_size, width_in_ems
from overtext.assembly.wrapping import BULLET, NUMBER
from overtext.boxes import moved_across
from overtext.geometry import Box
from overtext.results import Waypoint, runs_leftward
from overtext.tracklets import Origin, Tracklet

PLAIN_GROUND, LEAST_ROWS = 0.5, 4
"""The plainness of a page's ground, and the lines of one size that it has. A cue keeps its wide spaces."""
MOST_ROWS = 30
"""More lines tell a page's spacing no better."""
SAME_SIZE = 1.25
"""Ratio of font sizes."""
WIDE, NARROWEST = 1.65, 0.55
"""A gap between cells is so many of the page's spaces, and at least so many ems."""
ASTRAY, ASTRAY_SHARE = 0.8, 0.04
"""Ems, and a share of the line's width, by which a gap may lie off the place that its text gives it."""
NARROW_SPACE = 0.85
"""Columns. A monospaced font leaves at least one between words."""
EMBLEM = 1.5
"""Ems. So little ink before a gap is more likely an emblem than a part of the first word."""
WIDEST_BULLET, BULLET_GAP = 0.55, 0.35
"""Ems: of a bullet, and at the least between that and its text."""
LONG_WORD = re.compile(r"[^\W\d_]{2}(?<![Iil]{2})")
"""The start of a word that is wider than any bullet."""
RUN_TOGETHER = re.compile(r"(?<=[0-9A-Za-z%]{2})(?=[0-9A-Za-z])")
"""Where a space may have been lost. Near a thin mark, a gap may only be ink that was not seen."""


def with_cells_apart(lines: Sequence[Tracklet]) -> list[Tracklet]:
    printed = {
        line: _tight(line)
        for line in lines
        if line.text and line.ink.plainness > PLAIN_GROUND and line.origin != Origin.STORY and not line.quad
    }
    sizes = {line: font_size(tight) for line, tight in printed.items()}
    pages = defaultdict(list, {line: [tight] for line, tight in printed.items()})
    for pair in meetings(printed):
        for line, other in pair, pair[::-1]:
            if len(pages[line]) < MOST_ROWS and 1 / SAME_SIZE < sizes[line] / sizes[other] < SAME_SIZE:
                pages[line].append(printed[other])
    return [
        cell
        for line in lines
        for cell in (_spaced(printed[line], pages[line]) if len(pages[line]) >= LEAST_ROWS else [line])
    ]


def _spaced(line: Tracklet, page: Sequence[Tracklet]) -> list[Tracklet]:
    """`page` has the lines of its size that show with it."""
    text, measured = line.text or "", list(filter(is_measurable, page))
    if runs_leftward(text):
        return [line]
    # In a table, most gaps may be between cells.
    spaces = sorted(width for each in page for width in _spaces(each)) or [0]
    space = spaces[len(spaces) // 3]
    pitch = pitch_of(measured) if measured else 0
    if pitch and not 0 < space < NARROW_SPACE * pitch and are_monospaced(measured, pitch):
        if abs(misfit(line, pitch)) < SLIP:
            return [line]
        if exact := respaced(text, line.box.width, line.gaps, pitch):
            return [replace(line, reading=replace(line.reading, text=exact))]
    return list(_cells(_with_bullet(line), max(WIDE * space, NARROWEST * font_size(line))))


def _with_bullet(line: Tracklet) -> Tracklet:
    """Ink before the text that is too narrow for its first word is a bullet that was not read."""
    text, ems = line.text or "", line.box.width / font_size(line)
    start, stop = next(iter(line.gaps), (0, 0))
    has_mark = 0 < start * ems < WIDEST_BULLET and (stop - start) * ems > BULLET_GAP
    if not has_mark or not LONG_WORD.match(text):
        return line
    return replace(line, reading=replace(line.reading, text=f"• {text}"))


def _spaces(line: Tracklet) -> list[float]:
    """The widths of its widest gaps, one for each space of its text."""
    widths = sorted(((stop - start) * line.box.width for start, stop in line.gaps), reverse=True)
    return widths[: (line.text or "").count(" ")]


def _tight(line: Tracklet) -> Tracklet:
    """Without the room that its box leaves at each end for a faint mark, unless one was read there."""
    text = line.text or ""
    left = next((stop for start, stop in line.gaps if start == 0 and text[:1].isalnum()), 0)
    right = next((start for start, stop in line.gaps if stop == 1 and text[-1:].isalnum()), 1)
    return _part(line, left, right, text) if left < right else line


def _cells(line: Tracklet, wider_than: float) -> Iterator[Tracklet]:
    text, width = line.text or "", line.box.width
    wide = [(start, stop) for start, stop in line.gaps if (stop - start) * width > wider_than]
    inked = 1 - sum(stop - start for start, stop in wide)
    mark = BULLET.match(text) or NUMBER.match(text)
    spaces = [index for index, each in enumerate(text) if each == " "]
    joints = [found.start() for found in RUN_TOGETHER.finditer(text)]
    ems, cuts, passed = width_in_ems(text), [(0, 0.0, 0.0)], 0.0
    for start, stop in wide if inked > 0 else ():
        expected, passed = ems * (start - passed) / inked, passed + stop - start
        for places in spaces, joints if expected > EMBLEM else ():
            astray, index = min(
                ((abs(width_in_ems(text[:at]) - expected), at) for at in places), default=(ems, 0)
            )
            if astray < ASTRAY + ASTRAY_SHARE * ems:
                if text[max(cuts[-1][0], mark.end() if mark else 0) : index].strip():
                    cuts.append((index, start, stop))
                break
    for (first, _, left), (last, right, _) in pairwise([*cuts, (len(text), 1.0, 1.0)]):
        yield _part(line, left, right, text[first:last].strip())


def _part(line: Tracklet, left: float, right: float, text: str) -> Tracklet:
    """Between two shares of its width."""
    start = min(line.box.left + round(left * line.box.width), line.box.right - 1)
    part = line.box._replace(left=start, right=max(start + 1, line.box.left + round(right * line.box.width)))

    def carried(box: Box) -> Box:
        return part.shift(moved_across(line.box, box), 0)._replace(top=box.top, bottom=box.bottom)

    inner = ((start, stop) for start, stop in line.gaps if left < start and stop < right)
    return replace(
        line,
        box=part,
        path=tuple(Waypoint(time, carried(box)) for time, box in line.path),
        reading=replace(line.reading, text=text),
        gaps=tuple(
            ((start - left) / (right - left), (stop - left) / (right - left)) for start, stop in inner
        ),
    )
