"""Parting a new line from older text in the same row: a sign behind it, or a watermark that drifts by."""

import cv2
import numpy as np

from overtext.boxes import WITHIN, is_wordy
from overtext.detection.ink.lines import FAINTEST_INK
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import crop
from overtext.rectify import SAME_LINE, thickness_of
from overtext.results import Line
from overtext.tracking.change import is_fresh
from overtext.tracking.joining import TYPING_PAUSE
from overtext.tracking.looks import COARSE, Look
from overtext.tracking.track import Place, Track

FRESH_SHARE = 0.2
"""Of the ink of a stretch that has just come."""
SHORTEST_END = 1.3
"""Line heights. A single glyph is too easily like another."""
OTHER_COLOUR = 40
"""Levels of luma and chroma between two inks that are not one."""
LONGEST_FRAME = 0.13
"""Seconds. Between frames that are further apart, older text may have moved too far to be known."""
SURELY_NEW = 0.1
"""The probability, at most, that a line which has come in front of another was there before."""
FADING_BELOW = 0.85
"""Share of its contrast that an end had in the frame before. With less, it fades in along with the rest."""


def parted(track: Track, before: Look, tracks: list[Track]) -> dict[Track, Place | None]:
    """A new line, and apart from it any older text of another colour that the network took for its ends."""
    line, now = track.line, track.last
    if (
        not 0 < now.time - before.time < LONGEST_FRAME
        or now.canvas.detector
        or not (parts := _front_and_ends(line, before, now))
    ):
        return {track: None}
    front, *ends = (Track(Line(box, line.confidence), now, crowded=True) for box in parts)
    # The last cue may have begun with a like word, and words that were just typed may lose their colour.
    last = [each for each in tracks if _may_be_last_cue(each, line.box)]
    if any(end.box.share_inside(each.box) > SAME_LINE for each in last for end in ends):
        return {track: None}
    # A word that has only been lit has another colour too, but the same shapes.
    if front.chance_in(before) > SURELY_NEW or not all(_was_there(end, front.box, before) for end in ends):
        return {track: None}
    front.hides_text = True
    for end in ends:
        end.front = front
    return {front: None, **{end: Place(end.box, (0, 0), 1.0) for end in ends}}


def _may_be_last_cue(track: Track, box: Box) -> bool:
    if track.front or track.line.quad or track.has_travelled:
        return False
    return track.duration < TYPING_PAUSE or track.box.shared_rows(box) > WITHIN * min(
        box.height, track.box.height
    )


def _was_there(end: Track, front: Box, before: Look) -> bool:
    """Whether an end showed as plainly before. Its glyph next to the front may be half hidden."""
    box, near = end.box, min(end.box.height, end.box.width // 2)
    rest = (
        box._replace(left=box.left + near)
        if box.left >= front.right
        else box._replace(right=box.right - near)
    )
    track = Track(Line(rest, 1), end.last, crowded=True)
    place = track.locate_earlier(before)
    return place is not None and track.template.strength_in(before, place.box) > FADING_BELOW


def _front_and_ends(line: Line, before: Look, now: Look) -> list[Box]:
    """The part of a line whose ink has just come, and then its ends whose ink is older and of another colour.

    It is empty if the line has no such end.
    """
    box, size = line.box, max(2, round(thickness_of(line) / COARSE))
    if not is_wordy(box):
        return []
    area = box.scale(1 / (2 * COARSE)).scale(2 * COARSE)
    (ink, luma), earlier = now.patch(area, COARSE), before.luma(area, COARSE)
    hearts = (ink / np.float32(255)) ** 2 * (ink > FAINTEST_INK)
    fresh = hearts * is_fresh(luma, earlier)
    amounts = [cv2.blur(each.sum(axis=0, keepdims=True), (size, 1))[0] for each in (fresh, hearts)]
    columns = np.flatnonzero((amounts[0] > FRESH_SHARE * amounts[1] + 0.1) & fresh.any(axis=0))
    if not columns.size:
        return []
    first, stop = int(columns[0]), int(columns[-1]) + 1
    chroma = (
        cv2.resize(crop(plane, area.scale(1 / (2 * COARSE))), luma.shape[::-1])
        for plane in now.planes(COARSE)[1:]
    )
    # Thin strokes keep only half of their hue.
    colours = np.dstack([luma, *chroma]) * (1, 2, 2)

    def is_other(part: slice) -> bool:
        weights = hearts[:, part]
        if weights.shape[1] < SHORTEST_END * size or not weights.any():
            return False
        return bool(np.linalg.norm(_mean(colours[:, part], weights) - _mean(colours, fresh)) > OTHER_COLOUR)

    left = area.left + COARSE * (first - 1) if is_other(slice(first)) else box.left
    right = area.left + COARSE * (stop + 1) if is_other(slice(stop, None)) else box.right
    ends = [end for end in (box._replace(right=left), box._replace(left=right)) if end.width]
    front = box._replace(left=left, right=right)
    if line.quad:
        # It is the older text that leans.
        rows = np.flatnonzero((profile := fresh[:, first:stop].sum(axis=1)) > profile.max() / 20)
        front = front._replace(
            top=area.top + COARSE * int(rows[0]), bottom=area.top + COARSE * int(rows[-1] + 1)
        )
    return [front, *ends] if ends else []


def _mean(colours: Pixels, weights: Pixels) -> Pixels:
    return np.einsum("yx,yxc->c", weights, colours) / weights.sum()
