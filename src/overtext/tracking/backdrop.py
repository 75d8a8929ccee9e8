"""Parting a cue from still text behind it, whose last letters stick out at one of its ends."""

import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels

SAME_PIXEL = 24
"""Levels of luma by which a pixel that has not changed differs between two frames."""
OLD_SHARE, NEW_SHARE = 0.9, 0.5
"""Shares of ink: that was there before the cue, in older text; and that was not, in the cue itself."""
OTHER_COLOUR = 30
"""Levels of luma and chroma between two inks that are not one."""
OFF_BASELINE, LOWEST_LETTER = 0.09, 0.45
"""Line heights."""
WORD = 1.5
"""Line heights of inked columns, from which a baseline is sure enough without a change of colour."""


def own_span(inked: Pixels, colours: Pixels, before: Pixels, box: Box) -> Box:
    """The line's box without any end that is older text. `before` is the luma of a frame without the line.

    Such an end was there already, and stands on another baseline. Either alone is common in a cue:
    the last cue began with the same word, or a lit word jumps.
    """
    inked, colours = inked[box.slices], colours[box.slices]
    fresh = inked & (np.abs(colours[..., 0].astype(np.int16) - before[box.slices]) > SAME_PIXEL)
    amounts = inked.sum(axis=0)
    columns = np.flatnonzero(fresh.sum(axis=0) > np.maximum(1, (1 - OLD_SHARE) * 3 * amounts))
    if not columns.size or fresh.sum() < NEW_SHARE * inked.sum():
        return box
    own = slice(int(columns[0]), int(columns[-1]) + 1)

    def is_older(end: slice) -> bool:
        letters = inked[:, end]
        if letters.any(axis=1).sum() < LOWEST_LETTER * box.height:
            return False
        if fresh[:, end].sum() >= (1 - OLD_SHARE) * letters.sum():
            return False
        (baseline, lowest), (own_baseline, _) = _feet(letters), _feet(inked[:, own])
        # The arm of a T ends far above its baseline, so an end is higher only if its lowest ink is.
        is_higher = lowest - own_baseline > OFF_BASELINE * box.height
        is_lower = own_baseline - baseline > OFF_BASELINE * box.height
        shades = [colours[:, part][inked[:, part]].mean(axis=0) for part in (end, own)]
        if np.linalg.norm(shades[0] - shades[1]) > OTHER_COLOUR:
            return is_higher or is_lower
        return bool(is_higher and letters.any(axis=0).sum() > WORD * box.height)

    return box._replace(
        left=box.left + own.start if is_older(slice(own.start)) else box.left,
        right=box.left + own.stop if is_older(slice(own.stop, None)) else box.right,
    )


def _feet(inked: Pixels) -> tuple[float, float]:
    """The row in which most columns of ink end, and that in which the lowest do, counted from the bottom."""
    usual, lowest = np.quantile(inked[::-1, inked.any(axis=0)].argmax(axis=0), (0.5, 0.03))
    return float(usual), float(lowest)
