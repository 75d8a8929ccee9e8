"""The one unit of work: a stretch of a video in, the lines that it shows out."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import cv2

from overtext.detection import Detector, load_detector
from overtext.detection.ink.network import InkNetwork
from overtext.geometry import move_quad
from overtext.media.video import Video, VideoInfo
from overtext.options import Method, Options
from overtext.reading import Reader
from overtext.reading.engines import load_reader
from overtext.results import Span, Waypoint
from overtext.tracking.looks import Canvas
from overtext.tracking.trace import Trace
from overtext.tracking.watcher import Watcher
from overtext.tracklets import Segment, Tracklet

if TYPE_CHECKING:
    from overtext.media.held import HeldVideo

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
    held: "HeldVideo | None" = None,
) -> Segment:
    """Find, follow and read the lines from `start` to `end`. `progress` gets seconds newly done.

    `held` frames take the place of the file.
    """
    # The arrays are small: handing them to OpenCV's threads costs more than it saves.
    cv2.setNumThreads(0)
    network, detector, reader = _load_models(
        replace(options, start=0.0, end=None, region=None, scene=True, trace=None), threads
    )
    with held or Video(path, threads=threads, rough=True, sparing=True) as video:
        scale = min(1.0, math.sqrt(WORKING_PIXELS / (video.info.width * video.info.height)))
        size = max(1, round(video.info.width * scale)), max(1, round(video.info.height * scale))
        window = options.window(video.info.width, video.info.height).scale(scale).clip(*size)
        canvas = Canvas(window, network, detector if options.method.is_published else None)
        trace = Trace(canvas, scale, wanted=options.trace is not None)
        filmed = detector if options.method == Method.NEURAL and options.scene else None
        watcher, done, reached = Watcher(canvas, reader, filmed, trace, scene=options.scene), start, start
        for frame in video.frames(max(0.0, start - LEAD), end + TAIL, size=size):
            watcher.take(frame)
            reached = max(start, min(frame.time + frame.duration, end))
            if progress and reached - done >= 1:
                progress(reached - done)
                done = reached
            video.expect_text_in([(box.top / size[1], box.bottom / size[1]) for box in watcher.text_places])
        watcher.finish()
        if progress:
            progress(reached - done)
        if options.trace:
            trace.save(options.trace, path, start)
        return Segment(
            start,
            reached,
            tuple(
                _as_shown(each, scale, video.info)
                for each in watcher.tracklets
                if each.end > start and each.start < end
            ),
            tuple(cut for cut in watcher.cuts if start <= cut < end),
            reader.engine if reader else None,
            tuple(Span(max(start, a), min(end, b)) for a, b in video.lost if b > start and a < end),
        )


@lru_cache(maxsize=1)
def _load_models(options: Options, threads: int) -> tuple[InkNetwork, Detector, Reader | None]:
    reader = load_reader(options, threads=threads) if options.read else None
    return InkNetwork(), load_detector(options, threads=threads), reader


def _as_shown(tracklet: Tracklet, scale: float, info: VideoInfo) -> Tracklet:
    """From pixels of the reduced frame to pixels of the picture as a player shows it."""
    return replace(
        tracklet,
        box=tracklet.box.scale(1 / scale).clip(info.width, info.height),
        quad=tracklet.quad and move_quad(tracklet.quad, 0, 0, 1 / scale),
        path=tuple(Waypoint(time, box.scale(1 / scale)) for time, box in tracklet.path),
    )
