"""What is measured of each block to judge its role: its place, ink, wording, timing, motion and company.

The factors within a feature only bring it near the range of 0 to 1. They decide nothing: the network does.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from overtext.assembly.blocks import TOGETHER, is_column
from overtext.assembly.typography import font_size
from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.results import DOUBTFUL_BELOW, Span
from overtext.text import is_figures, squeezed
from overtext.tracklets import Origin, Tracklet

CONTEXT_SECONDS, CONTEXT_BLOCKS = 45.0, 200
"""How far before and after a block its company is sought, at most."""
SAME_SIZE = 1.45
"""Ratio of font sizes that are measured of one font."""
BOLDER = 1.5
"""Ratio of contrasts between a line and the filmed text behind it."""
SAME_PLACE = 0.7
"""Font sizes between two edges or middles that were set alike."""
BRISK_SECONDS = 6.5
"""Nearly all subtitles are gone sooner; few banners are."""
RESTING = 0.1
"""Font sizes a second."""
CUT_EARLY, CUT_LATE = 0.02, 0.15
"""Seconds. A cut is noticed on the tick after it."""
SENTENCE_END = re.compile(r"[.!?…,;。！？，、؟।♪♫][\"'”’»」』)）]?$")
CLAUSE_END = re.compile(r"(?:[,،] |[，、])\w")
ADDRESS = re.compile(r"^[@#©]|www\.|\.(com|org|net|tv)\b", re.IGNORECASE)
INSTANT, LONG, CROWD = 0.1, 120, 24
"""Seconds, seconds and blocks, past which more or less tells nothing new."""
BOLD, PALE, SAME_INK, DARK = 0.4, 0.55, 0.3, 100
"""Contrasts, as shares of black to white: of a cue, of a translucent mark, between two cues. And a luma."""
SAME_BOX, TITLE_CASE = 0.6, 0.7
"""Shares: of its box that a mark has when it returns, and of a title's words that have a capital."""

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
    """Each feature by its name, with a value for every block. Blocks come in the order of their starts."""
    rows = [_of_block(block, setting) for block in blocks]
    own = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    parts = list(_of_company(blocks, own, setting))
    return own | {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _main(block: Block) -> Tracklet:
    return max(block, key=lambda row: (len(row.text or ""), row.box.width))


def _of_block(block: Block, setting: Setting) -> dict[str, float]:
    main, frame, span = _main(block), setting.frame, setting.span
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
    return {
        "letters": math.log1p(letters),
        "stroke_like": bool(text) and set(squeezed(text)) <= set("lOoiH-_.:·一二三川口"),
        "sentence": bool(SENTENCE_END.search(text)),
        "clauses": bool(CLAUSE_END.search(text)),
        "colon": ":" in text and not is_figures(text),
        "capitals": text.isupper() and letters > 1,
        "title_case": len(words) > 1
        and not text.isupper()
        and sum(w[0].isupper() for w in words) > TITLE_CASE * len(words),
        "lower_start": text[:1].islower(),
        "caseless": letters > 0 and text.upper() == text.lower() and not is_figures(text),
        "one_word": len(text.split()) == 1 and text.upper() != text.lower(),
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


def _of_company(blocks: Sequence[Block], own: Table, setting: Setting) -> Iterator[Table]:
    """In batches: each feature is a sum over a matrix of blocks by their neighbours."""
    mains = [_main(block) for block in blocks]
    boxes = np.array([enclose(row.box for row in block) for block in blocks], float)
    sayings = [squeezed("".join(row.text or "" for row in block)).casefold() for block in blocks]
    every = own | {
        "start": np.array([min(row.start for row in block) for block in blocks]),
        "end": np.array([max(row.end for row in block) for block in blocks]),
        "font": np.array([font_size(main) for main in mains]),
        "count": np.array([len(block) for block in blocks]),
        "sure": np.array([each.reading.confidence >= DOUBTFUL_BELOW and each.ink.is_bold for each in mains]),
        "saying": np.unique([saying or f"\0{n}" for n, saying in enumerate(sayings)], return_inverse=True)[1],
        "index": np.arange(len(blocks)),
        **dict(zip(Box._fields, boxes.T, strict=True)),
    }
    for first in range(0, len(blocks), CONTEXT_BLOCKS):
        near = slice(max(0, first - CONTEXT_BLOCKS), first + 2 * CONTEXT_BLOCKS)
        one = {name: values[first : first + CONTEXT_BLOCKS, None] for name, values in every.items()}
        yield _compare(one, {name: values[None, near] for name, values in every.items()}, setting.span)


def _compare(one: Table, other: Table, span: Span) -> Table:
    def near(name: str) -> Pixels:
        return abs(one[name] - other[name]) < SAME_PLACE * one["font"]

    def common(low: str, high: str) -> Pixels:
        return np.minimum(one[high], other[high]) - np.maximum(one[low], other[low])

    def count(mask: Pixels, weight: Pixels | int = 1) -> Pixels:
        return np.log1p(np.minimum((mask * weight).sum(axis=1), CROWD))

    def mean(mask: Pixels, values: Pixels) -> Pixels:
        return (mask * values).sum(axis=1) / np.maximum(1, mask.sum(axis=1))

    since = np.maximum(span.start, one["start"] - CONTEXT_SECONDS)
    until = np.minimum(span.end, one["end"] + CONTEXT_SECONDS)
    share = (np.minimum(until, other["end"]) - np.maximum(since, other["start"])) / np.maximum(
        until - since, 1e-3
    )
    company = (share >= 0) & (one["index"] != other["index"]) & (other["unread"] == 0)
    overlap, same_words = common("start", "end"), one["saying"] == other["saying"]
    in_turn = (overlap < TOGETHER) & (span.end > span.start)
    styled = company & (other["travels"] == 0) & (other["column"] == one["column"])
    styled &= (abs(one["size"] - other["size"]) < math.log(SAME_SIZE)) & (
        other["contrast"] > one["contrast"] / 2
    )
    middles = abs(one["left"] + one["right"] - other["left"] - other["right"]) < 2 * SAME_PLACE * one["font"]
    in_place = (near("top") | near("bottom")) & (near("left") | near("right") | middles)
    # A slot is a place where different lines take turns in one style, as cues, clocks and banners do.
    slot = styled & in_place & in_turn & ~same_words
    area = common("left", "right").clip(0) * common("top", "bottom").clip(0)
    areas = [(each["right"] - each["left"]) * (each["bottom"] - each["top"]) for each in (one, other)]
    pale = (area > SAME_BOX * np.maximum(*areas)) & (np.maximum(one["contrast"], other["contrast"]) < PALE)
    again = (share > 0) & ((same_words & (area > 0)) | (pale & ~(one["sure"] & other["sure"])))
    brisk = (other["end"] - other["start"] < BRISK_SECONDS) & (other["digits"] < 0.5) & (other["loose"] == 0)
    voice = styled & brisk & in_turn & ~same_words & (abs(one["contrast"] - other["contrast"]) < SAME_INK)
    rival = company & ~styled | company & ~in_turn
    rival &= brisk & (other["length"] > 1) & (other["contrast"] > BOLD) & ~in_place
    return {
        "stays": np.minimum(1, (again * share).sum(axis=1)),
        "stays_anywhere": np.minimum(1, (same_words * share.clip(0)).sum(axis=1)),
        "slot": count(slot),
        "slot_busy": np.minimum(1, (slot * share).sum(axis=1)),
        "slot_gap": np.exp(-np.where(slot, -overlap, np.inf).min(axis=1).clip(0)),
        **{
            f"slot_{name}": mean(slot, other[name])
            for name in ("seconds", "sentence", "digits", "length", "centred", "contrast")
        },
        "voices": count(voice),
        "voices_sentence": mean(voice, other["sentence"]),
        "voices_centred": mean(voice, other["centred"]),
        "rivals": count(rival, other["sentence"] + other["centred"]),
        "outshone": (
            company
            & ~in_turn
            & (common("top", "bottom") > 0)
            & (other["contrast"] > BOLDER * one["contrast"])
        ).any(axis=1),
        "same_time": count(company & ~in_turn, other["count"]),
        "same_style_same_time": count(styled & ~in_turn, other["count"]),
        "come_together": count(
            company
            & (abs(one["start"] - other["start"]) < TOGETHER)
            & (abs(one["end"] - other["end"]) < TOGETHER),
            other["count"],
        ),
        "move_together": mean(company & ~in_turn, other["travels"]),
    }
