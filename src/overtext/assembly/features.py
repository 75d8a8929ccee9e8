"""What is measured of each block alone to judge its role: its place, style, wording, timing and motion.

The factors within a feature only bring it near the range of 0 to 1. They decide nothing: the network does.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from overtext.assembly.blocks import TOGETHER, is_column
from overtext.assembly.typography import font_size
from overtext.assembly.wrapping import is_marked
from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.results import Span
from overtext.text import is_figures, squeezed
from overtext.tracklets import Origin, Tracklet

CONTEXT_SECONDS = 45.0
"""How far before and after a block its company is sought."""
RESTING = 0.1
"""Font sizes a second."""
CUT_EARLY, CUT_LATE = 0.02, 0.15
"""Seconds. A cut is noticed on the tick after it."""
SENTENCE_END = re.compile(r"[.!?…,;。！？，、؟।♪♫][\"'”’»」』)）]?$")
CLAUSE_END = re.compile(r"(?:[,،] |[，、])\w")
ADDRESS = re.compile(r"^[@#©]|www\.|\.(com|org|net|tv)\b", re.IGNORECASE)
INSTANT, LONG = 0.1, 120
"""Seconds, past which more or less tells nothing new."""
DARK = 100
"""A luma."""
TITLE_CASE = 0.7
"""Share of a title's words that have a capital."""

Block = Sequence[Tracklet]
Table = dict[str, Pixels]


@dataclass(frozen=True)
class Setting:
    """What the blocks are judged against. A picture's `span` has no length."""

    frame: Box
    span: Span
    cuts: Sequence[float] = ()
    was_read: bool = True

    def cuts_within(self, start: float, end: float) -> int:
        return max(0, bisect_left(self.cuts, end) - bisect_left(self.cuts, start))


def measure(blocks: Sequence[Block], setting: Setting) -> Table:
    """Each feature by its name, with a value for every block."""
    rows = [_of_block(block, setting) for block in blocks]
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def main_row(block: Block) -> Tracklet:
    return max(block, key=lambda row: (len(row.text or ""), row.box.width))


def _of_block(block: Block, setting: Setting) -> dict[str, float]:
    main, frame, span = main_row(block), setting.frame, setting.span
    box, size = enclose(row.box for row in block), font_size(main)
    start, end = (
        max(span.start, min(row.start for row in block)),
        min(span.end, max(row.end for row in block)),
    )
    seconds, whole = max(0.0, end - start), span.end - span.start
    off_centre = abs(box.centre[0] - frame.centre[0])
    text = " ".join(row.text for row in block if row.text)
    rise, run = (
        (main.quad[1][1] - main.quad[0][1], main.quad[1][0] - main.quad[0][0]) if main.quad else (0, 1)
    )
    return {
        "picture": not whole,
        "was_read": setting.was_read,
        "portrait": frame.height > frame.width,
        "span": math.log1p(min(whole, LONG)),
        "off_centre": off_centre / frame.width,
        "centred": math.exp(-((off_centre / (0.015 * frame.width + 0.5 * size)) ** 2)),
        "low": box.centre[1] / frame.height,
        "to_side": min(box.left, frame.right - box.right) / frame.width,
        "to_top_or_bottom": min(box.top, frame.bottom - box.bottom) / frame.height,
        "size": math.log(size / max(min(frame.width, frame.height), 0.4 * frame.width)),
        "width": box.width / frame.width,
        "rows": math.log(len(block)),
        "sizes_differ": math.log(max(map(font_size, block)) / min(map(font_size, block))),
        "tilted": min(1, 10 * abs(math.sin(2 * math.atan2(rise, run)))),
        "column": is_column(main),
        "contrast": max(row.ink.contrast for row in block) / 255,
        "stark": abs(main.ink.level - 128) / 128,
        "dark": main.ink.level < DARK,
        "weight": math.log(max(0.02, min(0.3, main.ink.weight * main.box.height / size))),
        "rim": max(-0.5, main.ink.rim / 100),
        "plainness": main.ink.plainness,
        "score": main.score,
        "loose": main.origin == Origin.MOVING,
        "unread": setting.was_read and not text and not main.reading.unreadable,
        "unreadable": main.reading.unreadable,
        "clarity": main.reading.clarity,
        "confidence": main.reading.confidence if text else 0,
        "length": math.log(max(1, sum(max(row.box.width, row.box.height) for row in block) / size)),
        **_of_wording(text),
        "seconds": math.log(min(max(seconds, INSTANT), LONG)) if whole else 0,
        "share_of_span": seconds / min(whole, 2 * CONTEXT_SECONDS + seconds) if whole else 0,
        "from_first_frame": start <= span.start + CUT_LATE,
        "to_last_frame": end >= span.end - CUT_LATE,
        "edges_on_cuts": sum(setting.cuts_within(at - CUT_EARLY, at + CUT_LATE) > 0 for at in (start, end))
        / 2,
        "outlasts_cut": setting.cuts_within(start + TOGETHER, end - TOGETHER) > 0,
        "parallax": main.parallax,
        "shaken": main.shaken and not main.travels,
        **_of_motion(main, size, frame),
    }


