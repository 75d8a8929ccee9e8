"""Where a video is split. It depends on the file and the options alone, so every run gives one result."""

import math
import os
from itertools import pairwise
from pathlib import Path

from overtext.errors import UsageError
from overtext.media.video import Video, VideoInfo
from overtext.options import Options
from overtext.results import Span

LONGEST_SEGMENT = 120.0
"""Seconds of video. The most that a stopped worker loses, and long enough that seams cost little."""
MOST_SEGMENTS, LEAST_BYTES = 1000, 2048
"""For a video, and for each of its segments. A damaged header can claim weeks that are not there."""
LONGEST_SEGMENT_VARIABLE = "OVERTEXT_SEGMENT_SECONDS"


def plan_segments(path: Path, info: VideoInfo, options: Options) -> list[Span]:
    """Equal stretches that cover what was asked. The last is open-ended, since headers can understate."""
    _check_within(path, info, options)
    longest = _longest_segment()
    end = math.inf if options.end is None else options.end
    length = min(end, info.duration) - options.start
    # An even number keeps two cores busy to the end.
    count = 1 if length <= longest else 2 * math.ceil(length / longest / 2)
    count = max(1, min(count, MOST_SEGMENTS, path.stat().st_size // LEAST_BYTES))
    seams = [round(options.start + length * index / count, 3) for index in range(1, count)]
    return [Span(*pair) for pair in pairwise([options.start, *seams, end])]


def joined_at_key_frames(path: Path, spans: list[Span]) -> list[Span]:
    """Without the seams from which decoding would have to go back through the whole segment before."""
    if len(spans) == 1:
        return spans
    with Video(path) as video:
        key_frames = video.key_frames_before([span.start for span in spans[1:]])
    joined = spans[:1]
    for span, key_frame in zip(spans[1:], key_frames, strict=True):
        if key_frame is not None and key_frame <= joined[-1].start:
            joined[-1] = Span(joined[-1].start, span.end)
        else:
            joined.append(span)
    return joined


def _longest_segment() -> float:
    text = os.environ.get(LONGEST_SEGMENT_VARIABLE)
    if not text:
        return LONGEST_SEGMENT
    if not text.isdecimal() or not int(text):
        raise UsageError(f"{LONGEST_SEGMENT_VARIABLE} must be a whole number of seconds, 1 or more")
    return int(text)


def _check_within(path: Path, info: VideoInfo, options: Options) -> None:
    try:
        options.window(info.width, info.height)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    if options.start >= info.duration:
        with Video(path) as video:
            if next(video.frames(options.start), None) is None:
                raise UsageError(f"{path}: --start is past its end, at {info.duration:g} s")
