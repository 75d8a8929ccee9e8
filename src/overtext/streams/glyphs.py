"""A row's ink as glyphs. A disc draws a letter with the same pixels each time, so glyphs compare exactly."""

import hashlib
import math
from itertools import compress, pairwise
from operator import itemgetter, not_
from typing import NamedTuple

import numpy as np

from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.streams.layout import blobs_of, usual_height

MOST_BLOBS = 400
"""No screen has room for more letters and marks in one row."""
LEAST_RISE = 0.125
"""Letter heights by which a letter reaches above its row's middle, and a comma or a dash does not."""
STACKED = 0.3
"""Of a mark's width: how much of it lies over the letter that it belongs to."""
TWIN_WIDTH, TWIN_GAP = 0.45, 0.3
"""Letter heights. Two equal strokes so narrow and near may be one character, such as a quotation mark."""
FLAT, LONGEST_HYPHEN = 0.3, 0.8
"""Letter heights: the highest dot or dash, and the longest dash that is surely no character such as 一."""
SPACE = 0.6
"""Letter heights between two dots or dashes, from which a space parts them."""
DASH_SHAPE = 1.6
"""Width over height, from which a blob is a dash and not a dot."""


class Glyph(NamedTuple):
    """A letter with its marks, or letters that touch."""

    parts: tuple[bytes, ...]
    """The shape of each blob: the letter, then its marks below and above, from the nearest."""
    key: bytes
    """All of those, and its height in the row, since a comma may look like an apostrophe."""
    left: int
    right: int
    """The columns of its letter, without the marks."""


class _Blob(NamedTuple):
    shape: bytes
    box: Box
    pixels: Pixels


def glyphs_of(levels: Pixels) -> list[Glyph]:
    """From left to right. Empty if there are too many for a row of text."""
    labels, boxes = blobs_of(levels)
    if len(boxes) > MOST_BLOBS:
        return []
    letter = usual_height(boxes)
    middle = float(np.median(np.nonzero(labels)[0]))
    blobs = [_blob(labels, label, Box(*edges)) for label, edges in enumerate(boxes[:, :4].tolist(), 1)]
    glyphs: list[Glyph] = []
    for glyph in (_glyph(stack, middle) for stack in _stacks(blobs, middle, letter)):
        last = glyphs[-1] if glyphs else None
        is_narrow = glyph.right - glyph.left < TWIN_WIDTH * letter
        if last and last.key == glyph.key and is_narrow and glyph.left - last.right < TWIN_GAP * letter:
            glyphs[-1] = last._replace(
                parts=(b"".join(2 * last.parts),), key=2 * last.key + b"2", right=glyph.right
            )
        else:
            glyphs.append(glyph)
    return glyphs


def dots_and_dashes(levels: Pixels, letter: float) -> str | None:
    """What a row says that has nothing else. The reader cannot tell how large such a row's type is."""
    if len(levels) > 2 * FLAT * letter:
        return None
    boxes = sorted(Box(*edges) for edges in blobs_of(levels)[1][:, :4].tolist())
    if any(box.width > LONGEST_HYPHEN * letter or box.height > FLAT * letter for box in boxes):
        return None
    return "".join(
        " " * (box.left - before.right > SPACE * letter)
        + ("-" if box.width > DASH_SHAPE * box.height else ".")
        for before, box in pairwise([boxes[0], *boxes])
    )


def _blob(labels: Pixels, label: int, box: Box) -> _Blob:
    pixels = labels[box.slices] == label
    return _Blob(
        hashlib.blake2b(pixels.tobytes() + box.width.to_bytes(2), digest_size=8).digest(), box, pixels
    )


def _stacks(blobs: list[_Blob], middle: float, letter: float) -> list[list[_Blob]]:
    """Each letter with its marks, and each stack of marks alone such as a colon, from the left."""
    is_letter = [blob.box.top <= middle - LEAST_RISE * letter and blob.box.bottom > middle for blob in blobs]
    stacks = [[blob] for blob in compress(blobs, is_letter)]
    marks = compress(blobs, map(not_, is_letter))
    for mark in sorted(marks, key=lambda blob: (abs(blob.box.centre[1] - middle), blob.box)):
        # Not the whole letter counts, since one that is tall or italic leans over its neighbour.
        near = sorted((middle, middle + math.copysign(letter / 2, mark.box.centre[1] - middle)))
        beside = (stack for stack in stacks if any(blob.box.shared_columns(mark.box) > 0 for blob in stack))
        overlap, host = max(
            ((_overlap(mark, stack, *near), stack) for stack in beside), key=itemgetter(0), default=(0, [])
        )
        if overlap > STACKED * mark.box.width:
            host.append(mark)
        else:
            stacks.append([mark])
    return sorted(stacks, key=lambda stack: stack[0].box.centre[0])


def _overlap(mark: _Blob, stack: list[_Blob], top: float, bottom: float) -> int:
    """The columns that a mark shares with these rows of a letter, or with one of the letter's marks."""
    base, *marks = stack
    rows = base.pixels[max(0, round(top) - base.box.top) : max(0, round(bottom) - base.box.top)]
    inked = np.flatnonzero(rows.any(axis=0)) + base.box.left
    body = base.box._replace(left=inked[0], right=inked[-1] + 1) if len(inked) else base.box
    return max(mark.box.shared_columns(box) for box in (body, *(other.box for other in marks)))


def _glyph(stack: list[_Blob], middle: float) -> Glyph:
    base, *marks = stack
    marks.sort(
        key=lambda mark: (mark.box.centre[1] < middle, abs(mark.box.centre[1] - middle), mark.box.left)
    )
    box = enclose(blob.box for blob in stack)
    level = b"^" if box.bottom <= middle else b"_" if box.top > middle else b"-"
    # An i and an exclamation mark may have the same two blobs.
    parts = base.shape, *(mark.shape + bytes([mark.box.centre[1] < middle]) for mark in marks)
    return Glyph(parts, b"".join(parts) + level, base.box.left, base.box.right)
