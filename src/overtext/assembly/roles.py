"""What each block is for: one small network over named features. `overtext.training.roles` fits it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from overtext.assembly.blocks import find_blocks, first_seen, furigana
from overtext.assembly.features import Block, Setting, measure
from overtext.media import Pixels
from overtext.results import Role
from overtext.tracklets import Tracklet

MODEL = Path(__file__).with_name("roles.npz")
FAR_BOLDER = 1.8
"""Ratio of contrasts. The rows of one banner differ by less than a cue and a sign beside it."""
CLASSES = (*Role, None)
"""None is scenery that only passed for text."""


class Verdict(NamedTuple):
    role: Role
    confidence: float
    """The probability of `role`, given that the block is text."""
    as_subtitle: float = 0.0
    """The probability that it is a subtitle."""
    is_text: bool = True


Judged = list[tuple[list[Tracklet], Verdict]]


def judged_blocks(lines: Sequence[Tracklet], setting: Setting) -> Judged:
    """Every line in its block, and the blocks in reading order."""
    blocks, ruby = blocks_of(lines, setting)
    judged = [
        *zip(blocks, _judge(blocks, setting), strict=True),
        *(([line], Verdict(Role.CAPTION, 1.0)) for line in ruby),
    ]
    return sorted(judged, key=lambda each: first_seen(each[0]))


def blocks_of(lines: Sequence[Tracklet], setting: Setting) -> tuple[list[list[Tracklet]], list[Tracklet]]:
    """The blocks to be judged, and the furigana. What could not be read joins no block: it may be scenery."""
    unread = {line for line in lines if setting.was_read and not (line.text or line.reading.unreadable)}
    ruby = furigana(lines)
    blocks = find_blocks((line for line in lines if line not in unread and line not in ruby), _differ_in_ink)
    blocks += [[line] for line in lines if line in unread]
    return sorted(blocks, key=first_seen), [line for line in lines if line in ruby]


def _differ_in_ink(one: Tracklet, other: Tracklet) -> bool:
    duller, bolder = sorted((one.ink, other.ink), key=lambda ink: ink.contrast)
    return bolder.is_bold and not duller.is_bold and bolder.contrast > FAR_BOLDER * duller.contrast


def _judge(blocks: Sequence[Block], setting: Setting) -> list[Verdict]:
    if not blocks:
        return []
    model, features = _model(), measure(blocks, setting)
    inputs = np.column_stack([features[name] for name in model["features"].tolist()])
    hidden = np.maximum(0, inputs @ model["hidden_weights"] + model["hidden_biases"])
    scores = hidden @ model["output_weights"] + model["output_biases"]
    odds = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(-50))
    return [_verdict(row) for row in (odds / odds.sum(axis=1, keepdims=True)).tolist()]


def _verdict(chances: list[float]) -> Verdict:
    *of_roles, scenery = chances
    by_role = dict(zip(Role, of_roles, strict=True))
    subtitle = by_role[Role.SUBTITLE]
    # A cue must be likelier than all else together. One that falls short is listed as a near miss.
    best = max((role for role in Role if role != Role.SUBTITLE or subtitle > 0.5), key=by_role.__getitem__)
    return Verdict(best, round(by_role[best] / sum(of_roles), 4), subtitle, is_text=scenery < 0.5)


@cache
def _model() -> dict[str, Pixels]:
    with np.load(MODEL) as arrays:
        return dict(arrays)
