"""The engine on arrays: the real ink network, but no video file and no recogniser."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from clips import SIZE, background

from overtext.detection.ink.network import InkNetwork
from overtext.geometry import Box
from overtext.media.frame import Palette, Spare
from overtext.media.planes import Planes
from overtext.reading import Reading
from overtext.tracking.looks import Canvas, Look
from overtext.tracking.trace import Trace
from overtext.tracking.track import Track
from overtext.tracking.watcher import Watcher

RATE = 25


@cache
def canvas(size=SIZE, detector=None):
    return Canvas(Box(0, 0, *size), InkNetwork(), detector)


@dataclass(eq=False)
class Frame:
    time: float
    bgr: np.ndarray
    duration: float = 1 / RATE
    spare: Spare | None = None
    after_loss = interlaced = False
    palette = Palette(matrix=5, range=1, transfer=1, primaries=1)

    def __post_init__(self):
        self.planes = Planes.of(self.bgr)

    def colour(self):
        return self.bgr


def frame(texts, time, *, size=SIZE, pan=0, seed=0, behind=None, paint=None):
    image = background(size, seed, pan * time)
    for painter in (behind, *(text.draw for text in texts), paint):
        if painter:
            painter(image, time)
    return Frame(time, np.asarray(image)[..., ::-1].copy())


def frames(texts, seconds, **scene):
    return (frame(texts, round(index / RATE, 6), **scene) for index in range(round(seconds * RATE)))


def look(texts, time=0.0, **scene):
    return Look(frame(texts, time, **scene), canvas(scene.get("size", SIZE)))


def track_of(text, **scene):
    """A track of the text as it starts, which lasts as long as the text."""
    seen = look([text], text.start, **scene)
    track = Track(max(seen.lines(seen.bounds), key=lambda line: line.box.width), seen)
    track.end = text.end
    return track


class CountingReader:
    """It reads each line as another number."""

    engine = "a counter"

    def __init__(self):
        self.readings = 0

    def read(self, views, box, quad=None):
        self.readings += 1
        return Reading(f"line {self.readings}", 1.0, clarity=1.0)


def watcher(reader=None, *, size=SIZE, scene=False, detector=None):
    on = canvas(size, detector)
    return Watcher(on, reader, None, Trace(on, 1, wanted=False), scene=scene)


def watch(shown, reader=None, **options):
    """The tracklets of some frames, in the order of their starts."""
    engine = watcher(reader, **options)
    for each in shown:
        engine.take(each)
    engine.finish()
    return sorted(engine.tracklets, key=lambda line: (line.start, line.box))


def times(lines):
    return [(round(line.start, 3), round(line.end, 3)) for line in lines]
