"""Which of the tracks that follow each other in one place are one line, told by their ink before any is read.

A line that pops in, is typed or is briefly disturbed leaves a chain of short tracks. One of them is read.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from overtext.geometry import enclose
from overtext.media.planes import resized
from overtext.tracking.change import chance_of_same, likeness
from overtext.tracking.looks import COARSE, ROUNDING
from overtext.tracking.track import LONGEST_TRANSITION, UNCHANGED_ABOVE, Track

DROPOUT, FLASH = 0.06 + ROUNDING, 0.6 + ROUNDING
"""Seconds for which a line may be missing, and may be lost in a flash."""
SAMPLE_SECONDS = 1.0
"""Seconds between the readings of what changes in every frame."""
TYPING_PAUSE = 1 - ROUNDING
"""Seconds. A line that has stood for longer is finished, and more glyphs make another line."""
KEPT_INK, SAME_EDGE = 0.75, 0.3
"""When glyphs are added: the correlation of the ink that stays, and the line heights that its start moves."""
LEAST_RESEMBLANCE = 0.15
"""Correlation of the ink before and after one step of a transition."""
SHAPE = 8
"""Pixels: the height at which lines of different sizes are compared."""
SAME_PROPORTIONS = 1.6
"""The most by which the ratio of width to height differs between two boxes of one line."""
SAME_PLACE = 0.5
"""Share of the smaller box that lies in the other."""
LONGEST_CHAIN = 12
"""Tracks that are held before those that are settled are given up."""
LONGEST_RUN = 60
"""Tracks. A line that flickers for longer is given up in parts, which assembly links again."""
NEEDS_NO_READING = 0.85
"""The probability from which two crisp tracks are one line. Under it, their readings decide."""
SAME, GROWN = 3.0, 2.0
"""Bonds that are stronger than any resemblance."""


@dataclass(frozen=True)
class Run:
    """The tracks of one line. `main` is the one to read."""

    tracks: list[Track]
    main: Track
    typed: bool

    @property
    def start(self) -> float:
        return self.tracks[0].start

    @property
    def end(self) -> float:
        return self.tracks[-1].end


class Chain:
    """Tracks that follow each other in one place, with the bond between each and the next."""

    def __init__(self, track: Track) -> None:
        self.tracks, self.bonds = [track], list[float]()

    def add(self, track: Track) -> None:
        self.bonds.append(bond(self.tracks[-1], track))
        self.tracks.append(track)

    def runs(self, *, keep_last: bool = False) -> list[Run]:
        """Its lines. With `keep_last`, the chain goes on from the last one, which is not given."""
        starts = [0, *sorted(cut + 1 for cut in set(self._cuts())), len(self.tracks)]
        runs = [self._run(first, stop) for first, stop in pairwise(starts)]
        if keep_last:
            self.tracks, self.bonds = self.tracks[starts[-2] :], self.bonds[starts[-2] :]
        return runs[:-1] if keep_last else runs

    def _cuts(self) -> Iterator[int]:
        tracks, bonds = self.tracks, self.bonds
        steady = [index for index, track in enumerate(tracks) if track.is_steady]
        for first, last in pairwise([-1, *steady, len(tracks)]):
            between = [index for index in range(max(0, first), min(last, len(bonds))) if bonds[index] < GROWN]
            if not between:
                continue
            enclosed, seconds = (
                first >= 0 and last < len(tracks),
                sum(each.duration for each in tracks[first + 1 : last]),
            )
            if (
                enclosed
                and seconds < LONGEST_TRANSITION
                and last > first + 1
                and bond(tracks[first], tracks[last]) >= GROWN
            ):
                continue
            if sum(tracks[index].duration for index in between[1:]) > LONGEST_TRANSITION:
                samples = {
                    math.floor(tracks[index].end / SAMPLE_SECONDS): index for index in reversed(between)
                }
                yield from (*samples.values(), *between[-1:] * (last < len(tracks)))
            yield from (index for index in between if bonds[index] < LEAST_RESEMBLANCE)
            if enclosed:
                yield min(between, key=bonds.__getitem__)

    def _run(self, first: int, stop: int) -> Run:
        tracks = self.tracks[first:stop]
        widest = max(map(_length, [track for track in tracks if track.is_steady] or tracks[-1:]))
        grown = [index for index in range(first, stop - 1) if self.bonds[index] == GROWN]
        whole = [
            track
            for track in tracks
            if not grown or _length(track) >= widest - SAME_EDGE * track.template.size
        ]
        main = max(whole, key=lambda track: (round(track.duration, 3), track.score))
        return Run(tracks, main, typed=bool(grown) and _length(tracks[0]) < widest / 2)


class Joiner:
    def __init__(self) -> None:
        self._chains: list[Chain] = []

    def add(self, track: Track) -> list[Run]:
        """Take a track that has ended. Gives the lines that this settles."""
        fits = {chain: fit for chain in self._chains if (fit := _follows(chain.tracks[-1], track))}
        if not fits:
            self._chains.append(Chain(track))
            return []
        chain = max(fits, key=fits.__getitem__)
        chain.add(track)
        if len(chain.tracks) > LONGEST_RUN:
            self._chains.remove(chain)
            return chain.runs()
        return (
            chain.runs(keep_last=True)
            if len(chain.tracks) > LONGEST_CHAIN or track.duration > TYPING_PAUSE
            else []
        )

    def settle(self, before: float, live: list[Track]) -> list[Run]:
        """The lines of the chains that ended `before` this time, and that no live track goes on from."""
        done = [
            chain
            for chain in self._chains
            if chain.tracks[-1].end < before and not any(_follows(chain.tracks[-1], track) for track in live)
        ]
        self._chains = [chain for chain in self._chains if chain not in done]
        return [run for chain in done for run in chain.runs()]


def bond(one: Track, other: Track) -> float:
    """`SAME`, `GROWN`, or else how much the shapes of two tracks resemble each other."""
    box, first, upright = one.box, other.path[0].box, one.template.is_upright
    step, size = one.template.step, max(one.template.size, other.template.size)
    area = enclose([box, first]).scale(1 / COARSE).scale(COARSE)
    before, after = one.template.over(area, box, step), other.template.over(area, first, step)
    exact = one.is_exact and other.is_exact
    if upright:
        before, after, box, first = before.transposed, after.transposed, box.transposed, first.transposed
    if abs(box.width - first.width) < size and chance_of_same(
        before, after, len(before.ink) if one.line.quad is None else size / step, 0, aligned=exact
    ) > (NEEDS_NO_READING if exact else UNCHANGED_ABOVE):
        return SAME
    if other.start - one.end > DROPOUT:
        return 0.0
    # Where the first line stood, a line that has grown from it has the very same ink.
    stood = cv2.dilate(before.ink, np.ones((2 * len(before.ink), 3), np.uint8))[0] > before.ink.max() // 2
    kept = likeness(before.ink[:, stood], after.ink[:, stood]) if stood.any() else 0.0
    anchored = min(abs(box.left - first.left), abs(box.right - first.right)) < SAME_EDGE * size
    if kept > KEPT_INK and anchored and first.width > box.width + size / 8 and one.duration < TYPING_PAUSE:
        return GROWN
    return max(_likeness_in_shape(one, other), likeness(before.ink, after.ink))


def _likeness_in_shape(one: Track, other: Track) -> float:
    """Whatever their sizes, as of a line that pops in."""
    shorter, longer = sorted(each.box.width / each.box.height for each in (one, other))
    if longer > SAME_PROPORTIONS * shorter:
        return 0.0
    shape = max(SHAPE, min(40 * SHAPE, round(SHAPE * longer))), SHAPE
    inks = (each.template.over(each.box, each.box, each.template.step).ink for each in (one, other))
    # Their boxes may be a pixel or two off, which is a whole stroke.
    return likeness(*(cv2.blur(resized(ink, shape), (3, 1)) for ink in inks))


def _follows(one: Track, other: Track) -> float:
    """How much two tracks overlap, if the second begins as the first ends; and more if it does so at once."""
    gap, first = other.start - one.end, other.path[0].box
    if not -1e-6 <= gap <= (FLASH if one.is_drowned else DROPOUT):
        return 0.0
    in_place = max(one.box.share_inside(first), first.share_inside(one.box)) > SAME_PLACE
    return in_place * (one.box.iou(first) + (gap <= DROPOUT))


def _length(track: Track) -> int:
    return track.box.height if track.template.is_upright else track.box.width
