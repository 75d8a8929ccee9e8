"""Scanning frames that the caller holds. They are one segment, in the caller's own process."""

import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from overtext.assembly.video import assemble
from overtext.errors import UsageError
from overtext.export.bilingual import with_languages
from overtext.jobs.cores import MOST_THREADS, allowance
from overtext.jobs.job import Progress
from overtext.media.held import NAME, HeldVideo
from overtext.options import Options
from overtext.results import Scan, Span
from overtext.tracking.engine import scan_segment


def scan_held(
    frames: Iterable[Any],
    frame_rate: float | None,
    options: Options,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Scan:
    if cluster:
        raise UsageError("cluster: its workers need the video at a path that they share, not as frames")
    if frame_rate is None:
        raise UsageError(
            "video must be one file (scan_many takes several), or frames, which need their frame_rate"
        )
    video, path, end = HeldVideo(frames, float(frame_rate)), Path(NAME), options.end or math.inf
    region, done = options.window(video.info.width, video.info.height), 0.0

    def advance(seconds: float) -> None:
        nonlocal done
        done += seconds
        if progress:
            progress(path, done, min(end, video.info.duration) - options.start)

    threads = min(MOST_THREADS, allowance(jobs)[0])
    segment = scan_segment(path, options.start, end, options, threads=threads, progress=advance, held=video)
    duration = round(video.info.duration, 6) if math.isfinite(video.info.duration) else video.reached
    if options.start >= duration:
        raise UsageError(f"{NAME}: start is past their end, at {duration:g} s")
    scan = with_languages(assemble(NAME, replace(video.info, duration=duration), [segment]))
    stretch = Span(options.start, min(duration, end))
    return replace(
        scan,
        stretch=None if stretch == (0, duration) else stretch,
        region=None if region == (0, 0, scan.width, scan.height) else region,
    )
