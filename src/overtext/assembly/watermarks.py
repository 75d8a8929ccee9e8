"""Making a logo whole from its pieces: a translucent one comes, goes and reads differently with each shot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from overtext.assembly.likeness import best_read, may_be_one, say_the_same
from overtext.boxes import WITHIN
from overtext.tracklets import Tracklet

HIDDEN_SECONDS, BLINK_SECONDS = 4.0, 0.3
"""A translucent mark vanishes before a shot of its own shade, and is still there. An opaque one cannot."""
OPAQUE = 0.7
"""Share of its contrast that an opaque mark keeps before any picture."""


def unite(marks: Sequence[Tracklet], others: Sequence[Tracklet]) -> tuple[list[Tracklet], set[Tracklet]]:
    """One line for each stretch that a mark shows, and those of `others` that proved to be pieces of one."""
    groups: list[list[Tracklet]] = []
    for mark in sorted(marks, key=lambda mark: (not mark.text, -mark.duration)):
        if group := next((group for group in groups if _is_piece(mark, group[0])), None):
            group.append(mark)
        else:
            groups.append([mark])
    taken = set()
    for line in others:
        if group := next((group for group in groups if _is_piece(line, group[0])), None):
            group.append(line)
            taken.add(line)
    return [line for group in groups for line in _stretches(group)], taken


def _is_piece(line: Tracklet, mark: Tracklet) -> bool:
    box, slack = line.box, mark.box.height // 2
    if line.travels or mark.travels or box.shared_rows(mark.box) < max(box.height, mark.box.height) / 2:
        return False
    within = box.share_inside(mark.box.grow(2 * slack, slack)) > WITHIN
    pale = not (line.ink.is_bold and mark.ink.is_bold) and say_the_same(line.text, mark.text, 0)
    return within and (pale or may_be_one(line, mark) or (not line.text and box.iou(mark.box) > 0.5))


def _stretches(pieces: list[Tracklet]) -> Iterator[Tracklet]:
    best, ordered = best_read(pieces), sorted(pieces, key=lambda piece: piece.start)
    opaque = all(piece.ink.is_bold and piece.ink.contrast > OPAQUE * best.ink.contrast for piece in pieces)
    start, end = ordered[0].start, ordered[0].end
    for piece in ordered:
        if piece.start > end + (BLINK_SECONDS if opaque else HIDDEN_SECONDS):
            yield replace(best, start=start, end=end)
            start = piece.start
        end = max(end, piece.end)
    yield replace(best, start=start, end=end)