def _of_wording(text: str) -> dict[str, float]:
    words = [word for word in text.split() if word[0].isalpha()]
    letters = sum(map(str.isalnum, text))
    # An acronym in a Japanese sentence does not make it a line of capitals.
    has_case = 2 * sum(each.upper() != each.lower() for each in text) > sum(map(str.isalpha, text))
    return {
        "letters": math.log1p(letters),
        "stroke_like": bool(text) and set(squeezed(text)) <= set("lOoiH-_.:·一二三川口"),
        "sentence": bool(SENTENCE_END.search(text)),
        "clauses": bool(CLAUSE_END.search(text)),
        "bulleted": is_marked(text) and text[0] not in "-–",
        "colon": ":" in text and not is_figures(text),
        "capitals": has_case and text.isupper() and letters > 1,
        "title_case": len(words) > 1
        and not text.isupper()
        and sum(w[0].isupper() for w in words) > TITLE_CASE * len(words),
        "lower_start": text[:1].islower(),
        "caseless": letters > 0 and not has_case and not is_figures(text),
        "one_word": len(text.split()) == 1 and has_case,
        "digits": sum(map(str.isdigit, text)) / max(1, letters),
        "address": bool(ADDRESS.search(text)),
    }


def _of_motion(line: Tracklet, size: float, frame: Box) -> dict[str, float]:
    path = line.path if line.travels else ()
    first, last = (path[0].box, path[-1].box) if path else (line.box, line.box)
    across, down = (abs(a - b) for a, b in zip(first.centre, last.centre, strict=True))
    legs = [(math.dist(a.box.centre, b.box.centre), b.time - a.time) for a, b in pairwise(path)]
    way, moving = (
        sum(leg[0] for leg in legs),
        sum(seconds for pixels, seconds in legs if pixels > RESTING * size * seconds),
    )
    return {
        "travels": bool(path),
        "way": math.log1p(way / size),
        "crosses": max(across / frame.width, down / frame.height),
        "speed": math.log1p(20 * way / frame.height / max(line.duration, INSTANT)),
        "rests": 1 - min(1, moving / max(line.duration, INSTANT)) if path else 0,
        "straight": math.hypot(across, down) / way if way else 0,
        "along_an_axis": math.exp(-20 * min(across, down) / max(across, down, 1)) if path else 0,
        "rises": down > across,
        "bends": math.log1p(max(0, len(path) - 2) / max(line.duration, 0.5)),
        # A box grows along one side alone when its line comes into view, or touches another.
        "zooms": min(1, _change(first.height, last.height), _change(first.width, last.width)),
    }


def _change(before: int, after: int) -> float:
    return abs(math.log(max(1, after) / max(1, before)))
