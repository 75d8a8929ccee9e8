"""The cheapest test for writing: a band that is crowded with upright edges, between calm rows."""

import cv2
import numpy as np

from overtext.media import Pixels

LOWEST_ROW, HIGHEST_ROW = 3, 64
"""Pixels of the gate's reduced frame."""
LEAST_EDGES = 5
"""Edges that a row of pixels crosses in a word of three letters."""
CALM = 0.3
"""Share of the band's edges that the calmest row on each side may have."""


def holds_a_row(patch: Pixels) -> bool:
    """Leaves, fur and gravel have edges too, but they go on above and below."""
    if patch.shape[1] < 3:
        return False
    steps = cv2.absdiff(patch[:, 1:], patch[:, :-1])
    strong = cv2.threshold(steps, max(9, 0.35 * int(steps.max())), 1, cv2.THRESH_BINARY)[1]
    # A blurred edge is several pixels wide, and counts once.
    profile = np.pad(cv2.subtract(strong[:, 1:], strong[:, :-1]).sum(axis=1), 1)
    for top, bottom in runs(profile > max(LEAST_EDGES - 2, 0.4 * profile.max())).tolist():
        height, edges = bottom - top, profile[top:bottom].mean()
        reach = 2 + height // 2
        flank = max(profile[max(0, top - reach) : top].min(), profile[bottom : bottom + reach].min())
        shaped = LOWEST_ROW <= height <= HIGHEST_ROW and patch.shape[1] >= 2 * height
        if shaped and edges >= LEAST_EDGES and flank <= CALM * edges:
            return True
    return False


def runs(flags: Pixels) -> Pixels:
    """The stretches of true values, as rows of (first, past the last)."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
