"""The tracker on arrays: no video file and no network.

A word is a row of random glyphs, drawn from its own seed. The stand-in detector finds any row of thin
strokes, and the stand-in reader recognises the words that were painted by their pixels.
"""

import zlib
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from overtext.detection.spotter import Spot
from overtext.geometry import Box
from overtext.reading import NOTHING, Reading
from overtext.results import Line
from overtext.tracking.history import Moment
from overtext.tracking.tracker import Tracker

FRAME = Box(0, 0, 480, 270)
GLYPH = 12, 18


@cache
def strokes_of(text):
    """A 0/1 mask, with the same glyph for the same character."""
    width, height = GLYPH
    mask = np.zeros((height, width * len(text)), np.uint8)
    for place, character in enumerate(text):
        random = np.random.default_rng(zlib.crc32(character.encode()))
        xs, ys = (
            random.integers(1, width - 3, 5) + place * width,
            [0, height - 1, *random.integers(0, height, 3)],
        )
        cv2.polylines(mask, [np.column_stack([xs, ys]).astype(np.int32)], False, 1, 2)
    return mask


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float
    left: int = 150
    top: int = 220
    level: int = 235
    velocity: tuple[float, float] = (0, 0)

    def box_at(self, time):
        height, width = strokes_of(self.text).shape
        dx, dy = (round(speed * (time - self.start)) for speed in self.velocity)
        return Box(self.left, self.top, self.left + width, self.top + height).shift(dx, dy)


class Frame:
    interlaced, spare = False, None

    def __init__(self, time, luma):
        self.time, self.luma = time, luma

    def colour(self):
        return cv2.cvtColor(self.luma, cv2.COLOR_GRAY2BGR)


def moments(words, *, seconds, rate=25, pan=0, size=FRAME):
    """Frames of `words` over soft blotches that move by `pan` pixels a second."""
    blotches = np.random.default_rng(0).integers(40, 110, (12, 60), np.uint8)
    ground = cv2.resize(blotches, (3 * size.width, size.height), interpolation=cv2.INTER_CUBIC)
    for index in range(round(seconds * rate)):
        time = round(index / rate, 6)
        luma = ground[:, round(pan * time) :][:, : size.width].copy()
        for word in words:
            if word.start <= time < word.end:
                luma[word.box_at(time).slices][strokes_of(word.text) > 0] = word.level
        yield Moment(Frame(time, luma), size, round((index + 1) / rate, 6))


class Oracle:
    """The spotter, the detector and the reader."""

    engine = "an oracle"

    def __init__(self, words):
        self.texts, self.readings = {word.text for word in words}, 0

    def spot(self, image):
        return [Spot(line.box, line.box.height, 1.0) for line in self.detect(image)]

    def detect(self, image, *, scale=None):
        inked = (_top_hat(image) > 40).view(np.uint8)
        rows = cv2.morphologyEx(inked, cv2.MORPH_CLOSE, np.ones((1, GLYPH[0] + 1), np.uint8))
        found = cv2.connectedComponentsWithStats(rows)[2][1:, :4].tolist()
        return [Line(Box(x, y, x + w, y + h), 0.95) for x, y, w, h in found if min(w, h) > GLYPH[0]]

    def read(self, views, box, quad=None):
        self.readings += 1
        return self.glance(next(iter(views)), box)

    def glance(self, image, box):
        texts = [text for text, found in self._found(image) if found.intersect(box).area]
        return Reading(max(texts, key=len), 1.0, clarity=1.0) if texts else NOTHING

    def _found(self, image):
        thin = _top_hat(image)
        for text in self.texts:
            height, width = (mask := strokes_of(text)).shape
            if height <= thin.shape[0] and width <= thin.shape[1]:
                _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(thin, mask, cv2.TM_CCOEFF_NORMED))
                if likeness > 0.88:
                    yield text, Box(x, y, x + width, y + height)


def _top_hat(image):
    grey = np.ascontiguousarray(image if image.ndim == 2 else image[..., 0])
    return cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, np.ones((11, 11), np.uint8))


def track(words, *, scene=True, oracle=None, **video):
    """The tracklets that were read, in the order of their starts."""
    oracle = oracle or Oracle(words)
    tracker = Tracker(FRAME, oracle, oracle, oracle, scene=scene)
    for moment in moments(words, **video):
        tracker.take(moment)
    tracker.finish()
    return sorted((each for each in tracker.tracklets if each.text), key=lambda each: each.start)


def timed(lines):
    return [(line.text, line.start, line.end) for line in lines]
