"""The one unit of work: a stretch of a video in, the lines that it shows out."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import cv2

from overtext.detection import Detector, load_detector
from overtext.detection.spotter import Spotter
from overtext.geometry import Box, move_quad
from overtext.media.video import Frame, Video, VideoInfo
from overtext.options import Options
from overtext.reading import Reader
from overtext.reading.engines import load_reader
from overtext.results import Span, Waypoint
from overtext.tracking.history import Moment
from overtext.tracking.segment import Segment, Tracklet
from overtext.tracking.tracker import Tracker

LEAD, TAIL = 0.9, 0.4
"""Seconds watched before and after a segment, so that both neighbours know the lines on a seam."""
WORKING_PIXELS = 1920 * 1080
"""Larger frames are reduced to this: it holds any text that is meant to be read."""


def scan_segment(
    path: Path,
    start: float,
    end: float,
    options: Options,
    *,
    threads: int = 1,
    progress: Callable[[float], None] | None = None,
) -> Segment:
    """Find, follow and read the lines from `start` to `end`. `progress` gets seconds newly done."""
    # The arrays are small: handing them to OpenCV's threads costs more than it saves.
    cv2.setNumThreads(0)
    spotter, detector, reader = _load_models(
        replace(options, start=0.0, end=None, region=None, scene=True), threads
    )
    with Video(path, threads=threads, rough=True, sparing=True) as video:
        scale = min(1.0, math.sqrt(WORKING_PIXELS / (video.info.width * video.info.height)))
        size = round(video.info.width * scale), round(video.info.height * scale)
        window = options.window(video.info.width, video.info.height).scale(scale).clip(*size)
        frames = video.frames(max(0.0, start - LEAD), end + TAIL, size=size)
        tracklets: list[Tracklet] = []
        cuts: list[float] = []
        done = start
        begin = partial(
            Tracker, Box(0, 0, window.width, window.height), spotter, detector, reader, scene=options.scene
        )
        tracker, last = begin(), None
        for moment in _moments(frames, window):
            if moment.frame.after_loss and last:
                # Nothing is known of the lost time, so no line may be carried across it.
                tracker.finish()
                tracklets, cuts = tracklets + tracker.tracklets, cuts + tracker.cuts
                tracker = begin()
            tracker.take(last := moment)
            if progress and min(moment.until, end) - done >= 1:
                progress(min(moment.until, end) - done)
                done = min(moment.until, end)
        if last:
            tracker.finish()
            if progress:
                progress(max(0.0, min(last.until, end) - done))
        return Segment(
            start,
            max(start, min(end, last.until)) if last else start,
            tuple(
                _as_shown(tracklet, window, scale, video.info)
                for tracklet in tracklets + tracker.tracklets
                if tracklet.end > start and tracklet.start < end
            ),
            tuple(cut for cut in cuts + tracker.cuts if start <= cut < end),
            reader.engine if reader else None,
            tuple(Span(max(start, a), min(end, b)) for a, b in video.lost if b > start and a < end),
        )


@lru_cache(maxsize=1)
def _load_models(options: Options, threads: int) -> tuple[Spotter, Detector, Reader | None]:
    reader = load_reader(options, threads=threads) if options.read else None
    return Spotter(threads=threads), load_detector(options, threads=threads), reader


def _moments(frames: Iterable[Frame], window: Box) -> Iterator[Moment]:
    return (Moment(frame, window, frame.time + frame.duration) for frame in frames)


def _as_shown(tracklet: Tracklet, window: Box, scale: float, info: VideoInfo) -> Tracklet:
    """From pixels of the scanned window to pixels of the picture as a player shows it."""

    def place(box: Box) -> Box:
        return box.shift(window.left, window.top).scale(1 / scale)

    return replace(
        tracklet,
        box=place(tracklet.box).clip(info.width, info.height),
        quad=tracklet.quad and move_quad(tracklet.quad, window.left / scale, window.top / scale, 1 / scale),
        path=tuple(Waypoint(time, place(box)) for time, box in tracklet.path),
    )
