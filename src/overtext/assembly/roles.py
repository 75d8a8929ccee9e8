"""What each block is for, by two small networks over named features. `overtext.training.roles` fits them.

The first gives every block a rough verdict. The second judges it again, knowing now what style the subtitles
around it have, and whether it stands on a page.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from overtext.assembly.blocks import find_blocks, first_seen, furigana
from overtext.assembly.company import Company
from overtext.assembly.features import Block, Setting, Table, measure
from overtext.media import Pixels
from overtext.results import Role
from overtext.tracklets import Tracklet

MODEL = Path(__file__).with_name("roles.npz")
STAGES = "first", "second"
FAR_BOLDER = 1.8
"""Ratio of contrasts. The rows of one banner differ by less than a cue and a sign beside it."""
PAGE_LINES = 4
"""More captions on a plain ground, which come and go together, are a slide or a screen."""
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


class Network(NamedTuple):
    features: Pixels
    """Their names."""
    hidden_weights: Pixels
    hidden_biases: Pixels
    output_weights: Pixels
    output_biases: Pixels

    def chances(self, features: Table) -> Pixels:
        """For each block, the probability of each of `CLASSES`."""
        inputs = np.column_stack([features[name] for name in self.features.tolist()])
        scores = np.maximum(0, inputs @ self.hidden_weights + self.hidden_biases) @ self.output_weights
        scores += self.output_biases
        scores[features["picture"] > 0, CLASSES.index(Role.TICKER)] = -np.inf  # Nothing runs in a picture.
        odds = np.exp(scores - scores.max(axis=1, keepdims=True)).clip(1e-20)
        return odds / odds.sum(axis=1, keepdims=True)


def features_of(blocks: Sequence[Block], setting: Setting, first: Network | None) -> Table:
    """Those that the first network takes; or, given that network, those of the second."""
    own = measure(blocks, setting)
    company = Company(blocks, own, setting.span)
    features = own | company.by_looks()
    return features | company.by_roles(first.chances(features)) if first else features


def _judge(blocks: Sequence[Block], setting: Setting) -> list[Verdict]:
    if not blocks:
        return []
    first, second = _networks()
    features = features_of(blocks, setting, first)
    chances = second.chances(features)
    # A sign in a slide's photograph, or the emblem in its corner, is a part of that slide.
    on_page = features["comes_with_print"] > np.log1p(PAGE_LINES)
    for role in Role.WATERMARK, Role.TICKER, Role.SCENE:
        chances[on_page, CLASSES.index(Role.CAPTION)] += chances[on_page, CLASSES.index(role)]
        chances[on_page, CLASSES.index(role)] = 0
    return [_verdict(row) for row in chances.tolist()]


def _verdict(chances: list[float]) -> Verdict:
    *of_roles, scenery = chances
    by_role = dict(zip(Role, of_roles, strict=True))
    subtitle = by_role[Role.SUBTITLE]
    # A cue must be likelier than all else together. One that falls short is listed as a near miss.
    best = max((role for role in Role if role != Role.SUBTITLE or subtitle > 0.5), key=by_role.__getitem__)
    return Verdict(best, round(by_role[best] / sum(of_roles), 4), subtitle, is_text=scenery < 0.5)


@cache
def _networks() -> list[Network]:
    with np.load(MODEL) as arrays:
        return [Network(*(arrays[f"{stage}_{part}"] for part in Network._fields)) for stage in STAGES]
