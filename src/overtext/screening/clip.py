"""One clip, from its file to its row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from overtext.detection.ink.network import InkNetwork
from overtext.errors import InputError, OvertextError
from overtext.files import printable
from overtext.jobs.task import Advance, as_bug
from overtext.media.planes import Planes
from overtext.media.spread import Spread
from overtext.screening.evidence import find_candidates, sample_size
from overtext.screening.judge import overlay_chances
from overtext.screening.rows import ClipCoverage

LIKELY = 0.5
"""The probability from which a line counts towards `time` and `area`."""
HANDFUL = 6
"""Frames that are judged together."""
DAMAGED = "damaged or cut off; only the part that could be read was judged"

Sample = tuple[Planes, float]
"""A frame, and the seconds that it stands for."""


@dataclass(frozen=True)
class ClipTask:
    path: Path
    """Absolute, since a cluster's workers have their own working folders."""
    source: str

    @property
    def subject(self) -> str:
        return self.source

    def run(self, advance: Advance | None = None) -> ClipCoverage:
        # The arrays are small: handing them to OpenCV's threads costs more than it saves.
        cv2.setNumThreads(0)
        network = _network()
        try:
            spread = Spread(self.path)
            figures = measure(samples_of(spread), network)
        except InputError as error:
            return self.failed(error)
        except Exception as error:
            return self.failed(as_bug(self.path, error))
        if figures is None:
            return ClipCoverage(self.source, error="no frame of its video can be decoded")
        return ClipCoverage(self.source, *figures, error=DAMAGED if spread.damaged else None)

    def failed(self, error: OvertextError) -> ClipCoverage:
        cause = (
            printable(str(error)).removeprefix(f"{printable(self.path)}: ").removeprefix(f"{self.source}: ")
        )
        return ClipCoverage(self.source, error=cause)


def samples_of(spread: Spread) -> Iterator[Sample]:
    for frame in spread.frames():
        height, width = frame.luma.shape
        across, down = sample_size(width, height)
        largest = (2 * across, 2 * down) if width > 2 * across else (width + width % 2, height + height % 2)
        yield frame.planes.scaled(*largest), frame.duration


def measure(samples: Iterable[Sample], network: InkNetwork) -> tuple[float, float, float] | None:
    """The `overlay`, `time` and `area` of a row. None if there is no sample."""
    overlay = seconds = shown = covered = 0.0
    for handful in _handfuls(samples):
        frames = [planes for planes, _ in handful]
        # A video of one frame is a picture that stands still.
        found = find_candidates(frames if len(frames) > 1 else 2 * frames, network)
        chances = overlay_chances(found)
        overlay = max([overlay, *chances])
        likely = [each for each, chance in zip(found, chances, strict=True) if chance >= LIKELY]
        width, height = sample_size(*frames[0].luma.shape[::-1])
        for number, (_, duration) in enumerate(handful):
            boxes = np.zeros((height, width), bool)
            for each in likely:
                boxes[each.box.slices] |= number in each.shown
            share = float(boxes.mean())
            seconds, shown, covered = (
                seconds + duration,
                shown + duration * bool(share),
                covered + duration * share,
            )
    if not seconds:
        return None
    return round(overlay, 3), round(shown / seconds, 3), round(covered / (shown or 1), 5)


def _handfuls(samples: Iterable[Sample]) -> Iterator[list[Sample]]:
    """Neighbours are judged together, so a film is a row of short clips. A few that remain join the last."""
    rest = iter(samples)
    handful = list(islice(rest, HANDFUL))
    while len(following := list(islice(rest, HANDFUL))) >= HANDFUL / 2:
        yield handful
        handful = following
    if handful:
        yield handful + following


@cache
def _network() -> InkNetwork:
    return InkNetwork()
