"""The cheap watch on every tick: where have strokes appeared, and then held still?"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.results import DOUBTFUL_BELOW
from overtext.strokes import runs
from overtext.tracking.boxes import OUTLINE, WORDY, are_alike, is_wordy
from overtext.tracking.rows import holds_a_row
from overtext.tracking.segment import Tracklet

GATE_PIXELS = 640 * 360
"""The area that frames are reduced to. Lengths in this module are pixels of the reduced frame."""
THIN = np.ones((7, 7), np.uint8)
"""Just wider than the strokes of subtitles and captions."""
THICK = np.ones((13, 13), np.uint8)
"""Just wider than the strokes of a headline, in a frame that is halved once more."""
WINDOW = (21, 11)
"""About a short word: stroke pixels are counted over this many columns and rows."""
CELL, CELL_WINDOW = 4, (7, 5)
"""A frame halved twice, and the window there that holds every full-size one in its middle."""
JOIN = np.ones((3, 31), np.uint8)
"""Bridges the spaces of a line, but not the gap to the next row."""

STEADY_WITHIN = 20
"""Levels of luma. Compression noise on a still stroke stays below this."""
CUT_ABOVE = 14
"""Mean change of luma in one tick that, coming suddenly, marks a cut."""
CUT_SUDDENNESS = 2.5
"""Times the change of the tick before."""
CUE_LENGTH, CUE_CONTRAST, SHARP_ROW = 8, 0.6, 24
"""The next cue: line heights wide, and its share of the last one's contrast if so many pixels high."""
LONE_GAIN = 1.5
"""Factor on the strokes in the middle of that row."""
ROW_SHARE = 0.15
"""Of the ink in a patch's fullest row of pixels. A row with less lies between its lines."""


@dataclass(frozen=True)
class Trigger:
    contrast: int
    """Levels of luma by which a stroke must stand out."""
    age: int
    """Ticks that it must have held still."""
    count: int
    """Such pixels in one window."""
    total: int = 0
    """Such pixels in the frame, under which no window need be counted."""


BOLD = Trigger(contrast=100, age=3, count=16)
"""Watched on every tick, and in any shape: a single character may show for a moment."""
QUICK = Trigger(contrast=150, age=2, count=30, total=200)
"""For a large, stark word, which may pop in and be gone a fifth of a second after it has come to rest."""
QUICK_HEIGHT, QUICK_WIDTH = 30, 240
"""The least height and the most width of its patch of strokes."""
CLEAR = Trigger(contrast=50, age=4, count=30)
FAINT = Trigger(contrast=24, age=12, count=45)
"""Pictures are full of weak strokes, but few of them hold still for a second."""
SLOW_PERIOD = 3
"""Ticks between looks for clear and faint strokes, which must also form a row."""
STEADY_SHARE, FRESH_SHARE = 0.6, 0.4
"""Parts of a window's strokes. Text comes to rest all at once; a drifting picture does so bit by bit."""
SETTLED_SHARE = 0.25
"""Of a patch's windows, that must pass both."""
STARK_CONTRAST, STARK_SHARE = 150, 1 / 3
"""Levels of luma, and the share of its strokes, that text has and a hedge has not."""
HEADLINE_CONTRAST = 120
MOVING_CONTRAST, MOVING_COUNT, MOVING_WIDTH = 70, 42, 77
"""Moving text cannot prove itself by holding still, so it must be strong, dense and long."""


@dataclass(frozen=True)
class Region:
    """A place worth showing to the detector, in pixels of the full frame."""

    box: Box
    row_height: float
    """A rough height of the rows of strokes in it."""
    bold: bool
    shapely: bool = True
    """It forms a row or a column, or stands out as little in a filmed scene does."""
    age: int = BOLD.age
    """Ticks for which its strokes are known to have been there."""


@dataclass(frozen=True)
class CueRow:
    """Where the last whole line was read. The next cue is likely there, so less is asked of its strokes."""

    box: Box
    contrast: int

    @classmethod
    def after(cls, tracklet: Tracklet, row: "CueRow | None") -> "CueRow | None":
        box = tracklet.box
        if tracklet.shaken or not is_wordy(box) or tracklet.reading.clarity <= DOUBTFUL_BELOW:
            return row
        both = enclose([box, row.box if row else box])
        return cls(both if row and are_alike(row.box, both) else box, tracklet.ink.contrast)


