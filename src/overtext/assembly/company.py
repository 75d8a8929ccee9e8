"""What is measured of each block's company: the blocks that show with it, or soon before or after it.

The factors within a feature only bring it near the range of 0 to 1. They decide nothing: the network does.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from overtext.assembly.blocks import ROW_GAP, TOGETHER
from overtext.assembly.features import CONTEXT_SECONDS, Block, Table, main_row
from overtext.assembly.typography import font_size
from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.results import DOUBTFUL_BELOW, Role, Span
from overtext.text import squeezed

CONTEXT_BLOCKS = 200
"""How many blocks before and after a block its company is sought in, at least."""
SAME_SIZE = 1.35
"""Ratio of font sizes that are measured of one font."""
BOLDER = 1.5
"""Ratio of contrasts between a line and the filmed text behind it."""
SAME_PLACE = 0.7
"""Font sizes between two edges or middles that were set alike."""
BRISK_SECONDS = 6.5
"""Nearly all subtitles are gone sooner; few banners are."""
CROWD = 24
"""Blocks, past which more tell nothing new."""
BOLD, PALE, SAME_INK = 0.4, 0.55, 0.3
"""Contrasts, as shares of black to white: of a cue, of a translucent mark, and between two cues."""
SAME_BOX = 0.6
"""Share of its box that a mark has when it returns."""
SPREADS = {"size": 0.13, "stroke": 0.16, "rim": 0.4, "level": 0.14}
"""By how much the measures of two cues of one film differ, in the units of the features."""


class Company:
    """Blocks come in the order of their starts. `own` is what was measured of each alone."""

    def __init__(self, blocks: Sequence[Block], own: Table, span: Span) -> None:
        mains = [main_row(block) for block in blocks]
        boxes = np.array([enclose(row.box for row in block) for block in blocks], float)
        sayings = [squeezed("".join(row.text or "" for row in block)).casefold() for block in blocks]
        self._span = span
        self._table = own | {
            "start": np.array([min(row.start for row in block) for block in blocks]),
            "end": np.array([max(row.end for row in block) for block in blocks]),
            "font": np.array([font_size(main) for main in mains]),
            "stroke": own["weight"] + own["size"],
            "level": np.array([main.ink.level / 255 for main in mains]),
            "count": np.array([len(block) for block in blocks]),
            "sure": np.array(
                [each.reading.confidence >= DOUBTFUL_BELOW and each.ink.is_bold for each in mains]
            ),
            "saying": np.unique([text or f"\0{n}" for n, text in enumerate(sayings)], return_inverse=True)[1],
            "index": np.arange(len(blocks)),
            **dict(zip(Box._fields, boxes.T, strict=True)),
        }

    def by_looks(self) -> Table:
        """How many take turns in its place or its style, show beside it, and what they are like."""
        return self._in_batches(self._table, _by_looks)

    def by_roles(self, chances: Pixels) -> Table:
        """How it stands to the seeming subtitles and pages. `chances` has a column for each role."""
        return self._in_batches(self._table | dict(zip(Role, chances.T, strict=False)), _by_roles)

    def _in_batches(self, table: Table, compare: Callable[["_Pairs"], Table]) -> Table:
        parts = []
        for first in range(0, len(table["index"]), CONTEXT_BLOCKS):
            near = slice(max(0, first - CONTEXT_BLOCKS), first + 2 * CONTEXT_BLOCKS)
            one = {name: values[first : first + CONTEXT_BLOCKS, None] for name, values in table.items()}
            parts.append(
                compare(_Pairs(one, {name: values[None, near] for name, values in table.items()}, self._span))
            )
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


class _Pairs:
    """Matrices with a row for each block, and a column for each of its neighbours."""

    def __init__(self, one: Table, other: Table, span: Span) -> None:
        self.one, self.other = one, other
        since = np.maximum(span.start, one["start"] - CONTEXT_SECONDS)
        until = np.minimum(span.end, one["end"] + CONTEXT_SECONDS)
        shown = np.minimum(until, other["end"]) - np.maximum(since, other["start"])
        self.share = shown / np.maximum(until - since, 1e-3)
        """Of the time around the block, for which the other shows."""
        self.company = (self.share >= 0) & (one["index"] != other["index"]) & (other["unread"] == 0)
        self.overlap = self.common("start", "end")
        self.in_turn = (self.overlap < TOGETHER) & (span.end > span.start)
        self.at_once = self.company & ~self.in_turn
        self.together = self.company & (self.apart("start") < TOGETHER) & (self.apart("end") < TOGETHER)
        self.same_words = one["saying"] == other["saying"]

    def apart(self, name: str) -> Pixels:
        return abs(self.one[name] - self.other[name])

    def near(self, name: str) -> Pixels:
        return self.apart(name) < SAME_PLACE * self.one["font"]

    def common(self, low: str, high: str) -> Pixels:
        return np.minimum(self.one[high], self.other[high]) - np.maximum(self.one[low], self.other[low])

    @cached_property
    def in_place(self) -> Pixels:
        sums = [each["left"] + each["right"] for each in (self.one, self.other)]
        middles = abs(sums[0] - sums[1]) < 2 * SAME_PLACE * self.one["font"]
        return (self.near("top") | self.near("bottom")) & (self.near("left") | self.near("right") | middles)


def _count(weights: Pixels) -> Pixels:
    return np.log1p(np.minimum(weights.sum(axis=1), CROWD))


def _mean(weights: Pixels, values: Pixels) -> Pixels:
    return (weights * values).sum(axis=1) / np.maximum(1, weights.sum(axis=1))


def _by_looks(pairs: _Pairs) -> Table:
    one, other, share, company = pairs.one, pairs.other, pairs.share, pairs.company
    styled = company & (other["travels"] == 0) & (other["column"] == one["column"])
    styled &= (pairs.apart("size") < math.log(SAME_SIZE)) & (other["contrast"] > one["contrast"] / 2)
    successor = styled & pairs.in_turn & ~pairs.same_words
    # A slot is a place where different lines take turns in one style, as cues, clocks and banners do.
    slot = successor & pairs.in_place
    area = pairs.common("left", "right").clip(0) * pairs.common("top", "bottom").clip(0)
    areas = [(each["right"] - each["left"]) * (each["bottom"] - each["top"]) for each in (one, other)]
    pale = (area > SAME_BOX * np.maximum(*areas)) & (np.maximum(one["contrast"], other["contrast"]) < PALE)
    again = (share > 0) & ((pairs.same_words & (area > 0)) | (pale & ~(one["sure"] & other["sure"])))
    brisk = (other["end"] - other["start"] < BRISK_SECONDS) & (other["digits"] < 0.5) & (other["loose"] == 0)
    voice = successor & brisk & (pairs.apart("contrast") < SAME_INK)
    rival = company & ~styled | pairs.at_once
    rival &= brisk & (other["length"] > 1) & (other["contrast"] > BOLD) & ~pairs.in_place
    behind = (
        pairs.at_once & (pairs.common("top", "bottom") > 0) & (other["contrast"] > BOLDER * one["contrast"])
    )
    printed = pairs.at_once * other["count"] * other["plainness"] ** 2 * (1 - other["tilted"])
    return {
        "stays": np.minimum(1, (again * share).sum(axis=1)),
        "stays_anywhere": np.minimum(1, (pairs.same_words * share.clip(0)).sum(axis=1)),
        "slot": _count(slot),
        "slot_busy": np.minimum(1, (slot * share).sum(axis=1)),
        "slot_gap": np.exp(-np.where(slot, -pairs.overlap, np.inf).min(axis=1).clip(0)),
        **{
            f"slot_{name}": _mean(slot, other[name])
            for name in ("seconds", "sentence", "digits", "length", "centred", "contrast", "title_case")
        },
        "voices": _count(voice),
        "voices_sentence": _mean(voice, other["sentence"]),
        "voices_centred": _mean(voice, other["centred"]),
        "rivals": _count(rival * (other["sentence"] + other["centred"])),
        "outshone": behind.any(axis=1),
        "same_time": _count(pairs.at_once * other["count"]),
        "same_style_same_time": _count((styled & ~pairs.in_turn) * other["count"]),
        "come_together": _count(pairs.together * other["count"]),
        "leave_together": _count((company & (pairs.apart("end") < TOGETHER)) * other["count"]),
        "move_together": _mean(pairs.at_once, other["travels"]),
        "printed": _count(printed),
        "printed_at_margin": _count(printed * pairs.near("left")),
    }


def _by_roles(pairs: _Pairs) -> Table:
    one, other = pairs.one, pairs.other
    alike = np.exp(-sum((pairs.apart(name) / spread) ** 2 for name, spread in SPREADS.items()) / 4)
    cues = other[Role.SUBTITLE] * (pairs.company & ~pairs.same_words)
    kin, strangers = cues * alike * pairs.in_turn, cues * (1 - alike)
    next_row = (pairs.common("left", "right") > 0) & (
        pairs.common("top", "bottom") > -ROW_GAP * other["font"]
    )
    one_cue = next_row & pairs.company & (pairs.apart("end") < TOGETHER) & ~pairs.in_turn
    # Each block counts by its length, so that a page's scraps follow its sentences.
    beside = pairs.at_once * np.exp(other["length"]) / 10
    return {
        "cues_in_style": _count(kin),
        "cues_in_style_and_place": _count(kin * pairs.in_place),
        "cues_in_other_styles": _count(strangers),
        "cues_of_others_in_place": _count(strangers * pairs.in_place),
        "in_the_cues_style": _mean(cues, 2 * alike - 1),
        **{
            f"off_the_cues_{name}": np.minimum(4, abs(_mean(cues, (one[name] - other[name]) / spread)))
            for name, spread in SPREADS.items()
        },
        **{f"in_style_{name}": _mean(kin, other[name]) for name in ("sentence", "title_case")},
        "other_styles_sentence": _mean(strangers, other["sentence"]),
        "spoken_over": (strangers * (pairs.at_once & ~next_row)).max(axis=1),
        "row_of_a_cue": (other[Role.SUBTITLE] * one_cue).max(axis=1),
        "row_of_a_cue_in_style": (other[Role.SUBTITLE] * one_cue * alike).max(axis=1),
        **{f"beside_{role}": _mean(beside, other[role]) for role in (Role.CAPTION, Role.SCENE, Role.TICKER)},
        "comes_with_print": _count(
            pairs.together * other["count"] * other[Role.CAPTION] * other["plainness"]
        ),
        "print_in_style": _count(
            pairs.company * alike * other["count"] * other[Role.CAPTION] * other["plainness"]
        ),
        "print_around": _mean(pairs.company * other["count"], other[Role.CAPTION] * other["plainness"]),
        "on_a_page": _count(beside * other["plainness"] * other[Role.CAPTION]),
    }
