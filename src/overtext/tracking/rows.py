"""The cheapest test for writing: a band that is crowded with upright edges, between calm rows."""

import cv2

from overtext.media import Pixels
from overtext.strokes import runs

LOWEST_ROW, HIGHEST_ROW = 3, 64
"""Pixels of the gate's reduced frame."""
LEAST_EDGES = 5
"""Edges that a row of pixels crosses in a word of three letters."""
CALM = 0.3
"""Share of the band's edges that the calmest row on each side may have."""
BAND = 0.4
"""Share of the most crowded row's edges that the others of its band have."""
NOISE, STRONG = 9, 0.35
"""An edge passes both: levels of luma, and this share of the patch's strongest step."""


def holds_a_row(patch: Pixels) -> bool:
    """Leaves, fur and gravel have edges too, but they go on above and below."""
    if patch.shape[1] < 2 * LEAST_EDGES:
        return False
    profile = [0, *_edges_by_row(patch), 0]
    for top, bottom in runs(profile, max(LEAST_EDGES - 2, BAND * max(profile))):
        height = bottom - top
        edges, reach = sum(profile[top:bottom]) / height, 2 + height // 2
        if edges >= LEAST_EDGES and LOWEST_ROW <= height <= min(HIGHEST_ROW, patch.shape[1] / 2):
            above, below = profile[max(0, top - reach) : top], profile[bottom : bottom + reach]
            if max(min(above), min(below)) <= CALM * edges:
                return True
    return False


def _edges_by_row(patch: Pixels) -> list[float]:
    steps = cv2.absdiff(patch[:, 1:], patch[:, :-1])
    strong = cv2.threshold(steps, max(NOISE, STRONG * cv2.norm(steps, cv2.NORM_INF)), 1, cv2.THRESH_BINARY)[1]
    # A blurred edge is several pixels wide, and counts once.
    edges = cv2.subtract(strong[:, 1:], strong[:, :-1])
    return cv2.reduce(edges, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel().tolist()