class Gate:
    def __init__(self, width: int, height: int) -> None:
        self.scale = min(1.0, math.sqrt(GATE_PIXELS / (width * height)))
        self._size = max(1, round(width * self.scale)), max(1, round(height * self.scale))
        shape = self._size[::-1]
        self.frame = np.zeros(shape, np.uint8)
        self._top_hat = np.zeros(shape, np.uint8)
        self._anchor = np.zeros(shape, np.uint8)
        self._age = np.zeros(shape, np.uint8)
        self._unseen = np.full(shape, 255, np.uint8)
        self._expected = Box(0, 0, 0, 0)
        self._motion, self._ticks, self._watched = math.inf, 1, 0
        self.cut = False

    def watch(self, luma: Pixels, ticks: int) -> None:
        """Take in a frame that is on screen for so many ticks."""
        frame = self._reduce(luma)
        motion = cv2.norm(frame, self.frame, cv2.NORM_L1) / frame.size
        self.cut = motion > max(CUT_ABOVE, CUT_SUDDENNESS * self._motion)
        self.frame, self._motion, self._ticks = frame, motion, ticks
        self._watched += ticks
        # Against the value at which a pixel came to rest, so that a slow drift counts as change.
        changed = _above(cv2.absdiff(frame, self._anchor), STEADY_WITHIN)
        cv2.copyTo(frame, changed, self._anchor)
        self._age = cv2.add(cv2.subtract(self._age, changed), np.array([float(min(ticks, 255))]))
        self._unseen |= changed
        self._top_hat = _top_hat(frame, THIN)

    @property
    def is_warm(self) -> bool:
        """It has watched for long enough to have reported the bold lines of the first frame."""
        return self._watched > BOLD.age

    def appeared(
        self, overlays: Iterable[Box], others: Iterable[Box], row: CueRow | None, *, slow_turn: bool
    ) -> list[Region]:
        """Where new strokes have come to rest. Each is reported once.

        None counts among the `overlays` that are being followed, and only bold ones among the `others`.
        """
        top_hat, least = self._top_hat.copy(), BOLD.contrast
        if row:
            self._expected = self._reduced(
                row.box.grow(max(row.box.width, CUE_LENGTH * row.box.height) // 2, 0)
            )
            # Reducing the frame blurs away up to half of a thin stroke's contrast.
            least = max(
                CLEAR.contrast, round(CUE_CONTRAST * row.contrast * min(1, self._expected.height / SHARP_ROW))
            )
            # A lone flat stroke, such as 一, is thinner than a pixel here, and its outline nearly cancels it.
            middle = top_hat[self._reduced(row.box.grow((row.box.height - row.box.width) // 2, 0)).slices]
            middle[:] = cv2.dilate(cv2.convertScaleAbs(middle, alpha=LONE_GAIN), np.ones((2, 1), np.uint8))
        for part in (self._reduced(box).slices for box in overlays):
            top_hat[part] = self._unseen[part] = 0
        regions = list(self._fire(BOLD, self._strokes(top_hat, BOLD, least)))
        regions += self._fire(QUICK, _above(top_hat, QUICK.contrast))
        if slow_turn:
            headlines = self._headlines()
            for part in (self._reduced(box).slices for box in others):
                top_hat[part] = headlines[part] = 0
            regions += self._fire(CLEAR, self._strokes(top_hat, CLEAR, FAINT.contrast))
            regions += self._fire(FAINT, _above(top_hat, FAINT.contrast) | headlines)
        return regions

    def _headlines(self) -> Pixels:
        halved = np.ascontiguousarray(self.frame[::2, ::2])
        strokes = _above(_top_hat(halved, THICK), HEADLINE_CONTRAST)
        return cv2.resize(strokes, self._size, interpolation=cv2.INTER_NEAREST)

    def _strokes(self, top_hat: Pixels, trigger: Trigger, in_expected_row: int) -> Pixels:
        strokes, row = _above(top_hat, trigger.contrast), self._expected.slices
        if self._expected.area and in_expected_row < trigger.contrast:
            strokes[row] = _above(top_hat[row], in_expected_row)
        return strokes

    def moving(self, owned: Iterable[Box]) -> list[Region]:
        """Line-shaped runs of strong strokes that do not hold still."""
        strokes = _above(self._top_hat, MOVING_CONTRAST)
        for box in owned:
            strokes[self._reduced(box).slices] = 0
        restless = strokes & ~_above(self._age, BOLD.age - 1)
        return [
            self._region(box, strokes, bold=False)
            for box, dense in _crowds(restless, MOVING_COUNT)
            if box.width > MOVING_WIDTH
            and (is_wordy(box) or self._is_stark(box, restless))
            and self._holds_a_row(box, dense)
        ]

    def _is_stark(self, box: Box, strokes: Pixels) -> bool:
        """Close rows of credits make one block, which only its contrast tells from a moving hedge."""
        part = strokes[box.slices]
        stark = cv2.bitwise_and(part, _above(self._top_hat[box.slices], STARK_CONTRAST))
        return cv2.countNonZero(stark) > STARK_SHARE * cv2.countNonZero(part)

    def reopen(self, box: Box, *, age: int = 1) -> None:
        """Let the strokes in `box` fire again, as if they had all come so many ticks ago."""
        part = self._reduced(box).slices
        self._unseen[part] = 255
        self._age[part] = np.minimum(self._age[part], min(age, BOLD.age))

    def _fire(self, trigger: Trigger, strokes: Pixels) -> Iterator[Region]:
        oldest = min(255, trigger.age + SLOW_PERIOD + self._ticks)
        fresh = cv2.inRange(self._age, (trigger.age,), (oldest,)) & strokes & self._unseen
        if trigger.total and cv2.countNonZero(fresh) < trigger.total:
            return
        for box, dense in _crowds(fresh, trigger.count):
            part = box.slices
            if trigger is QUICK and (box.height < QUICK_HEIGHT or box.width > QUICK_WIDTH):
                continue
            if trigger is not BOLD and not self._holds_a_row(box, dense):
                continue
            steady = strokes[part] & _above(self._age[part], trigger.age - 1)
            everyone, resting, new = (_count(mask)[dense] for mask in (strokes[part], steady, fresh[part]))
            settled = (resting >= STEADY_SHARE * everyone) & (new >= FRESH_SHARE * everyone)
            if np.count_nonzero(settled) >= SETTLED_SHARE * settled.size:
                self._unseen[part] &= ~_above(self._age[part], trigger.age - 2)
                region = self._region(box, fresh, bold=trigger.contrast >= BOLD.contrast)
                region = replace(region, age=min(trigger.age, BOLD.age))
                yield replace(region, shapely=self._is_shapely(box, dense, fresh)) if region.bold else region

    def _is_shapely(self, box: Box, dense: Pixels, fresh: Pixels) -> bool:
        stark = _above(self._top_hat[box.slices], STARK_CONTRAST) & fresh[box.slices]
        if np.count_nonzero(stark) >= 2 * BOLD.count or self._holds_a_row(box, dense):
            return True
        return box.height > WORDY * WINDOW[1] and holds_a_row(cv2.transpose(self.frame[box.slices]))

    def _holds_a_row(self, box: Box, dense: Pixels) -> bool:
        crowded = box_of(cv2.boundingRect(dense.view(np.uint8))).shift(box.left, box.top)
        return holds_a_row(self.frame[crowded.grow(WINDOW[0] // 2, WINDOW[1]).clip(*self._size).slices])

    def _region(self, box: Box, strokes: Pixels, *, bold: bool) -> Region:
        part = strokes[box.slices]
        profile = np.count_nonzero(part, axis=1).tolist()
        row_height = max((stop - top for top, stop in runs(profile, ROW_SHARE * max(profile))), default=1)
        inked = box_of(cv2.boundingRect(part)).shift(box.left, box.top)
        return Region(inked.scale(1 / self.scale), row_height / self.scale, bold)

    def _reduce(self, luma: Pixels) -> Pixels:
        while luma.shape[1] >= 2 * self._size[0] and luma.shape[0] >= 2 * self._size[1]:
            luma = _halved(luma)
        return luma if luma.shape[::-1] == self._size else cv2.resize(luma, self._size)

    def _reduced(self, box: Box) -> Box:
        """With room for an outline or a shadow."""
        return box.scale(self.scale).grow(OUTLINE, OUTLINE).clip(*self._size)


def _crowds(mask: Pixels, least: int) -> Iterator[tuple[Box, Pixels]]:
    """Patches in which windows hold so many pixels of `mask`, each with the middles of those windows."""
    if cv2.countNonZero(mask) < least:
        return
    cells = _halved(_halved(mask))
    sums = cv2.boxFilter(cells, cv2.CV_16U, CELL_WINDOW, normalize=False, borderType=cv2.BORDER_CONSTANT)
    likely = box_of(cv2.boundingRect((sums >= least * 255 // CELL**2).view(np.uint8)))
    if not likely.area:
        return
    around = likely.scale(CELL).grow(JOIN.shape[1], WINDOW[1]).clip(*mask.shape[::-1])
    dense = _count(mask[around.slices]) >= least
    if not dense.any():
        return
    joined = cv2.dilate(dense.view(np.uint8), JOIN)
    for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = box_of(cv2.boundingRect(outline)).grow(0, OUTLINE).clip(around.width, around.height)
        yield box.shift(around.left, around.top), dense[box.slices]


def _halved(pixels: Pixels) -> Pixels:
    """The one averaging reduction that OpenCV does at full speed."""
    height, width = (max(1, side // 2) for side in pixels.shape)
    return cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def _top_hat(frame: Pixels, kernel: Pixels) -> Pixels:
    """How far each pixel stands out, lighter or darker, as part of a stroke narrower than `kernel`."""
    light, dark = (cv2.morphologyEx(frame, op, kernel) for op in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT))
    return cv2.max(light, dark)


def _above(values: Pixels, limit: int) -> Pixels:
    return cv2.threshold(values, limit, 255, cv2.THRESH_BINARY)[1]


def _count(mask: Pixels) -> Pixels:
    return cv2.boxFilter(mask & 1, -1, WINDOW, normalize=False, borderType=cv2.BORDER_CONSTANT)


def box_of(rectangle: cv2.typing.Rect) -> Box:
    left, top, width, height = rectangle
    return Box(left, top, left + width, top + height)
